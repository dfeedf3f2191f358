"""Running an op in its forms, and comparing the result with a reference."""

import numpy as np
from dtypes import (
    BOOL,
    COMPLEX,
    FLOATS,
    INTEGERS,
    limits,
    narrow,
    spacing,
    to_numpy,
    to_tenon,
    widen,
)

from . import generate


def run(rng, function, inputs, **attributes):
    """The op's result, which half of the time is written to an `out` of random strides."""
    tensors = [None if array is None else to_tenon(array) for array in inputs]
    result = to_numpy(function(*tensors, **attributes))
    if rng.random() < 0.5:
        return result
    out, memory = generate.room_for(rng, result.shape, result.dtype)
    function(*tensors, **attributes, out=to_tenon(out))
    result = out.copy()
    out[...] = memory[:1].reshape(())
    assert (memory.view(np.uint8) == 0x5A).all(), f"wrote outside an out of strides {out.strides}"
    return result


def identical(found, expected):
    """Where the bits are equal, or both are NaN."""
    if found.dtype in COMPLEX:
        return identical(found.real, expected.real) & identical(found.imag, expected.imag)
    bits = f"u{found.dtype.itemsize}"
    same = found.view(bits) == expected.view(bits)
    return same | (np.isnan(found) & np.isnan(expected)) if found.dtype in FLOATS else same


def require(is_right, found, expected, inputs):
    if np.all(is_right):
        return
    place = tuple(int(index) for index in np.argwhere(~np.asarray(is_right))[0])
    operands = []
    for array in (array for array in inputs if array is not None):
        text = f"{array.dtype} {array.shape} strides {array.strides}"
        try:
            text += f" value {np.broadcast_to(array, found.shape)[place]!r}"
        except ValueError:
            text += f" values {array.tolist()}" if array.size <= 12 else ""
        operands.append(text)
    raise AssertionError(
        f"at {place}: found {found[place]!r}, expected {expected[place]!r}; "
        f"{np.size(is_right) - np.count_nonzero(is_right)} wrong; inputs: {'; '.join(operands)}"
    )


def require_form(found, shape, dtype):
    assert (found.shape, found.dtype) == (shape, dtype), (
        f"found {found.dtype} {found.shape}, expected {dtype} {shape}"
    )


def require_identical(found, expected, inputs):
    expected = np.asarray(expected)
    require_form(found, expected.shape, expected.dtype)
    require(identical(found, expected), found, expected, inputs)


def require_close(found, exact, dtype, inputs, *, ulps=0, error=0):
    """Within `ulps` units of `dtype` plus `error` of a wider result, or equal to it rounded."""
    exact = np.asarray(exact)
    require_form(found, exact.shape, dtype)
    assert dtype not in BOOL + INTEGERS
    rounded = narrow(exact, dtype)
    wide = widen(found)
    if dtype in COMPLEX:
        both_odd = ~np.isfinite(wide) & ~np.isfinite(rounded)
        is_close = abs(wide - exact) <= ulps * spacing(abs(exact), limits(dtype).dtype) + error
        require(both_odd | is_close, found, exact, inputs)
        return
    # An overflow counts as the next number after the largest.
    beyond = np.ldexp(np.longdouble(1), limits(dtype).maxexp)
    distance = abs(np.clip(wide, -beyond, beyond) - exact)
    is_close = np.isfinite(exact) & (distance <= ulps * spacing(exact, dtype) + error)
    if np.all(error == 0):
        is_close &= exact != 0  # C fixes the sign of an exact zero.
    require(identical(found, rounded) | is_close, found, exact, inputs)
