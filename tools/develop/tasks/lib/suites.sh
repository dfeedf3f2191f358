# shellcheck shell=bash
# Running the C suites in a tree other than the default one.

# configure_test_tree NAME COMPILER FLAGS OPTION...: to keep the build short, the cpu plugin gets
# only the instruction sets in ISAS (default: baseline).
configure_test_tree() {
    need_packages "for the tests and the openblas plugin" check libopenblas-dev
    configure_tree "$1" --with-cpu-isas="${ISAS:-baseline}" \
        CC="$(cached "$2")" CFLAGS="$3" "${@:4}"
}

# The instruction sets that this CPU can run, for ISAS.
machine_isas() {
    local isas=baseline
    ! grep -qw avx2 /proc/cpuinfo || isas+=,avx2
    ! grep -qw avx512vl /proc/cpuinfo || isas+=,avx512
    echo "$isas"
}

# A loop that is marked for vectors cannot be vectorized once it is instrumented.
clang_sanitizer_flags() {
    echo "-O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize=address,undefined" \
        "-fno-sanitize-recover=all -Wno-pass-failed"
}

# suite_logs NAME: the logs of the latest run in that tree, one a line.
suite_logs() {
    find "${root:?}/build/$1/tests" -name '*.trs' | sed 's/trs$/log/' | sort
}

# summarize [--strict] LOG...: the skips with their reasons, and then the totals.
summarize() {
    python3 "$root/tests/support/summary.py" "$@"
}

# run_suites NAME VARIABLE=VALUE...: `make check`, with the logs of failures, the figures that the
# suites print, and what they skip. SUITES names some programs in place of all, such as
# tests/core/stress.
run_suites() {
    local name=$1 logs
    shift
    need_packages "to count the tests" python3
    say "building and running the C suites in build/$name"
    find "$root/build/$name" -name '*.trs' -delete
    make_tree "$name" check VERBOSE=1 ${SUITES:+"TESTS=$SUITES"} "$@" || die "the suites failed in build/$name"
    mapfile -t logs < <(suite_logs "$name")
    grep -hE '^(faults injected|stress operations|resident memory)' "${logs[@]}" | sort -u || true
    summarize "${logs[@]}"
}

# The runtimes of gcc 12 and clang 14 crash at random where a kernel randomizes 32 bits of address.
fixed_addresses() {
    if setarch -R true 2>/dev/null; then echo "setarch -R"; fi
}
