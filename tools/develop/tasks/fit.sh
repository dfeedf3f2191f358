# shellcheck shell=bash
# fit              derive the cpu plugin's polynomials again, into plugins/cpu/math/constants.h
need_python_packages "to fit polynomials" numpy mpmath
header=${root:?}/plugins/cpu/math/constants.h
text=$("${venv:?}/bin/python" "$root/tools/develop/fitting/fit.py")
echo "$text" >"$header"
"$root/tools/dev" format "$header"
