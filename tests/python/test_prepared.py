"""tenon.prepare: an op with constants and attributes bound."""

import copy
import inspect
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tenon

X = np.array([[1, -2, 4], [0, 3, 5]], np.float32)
W = np.array([[1, 2], [3, 4], [5, 7]], np.float32)
ROW = np.array([1, 2, 3], np.float32)


def same(tensor, expected):
    np.testing.assert_allclose(np.asarray(tensor), expected, rtol=1e-5, strict=True)


@pytest.mark.parametrize("op", ["matmul", tenon.matmul], ids=["name", "function"])
def test_the_inputs_that_are_left_are_the_parameters(op):
    right, left = tenon.prepare(op, b=W), tenon.prepare(op, a=X)
    for found in (right(X), right(a=X), left(W), left(b=W), tenon.prepare(op, a=X, b=W)()):
        same(found, X @ W)
    out = np.zeros((2, 2), np.float32)
    assert right(X, out=out) is out
    same(out, X @ W)


def test_an_optional_input_before_a_constant_stays_optional():
    normal = (X - X.mean(1, keepdims=True)) / np.sqrt(X.var(1, keepdims=True) + 0.5)
    f = tenon.prepare("layer_norm", weight=None, bias=ROW, eps=0.5)
    same(f(X), normal + ROW)
    same(f(X, ROW), normal * ROW + ROW)
    assert str(inspect.signature(f)) == "(x, weight=None, *, out=None)"
    assert repr(f) == "<prepared layer_norm(x, weight, bias=<float32 (3,)>, eps=0.5)>"
    assert (f.__name__, f.__doc__) == ("layer_norm", tenon.layer_norm.__doc__)
    assert copy.deepcopy([f])[0] is f


def test_a_number_takes_its_dtype_at_each_call():
    double = tenon.prepare("mul", b=2)
    same(double(X), X * 2)
    same(double(X.astype("i1")), X.astype("i1") * 2)
    same(tenon.prepare("sub", b=X)(1), 1 - X)
    with pytest.raises(TypeError, match=r"0\.5 cannot take the dtype int8"):
        tenon.prepare("mul", b=0.5)(X.astype("i1"))


def test_lists_are_read_once():
    indices, parts, axes = [2, 0], [X, X], [0]
    take = tenon.prepare("take", indices=indices, axis=1)
    join, total = tenon.prepare("concat", xs=parts), tenon.prepare("sum", axis=axes)
    for each in (indices, parts, axes):
        each.clear()
    same(take(X), X[:, [2, 0]])
    same(join(), np.concatenate([X, X]))
    same(total(X), X.sum(0))


def test_every_kind_of_op_can_be_prepared(acme):
    same(tenon.prepare("concat", axis=1)([X] * 40), np.concatenate([X] * 40, 1))
    same(tenon.prepare("fill", shape=2, dtype="int8")(7), np.full(2, 7, "i1"))
    same(tenon.prepare("fill", shape=2)(np.float16(7)), np.full(2, 7, "f2"))
    same(tenon.prepare("cast")(X, out=np.zeros((2, 3), "i2")), X.astype("i2"))
    for view in (tenon.prepare("reshape", shape=-1)(X), tenon.prepare("reshape", x=X, shape=6)()):
        assert (view.shape, view.data_ptr()) == ((6,), X.ctypes.data)
    same(tenon.prepare("acme.scale", factor=3)(X), X * 3)
    same(tenon.prepare(acme.join, first=ROW)([-ROW]), np.concatenate([ROW, -ROW]))
    assert tenon.prepare(acme.positive)(np.array([3, -1]))[0].tolist() == [3]
    assert tenon.prepare(acme.settings, lambda_=7)().item() == 700


def test_a_prepared_call_can_be_prepared_further():
    f = tenon.prepare(tenon.prepare(tenon.prepare("clamp", hi=ROW), lo=0), x=X)
    same(f(), np.clip(X, 0, ROW))
    same(tenon.prepare(tenon.prepare("fill", shape=2), value=7)(), np.full(2, 7))


def test_a_number_is_spread_on_the_default_device(python):
    script = """
        import tenon
        try:
            print(tenon.prepare("fill", shape=2)(1.0).device)
        except Exception as error:
            print(error)
    """
    assert "rocm" in python(script, env={"TENON_DEVICE": "rocm"})


