# shellcheck shell=bash
# oldest-gcc       the C suites with gcc 11, the oldest that is supported, on every instruction set
need_packages "the oldest compiler that Tenon supports" gcc-11
if [[ $(uname -m) == x86_64 ]]; then every=baseline,avx2,avx512; else every=neon; fi
ISAS=${ISAS:-$every} configure_test_tree oldest-gcc gcc-11 -O2 --enable-werror --without-cuda
run_suites oldest-gcc
