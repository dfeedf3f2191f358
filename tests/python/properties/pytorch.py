"""Ops on bfloat16 against PyTorch's own."""

import numpy as np
import tenon
import torch
from dtypes import BFLOAT16, widen

from . import elementwise, generate, judge

NAMES = {
    "rem": "fmod", "mod": "remainder", "equal": "eq", "select": "where", "copy": "clone",
    "max": "amax", "min": "amin",
}  # fmt: skip
ROW_OPS = {
    "softmax": lambda x: torch.softmax(x, -1),
    "log_softmax": lambda x: torch.log_softmax(x.float(), -1).bfloat16(),
    "layer_norm": lambda x: torch.nn.functional.layer_norm(x, x.shape[-1:]),
}


def to_torch(array):
    if array.dtype != BFLOAT16:
        return torch.from_numpy(array.copy())
    return torch.from_numpy(array.copy().view("int16")).view(torch.bfloat16)


def torch_function(name):
    if name == "floor_div":  # PyTorch rounds its steps to bfloat16, where NumPy's rule has float32.
        return lambda a, b: torch.floor_divide(a.float(), b.float()).bfloat16()
    if name in ("sum", "mean", "max", "min", "argmax", "argmin"):
        return lambda x: getattr(torch, NAMES.get(name, name))(x, -1)
    if name in ("gelu", "silu"):
        return getattr(torch.nn.functional, name)
    return ROW_OPS.get(name) or getattr(torch, NAMES.get(name, name))


def make_inputs(name, rng, is_large):
    """Moderate values: at the extremes PyTorch differs from C, and from itself by vector width."""
    size = (263, 257) if is_large else generate.shape(rng, least_rank=1, may_be_empty=False)
    shapes = [size]
    if name == "matmul":
        shapes.append((size[-1], generate.pick(rng, generate.LENGTHS[:12])))
    elif name in elementwise.OPS:
        shapes += [generate.broadcastable(rng, size) for _ in range(elementwise.OPS[name][1] - 1)]
    inputs = [generate.moderate(rng, BFLOAT16, shape) for shape in shapes]
    if name == "select":
        inputs[0] = inputs[0] > 0
    return [generate.laid_out(rng, array) for array in inputs]


def check(name, rng, _dtype, is_large):
    inputs = make_inputs(name, rng, is_large)
    is_reduction = name not in elementwise.OPS and name not in (*ROW_OPS, "matmul")
    found = judge.run(rng, getattr(tenon, name), inputs, **({"axis": -1} if is_reduction else {}))
    expected = torch_function(name)(*map(to_torch, inputs))
    if expected.dtype != torch.bfloat16:
        judge.require_identical(found, expected.numpy(), inputs)
    elif name in elementwise.OPS and elementwise.is_exact(name, BFLOAT16):
        expected = expected.double().numpy()
        judge.require_form(found, expected.shape, BFLOAT16)
        same = (widen(found) == expected) | (np.isnan(found) & np.isnan(expected))
        judge.require(same, found, expected, inputs)
    else:
        # Both sides round once, after float32 sums that may cancel.
        error = 1e-5 if name in elementwise.OPS else 1e-3
        judge.require_close(found, expected.double().numpy(), BFLOAT16, inputs, ulps=2, error=error)
