# shellcheck shell=bash
# coverage         report the branches of core/ that the core's suites take; fail below 95%
[[ $# -eq 0 ]] || die "usage: tools/dev coverage"
need_python_packages "to report coverage" gcovr
# Only the library is instrumented. Unoptimized, each of its branches is one of the source's.
configure_test_tree coverage gcc "-O2 -g1" --enable-werror --with-cuda=no
tree=${root:?}/build/coverage
make_tree coverage libtenon.la CFLAGS="-O0 -U_FORTIFY_SOURCE --coverage -fprofile-update=atomic" CC=gcc
find "$tree" -name '*.gcda' -delete
SUITES="tests/core/behaviour tests/core/injection tests/core/stress" run_suites coverage
mkdir -p "$tree/report"
"${venv:?}/bin/gcovr" --root "$root" --filter "$root/core/" "$tree/core" \
    --gcov-object-directory "$tree" --txt-metric branch --txt --print-summary \
    --html-details "$tree/report/index.html" --fail-under-branch 95 ||
    die "see build/coverage/report/index.html"
say "each line is in build/coverage/report/index.html"
