#!/usr/bin/env bash
# fill-tarball.sh SOURCE TARBALL_FOLDER DLPACK_HEADER DLPACK_LICENSE
# Adds to what Automake packs: every tracked file, and DLPack, so that the build needs no network.
set -euo pipefail

source=$1
target=$2
header=$3
license=${4:?"found no text of the Apache License 2.0 for DLPack; save it as .cache/dlpack/LICENSE"}

# A tarball has no Git to ask, so it carries the list for the next `make dist`.
list=.cache/tracked-files
mkdir -p "$target/.cache/dlpack/include/dlpack"
if [[ -e $source/.git ]]; then
    git -C "$source" -c core.quotePath=false ls-files >"$target/$list"
else
    cat "$source/$list" >"$target/$list"
fi
tar -C "$source" -cf - --verbatim-files-from -T - <"$target/$list" |
    tar -C "$target" -xf - --skip-old-files --no-same-owner

cp "$header" "$target/.cache/dlpack/include/dlpack/dlpack.h"
cp "$license" "$target/.cache/dlpack/LICENSE"
