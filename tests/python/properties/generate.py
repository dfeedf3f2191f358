"""Random shapes, values and layouts."""

import functools

import numpy as np
from dtypes import BOOL, COMPLEX, INTEGERS, limits

# Lengths on both sides of every vector width and of common unrollings.
LENGTHS = [1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257, 515]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def shape(rng, least_rank=0, may_be_empty=True):
    rank = max(least_rank, pick(rng, [0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4]))
    sizes = [int(size) for size in rng.integers(1, 6, rank)]
    if rank > 0:
        sizes[pick(rng, [-1, -1, int(rng.integers(rank))])] = pick(rng, LENGTHS)
    if rank == 2 and rng.random() < 0.3:
        sizes = [pick(rng, LENGTHS[:16]), pick(rng, LENGTHS[:16])]
    if rank > 0 and may_be_empty and rng.random() < 0.05:
        sizes[rng.integers(rank)] = 0
    return tuple(sizes)


def broadcastable(rng, full):
    """Usually the shape itself; else one that broadcasts to it."""
    if rng.random() < 0.65:
        return full
    return tuple(1 if rng.random() < 0.4 else size for size in full[rng.integers(len(full) + 1) :])


@functools.cache
def special_values(dtype):
    if dtype in INTEGERS:
        info = np.iinfo(dtype)
        edges = [0, 1, 2, 3, info.max, info.max - 1, info.max // 2 + 1, info.min, info.min + 1]
        return np.array(edges + ([-1, -2] if info.min else []), dtype)
    info = limits(dtype)
    edges = [0, 0.5, 1, 1.5, 2, 2.5, np.inf, np.nan, 127.5, 255.5, 2.0**31, 2.0**63, 2.0**64]
    edges += [float(value) for value in (info.max, info.tiny, info.smallest_subnormal, info.eps)]
    return np.array(edges + [-edge for edge in edges]).astype(dtype)


def moderate(rng, dtype, size):
    """Values that neither overflow nor vanish in sums and products."""
    if dtype in BOOL:
        return np.asarray(rng.random(size) < pick(rng, [0.02, 0.5, 0.98]))
    if dtype in INTEGERS:
        return np.asarray(rng.integers(-9 if dtype.kind == "i" else 0, 10, size)).astype(dtype)
    real = rng.standard_normal(size) * 2
    imaginary = 2j * rng.standard_normal(size) if dtype in COMPLEX else 0
    return np.asarray(real + imaginary).astype(dtype)


def anything(rng, dtype, size):
    """A mix of moderate values, special ones and random bits."""
    count = int(np.prod(size, dtype=int))
    if dtype in COMPLEX:
        return anything(rng, limits(dtype).dtype, 2 * count).view(dtype).reshape(size)
    values = moderate(rng, dtype, count)
    if dtype not in BOOL:
        # Kernels have a fast path for vectors of ordinary values, so some cases have few others.
        choice = rng.random(count) * pick(rng, [1, 1, 30])
        bits = np.frombuffer(rng.bytes(count * dtype.itemsize), dtype)
        values = np.where(choice < 0.3, bits, values)
        values = np.where(choice < 0.15, rng.choice(special_values(dtype), count), values)
    return values.reshape(size)


def with_a_few(rng, values, specials):
    """Now and then puts special values at a few places."""
    if values.size > 0 and values.dtype not in BOOL + INTEGERS and rng.random() < 0.3:
        values.flat[rng.integers(values.size, size=2)] = pick(rng, specials)
    return values


def room_for(rng, size, dtype):
    """An array of any strides, and the larger one that it is a view of."""
    style = rng.random()
    order = rng.permutation(len(size)) if style > 0.5 else np.arange(len(size))
    steps = [pick(rng, [1, 1, -1, 2, -3]) if style > 0.7 else 1 for _ in size]
    margin = int(0.4 < style < 0.5 or style > 0.9)
    outer = [size[axis] * abs(steps[axis]) + margin for axis in order]
    start = int(rng.integers(1, 9))
    count = int(np.prod(outer, dtype=int))
    memory = np.full((count + start + 16) * dtype.itemsize, 0x5A, np.uint8).view(dtype)
    view = memory[start : start + count].reshape(outer).transpose(np.argsort(order))
    view = view[(*(slice(None, None, step) for step in steps), ...)]
    return view[(*(slice(length) for length in size), ...)], memory


def laid_out(rng, values):
    """The same values under random strides and alignment."""
    view, _ = room_for(rng, values.shape, values.dtype)
    view[...] = values
    return view


def repeated(rng, values):
    """Now and then the values of one row, repeated by a stride of 0."""
    if values.size == 0 or values.ndim == 0 or rng.random() > 0.1:
        return values
    key = (slice(None),) * int(rng.integers(values.ndim)) + (slice(1),)
    return np.broadcast_to(values[key], values.shape)
