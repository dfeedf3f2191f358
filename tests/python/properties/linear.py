"""linear with weights of every kind, and the ops that quantise them."""

import math
from functools import partial

import numpy as np
import tenon
from dtypes import BFLOAT16, FLOATS, narrow, to_numpy, to_tenon, widen

from . import generate, judge
from .generate import laid_out, pick

ACTIVATIONS = {
    None: lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "relu6": lambda x: np.clip(x, 0, 6),
    "gelu": lambda x: x * (1 + np.vectorize(math.erf, otypes=[float])(x / 2**0.5)) / 2,
    "gelu_tanh": lambda x: x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))) / 2,
    "silu": lambda x: x / (1 + np.exp(-x)),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "tanh": np.tanh,
}
GROUPS = [1, 5, 8, 24, 32, 32, 32, 32, 64, 128, 1 << 20]
# (rows, columns, depth): several tasks by rows or by columns, several blocks, several spans.
LARGE = [(200, 70, 600), (1, 1100, 300), (5, 130, 4200), (13, 100, 2100), (9, 17, 33000)]


def with_numpy(x, weight, bias, activation):
    return ACTIVATIONS[activation](x @ weight.T + bias)


def with_pytorch(x, weight, bias, activation):
    import torch
    from torch.nn import functional

    y = functional.linear(*(torch.tensor(np.array(array)) for array in (x, weight, bias)))
    if activation == "gelu_tanh":
        return functional.gelu(y, approximate="tanh").numpy()
    return (getattr(functional, activation)(y) if activation else y).numpy()


def in_pairs(values):
    """Values from -8 to 7, two in a byte."""
    padded = np.pad(values, [(0, 0)] * (values.ndim - 1) + [(0, values.shape[-1] % 2)]) + 8
    return (padded[..., 0::2] | padded[..., 1::2] << 4).astype(np.uint8)


