# shellcheck shell=bash
# stress [SECONDS] run the stress test for that long (default: 60)
seconds=${1:-60}
[[ $# -le 1 && $seconds =~ ^[1-9][0-9]*$ ]] || die "usage: tools/dev stress [SECONDS]"
build_default
STRESS_SECONDS=$seconds CK_DEFAULT_TIMEOUT=$((seconds + 120)) SUITES=tests/core/stress \
    run_suites default
