"""attention, rms_norm, rope and topk. Each check takes its reference, which works in float64."""

import numpy as np
import tenon
from dtypes import FLOATS, INTEGERS, limits, to_numpy, to_tenon, widen

from . import generate, judge
from .generate import moderate, pick
from .shaped import many, operand, require_same_at_one_thread, size_for, working_eps

# On both sides of the change from single queries to strips, of a tile, and of a block of keys.
QUERIES = [1, 1, 2, 3, 4, 5, 8, 9, 16, 17, 33, 47, 49, 70]
KEYS = [0, 1, 2, 7, 8, 15, 17, 64, 127, 128, 129, 300]
SIZES = [1, 3, 4, 8, 15, 16, 17, 32, 40, 64, 67]


def as_float64(*arrays):
    return [x if x is None or x.dtype == bool else widen(x).astype(float) for x in arrays]


def causal_keeps(queries, keys):
    return np.tri(queries, keys, keys - queries, dtype=bool)


def plain_attention(q, k, v, mask, causal, scale):
    k, v = (np.repeat(x, q.shape[1] // x.shape[1], axis=1) for x in (k, v))
    scores = q @ k.swapaxes(2, 3) * (scale or q.shape[3] ** -0.5)
    if mask is not None:
        scores = scores + (np.where(mask, 0, -np.inf) if mask.dtype == bool else mask)
    if causal:
        scores = np.where(causal_keeps(*scores.shape[2:]), scores, -np.inf)
    weights = np.exp(scores - scores.max(-1, keepdims=True, initial=np.finfo(float).min))
    total = weights.sum(-1, keepdims=True)
    return weights @ v / np.where(total == 0, 1, total)


def random_mask(rng, dtype, full):
    """None, padding, or one for each query. Some rows keep nothing, or only late keys."""
    if rng.random() < 0.4:
        return None
    size = [length if rng.random() < 0.6 else 1 for length in full[:3]]
    keeps = rng.random((*size, full[3])) < pick(rng, [0.1, 0.8])
    keeps &= rng.random((*size, 1)) < 0.85
    keeps[..., : pick(rng, [0, 0, full[3] // 2])] = False
    if rng.random() < 0.5:
        return generate.laid_out(rng, keeps)
    terms = np.where(keeps, rng.standard_normal(keeps.shape), -np.inf)
    return generate.laid_out(rng, terms.astype(pick(rng, [dtype, *FLOATS])))


def check_attention(rng, dtype, is_large, reference=plain_attention):
    batches, key_heads, group = (int(count) for count in rng.integers(1, [3, 3, 4]))
    queries, keys, size = pick(rng, QUERIES), pick(rng, KEYS), pick(rng, SIZES)
    if is_large:
        batches, size = 1, 24
        queries, keys = pick(rng, [(403, 403), (150, 333), (1, 2051), (2, 1100)])
    value_size = pick(rng, [size, pick(rng, SIZES)])
    q = operand(rng, moderate(rng, dtype, (batches, key_heads * group, queries, size)))
    k, v = (
        moderate(rng, pick(rng, [dtype, pick(rng, FLOATS)]), (batches, key_heads, keys, length))
        for length in (size, value_size)
    )
    mask = random_mask(rng, dtype, (*q.shape[:3], keys))
    options = {"causal": bool(rng.integers(2)), "scale": pick(rng, [None, None, 0.05, -0.3])}
    if not options["causal"]:  # What causal hides of a NaN depends on the blocks, in PyTorch too.
        generate.with_a_few(rng, pick(rng, [k, v]), [np.nan])
    inputs = [q, operand(rng, k), operand(rng, v), mask]
    require_same_at_one_thread(tenon.attention, inputs, options)
    found = judge.run(rng, tenon.attention, inputs, **options)
    q, k, v, mask = as_float64(*inputs)
    exact = reference(q, k, v, mask, **options)
    # A weight's relative error is the absolute one of its score.
    norms = [np.linalg.norm(np.nan_to_num(x), axis=-1).max(initial=0) for x in (q, k)]
    scores = norms[0] * norms[1] * abs(options["scale"] or size**-0.5)
    error = working_eps(dtype) * (8 + scores) * abs(np.nan_to_num(v)).max(initial=0)
    judge.require_close(found, exact, dtype, inputs, ulps=1, error=error)
    assert not found[exact == 0].any(), "a row that keeps nothing is not 0"


def plain_rms_norm(x, weight, eps):
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + eps) * (1 if weight is None else weight)


def check_rms_norm(rng, dtype, is_large, reference=plain_rms_norm):
    size = size_for(rng, is_large, least_rank=1, may_be_empty=False)
    values = many(rng, moderate, dtype, size)
    x = operand(rng, generate.with_a_few(rng, values, [np.nan, np.inf]))
    weight = operand(rng, moderate(rng, pick(rng, [dtype, *FLOATS]), size[-1:]))
    inputs = [x, pick(rng, [weight, weight, None])]
    eps = pick(rng, [1e-6, 0.5])
    require_same_at_one_thread(tenon.rms_norm, inputs, {"eps": eps})
    found = judge.run(rng, tenon.rms_norm, inputs, eps=eps)
    exact = reference(*as_float64(*inputs), eps)
    error = 8 * working_eps(dtype) * abs(exact)
    judge.require_close(found, exact, dtype, inputs, ulps=1, error=error)


def plain_rope(x, cos, sin, interleaved):
    a, b = (x[..., ::2], x[..., 1::2]) if interleaved else np.split(x, 2, -1)
    pair = [a * cos - b * sin, b * cos + a * sin]
    return np.stack(pair, -1 if interleaved else -2).reshape(x.shape)


def check_rope(rng, dtype, is_large, reference=plain_rope):
    size = size_for(rng, is_large, least_rank=1)
    x = operand(rng, many(rng, moderate, dtype, (*size[:-1], 2 * size[-1])))
    angles = many(
        rng, moderate, np.dtype(float), (*generate.broadcastable(rng, size[:-1]), size[-1])
    )
    inputs = [x, *(operand(rng, turn(angles).astype(dtype)) for turn in (np.cos, np.sin))]
    interleaved = bool(rng.integers(2))
    found = judge.run(rng, tenon.rope, inputs, interleaved=interleaved)
    exact = reference(*as_float64(*inputs), interleaved)
    error = 2 * working_eps(dtype) * abs(widen(x)).max(initial=float(limits(dtype).tiny))
    judge.require_close(found, exact, dtype, inputs, ulps=1, error=error)
    own = to_tenon(generate.laid_out(rng, x))
    tenon.rope(own, *map(to_tenon, inputs[1:]), interleaved=interleaved, out=own)
    judge.require_identical(to_numpy(own), found, inputs)


def plain_order(x, axis):
    """A stable sort that is read backwards puts NaN first, and the last of equals."""
    return np.flip(x.shape[axis] - 1 - np.argsort(np.flip(x, axis), axis, kind="stable"), axis)


def check_topk(rng, dtype, is_large, reference=plain_order):
    size = size_for(rng, is_large, least_rank=1)
    values = many(rng, pick(rng, [moderate, generate.anything]), dtype, size)
    axis = int(rng.integers(-len(size), len(size)))
    wide = as_float64(values)[0] if dtype in FLOATS else values
    if rng.random() < 0.2:  # Each value then beats all before it.
        values = np.take_along_axis(values, np.argsort(wide, axis), axis)
    x = operand(rng, values)
    k = min(size[axis], pick(rng, [0, 1, 2, 5, 48, 49, 100, size[axis] // 4, size[axis]]))
    found, indices = map(to_numpy, tenon.topk(to_tenon(x), k, axis=axis))
    order = reference(as_float64(x)[0] if dtype in FLOATS else x, axis)
    expected = np.take(order, np.arange(k), axis)
    judge.require_identical(indices, expected, [x])
    judge.require_identical(found, np.take_along_axis(x, expected, axis), [x])


CHECKS = {
    "attention": (check_attention, FLOATS),
    "rms_norm": (check_rms_norm, FLOATS),
    "rope": (check_rope, FLOATS),
    "topk": (check_topk, INTEGERS + FLOATS),
}
