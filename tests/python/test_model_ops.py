"""How the ops for models are called, and what they say of bad operands."""

import inspect
import math

import numpy as np
import pytest
import tenon


def ones(*shape, dtype="float32"):
    return np.ones(shape, dtype)


X, WEIGHT, Q8, Q4 = ones(2, 40), ones(3, 40), ones(3, 40, dtype="i1"), ones(3, 20, dtype="u1")
SCALES, IMAGE, WINDOW, HEADS = ones(3, 2), ones(1, 4, 5, 5), ones(6, 4, 3, 3), ones(1, 4, 3, 8)
HUGE = tenon.broadcast_to(ones(1), (1, 1, 2**31))

# The op, its arguments, those by name, and what the message has to say.
REFUSALS = [
    (
        "linear",
        (X, ones(40, 3)),
        {},
        "weight has the shape (40, 3), and x of (2, 40) needs (n, 40)",
    ),
    ("linear", (X, ones(3, 40, dtype="u1"), None, SCALES), {}, "needs (n, 20) at 4 bits"),
    (
        "linear",
        (X, WEIGHT, ones(40)),
        {},
        "bias has the shape (40,), and a weight of (3, 40) needs (3,)",
    ),
    ("linear", (X, WEIGHT, ones(3, dtype="i4")), {}, "the bias has the dtype int32"),
    ("linear", (X, ones(3, 40, dtype="i4")), {}, "has the dtype int32"),
    ("linear", (X, Q8), {}, "int8 is quantised, and needs scales"),
    ("linear", (X, WEIGHT, None, SCALES), {}, "float32 is not quantised, and takes no scales"),
    (
        "linear",
        (X, Q8, None, SCALES),
        {"group": 8},
        "shape (3, 2), and rows of 40 values with a group of 8 need (3, 5)",
    ),
    ("linear", (X, Q8, None, SCALES), {"group": 0}, "group is 0"),
    ("linear", (X, Q8, None, SCALES), {"bits": 4}, "dtype int8, and bits is 4"),
    ("linear", (X, WEIGHT), {"bits": 16}, "bits is 16"),
    (
        "linear",
        (X, Q4, None, SCALES, ones(3)),
        {},
        "zeros are float32 (3,), and must be like the scales",
    ),
    ("linear", (X, Q4, None, SCALES, ones(3, 2, dtype="f2")), {}, "zeros are float16"),
    ("linear", (X, Q4, None, ones(3, 2, dtype="i1")), {}, "scales has the dtype int8"),
    ("linear", (X, WEIGHT), {"activation": "rel"}, 'activation is "rel", and must be one of'),
    ("linear", (X, WEIGHT), {"precision": "%s"}, '"%s"'),
    ("linear", (ones(), WEIGHT), {}, "x has rank 0"),
    ("quantize", (X, 3), {}, "bits is 3"),
    ("quantize", (X, 8, -1), {}, "group is -1"),
    ("dequantize", (Q4, SCALES), {}, "q has the dtype uint8, and bits is 8"),
    ("dequantize", (Q8, ones(2, 3)), {}, "need (3, 2)"),
    ("dequantize", (Q4, SCALES, None, 4), {"size": 37}, "size is 37"),
    ("dequantize", (Q8, SCALES), {"dtype": "int8"}, "the result has the dtype int8"),
    ("matmul", (X, X.T), {"dtype": "float64"}, "float32 and float32 cannot give float64"),
    ("matmul", (Q8, Q8.T), {"dtype": "int64"}, "int8 and int8 cannot give int64"),
    ("matmul", (Q8, Q4), {"dtype": "int32"}, "inner sizes that differ"),
    ("attention", (X, X, X), {}, "each must be (batch, heads, tokens, size)"),
    ("attention", (HEADS, *[ones(1, 3, 3, 8)] * 2), {}, "the heads of k do not divide those of q"),
    ("attention", (HEADS, *[ones(1, 0, 3, 8)] * 2), {}, "the heads of k do not divide those of q"),
    ("attention", (HEADS, *[ones(2, 4, 3, 8)] * 2), {}, "batches differ"),
    ("attention", (HEADS, HEADS, ones(1, 4, 2, 8)), {}, "k and v differ in heads or tokens"),
    ("attention", (HEADS, ones(1, 4, 3, 7), HEADS), {}, "differ in their last size"),
    (
        "attention",
        (*[HEADS] * 3, ones(2, 3)),
        {},
        "shape (2, 3), which does not broadcast to (1, 4, 3, 3)",
    ),
    (
        "attention",
        (*[HEADS] * 3, ones(3, dtype="i8")),
        {},
        "a mask that is not bool has the dtype int64",
    ),
    ("attention", [HEADS] * 3, {"scale": math.nan}, "the scale is nan"),
    (
        "rms_norm",
        (X, ones(2)),
        {},
        "the weight has the shape (2,), and an input of (2, 40) needs (40,)",
    ),
    ("rms_norm", (X, ones(40, dtype="i4")), {}, "the weight has the dtype int32"),
    ("rms_norm", (X, None, -1), {}, "eps is -1"),
    ("rope", (ones(3), ones(1), ones(1)), {}, "needs a last axis of even size"),
    (
        "rope",
        (X, ones(20), X),
        {},
        "sin has the shape (2, 40), which does not broadcast to (2, 20)",
    ),
    ("topk", (X, 3, 0), {}, "k is 3, and must be 0 to the size of axis 0 of the shape (2, 40)"),
    ("conv", (X, WINDOW), {}, "x has the shape (2, 40) and the weight (6, 4, 3, 3)"),
    ("conv", (IMAGE, WINDOW), {"groups": 4}, "groups is 4, and must divide"),
    ("conv", (IMAGE, WINDOW), {"groups": 0}, "groups is 0"),
    (
        "conv",
        (IMAGE, WINDOW),
        {"groups": 2},
        "has 4 channels, and a weight of (6, 4, 3, 3) with groups=2 takes 8",
    ),
    ("conv", (IMAGE, WINDOW, ones(4)), {}, "the bias has the shape (4,)"),
    ("conv", (IMAGE, WINDOW), {"stride": 0}, "stride has the value 0"),
    ("conv", (IMAGE, WINDOW), {"stride": ()}, "stride has 0 values"),
    (
        "conv",
        (IMAGE, WINDOW),
        {"padding": (1, 1, 1)},
        "padding has 3 values, and x has 2 spatial axes",
    ),
    ("conv", (IMAGE, WINDOW), {"padding": 2**62}, "padding has the value"),
    ("conv", (IMAGE, WINDOW), {"padding": [(1, 2, 3), 1]}, "a number or a pair for each"),
    ("conv", (IMAGE, WINDOW), {"padding": [(1, 2)]}, "padding has one pair"),
    ("max_pool", (IMAGE[0], (3, 3)), {"padding": [(1, 2)]}, "padding has one pair"),
    ("conv", (IMAGE, WINDOW), {"dilation": (1, 3)}, "a window spans 7 along spatial axis 1"),
    ("conv", (HUGE, ones(1, 1, 1)), {}, "each spatial size must be 1 to 2147483647"),
    (
        "conv_transpose",
        (IMAGE, WINDOW),
        {},
        "has 4 channels, and a weight of (6, 4, 3, 3) with groups=1 takes 6",
    ),
    ("conv_transpose", (IMAGE, WINDOW[:4]), {"output_padding": 1}, "output_padding is 1"),
    ("conv_transpose", (IMAGE, WINDOW[:4]), {"padding": 4}, "leaves none of the 7 entries"),
    ("max_pool", (IMAGE, 6), {}, "a window spans 6"),
    ("max_pool", (IMAGE, (2, 2, 2, 2)), {}, "and the kernel 4 sizes"),
    ("avg_pool", (IMAGE, 2), {"padding": 2}, "must be less than the 2 that a window spans"),
    ("pad", (X, (1, 1, 1)), {}, "padding has 3 values"),
    ("pad", (X, (0, 0, -2, -1)), {}, "crops more than axis 0"),
    ("pad", (X, (0, 0, 2, 0), "reflect"), {}, "the mode reflect can add at most 1"),
    ("pad", (X, (2**63 - 1, 0)), {}, "overflows 64 bits"),
    ("pad", (X, (1, 1), "edge"), {}, 'the mode is "edge"'),
    ("pad", (X, (1, 1), "circular", 2), {}, "the mode circular takes no value"),
    ("pad", (Q8, (1, 1), "constant", 128), {}, "128, which the dtype int8 cannot hold"),
]


