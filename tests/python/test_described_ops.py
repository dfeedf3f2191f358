"""A plugin's op is to Python what its descriptor says, as a built-in one is."""

import inspect
import math

import numpy as np
import pytest
import tenon

X = np.array([-1.5, 2.5, 4.0], np.float32)


def dtypes(results):
    return [result.dtype for result in results]


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("scale", "(x, factor=2.0, *, out=None)"),
        ("echo", "(when, at, x, y, gain=None, *, out=None)"),
        ("join", "(first, rest=None, *, out=None)"),
        ("split", "(x, at, step=1)"),
        ("held", "(count=3, *, out=None)"),
    ],
)
def test_the_signature_has_the_names_and_defaults(acme, name, signature):
    assert str(inspect.signature(acme[name])) == signature


def test_names_and_defaults_that_python_cannot_spell_are_mended(acme):
    parameters = inspect.signature(acme.settings).parameters
    assert {name: each.default for name, each in parameters.items()} == {
        **dict.fromkeys(["lambda_", "out_", "line_width", "out"]),
        **{"limit": -math.inf, "unit": "µ's", "axes": (1, 0)},
    }
    assert acme.settings(lambda_=1, out_=2, line_width=3).item() == 123
    assert acme.settings(**{"lambda": 4, "line-width": 5}).item() == 405
    with pytest.raises(TypeError, match="two values for 'lambda'"):
        acme.settings(lambda_=1, **{"lambda": 4})


def test_the_help_tells_what_each_parameter_is(acme):
    assert acme.scale.__doc__ == "x * factor\n\nfactor: what to multiply by\n"
    assert "at: integers, as a tensor or a list\n" in acme.echo.__doc__
    assert "at: where (required)\n" in acme.split.__doc__
    assert "tuple of 2" in acme.split.__doc__


def test_an_elementwise_op_takes_numbers_and_stands_in_an_expression(acme):
    assert acme.scale(X).tolist() == (X * 2).tolist()
    assert acme.scale(1.5, factor=3).item() == 4.5
    assert acme.scale(3, out=np.zeros(2, np.float16)).tolist() == [6, 6]
    assert tenon.eval("acme.scale(x) + 1", x=X).tolist() == (X * 2 + 1).tolist()


def test_a_number_takes_the_dtype_of_its_role(acme):
    assert dtypes(acme.echo(True, 1, X, 2, 3)) == ["bool", "int64"] + ["float32"] * 3
    small = np.ones(2, np.int8)
    assert dtypes(acme.echo(True, small, 2, small, 0.5))[2:] == ["int8", "int8", "float64"]
    assert dtypes(acme.echo(True, small, 2, 3, X))[2:] == ["int64", "int64", "float32"]


def test_only_an_index_may_be_a_list(acme):
    assert acme.echo(True, [[1], [-2]], X, X)[1].tolist() == [[1], [-2]]
    with pytest.raises(TypeError, match=r"acme\.echo: an index is a bool"):
        acme.echo(True, [True], X, X)
    with pytest.raises(TypeError, match="not list"):
        acme.echo(True, 1, [1.0], X)


def test_only_an_optional_input_may_be_left_out(acme):
    for results in (acme.echo(True, None, X, X), acme.echo(True, x=X, y=X)):
        assert dtypes(results) == ["bool", "bool", "float32", "float32", "bool"]
    with pytest.raises(TypeError, match="needs the argument 'x'"):
        acme.echo(True, y=X)


def test_the_input_that_repeats_is_a_sequence(acme):
    assert acme.join(X).tolist() == X.tolist()
    assert acme.join(X, rest=[X[:1]] * 40).tolist() == [*X, *[X[0]] * 40]


def test_an_op_without_inputs_releases_the_gil_unless_out_is_small(acme):
    assert acme.held().tolist() == [0, 0, 0]
    assert acme.held(2).tolist() == [0, 0]
    assert acme.held(out=np.zeros(3, int)).tolist() == [1, 1, 1]


@pytest.mark.parametrize("values", [[3, -1, 4], [-1]])
def test_a_size_may_depend_on_the_data(acme, framework, values):
    expected = [value for value in values if value > 0]
    found, count = acme.positive(np.array(values))
    assert (found.tolist(), count.item()) == (expected, len(expected))
    found, count = acme.positive(framework(tenon.asarray(values)))
    assert (found.inner.tolist(), count.inner.item()) == (expected, len(expected))
    with pytest.raises(ValueError, match=r"destination \(7,\)"):
        acme.positive(np.array(values), out=(np.zeros(7, int), np.zeros((), int)))


@pytest.mark.parametrize("values", [[3, -1, 4], [-1]])
def test_pytorch_allocates_a_result_whose_size_depends_on_the_data(acme, torch, values):
    x = torch.tensor(values)
    before = tenon.memory_stats()["allocations"]
    found, count = acme.positive(x)
    assert torch.equal(found, x[x > 0])
    assert torch.equal(count, (x > 0).sum())
    assert tenon.memory_stats()["allocations"] == before


def test_several_views_keep_their_input_alive(acme):
    head, tail = acme.split(np.arange(100_000), 99_998)
    _ = [np.zeros(100_000, int) + 1 for _ in range(4)]
    assert (head[-1].item(), tail.tolist()) == (99_997, [99_998, 99_999])


def test_several_views_of_a_pytorch_tensor_are_its_own(acme, torch):
    x = torch.arange(4)
    head, tail = acme.split(x, 1)
    tail += 10
    assert (head.tolist(), x.tolist(), x._version) == ([0], [0, 11, 12, 13], 1)
    assert [part.tolist() for part in acme.split(x, 1, -1)] == [[0], [11, 0]]
