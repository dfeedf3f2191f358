# shellcheck shell=bash
# dist             make a release tarball in dist/, and build, test and install from it
need_packages "to test the tarball" check libopenblas-dev git
need_cuda
configure_tree dist
# With the flags of `tools/dev build`, ccache has most objects already.
make_tree dist distcheck \
    DISTCHECK_CONFIGURE_FLAGS="--enable-werror CC='$(cached "${CC:-gcc}")' CFLAGS='-O2 -g1'"
mkdir -p "${root:?}/dist"
mv "$root"/build/dist/tenon-*.tar.gz "$root/dist/"
say "the tarball is in dist/"
