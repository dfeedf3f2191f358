# shellcheck shell=bash
# demo             build, and show a host program and the command at work
configure_tree demo --prefix=/tenon --with-cuda=no CC="$(cached "${CC:-gcc}")" CFLAGS="-O2 -g1"
home=${root:?}/build/demo/home
install_tree demo "$home"
export PATH=$home/bin:$PATH PKG_CONFIG_PATH=$home/lib/pkgconfig
cd "$home" || exit
cp "$root/docs/examples/demo.c" .

show() {
    printf '\n$ %s\n' "$1"
    bash -c "$1"
}

echo "A host program. It is linked to the library alone, which finds its plugins as it runs."
# shellcheck disable=SC2016 # shown as typed
show 'gcc demo.c $(pkg-config --cflags --libs tenon) -lm -o demo && ./demo'
printf '\nThe same binary, with another allocator and thread count, saying who runs each op.\n'
show 'TENON_ALLOCATOR=guard TENON_THREADS=1 TENON_LOG=trace ./demo'
printf '\nThe command, on .npy files.\n'
show 'tenon run fill 1.5 --shape 2,3 --dtype float32 -o a.npy'
show "tenon eval 'a*b + 1' a=a.npy b=4"
show 'tenon bench add exp matmul'
printf '\nThis Tenon is in %s. Next: tools/dev install DIR, and README.md.\n' "${home#"$root"/}"
