# shellcheck shell=bash
# gate [FLAG...]   hold today's Tenon to the manual and plugins of each release; flags go to pytest
need_test_tools
build_default
cd "${root:?}" || exit
tools/dev python
"${venv:?}/bin/python" -m pytest -q -rfs tests/releases "$@"
