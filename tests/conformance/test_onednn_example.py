"""The plugin in docs/examples/onednn, on the real library."""

import sys

import numpy as np
import pytest

STRICT = "CFLAGS=-O2 -Wall -Wextra -Werror"


@pytest.fixture(scope="module")
def make(source, run, installed):
    def make(folder, *arguments, **options):
        makefile = source / "docs/examples/onednn/Makefile"
        return run("make", "-f", makefile, STRICT, *arguments, cwd=folder, env=installed, **options)

    return make


@pytest.fixture(scope="module")
def built(make, tmp_path_factory):
    folder = tmp_path_factory.mktemp("onednn")
    make(folder)
    return folder


@pytest.fixture(scope="module")
def chosen(built):
    """With these variables, a call that the plugin declines is an error."""
    return {
        "TENON_PLUGIN_PATH": built / "tenon-onednn.so",
        "TENON_BACKEND": "onednn",
        "TENON_STRICT": 1,
        "TENON_THREADS": 3,
    }


@pytest.fixture(scope="module")
def scenario(source, built, chosen, compile_c, run):
    """Runs a scenario of onednn_host.c, and gives oneDNN's own log of it."""
    program = source / "tests/conformance/onednn_host.c"
    compile_c(program, "-fopenmp", "-o", built / "host", wants=("--cflags", "--libs"))

    def scenario(name, **variables):
        return run(built / "host", name, env={**chosen, "DNNL_VERBOSE": 2, **variables}).stdout

    return scenario


def test_it_conforms(built, check):
    report = check(built / "tenon-onednn.so", "--size", 1_000_000)
    assert report["passed"] == len(report["cases"]) >= 2


def test_the_library_is_not_opened_until_the_backend_is_asked_for(scenario):
    scenario("lazy", TENON_BACKEND="cpu")


def test_it_uses_tenons_threads_and_leaves_openmp_as_it_was(scenario):
    assert scenario("threads").count("exec,cpu,matmul") == 1 + 2 + 3


def test_it_works_in_the_children_of_a_busy_host_with_openmp(scenario):
    scenario("forks", DNNL_VERBOSE=0)


def test_weights_are_repacked_once_for_all_threads_and_shapes(scenario):
    log = scenario("callers")
    assert log.count("exec,cpu,matmul") == 3 * 40
    assert log.count("exec,cpu,reorder") == 1


def test_repacked_weights_come_from_the_allocator_at_prepare_and_go_with_the_call(scenario):
    scenario("memory", TENON_STRICT=0)


def test_a_primitive_is_built_once_for_each_shape(scenario):
    log = scenario("repeats")
    assert (log.count(",create:"), log.count(",exec,")) == (2, 10)


def test_onednns_own_variable_cannot_lower_the_precision(scenario):
    log = scenario("repeats", DNNL_DEFAULT_FPMATH_MODE="BF16")
    assert "exec,cpu,matmul" in log
    assert "bf16" not in log


@pytest.mark.parametrize("backend", ["cpu", "onednn"])
def test_the_host_prints_the_same_on_either_backend(built, chosen, run, backend):
    printed = run(built / "classify", env={**chosen, "TENON_BACKEND": backend}).stdout
    scores = np.exp([[1, 1, 0], [0, 2, 0], [0, 0, 1]] @ np.array([[1, 0], [0, 1], [2, -1]]))
    expected = scores / scores.sum(-1, keepdims=True)
    np.testing.assert_allclose(np.loadtxt(printed.splitlines()), expected, atol=5e-4)


def test_the_encoders_dense_layers_can_be_routed_to_it(built, embed):
    variables = {"TENON_PLUGIN_PATH": built / "tenon-onednn.so", "TENON_ROUTE": "linear=onednn"}
    rows = [line.split() for line in embed.check({**variables, "TENON_PROFILE": 1}).splitlines()]
    assert [row[1] for row in rows if row[0] == "linear"] == ["onednn"]


PRODUCTS = """
import numpy as np, tenon
random = np.random.default_rng(5)

def operand(batch, rows, columns):
    turned, margin = random.integers(2), random.choice([0, 3])
    outer, inner = (columns, rows) if turned else (rows, columns)
    values = random.integers(-8, 9, (*batch, outer, inner + margin)).astype("float32")
    values.flat[random.integers(values.size)] = random.choice([1, np.nan, np.inf])
    values = values[::-1, ..., :inner] if batch else values[..., :inner]
    return values.swapaxes(-1, -2) if turned else values

for _ in range(150):
    m, k, n = random.choice([1, 2, 17, 64, 131], 3)
    a = operand([(), (2,), (2, 1)][random.integers(3)], m, k)
    b = operand([(), (2,)][random.integers(2)], k, n)
    with np.errstate(invalid="ignore"):
        expected = (a[..., None] * b[..., None, :, :]).sum(-2)
    np.testing.assert_array_equal(np.from_dlpack(tenon.matmul(a, b)), expected)
"""


@pytest.mark.parametrize("isa", ["ALL", "AVX2"])
def test_it_takes_row_and_column_major_matrices_in_any_batch(chosen, run, isa):
    run(sys.executable, "-c", PRODUCTS, env={**chosen, "DNNL_MAX_CPU_ISA": isa})


@pytest.mark.parametrize(
    ("row", "backend"),
    [
        ([0, -np.inf, 0], "onednn"),
        ([0, np.nan, 0], "cpu"),
        ([0, np.inf, 0], "cpu"),
        ([-np.inf] * 3, "cpu"),
    ],
)
def test_softmax_declines_rows_that_must_become_nan(chosen, tenon_command, tmp_path, row, backend):
    np.save(tmp_path / "x.npy", np.float32([[-np.inf, 5, 5], row]))
    variables = {**chosen, "TENON_STRICT": 0, "TENON_LOG": "trace"}
    result = tenon_command("run", "softmax", "x.npy", "-o", "y.npy", env=variables, cwd=tmp_path)
    assert f"ran on {backend}" in result.stderr
    expected = [0.5, 0, 0.5] if backend == "onednn" else [np.nan] * 3
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), [[0, 0.5, 0.5], expected])


@pytest.mark.parametrize(
    ("version", "message"),
    [
        (None, "set TENON_ONEDNN_LIBRARY"),
        ("3, 1", "is oneDNN 3.1, and this plugin needs version 2"),
        ("2, 0", "has no "),
    ],
)
def test_a_library_that_cannot_be_used_is_refused_with_the_cause(
    chosen, compile_c, tenon_command, tmp_path, version, message
):
    library = tmp_path / "libdnnl.so"
    if version:
        code = f"const int *dnnl_version(void) {{ static int v[8] = {{{version}}}; return v; }}"
        (tmp_path / "other.c").write_text(code)
        compile_c("-shared", "-fPIC", tmp_path / "other.c", "-o", library)
    np.save(tmp_path / "x.npy", np.ones(3, "float32"))
    variables = {**chosen, "TENON_ONEDNN_LIBRARY": library}
    result = tenon_command("run", "softmax", tmp_path / "x.npy", env=variables, status=None)
    assert result.returncode in (1, 2)
    assert message in result.stderr


def test_the_headers_of_another_major_version_are_refused(make, tmp_path):
    (tmp_path / "dnnl.h").write_text("#define DNNL_VERSION_MAJOR 3\n#define DNNL_VERSION_MINOR 7\n")
    result = make(tmp_path, "tenon-onednn.so", "CPPFLAGS=-I. -Wfatal-errors", status=2)
    assert "needs the headers of oneDNN 2.6" in result.stderr
