# shellcheck shell=bash
# check [--peers]  run all tests; with --peers, those with PyTorch and JAX too
[[ $# -eq 0 || $* == --peers ]] || die "usage: tools/dev check [--peers]"
need_packages "so that the tests' further builds are quick" ccache
need_packages "for the tests of packaging, of the ABI and of older CPUs" \
    abigail-tools binutils cmake git locales man-db meson qemu-user
need_packages "for the example plugin in C++" g++
build_default
need_python_packages "for the tests" pytest pytest-xdist numpy ml_dtypes apache-tvm-ffi mypy build \
    hatchling
cd "${root:?}" || exit
"${venv:?}/bin/python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    die "the tests need Python 3.11 or later as python3; \`make -C build/default check\` runs those in C"
tools/dev python

run_suites default
"$venv/bin/python" -m pytest -q -rs -n "${jobs:?}" --dist loadfile --durations 8 | tee build/pytest.log
if [[ $# -eq 1 ]]; then
    need_peers apache-tvm-ffi jax ml_dtypes pytest
    tools/dev python "${peers:?}/bin/python"
    "$peers/bin/python" -m pytest -q -rs -m peers | tee -a build/pytest.log
fi

# A failure has ended the task by now, so all that is left to count has passed or was skipped.
passed=$({
    find build/default/tests -name '*.log' -exec sed -n 's/.*: Checks: \([0-9]*\),.*/\1/p' {} +
    grep -oE '[0-9]+ passed' build/pytest.log
} | awk '{ sum += $1 } END { print sum }')
skipped=$(awk '{ for (i = 2; i <= NF; i++) if ($i ~ /^skipped,?$/) sum += $(i - 1) } END { print sum + 0 }' build/pytest.log)
echo "$passed passed, 0 failed, $skipped skipped" | tee build/check-summary
