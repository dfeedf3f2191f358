# shellcheck shell=bash
# sanitize [KIND]  run the C suites under "address" (clang's ASan and UBSan), "thread" (gcc's TSan) or both
[[ $# -gt 0 ]] || set -- address thread
need_cuda
need_cublas_header
ISAS=${ISAS:-$(machine_isas)}
export CK_DEFAULT_TIMEOUT=${CK_DEFAULT_TIMEOUT:-600}
for kind in "$@"; do
    case $kind in
    address)
        need_packages "for AddressSanitizer" clang libclang-rt-dev llvm
        configure_test_tree address clang "$(address_flags)" --enable-werror
        # The suites ask for impossible sizes, and expect NULL.
        export ASAN_OPTIONS=allocator_may_return_null=1:detect_stack_use_after_return=1
        export UBSAN_OPTIONS=print_stacktrace=1
        ;;
    thread)
        configure_test_tree thread gcc "-O1 -g1 -fsanitize=thread"
        # By default each test's process would sleep for a second as it exits.
        export TSAN_OPTIONS=allocator_may_return_null=1:halt_on_error=1:atexit_sleep_ms=0
        ;;
    *) die "usage: tools/dev sanitize [address | thread]" ;;
    esac
    run_suites "$kind" LOG_COMPILER="$(fixed_addresses)"
done
