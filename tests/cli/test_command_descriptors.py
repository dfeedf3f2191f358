"""The commands know an op by its descriptor, whoever has registered it."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

X = np.float32([1, -2, 4])


@pytest.fixture(scope="module")
def ops(shared_object):
    plugin = shared_object("../conformance/faulty/descriptors.c", "tenon-faulty.so")
    return {"TENON_PLUGIN_PATH": plugin}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["run", "faulty.pick", X, 2], [2]),
        (["run", "faulty.pick", X, 2, "none", "--scale", 3], [12]),
        (["run", "faulty.pick", X, np.array([1, 0]), 0.25], [-0.75, 0.75]),
        (["run", "faulty.count", "--size", 3], [0, 1, 2]),
        (["run", "faulty.positive", X], [1, 4]),
        (["eval", "faulty.square(x) + faulty.twice(x)", ("x", X)], [3, 0, 24]),
    ],
)
def test_a_plugins_op_runs_with_its_roles_and_defaults(compute, ops, arguments, expected):
    assert_array_equal(compute(*arguments, env=ops), np.float32(expected), strict=True)


def test_a_lone_integer_is_a_float_for_an_op_that_takes_no_integers(compute):
    assert_array_equal(compute("run", "sqrt", 9), np.float64(3), strict=True)


def test_the_help_shows_defaults_and_optional_operands(tenon_command, ops):
    shown = tenon_command("run", "faulty.pick", "--help", env=ops).stdout
    assert "[--scale X]" in shown and "a factor (default 0.5)" in shown
    assert "Operands: x, at, bias (optional)\n" in shown
    assert "OPERAND" not in tenon_command("run", "faulty.count", "--help", env=ops).stdout


def test_info_gives_roles_and_defaults(tenon_command, ops):
    listed = json.loads(tenon_command("info", "--json", env=ops).stdout)["ops"]
    [pick] = [op for op in listed if op["name"] == "faulty.pick"]
    assert [tuple(each.values()) for each in pick["inputs"]] == [
        ("x", "shared", False),
        ("at", "index", False),
        ("bias", "shared", True),
    ]
    assert pick["attributes"] == [{"name": "scale", "required": False, "default": "0.5"}]


@pytest.mark.parametrize(
    ("line", "dtype", "shape", "takers"),
    [
        ("faulty.pick --shape 9 --shape int64:4", "float32", [9], {"faulty"}),
        ("faulty.count --attr size=5 --shape 5", "float32", [5], {"faulty"}),
        ("faulty.positive --shape 9", "float32", [9], {"faulty"}),
        ("faulty.twice --shape 9 --dtype f64", "float64", [9], {"cpu"}),
        ("log_softmax --shape 3,5 --dtype bf16", "bfloat16", [3, 5], {"cpu"}),
        ("matmul --shape 2,3 --shape 3,4 --dtype int8", "int8", [2, 3], {"cpu"}),
    ],
)
def test_bench_times_any_op_at_any_shape(tenon_command, ops, line, dtype, shape, takers):
    results = json.loads(tenon_command("bench", *line.split(), "--json", env=ops).stdout)["results"]
    assert all((entry["dtype"], entry["shape"]) == (dtype, shape) for entry in results)
    assert {entry["backend"] for entry in results if entry["status"] == "ok"} == takers


def test_bench_leaves_out_the_default_ops_that_do_not_suit_the_flags(tenon_command):
    report = json.loads(tenon_command("bench", "--dtype=int16", "--shape=3,5", "--json").stdout)
    assert {entry["op"] for entry in report["results"]} == {"add", "select", "sum"}


def test_bench_times_each_allocator_at_each_size(tenon_command):
    flags = ["--allocators", "--shape=4", "--shape=1024,1024", "--dtype=f64", "--json"]
    timed = json.loads(tenon_command("bench", *flags).stdout)["allocators"]
    listed = json.loads(tenon_command("info", "--json").stdout)["allocators"]
    assert [each["name"] for each in timed] == [each["name"] for each in listed]
    [(small, large)] = [each["results"] for each in timed if each["name"] == "cpu"]
    assert (small["bytes"], large["bytes"]) == (32, 8 << 20)
    assert 0 < small["seconds"] < large["seconds"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("add --dtype flaot", "flaot"),
        ("add --shape 1,000", "thousands"),
        ("add --shape 99999,99999", "elements"),
        ("neg --shape 2 --shape 2", "at most 1"),
        ("add --attr axis=0", "has that attribute"),
        ("sum --attr axis=x", "not a list"),
        ("add --allocators", "not both"),
    ],
)
def test_bench_explains_wrong_use(refusal, line, message):
    assert message in refusal("bench", *line.split(), status=2)
