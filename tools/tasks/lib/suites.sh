# shellcheck shell=bash
# Running the C suites in a tree other than the default one.

# configure_test_tree NAME COMPILER FLAGS OPTION...: to keep the build short, the cpu plugin gets
# only the instruction sets in ISAS (default: baseline).
configure_test_tree() {
    need_packages "for the tests and the openblas plugin" check libopenblas-dev
    configure_tree "$1" --with-cpu-isas="${ISAS:-baseline}" \
        CC="$(cached "$2")" CFLAGS="$3" "${@:4}"
}

# run_suites NAME VARIABLE=VALUE...: `make check`, with the logs of failures and the figures that
# the suites print. SUITES names some programs in place of all, such as tests/core/stress.
run_suites() {
    local name=$1
    shift
    say "building and running the C suites in build/$name"
    make_tree "$name" check VERBOSE=1 ${SUITES:+"TESTS=$SUITES"} "$@" || die "the suites failed in build/$name"
    find "${root:?}/build/$name/tests" -name '*.log' -newer "$root/build/$name/Makefile" \
        -exec grep -hE '^(faults injected|stress operations|resident memory|skipped )' {} + | sort -u || true
}

# The runtimes of gcc 12 and clang 14 crash at random where a kernel randomizes 32 bits of address.
fixed_addresses() {
    if setarch -R true 2>/dev/null; then echo "setarch -R"; fi
}