def for_each_value(per_group, group, length):
    return widen(per_group).astype(float)[..., np.arange(length) // group]


def greatest_in_groups(values, group):
    return np.maximum.reduceat(values, np.arange(0, values.shape[-1], group), axis=-1)


def quantised(rng, shape, bits, group, dtype):
    """Integers of the whole range, their scales and zeros, and what these stand for."""
    values = rng.integers(-(1 << bits - 1), 1 << bits - 1, shape)
    groups = (*shape[:-1], -(-shape[-1] // group))
    scales = (rng.standard_normal(groups) / (1 << bits - 1)).astype(dtype)
    zeros = rng.uniform(-4, 4, groups).astype(dtype) if rng.random() < 0.3 else None
    offsets = 0 if zeros is None else for_each_value(zeros, group, shape[-1])
    factors = for_each_value(scales, group, shape[-1])
    stored = in_pairs(values) if bits == 4 else values.astype(np.int8)
    sizes = (abs(values) + abs(offsets)) * abs(factors)
    return stored, scales, zeros, (values - offsets) * factors, sizes


def whole_in_any_run(rng, shape):
    """Values that neither quantising nor bfloat16 changes: each eight have a 127."""
    values = rng.integers(-127, 128, shape)
    values[..., ::8] = rng.choice([-127, 127], values[..., ::8].shape)
    return values * 2.0 ** rng.integers(-8, -4, (*shape[:-1], 1))


def check_linear(rng, dtype, is_large, reference=with_numpy):
    rows = pick(rng, [1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 17, 31])
    sizes = (rows, pick(rng, generate.LENGTHS[:19]), pick(rng, [0, 96, *generate.LENGTHS]))
    rows, columns, depth = pick(rng, LARGE) if is_large else sizes
    leading = (rows,) if is_large else pick(rng, [(rows,), (rows,), (2, rows), (3, 2, 2), ()])
    bits, group = pick(rng, [0, 8, 4]), pick(rng, GROUPS)
    precision = pick(rng, ["exact", "bfloat16", "int8", "int8"])
    is_decoding = rng.random() < 0.2  # a row or two on compact weights has a kernel of its own
    if is_decoding:
        bits, group, precision = pick(rng, [8, 4]), 32, "int8"
        leading, depth = (pick(rng, [1, 2]),), 32 * pick(rng, [1, 2, 3, 5, 8, 18, 128, 131])
    weight_dtype = pick(rng, [dtype, *FLOATS[:3]])
    if bits:
        weight, scales, zeros, meant, size = quantised(
            rng, (columns, depth), bits, group, weight_dtype
        )
    else:
        weight, scales, zeros = generate.moderate(rng, weight_dtype, (columns, depth)), None, None
        meant = widen(weight).astype(float)
        size = abs(meant)
    is_whole = rng.random() < 0.6 and group % 8 == 0
    shape = (*leading, depth)
    x = (whole_in_any_run(rng, shape) if is_whole else rng.standard_normal(shape)).astype(dtype)
    bias = generate.moderate(rng, pick(rng, FLOATS[:3]), columns) if rng.random() < 0.6 else None
    attributes = {"activation": pick(rng, [None, None, *ACTIVATIONS]), "precision": precision}
    attributes |= {"group": group} if bits else {}
    inputs = [a if a is None else laid_out(rng, a) for a in (x, weight, bias, scales, zeros)]
    if is_decoding:
        inputs[1], inputs[3] = weight, scales
    if is_decoding or rng.random() < 0.5:
        found = judge.run(rng, tenon.linear, inputs, **attributes)
    else:
        named = zip(["weight", "bias", "scales", "zeros"], inputs[1:], strict=True)
        constants = {name: to_tenon(array) for name, array in named if array is not None}
        found = judge.run(rng, tenon.prepare("linear", **constants, **attributes), inputs[:1])

    wide = widen(x).astype(float)
    addend = np.zeros(columns) if bias is None else widen(bias).astype(float)
    exact = reference(wide, meant, addend, attributes["activation"])
    total = abs(wide) @ size.T + abs(addend)
    error = (total + 1) * (2.0**-45 if dtype == np.float64 else 2.0**-20)
    if precision != "exact" and not bits and not (is_whole and weight_dtype == BFLOAT16):
        error += total * 2.0**-7
    if precision == "int8" and bits and not is_whole and depth:
        error += for_each_value(greatest_in_groups(abs(wide), group), group, depth) @ size.T / 253
    # No activation's slope passes 1.2.
    judge.require_close(found, exact, dtype, inputs, ulps=1, error=1.2 * error)


def check_quantize(rng, dtype, is_large):
    shape = (70, 1000) if is_large else generate.shape(rng, least_rank=1, may_be_empty=False)
    bits, group = pick(rng, [8, 4]), pick(rng, GROUPS)
    w = generate.with_a_few(rng, generate.moderate(rng, dtype, shape), [0, np.inf, np.nan, 100])
    w = laid_out(rng, w)
    q, scales = map(to_numpy, tenon.quantize(to_tenon(w), bits=bits, group=group))

    wide = w.astype(np.float64 if dtype == np.float64 else np.float32)
    low, high = (greatest_in_groups(np.maximum(side, 0), group) for side in (-wide, wide))
    greater, lesser = np.maximum(low, high), np.minimum(low, high)
    size = greater / 127 if bits == 8 else np.maximum(greater / 8, lesser / 7.5)
    expected = np.where(
        np.isfinite(size), np.where((bits == 4) & (low < high), -size, size), np.nan
    )
    expected = narrow(expected.astype(float), dtype)
    judge.require_identical(scales + dtype.type(0), expected + dtype.type(0), [w])
    steps = wide / for_each_value(expected, group, shape[-1]).astype(wide.dtype)
    values = np.rint(np.where(np.isfinite(steps), steps, 0))
    values = np.clip(values, *((-127, 127) if bits == 8 else (-8, 7))).astype(np.int8)
    judge.require_identical(q, in_pairs(values) if bits == 4 else values, [w])


def check_dequantize(rng, dtype, is_large):
    shape = (70, 1000) if is_large else generate.shape(rng, least_rank=1)
    bits, group = pick(rng, [8, 4]), pick(rng, GROUPS)
    *operands, meant, _ = quantised(rng, shape, bits, group, pick(rng, FLOATS))
    inputs = [array if array is None else laid_out(rng, array) for array in operands]
    attributes = {"bits": bits, "group": group, "dtype": dtype.name, "size": shape[-1]}
    found = judge.run(rng, tenon.dequantize, inputs, **attributes)
    error = abs(meant) * (2.0**-51 if dtype == np.float64 else 2.0**-22) + 1e-300
    judge.require_close(found, meant, dtype, inputs, ulps=0.5, error=error)


def widened(rng, dtype):
    return pick(rng, [tenon.widening_matmul, partial(tenon.matmul, dtype=dtype)])


def check_widening_matmul(rng, dtype, is_large):
    sizes = [pick(rng, generate.LENGTHS[:18]) for _ in range(3)]
    rows, columns, depth = pick(rng, LARGE[:4]) if is_large else sizes
    batches = pick(rng, [((), ()), ((), ()), ((2,), ()), ((2, 1), (3,))])
    shapes = [(*batches[0], rows, depth), (*batches[1], depth, columns)]
    if dtype in FLOATS:
        inputs = [laid_out(rng, generate.moderate(rng, dtype, shape)) for shape in shapes]
        found = judge.run(rng, widened(rng, "float32"), inputs)
        a, b = map(widen, inputs)
        error = abs(a) @ abs(b) * 2.0**-20
        judge.require_close(found, a @ b, np.dtype(np.float32), inputs, error=error)
        return
    dtypes = [dtype, pick(rng, [np.int8, np.uint8])]
    inputs = [
        laid_out(rng, rng.integers(256, size=shape).astype(each))
        for shape, each in zip(shapes, dtypes, strict=True)
    ]
    found = judge.run(rng, widened(rng, "int32"), inputs)
    exact = inputs[0].astype(float) @ inputs[1].astype(float)
    judge.require_identical(found, exact.astype(np.int32), inputs)


CHECKS = {
    "linear": (check_linear, FLOATS),
    "quantize": (check_quantize, FLOATS),
    "dequantize": (check_dequantize, FLOATS),
    "widening_matmul": (check_widening_matmul, [*FLOATS[:2], *map(np.dtype, ["i1", "u1"])]),
}
# PyTorch has no quantised weights of this form, so its linear gets what they stand for.
AGAINST_PYTORCH = {"linear": (partial(check_linear, reference=with_pytorch), FLOATS)}
