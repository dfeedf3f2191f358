"""Arrays of other libraries: which of them are plain numbers, and whose memory they are."""

import importlib
import sys
from typing import Any


def _refuse(array: object, what: str, remedy: str) -> None:
    raise BufferError(f"the {type(array).__name__} has {what}, which Tenon would ignore; {remedy}")


def _has(array: object, name: str) -> bool:
    """Tables offer their columns as attributes, and `mask` as a method. Neither counts."""
    if not hasattr(type(array), name) and name not in getattr(array, "__dict__", ()):
        return False
    value = getattr(array, name, None)
    return value is not None and not callable(value)


def refuse_hidden_meaning(array: Any) -> None:
    """Raises for an array whose values are more than the numbers in its memory."""
    if _has(array, "mask"):
        _refuse(array, "a mask", "pass its filled() or compressed() values")
    if _has(array, "unit") or _has(array, "units"):
        _refuse(array, "a unit", "pass its bare numbers")
    numpy = sys.modules.get("numpy")
    is_subclass = numpy is not None and isinstance(array, numpy.ndarray)
    if numpy and is_subclass and type(array).__array_ufunc__ is not numpy.ndarray.__array_ufunc__:
        _refuse(array, "arithmetic of its own", "numpy.asarray() gives its bare numbers")


def _refuse_encoded_columns(array: Any) -> None:
    """NumPy would be given NaN for what is missing, and no sign of categories."""
    dtypes = getattr(array, "dtypes", getattr(array, "dtype", None))
    is_table = hasattr(type(array), "columns")
    for dtype in dtypes if is_table and dtypes is not None else [dtypes]:
        if hasattr(dtype, "na_value") and type(dtype).__name__ != "NumpyEADtype":
            _refuse(array, f"the dtype {dtype}", "say what it stands for with to_numpy()")
    missing = array.null_count if hasattr(type(array), "null_count") else 0
    missing = missing() if callable(missing) else missing
    if isinstance(missing, int) and missing > 0:
        _refuse(array, "missing values", "fill or drop them")


def to_numpy(array: Any) -> object:
    """The NumPy array of an object that has __array__."""
    refuse_hidden_meaning(array)
    _refuse_encoded_columns(array)
    result = importlib.import_module("numpy").asanyarray(array)
    if result.dtype.kind not in "biufc":
        raise BufferError(f"the {type(array).__name__} holds {result.dtype}, and not numbers")
    return result


def owns_memory(array: Any) -> bool:
    """Whether the memory is known to be the array's own, or that of the object that it views."""
    numpy = sys.modules.get("numpy")
    while True:
        if isinstance(array, memoryview):
            array = array.obj
        elif numpy is not None and isinstance(array, numpy.ndarray):
            if array.base is None:
                return True
            array = array.base
        else:
            return isinstance(array, bytes | bytearray)
