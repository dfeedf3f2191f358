"""Tenon's dtypes as NumPy arrays, with ml_dtypes for bfloat16."""

import ml_dtypes
import numpy as np
import tenon

BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
BOOL = [np.dtype(bool)]
INTEGERS = [np.dtype(f"{kind}int{bits}") for kind in ("", "u") for bits in (8, 16, 32, 64)]
FLOATS = [np.dtype("float16"), BFLOAT16, np.dtype("float32"), np.dtype("float64")]
COMPLEX = [np.dtype("complex64"), np.dtype("complex128")]
ALL = BOOL + INTEGERS + FLOATS + COMPLEX
NUMPY_NAMES = [dtype.name for dtype in ALL if dtype != BFLOAT16]


def to_tenon(array):
    """Shares the array's memory."""
    if array.dtype == BFLOAT16:
        return tenon.from_dlpack(array.view("uint16")).view("bfloat16")
    return tenon.from_dlpack(array)


def to_numpy(tensor):
    """Shares the tensor's memory."""
    if tensor.dtype == "bfloat16":
        return np.asarray(tensor.view("uint16")).view(BFLOAT16)
    return np.asarray(tensor)


def limits(dtype):
    return ml_dtypes.finfo(dtype)


def widen(array):
    """The same values in a dtype with more digits."""
    if array.dtype in COMPLEX:
        return array.astype(np.complex128 if array.dtype == np.complex64 else np.clongdouble)
    if array.dtype in FLOATS[:3]:
        return array.astype(np.float32 if array.dtype == BFLOAT16 else array.dtype).astype(float)
    return array.astype(np.longdouble)


def spacing(wide, dtype):
    """The distance between the numbers of `dtype` around each value."""
    info = limits(dtype)
    exponent = np.frexp(np.where(np.isfinite(wide), wide, 1))[1] - 1
    exponent = np.where(wide == 0, info.minexp, np.maximum(exponent, info.minexp))
    return np.ldexp(np.ones_like(wide), exponent - info.nmant)


def narrow(wide, dtype):
    """Rounds once. NumPy and ml_dtypes round twice on some ways to 16 bits."""
    if dtype not in FLOATS[:2]:
        return np.asarray(wide).astype(dtype)
    step = spacing(wide, dtype)
    return np.asarray(np.rint(wide / step) * step).astype(np.float32).astype(dtype)
