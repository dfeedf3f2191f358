# shellcheck shell=bash
# format [FILE...] format the C and Python sources
need_packages "to format C" clang-format-14
need_python_packages "to format Python" ruff
[[ $# -gt 0 ]] || cd "${root:?}" || exit
if [[ $# -gt 0 ]]; then printf '%s\n' "$@"; else git ls-files --cached --others --exclude-standard; fi |
    while read -r file; do
        case $file in
        *.c | *.h | *.cc | *.hpp | *.cu | *.cuh) clang-format-14 -i "$file" ;;
        *.py | *.pyi) "${venv:?}/bin/ruff" format --quiet "$file" ;;
        esac
    done
