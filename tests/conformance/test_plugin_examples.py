"""The plugins in docs/examples/plugins build against an installed Tenon, conform and work."""

import shutil
import sys

import numpy as np
import pytest


@pytest.fixture(scope="module")
def example(source, run, installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")

    def build(name):
        compiler = {"cxx": "g++", "rust": "rustc"}.get(name, "cc")
        if not shutil.which(compiler) or run(compiler, "--version", status=None).returncode:
            pytest.skip(f"there is no {compiler}")
        strict = "-O2 -Wall -Wextra -Werror"
        flags = [f"CFLAGS={strict}", f"CXXFLAGS={strict}", "RUSTFLAGS=-Dwarnings"]
        makefile = source / "docs/examples/plugins/Makefile"
        run("make", "-f", makefile, f"tenon-{name}.so", *flags, cwd=folder, env=installed)
        return folder / f"tenon-{name}.so"

    return build


@pytest.mark.parametrize(("name", "cases"), [("cxx", 12), ("rust", 3), ("window", 1)])
def test_an_example_conforms(example, check, name, cases):
    report = check(example(name))
    assert report["passed"] == len(report["cases"]) == cases


@pytest.mark.parametrize(
    ("name", "op", "reference", "arity"),
    [("cxx", "sub", np.subtract, 2), ("rust", "sqrt", np.sqrt, 1)],
)
def test_a_backend_in_another_language_does_the_work(
    example, tenon_command, tmp_path, name, op, reference, arity
):
    inputs = np.random.default_rng(1).random((arity, 50), dtype=np.float32)
    files = [tmp_path / f"{i}.npy" for i in range(arity)]
    for file, values in zip(files, inputs, strict=True):
        np.save(file, values)
    only = {"TENON_PLUGIN_PATH": example(name), "TENON_BACKEND": name, "TENON_STRICT": 1}
    tenon_command("run", op, *files, "-o", tmp_path / "out.npy", env=only)
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), reference(*inputs))


@pytest.mark.parametrize(
    ("share", "last", "runner"), [(0.01, 1, "sparse"), (0.5, 1, "cpu"), (0.01, np.inf, "cpu")]
)
def test_the_sparse_backend_skips_zeros_only_where_that_pays_and_is_right(
    example, tenon_command, tmp_path, share, last, runner
):
    random = np.random.default_rng(3)
    a = (random.integers(1, 9, (70, 301)) * (random.random((70, 301)) < share)).astype(np.float32)
    b = random.integers(-9, 9, (301, 21)).astype(np.float32)
    b[-1, -1] = last
    np.save(tmp_path / "a.npy", a)
    np.save(tmp_path / "b.npy", b)
    variables = {"TENON_PLUGIN_PATH": example("sparse"), "TENON_LOG": "trace"}
    arguments = ["run", "matmul", "a.npy", "b.npy", "-o", "c.npy"]
    trace = tenon_command(*arguments, env=variables, cwd=tmp_path).stderr
    assert ("declined" in trace) == (runner == "cpu"), trace
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(np.load(tmp_path / "c.npy"), (a[..., None] * b).sum(1))


def test_ops_with_a_decomposition_or_an_open_size_conform(example, check):
    report = check(example("extra"))
    assert report["passed"] == len(report["cases"]) >= 2


def test_a_plugins_op_conforms_with_given_attributes(example, check):
    assert check(example("window"), "--attr", "size=3", "--attr", "step=2")["conforms"]


def test_a_plugins_op_is_called_from_the_command(example, tenon_command, tmp_path):
    x = np.random.default_rng(2).random((4, 11))
    np.save(tmp_path / "x.npy", x)
    options = {"env": {"TENON_PLUGIN_PATH": example("window")}, "cwd": tmp_path}
    tenon_command("run", "window.mean", "x.npy", "--size", 3, "--step", 2, "-o", "y.npy", **options)
    windows = np.lib.stride_tricks.sliding_window_view(x, 3, axis=-1)[:, ::2]
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), windows.mean(-1), rtol=1e-15)
    refused = tenon_command("run", "window.mean", "x.npy", "--size", 12, status=1, **options)
    assert "size 12 and step 1 do not suit" in refused.stderr


