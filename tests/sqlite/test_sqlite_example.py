"""The SQLite extension in docs/examples/sqlite: its answers, and its manners as a guest."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest

STRICT = ["-O1", "-Wall", "-Wextra", "-Wshadow", "-Werror"]


@pytest.fixture(scope="module")
def extension(source, prefix, run, tmp_path_factory):
    env = {"PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "tenon", env=env).stdout)
    built = tmp_path_factory.mktemp("sqlite") / "nearest.so"
    code = source / "docs/examples/sqlite/nearest.c"
    run("cc", *STRICT, "-shared", "-fPIC", code, *flags, "-lm", "-o", built)
    return built


@pytest.fixture(scope="module")
def host(extension, run):
    program = extension.with_name("host")
    run("cc", *STRICT, Path(__file__).with_name("host.c"), "-lsqlite3", "-o", program)
    exact = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}  # or cached blocks count as in use
    return lambda task: run(program, extension, task, env=exact).stdout


@pytest.fixture(scope="module")
def sql(extension, run):
    return lambda text, **options: run(
        "sqlite3", "-bail", input=f".load {extension}\n{text};", **options
    )


def blob(values):
    return f"x'{np.asarray(values, np.float32).tobytes().hex()}'"


@pytest.mark.parametrize(("rows", "k"), [(1, 1), (5, 9), (64, 3), (129, 100), (300, 7)])
def test_it_finds_what_numpy_finds(sql, rows, k):
    vectors = np.random.default_rng(rows).standard_normal((rows + 1, 19)).astype(np.float32)
    query, vectors = vectors[0], vectors[1:]
    values = ", ".join(f"({10 * i}, {blob(vector)})" for i, vector in enumerate(vectors))
    search = f"SELECT nearest(column1, column2, {blob(query)}, {k})"
    found = json.loads(sql(f"{search} FROM (VALUES (-1, NULL), {values})").stdout)
    distances = np.linalg.norm(vectors.astype(float) - query, axis=1)
    order = np.argsort(distances)[:k]
    assert [row["id"] for row in found] == list(10 * order)
    assert [row["distance"] for row in found] == pytest.approx(distances[order], rel=1e-5)


def test_no_rows_give_an_empty_list(sql):
    search = f"SELECT nearest(1, NULL, {blob([1])}, 1)"
    assert sql(f"{search}; {search} WHERE 0").stdout.split() == ["[]", "[]"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"1, {blob([1, 2])}, {blob([1])}, 1", "one length"),
        (f"1, 'text', {blob([1])}, 1", "BLOBs of float32"),
        ("1, x'0000000000', x'0000000000', 1", "BLOBs of float32"),
        (f"1, {blob([1])}, NULL, 1", "BLOBs of float32"),
        (f"1, {blob([np.nan])}, {blob([1])}, 1", "NaN"),
        (f"'one', {blob([1])}, {blob([1])}, 1", "id must be an integer"),
        (f"1, {blob([1])}, {blob([1])}, 0", "k must be"),
    ],
)
def test_bad_input_is_refused_with_its_cause(sql, arguments, cause):
    assert cause in sql(f"SELECT nearest({arguments})", status=1).stderr


def test_ten_thousand_loads_leave_memory_flat(host):
    assert int(host("rounds")) < 1000  # for all of them together


def test_it_obeys_the_hard_heap_limit_and_works_again_afterwards(host):
    outcomes = [line.split(" ", 1) for line in host("limits").splitlines()]
    assert {outcome for _, outcome in outcomes} == {"out of memory", "not an error"}
    assert min(int(room) for room, outcome in outcomes if outcome == "not an error") > 256 << 10
    assert outcomes[-1][1] == "not an error"
