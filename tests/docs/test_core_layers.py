"""The core's folders depend one way, in the order of the architecture page, and so do its files."""

import graphlib
import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CORE = ROOT / "core"
# From the bottom up; the page lists them from the top.
PAGE = (ROOT / "docs" / "architecture.md").read_text()
LAYERS = re.findall(r"^\| `core/(\w+)/` \|", PAGE, re.MULTILINE)[::-1]
# A tensor's last release may have to wait for queued work, whose end destroys the tensor.
ONE_UNIT = {"tensor/pending": "tensor/tensor"}


def units(suffixes):
    return sorted(path for path in CORE.glob("*/*") if path.suffix in suffixes)


def name_of(path):
    name = f"{path.parent.name}/{path.stem}"
    return ONE_UNIT.get(name, name)


def includes():
    """Each unit, a header with its source, and those that it includes."""
    graph = {}
    for path in units({".c", ".h"}):
        names = re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE)
        used = {name_of((CORE if "/" in name else path.parent) / name) for name in names}
        graph.setdefault(name_of(path), set()).update(used - {name_of(path)})
    return graph


@pytest.fixture(scope="module")
def calls(build_tree, run):
    """Each unit, and those whose symbols it needs: public functions come with no include."""
    defined, needed = {}, {}
    for path in units({".c"}):
        file = build_tree / "core" / path.parent.name / ".libs" / f"libtenon_la-{path.stem}.o"
        for line in run("nm", "--portability", "--extern-only", file).stdout.splitlines():
            symbol, kind = line.split()[:2]
            if kind == "U":
                needed.setdefault(name_of(path), set()).add(symbol)
            else:
                defined[symbol] = name_of(path)
    return {
        unit: {defined[symbol] for symbol in symbols if symbol in defined} - {unit}
        for unit, symbols in needed.items()
    }


def edges(*graphs):
    return {(user, used) for graph in graphs for user in graph for used in graph[user]}


def layer(unit):
    return unit.split("/")[0]


def test_the_page_lists_every_folder_and_no_source_lies_outside_them():
    assert sorted(LAYERS) == sorted({path.parent.name for path in units({".c"})})
    assert list(CORE.glob("*.[ch]")) == []


def test_a_layer_uses_only_those_below_it(calls):
    upwards = [
        (user, used)
        for user, used in edges(includes(), calls)
        if LAYERS.index(layer(used)) > LAYERS.index(layer(user))
    ]
    assert upwards == []


def test_no_files_call_each_other_in_a_circle(calls):
    assert len(list(graphlib.TopologicalSorter(calls).static_order())) > len(LAYERS)


def test_the_built_in_ops_use_nothing_but_the_host_table(calls):
    from_ops = [edge for edge in edges(includes(), calls) if layer(edge[0]) == "ops"]
    assert from_ops
    assert [edge for edge in from_ops if layer(edge[1]) != "ops"] == []


def test_checking_and_dispatch_know_no_op_by_name():
    """A transfer between devices is itself a caller: it has a backend make its operand compact."""
    names = tomllib.loads((CORE / "ops" / "table.toml").read_text())
    pattern = re.compile("|".join(rf'\bOP_{name.upper()}\b|"{name}"' for name in names))
    sources = [path for path in units({".c", ".h"}) if path.parent.name == "call"]
    assert [path.name for path in sources if pattern.search(path.read_text())] == ["transfer.c"]
