"""`tools/dev generate`: writes the files, or with --check names those that are out of date."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from . import descriptors, manual, python, reference, symbols, typed
from .headers import read_headers
from .table import read_table

ROOT = Path(__file__).resolve().parents[3]
NOTICE = "Written by `tools/dev generate` from core/ops/table.toml"
REGION = re.compile(rf"({re.escape(NOTICE)}[^\n]*\n).*?([^\n]*End of what is written)", re.DOTALL)


def whole(code: str) -> str:
    return f"/* {NOTICE}. */\n{code}"


def with_region(path: str, part: str) -> str:
    """A file that is written by hand, but for the part between its two marks."""
    text = (ROOT / path).read_text(encoding="utf-8")
    if not REGION.search(text):
        raise SystemExit(f"{path} has lost its marks")
    return REGION.sub(lambda marks: f"{marks[1]}\n{part}\n{marks[2]}", text)


def formatted(path: str, text: str) -> str:
    if path.endswith((".c", ".h")):
        command = ["clang-format-14", f"--assume-filename={path}"]
    elif path.endswith(".pyi"):
        command = [sys.executable, "-m", "ruff", "format", f"--stdin-filename={path}"]
    else:
        return text
    return subprocess.check_output(command, input=text, text=True, cwd=ROOT)


def outputs() -> Iterator[tuple[str, str]]:
    """In order: the last two read the headers as they have been written by then."""
    ops = read_table(ROOT)
    yield "core/ops/descriptors.c", whole(descriptors.descriptors_source(ops))
    yield "core/ops/descriptors.h", whole(descriptors.descriptors_header(ops))
    yield "core/api/ops.c", whole(typed.definitions(ops))
    yield "plugins/common/op_lists.h", whole(descriptors.formula_lists(ops))
    yield "tools/python/extension/call/examples.h", whole(python.docstring_parts(ops))
    for path, part in [
        ("include/tenon/ops.h", typed.declarations(ops)),
        ("tools/python/tenon/_core.pyi", python.stubs(ops)),
        ("docs/ops.md", manual.table(ops)),
    ]:
        yield path, with_region(path, part)
    headers = read_headers(ROOT / "include")
    script = (ROOT / "core/libtenon.map").read_text(encoding="utf-8")
    yield "core/libtenon.map", symbols.version_script(script, headers)
    yield "docs/reference.md", reference.page(headers)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/dev generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if stale")
    check = parser.parse_args().check
    stale = []
    for path, raw in outputs():
        text = formatted(path, raw)
        file = ROOT / path
        if not file.exists() or file.read_text(encoding="utf-8") != text:
            stale.append(path)
            if not check:
                file.write_text(text, encoding="utf-8")
                print("wrote", path)
    if check and stale:
        raise SystemExit(f"out of date; run tools/dev generate: {' '.join(stale)}")


main()
