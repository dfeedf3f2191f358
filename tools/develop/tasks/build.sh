# shellcheck shell=bash
# build            build in build/default, and install into build/stage for the tests
build_default
