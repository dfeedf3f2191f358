# shellcheck shell=bash
# cross [--compile] build for the other architecture, and run the C suites there under qemu-user
[[ $# -eq 0 || $* == --compile ]] || die "usage: tools/dev cross [--compile]"
read -r machine architecture < <(other_machine)
triplet=$machine-linux-gnu
need_cross_compiler

# Check is unpacked into .cache. Installing it would add a whole architecture to the system.
foreign=${cache:?}/check-$architecture
if [[ ! -d $foreign ]]; then
    say "fetching Debian's Check for $machine into .cache"
    work=$(mktemp -d)
    mkdir -p "$work/lists/partial"
    apt=(apt-get -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
        -o "Dir::State::Lists=$work/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$work")
    (cd "$work" && quietly "${apt[@]}" update && quietly "${apt[@]}" download check libsubunit-dev)
    for package in "$work"/*.deb; do
        dpkg-deb --extract "$package" "$work/root"
    done
    rm "$work/root/usr/lib/$triplet/libsubunit.so" # a link to nothing, beside the archive
    mv "$work/root" "$foreign"
    rm -rf "$work"
fi

configure_tree cross --host="$triplet" --enable-werror CC="$(cached "$triplet-gcc")" CFLAGS=-O2 \
    CHECK_CFLAGS="-isystem $foreign/usr/include" \
    CHECK_LIBS="-L$foreign/usr/lib/$triplet -lcheck_pic -lsubunit -lm"
if [[ $# -eq 1 ]]; then
    say "building for $machine"
    make_tree cross
else
    need_packages "to run programs for $machine" qemu-user
    export TESTS_EMULATOR=qemu-$machine QEMU_LD_PREFIX=/usr/$triplet CK_DEFAULT_TIMEOUT=900
    # The default CPU emulates pointer authentication, which makes every call several times slower.
    # This one has dot products.
    [[ $machine != aarch64 ]] || export QEMU_CPU=${QEMU_CPU:-cortex-a76}
    run_suites cross LOG_COMPILER="$TESTS_EMULATOR"
fi
