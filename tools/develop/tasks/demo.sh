# shellcheck shell=bash
# demo             build, and show what a third party's plugin does for an unchanged program
# Only the instruction set that a full build would choose here: the same speed, built much sooner.
isas=$(machine_isas)
configure_tree demo --prefix=/tenon --with-cuda=no --with-cpu-isas="${isas##*,}" \
    CC="$(cached "${CC:-gcc}")" CFLAGS="-O2 -g1"
home=${root:?}/build/demo/home
install_tree demo "$home"
cd "$home" || exit
PATH=$home/bin:$PATH PKG_CONFIG_PATH=$home/lib/pkgconfig "$root/docs/examples/demo.sh"
printf '\nThis Tenon, for this CPU alone, is in %s. Next: tools/dev install DIR, and README.md.\n' \
    "${home#"$root"/}"
