# shellcheck shell=bash
# generate [--check] write all that follows from core/ops/table.toml and the public headers
need_packages "to format what is generated" clang-format-14
need_python_packages "to format what is generated" ruff
PYTHONPATH=${root:?}/tools/develop "${venv:?}/bin/python" -m generate "$@"
