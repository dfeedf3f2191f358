# shellcheck shell=bash
# reference        write docs/reference.md from the comments in the public headers
need_packages "to read the headers" python3
page=$(python3 "${root:?}/tools/packaging/reference.py")
printf '%s\n' "$page" >"$root/docs/reference.md"
