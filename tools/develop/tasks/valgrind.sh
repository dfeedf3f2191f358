# shellcheck shell=bash
# valgrind         run the C suites under valgrind's memcheck
[[ $# -eq 0 ]] || die "usage: tools/dev valgrind"
need_packages "to check memory" valgrind
build_default
# The core's suites have a malloc of their own, which forwards to the one that valgrind watches.
# Each test is a process, which would spend a quarter of its time reading of inlined functions.
memcheck=(valgrind --quiet --read-inline-info=no --error-exitcode=99 --fair-sched=yes
    --soname-synonyms=somalloc=nouserintercepts "--suppressions=${root:?}/tests/support/valgrind.supp"
    --leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite)
export TESTS_EMULATOR=valgrind CK_DEFAULT_TIMEOUT=1800
run_suites default LOG_COMPILER="${memcheck[*]}"
