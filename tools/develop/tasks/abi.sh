# shellcheck shell=bash
# abi [--record]   fail if the binary interface has changed other than by growing; or record it
[[ $# -eq 0 || $* == --record ]] || die "usage: tools/dev abi [--record]"
need_packages "to compare binary interfaces" abigail-tools binutils python3
[[ -f ${root:?}/build/default/Makefile ]] || build_default
make_tree default libtenon-io.la

abi_flags=(--library "$root"/build/default/.libs/libtenon{,-io}.so --include "$root/include"
    --dlpack "${cache:?}/dlpack/include" --baseline "$root/tests/abi/baseline.xml")
if [[ $# -eq 0 ]]; then
    PYTHONPATH=$root/tools/develop python3 -m generate.abi "${abi_flags[@]}"
    say "the binary interface is compatible with its baseline"
else
    # Each version has its own copy of the tables, so those of earlier releases stay as they are.
    tables=$root/tests/abi/$(sed -n 's/^VERSION = //p' "$root/build/default/Makefile")/tenon/plugin.h
    PYTHONPATH=$root/tools/develop python3 -m generate.abi "${abi_flags[@]}" --record "$tables"
    "$root/tools/dev" format "$tables"
    say "recorded tests/abi/baseline.xml and ${tables#"$root"/}"
fi
