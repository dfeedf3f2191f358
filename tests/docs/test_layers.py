"""Each part of the tree uses only what the architecture page allows it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SUFFIXES = {".c", ".h", ".cc", ".cu", ".cuh"}
# Beside itself and the public headers.
MAY_USE = {
    "include/tenon": [],
    "core": [],
    "plugins/common": [],
    "plugins/cpu": ["plugins/common"],
    "plugins/openblas": ["plugins/common"],
    "plugins/cuda": ["plugins/common"],
    "tools": [],
    "docs": [],
}


def sources(part):
    return [path for path in (ROOT / part).rglob("*") if path.suffix in SUFFIXES]


def included_files(path):
    """The project's files that a source includes, by any path that some target searches."""
    for name in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', path.read_text(), re.MULTILINE):
        folders = [path.parent, ROOT / "include", ROOT / "plugins", ROOT / "tools/cli", ROOT]
        found = [
            folder / name for folder in [*folders, ROOT / "tests"] if (folder / name).is_file()
        ]
        yield from (each.resolve() for each in found[:1])


@pytest.mark.parametrize("part", MAY_USE)
def test_a_part_includes_only_what_it_may_use(part):
    allowed = [ROOT / folder for folder in [part, "include/tenon", *MAY_USE[part]]]
    used = [(path, header) for path in sources(part) for header in included_files(path)]
    assert used
    assert [pair for pair in used if not any(map(pair[1].is_relative_to, allowed))] == []


def test_the_core_links_only_the_c_library(prefix, run):
    dynamic = run("readelf", "--dynamic", prefix / "lib" / "libtenon.so").stdout
    needed = set(re.findall(r"Shared library: \[(lib\w+)", dynamic))
    assert "libc" in needed
    assert needed <= {"libc", "libm", "libdl", "libpthread"}


def test_the_core_names_no_plugin():
    """The words cpu and cuda are also the names of DLPack's device types."""
    pattern = re.compile(r"openblas|cublas|tenon-(cpu|cuda)|TENON_(CPU|CUDA)_", re.IGNORECASE)
    assert [path.name for path in sources("core") if pattern.search(path.read_text())] == []