BAD_CALLS = {
    "tenon.prepare('matmull')": (ValueError, 'did you mean "matmul"'),
    "tenon.prepare('layer_norm', wieght=ROW)": (TypeError, "'wieght'.*'weight', 'bias', 'eps'"),
    "tenon.prepare(np.matmul, b=W)": (TypeError, "an op's name or its function"),
    "tenon.prepare(tenon.empty)": (TypeError, "an op's name or its function"),
    "tenon.prepare('matmul', W)": (TypeError, "by name"),
    "tenon.prepare('matmul', b=W, out=X)": (TypeError, "cannot bind `out`"),
    "tenon.prepare('matmul', b=[1.0])": (TypeError, "asarray"),
    "tenon.prepare('concat', xs=[X, None])": (TypeError, "NoneType"),
    "tenon.prepare('concat', xs=[X] * 33)": (ValueError, "at most 32"),
    "tenon.prepare('reshape')": (TypeError, "needs the argument 'shape'"),
    "tenon.prepare('softmax', axis=None)": (TypeError, "axis=None"),
    "tenon.prepare('layer_norm', bias=ROW > 1)": (TypeError, "bool"),
    "tenon.prepare('matmul', b=W)()": (TypeError, "needs the argument 'a'"),
    "tenon.prepare('matmul', b=W)(X, W)": (TypeError, "at most 1"),
    "tenon.prepare('matmul', b=W)(X, b=W)": (TypeError, r"'b'.*\['a', 'out'\]"),
    "tenon.prepare('softmax')(X, axis=0)": (TypeError, "unexpected argument 'axis'"),
    "tenon.prepare('take', indices=[0])(X)": (ValueError, "needs `axis`"),
    "tenon.prepare('power', b=np.array(-1))(2)": (ValueError, "power -1"),
    "tenon.PreparedCall()": (TypeError, "cannot create"),
}


@pytest.mark.parametrize("call", BAD_CALLS)
def test_bad_input_raises_with_the_cause(call):
    error, cause = BAD_CALLS[call]
    with pytest.raises(error, match=cause):
        eval(call)


def test_a_constant_lives_exactly_as_long_as_the_call():
    weight = W.copy()
    f = tenon.prepare("matmul", b=weight)
    references = [weakref.ref(weight), weakref.ref(f)]
    del weight
    assert references[0]() is not None
    same(f(X), X @ W)
    del f
    assert [reference() for reference in references] == [None, None]


def test_a_large_constant_releases_the_gil(acme):
    assert tenon.prepare(acme.packed, weight=ROW)(ROW).tolist() == [0b10, 1]
    assert tenon.prepare(acme.packed, x=tenon.empty(1 << 20))(ROW).tolist() == [0b01, 0]


def test_what_is_repacked_comes_from_the_allocator_at_prepare(acme, framework):
    def live():
        return [tenon.memory_stats(name)["live_bytes"] for name in ("system", "guard")]

    before = live()
    with tenon.use(allocator="system"):
        first, second = (tenon.prepare(acme.packed, weight=ROW) for _ in range(2))
    assert first(framework(tenon.from_dlpack(ROW))).inner[0].item() == 0b10
    with tenon.use(allocator="guard"):
        assert second(ROW)[0].item() == second(ROW)[0].item() == 0b10
    assert live() == [before[0] + 2 * 4096, before[1]]
    del first, second
    assert live() == before


def test_threads_share_one_prepared_call():
    weight = np.arange(200 * 100, dtype=np.int64).reshape(200, 100)
    f = tenon.prepare("matmul", b=weight)
    rows = [np.full(200, value) for value in range(64)]
    with ThreadPoolExecutor(4) as pool:
        same(np.stack(list(pool.map(f, rows))), np.stack(rows) @ weight)


def test_the_operands_of_a_call_give_the_type_of_its_result(torch):
    f = tenon.prepare("matmul", a=torch.tensor(X))
    assert torch.equal(f(torch.tensor(W)), torch.tensor(X @ W))
    assert isinstance(f(W), tenon.Tensor)


def test_a_constant_of_pytorch_keeps_its_memory(torch):
    weight = torch.tensor(W)
    f = tenon.prepare("matmul", b=weight)
    weight.share_memory_()
    del weight
    _ = [torch.zeros(3, 2) for _ in range(20)]
    same(f(X), X @ W)
    with pytest.raises(BufferError, match="detach"), torch.no_grad():
        tenon.prepare("matmul", b=torch.nn.Parameter(torch.tensor(W)))
