"""The folders inside a part depend one way, in the order of the architecture page."""

import functools
import graphlib
import re
import subprocess
import sysconfig
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs" / "architecture.md").read_text()
TOP = "."
# A tensor's last release may have to wait for queued work, whose end destroys the tensor.
ONE_UNIT = {ROOT / "core/tensor/pending": ROOT / "core/tensor/tensor"}


@dataclass(frozen=True)
class Part:
    name: str
    include_path: str
    objects: str  # The object file of a source, under build/.
    has_top_files: bool = False

    @property
    def folder(self):
        return ROOT / self.name

    def layers(self):
        """From the bottom up; the page lists them from the top."""
        listed = re.findall(rf"^\| `{self.name}/(\w+)/` \|", PAGE, re.MULTILINE)
        return listed[::-1] + ([TOP] if self.has_top_files else [])

    def unit(self, path):
        """A header with its source, as a path from the part's folder."""
        stem = path.resolve().with_suffix("")
        return ONE_UNIT.get(stem, stem).relative_to(self.folder)


CORE = Part("core", "core", "default/core/{layer}/.libs/libtenon_la-{stem}.o")
EXTENSION = Part(
    "tools/python/extension",
    "tools/python/extension",
    "python/.objects/{layer}/{stem}" + sysconfig.get_config_var("EXT_SUFFIX") + ".o",
)
CHECK = Part(
    "tools/cli/check",
    "tools/cli",
    "default/tools/cli/check/{layer}/tenon-{stem}.o",
    has_top_files=True,
)


def each(*parts):
    return pytest.mark.parametrize("part", parts, ids=lambda part: part.name)


def layer(unit):
    return str(unit.parent)


def includes(part):
    """Each unit, and those of its part that it includes."""
    graph = {}
    for path in part.folder.rglob("*.[ch]"):
        names = re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE)
        headers = [
            (folder / name).resolve()
            for name in names
            for folder in [path.parent, ROOT / part.include_path]
        ]
        used = {
            part.unit(header)
            for header in headers
            if header.is_file() and header.is_relative_to(part.folder)
        }
        graph.setdefault(part.unit(path), set()).update(used - {part.unit(path)})
    return graph


@functools.cache
def calls(part):
    """Each unit, and those whose symbols it needs, which may come with no include."""
    defined, needed = {}, {}
    for path in part.folder.rglob("*.c"):
        unit = part.unit(path)
        file = ROOT / "build" / part.objects.format(layer=layer(unit), stem=path.stem)
        listing = subprocess.check_output(["nm", "--portability", "--extern-only", file], text=True)
        for line in listing.splitlines():
            symbol, kind = line.split()[:2]
            if kind == "U":
                needed.setdefault(unit, set()).add(symbol)
            else:
                defined[symbol] = unit
    return {
        unit: {defined[symbol] for symbol in symbols if symbol in defined} - {unit}
        for unit, symbols in needed.items()
    }


def edges(graph):
    return {(user, used) for user in graph for used in graph[user]}


@each(CORE, EXTENSION, CHECK)
def test_the_page_lists_every_folder_and_no_source_lies_outside_them(part):
    found = {layer(part.unit(path)) for path in part.folder.rglob("*.[ch]")}
    assert sorted(part.layers()) == sorted(found)


@each(CORE, EXTENSION, CHECK)
@pytest.mark.parametrize("uses", [includes, calls])
def test_a_layer_uses_only_those_below_it(part, uses):
    height = part.layers().index
    across = [(user, used) for user, used in edges(uses(part)) if layer(user) != layer(used)]
    assert across
    assert [
        (user, used) for user, used in across if height(layer(used)) > height(layer(user))
    ] == []


@each(CORE, EXTENSION)
def test_no_files_call_each_other_in_a_circle(part):
    assert len(list(graphlib.TopologicalSorter(calls(part)).static_order())) > len(part.layers())


def test_the_built_in_ops_use_nothing_but_the_host_table():
    from_ops = [
        edge for edge in edges(includes(CORE)) | edges(calls(CORE)) if layer(edge[0]) == "ops"
    ]
    assert from_ops
    assert [edge for edge in from_ops if layer(edge[1]) != "ops"] == []


def test_checking_and_dispatch_know_no_op_by_name():
    """A transfer between devices is itself a caller: it has a backend make its operand compact."""
    families = (CORE.folder / "ops" / "table").glob("*.toml")
    names = [name for path in families for name in tomllib.loads(path.read_text())]
    pattern = re.compile("|".join(rf'\bOP_{name.upper()}\b|"{name}"' for name in names))
    sources = sorted((CORE.folder / "call").glob("*.[ch]"))
    assert [path.name for path in sources if pattern.search(path.read_text())] == ["transfer.c"]
