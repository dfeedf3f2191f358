"""PyTorch's references for the checks in transformer.py."""

from functools import partial

import numpy as np
import tenon
import torch
from dtypes import FLOATS, widen
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from . import generate, judge, transformer
from .shaped import many, operand, size_for, working_eps


def tensors(*arrays):
    return [None if array is None else torch.from_numpy(array.copy()) for array in arrays]


@sdpa_kernel(SDPBackend.MATH)
def attention(q, k, v, mask, causal, scale):
    """PyTorch's other kernel can give zeros for a short row of scores that are all NaN."""
    if causal:  # PyTorch's own lines up the first query with the first key.
        keeps = transformer.causal_keeps(q.shape[2], k.shape[2])
        mask = keeps if mask is None else np.where(keeps, mask, mask.dtype != bool and -np.inf)
    operands = tensors(q, k, v, mask)
    return functional.scaled_dot_product_attention(*operands, scale=scale, enable_gqa=True).numpy()


def rms_norm(x, weight, eps):
    x, weight = tensors(x, weight)
    return functional.rms_norm(x, x.shape[-1:], weight, eps).numpy()


def rope(x, cos, sin, interleaved):
    """A rotation is a product of complex numbers."""
    x, cos, sin = tensors(x, cos, sin)
    a, b = (x[..., ::2], x[..., 1::2]) if interleaved else x.tensor_split(2, -1)
    turned = torch.complex(a, b) * torch.complex(cos, sin)
    return torch.stack([turned.real, turned.imag], -1 if interleaved else -2).flatten(-2).numpy()


def order(x, axis):
    """PyTorch's topk takes any of equals, so the reference is its stable sort."""
    return tensors(x)[0].sort(dim=axis, descending=True, stable=True).indices.numpy()


def check_gelu_tanh(rng, dtype, is_large):
    x = operand(rng, many(rng, generate.moderate, dtype, size_for(rng, is_large, least_rank=1)))
    found = judge.run(rng, tenon.gelu_tanh, [x])
    exact = functional.gelu(*tensors(widen(x).astype(float)), approximate="tanh").numpy()
    error = 4 * working_eps(dtype) * abs(widen(x))
    judge.require_close(found, exact, dtype, [x], ulps=1, error=error)


REFERENCES = {"attention": attention, "rms_norm": rms_norm, "rope": rope, "topk": order}
CHECKS = {
    name: (partial(check, reference=REFERENCES[name]), dtypes)
    for name, (check, dtypes) in transformer.CHECKS.items()
}
CHECKS["gelu_tanh"] = (check_gelu_tanh, FLOATS)