@pytest.mark.parametrize(("op", "arguments", "named", "words"), REFUSALS)
def test_a_bad_call_is_refused_with_what_is_wrong(op, arguments, named, words):
    with pytest.raises(TypeError if "dtype" in words else ValueError) as refusal:
        tenon.ops[op](*arguments, **named)
    assert words in str(refusal.value)


def test_the_signatures_have_their_defaults():
    assert str(inspect.signature(tenon.linear)) == (
        "(x, weight, bias=None, scales=None, zeros=None, bits=None, group=32, activation=None, "
        "precision=None, *, out=None)"
    )
    assert str(inspect.signature(tenon.max_pool)) == (
        "(x, kernel, stride=None, padding=0, dilation=1, ceil_mode=False, *, out=None)"
    )


@pytest.mark.parametrize("padding", [(0, 1, 2, 2), ((0, 1), (2, 2)), [[0, 1], 2]])
def test_padding_may_differ_at_the_two_ends(padding):
    x = np.arange(100, dtype="f4").reshape(IMAGE.shape)
    padded = np.pad(x, [(0, 0), (0, 0), (0, 1), (2, 2)])
    assert tenon.conv(x, WINDOW, padding=padding).tolist() == tenon.conv(padded, WINDOW).tolist()


@pytest.mark.parametrize("channels", [1, 4])
def test_channels_last_in_gives_channels_last_out(channels):
    first, weight = tenon.empty((2, channels, 5, 5), "f32"), ones(6, channels, 3, 3)
    last = tenon.permute(tenon.empty((2, 5, 5, channels), "f32"), (0, 3, 1, 2))
    first[...] = last[...] = 1
    assert np.asarray(tenon.conv(first, weight)).flags.c_contiguous
    image = tenon.conv(last, weight)
    results = [tenon.conv_transpose(image, ones(6, 2, 2, 2)), tenon.pad(image, (1, 1))]
    for result in [image, tenon.max_pool(image, 2, 1), tenon.avg_pool(image, 2, 1), *results]:
        assert np.asarray(result).transpose(0, 2, 3, 1).flags.c_contiguous