def test_a_plugins_op_is_called_from_c(example, source, compile_c, run, tmp_path):
    program = source / "docs/examples/plugins/window_host.c"
    compile_c(program, "-o", tmp_path / "host", wants=("--cflags", "--libs"))
    output = run(tmp_path / "host", env={"TENON_PLUGIN_PATH": example("window")}).stdout
    assert output.split() == ["1.5", "3", "6", "12"]


def test_a_wrapping_plugin_conforms(example, check):
    report = check(example("watch"), "--size", 1000)
    assert {case["kind"] for case in report["cases"]} == {"allocator", "backend"}


def test_a_wrapping_plugin_stands_in_front_of_the_other(example, tenon_command, tmp_path):
    a = np.arange(400.0).reshape(20, 20)
    np.save(tmp_path / "a.npy", a)
    variables = {
        "TENON_PLUGIN_PATH": example("watch"),
        "TENON_ALLOCATOR": "watch",
        "TENON_BACKEND": "watch",
        "TENON_LOG": "info",
    }
    command = ["run", "matmul", "a.npy", "a.npy", "-o", "b.npy"]
    assert "watch: matmul took" in tenon_command(*command, env=variables, cwd=tmp_path).stderr
    np.testing.assert_array_equal(np.load(tmp_path / "b.npy"), a @ a)
    limited = {**variables, "TENON_WATCH_LIMIT": "1K"}
    refused = tenon_command(*command, env=limited, cwd=tmp_path, status=1)
    assert "3200 bytes are over TENON_WATCH_LIMIT" in refused.stderr


def test_a_plugins_op_is_called_from_python(example, run):
    script = """
import numpy, tenon
print(*numpy.from_dlpack(tenon.ops.window.mean(numpy.arange(5.0), size=2)))
"""
    output = run(sys.executable, "-c", script, env={"TENON_PLUGIN_PATH": example("window")}).stdout
    assert output.split() == ["0.5", "1.5", "2.5", "3.5"]


def test_a_wrapping_plugin_passes_calls_to_whichever_backend_is_next(
    example, tenon_command, tmp_path
):
    np.save(tmp_path / "a.npy", np.eye(8))
    variables = {
        "TENON_PLUGIN_PATH": example("watch"),
        "TENON_BACKEND": "watch,openblas",
        "TENON_LOG": "trace",
    }
    log = tenon_command("run", "matmul", "a.npy", "a.npy", env=variables, cwd=tmp_path).stderr
    assert log.index("ran on openblas") < log.index("watch: matmul took")


def test_an_op_with_only_a_decomposition_runs_alone_in_place_and_in_an_expression(example, run):
    script = """
import numpy as np, tenon
a, b = np.random.default_rng(3).random((2, 300, 500), dtype=np.float32)
t = b[0, ::-1].copy()
expected = a + t * (b - a)
assert np.array_equal(tenon.ops.extra.lerp(a, b, t), expected)
assert np.array_equal(tenon.eval("extra.lerp(a, b, t) * 3", a=a, b=b, t=t), expected * 3)
tenon.ops.extra.lerp(a, b, t, out=a)
assert np.array_equal(a, expected)
"""
    run(sys.executable, "-c", script, env={"TENON_PLUGIN_PATH": example("extra")})


def test_an_open_result_gets_its_size_from_the_data(example, run):
    script = """
import numpy as np, tenon
x = np.random.default_rng(4).random(100)
for mask in [x < 0.3, (x < 0.3)[::-3], x < 0, x[:0] < 0]:
    assert tenon.ops.extra.positions(mask).tolist() == np.flatnonzero(mask).tolist()
"""
    run(sys.executable, "-c", script, env={"TENON_PLUGIN_PATH": example("extra")})