def test_matmul_with_a_wider_dtype_is_exact_also_when_prepared():
    random = np.random.default_rng(1)
    a, b = random.integers(-128, 128, (3, 70), "i1"), random.integers(0, 256, (70, 2), "u1")
    expected = (a.astype("i4") @ b.astype("i4")).tolist()
    assert tenon.matmul(a, b, dtype="int32").tolist() == expected
    assert tenon.prepare("matmul", b=b, dtype="int32")(a).tolist() == expected
    assert tenon.matmul(a, b, "int32", out=np.zeros((3, 2), "i4")).tolist() == expected
    assert tenon.matmul(np.float16([300]), np.float16([300]), "float32").tolist() == 90000
    assert tenon.matmul(X, X.T, dtype="float32").tolist() == (X @ X.T).tolist()


@pytest.mark.parametrize(("length", "group", "size"), [(6, 3, None), (9, 3, None), (9, 4, 9)])
def test_a_row_of_4_bits_comes_back_with_its_length(length, group, size):
    w = np.full((2, length), -4, "f4")
    q, scales = tenon.quantize(w, 4, group)
    assert tenon.dequantize(q, scales, bits=4, group=group, size=size).tolist() == w.tolist()
    out = np.zeros(w.shape, "f2")
    assert (tenon.dequantize(q, scales, bits=4, group=group, size=size, out=out) == w).all()


@pytest.mark.parametrize(
    ("dtype", "value"), [("i8", 2**63 - 1), ("i8", -(2**63)), ("u8", 2**62 + 1), ("f2", -math.inf)]
)
def test_the_value_of_a_pad_is_exact(dtype, value):
    assert tenon.pad(ones(1, dtype=dtype), (1, 0), value=value).tolist() == [value, 1]


@pytest.mark.parametrize("op", ["silu", "gelu_tanh"])
@pytest.mark.parametrize("number", ["1.5", "-2", "-1000", "-inf"])
def test_an_activation_of_a_plain_number_is_a_number(op, number):
    """It is worked out in double precision, and only the result meets float16."""
    expected = np.float16(tenon.ops[op](np.float64([number]))).tolist()
    text = f"x + ({op}({number}) * 1e6 / 1e6)"
    assert tenon.eval(text, x=np.zeros(1, "f2")).tolist() == expected


def test_operands_with_no_elements_give_what_their_sums_would():
    bias = np.float32([1, 2])
    assert tenon.linear(ones(1, 0), ones(2, 0), bias).tolist() == [[1, 2]]
    assert tenon.linear(ones(0), ones(2, 0, dtype="u1"), bias, ones(2, 0)).tolist() == [1, 2]
    assert tenon.conv(ones(0, 3), ones(2, 0, 3), bias).tolist() == [[1], [2]]
    assert tenon.conv_transpose(ones(0, 1), ones(0, 2, 1), bias).tolist() == [[1], [2]]
    nothing, v = ones(1, 1, 2, 0), bias.reshape(1, 1, 2, 1)
    assert tenon.attention(nothing, nothing, v).tolist() == [[[[1.5], [1.5]]]]
    assert tenon.attention(v, v[:, :, :0], v[:, :, :0]).tolist() == [[[[0], [0]]]]
    assert tenon.pad(ones(0, 1), (0, 0, 1, 0), value=7).tolist() == [[7]]
    assert tenon.pad(ones(), ()).tolist() == 1
    assert [each.shape for each in tenon.quantize(ones(2, 0), 4)] == [(2, 0), (2, 0)]
    assert [each.shape for each in tenon.topk(X, 0)] == [(2, 0), (2, 0)]


def vast(*shape):
    return np.broadcast_to(np.float16(1), shape)


def test_scratch_whose_size_would_wrap_around_is_refused():
    # At 6 bytes for each pixel that the window spans, this is just over 2**64.
    height, width = 1_753_466_347, 1_753_359_767
    with pytest.raises(MemoryError, match="scratch"):
        tenon.max_pool(vast(1, 1, height, width), 2, dilation=(height - 1, width - 1))
    with pytest.raises(MemoryError, match="attention: heads of"):
        tenon.attention(vast(1, 1, 1, 2**60), vast(1, 1, 3, 2**60), vast(1, 1, 3, 1))
