"""The repr of a tensor."""

import math
import struct

from ._core import Tensor

_MOST_ELEMENTS = 1000  # A larger tensor shows only the edges of each axis.
_EDGE = 3
_WIDTH = 80
_PREFIX = "Tensor("

# Digits that a dtype does not have are noise: a float32 0.1 is shown as 0.1.
_PACKING = {"float16": "e", "float32": "f", "complex64": "f"}


def _shortest(value: float, dtype: str) -> float:
    if dtype == "bfloat16":
        return float(f"{value:.4g}")
    code = _PACKING.get(dtype)
    if code is None or not math.isfinite(value):
        return value
    for digits in range(1, 10):
        candidate = float(f"{value:.{digits}g}")
        try:
            if struct.pack("<" + code, candidate) == struct.pack("<" + code, value):
                return candidate
        except OverflowError:
            continue
    return value


def _number(value: complex, dtype: str) -> str:
    if isinstance(value, complex):
        return repr(complex(_shortest(value.real, dtype), _shortest(value.imag, dtype))).strip("()")
    return repr(_shortest(value, dtype) if isinstance(value, float) else value)


_Cells = str | list["_Cells"]


def _cells(tensor: Tensor, is_large: bool, texts: list[str]) -> _Cells:
    """The texts of the elements, nested as the tensor is. Each is also added to `texts`."""
    if tensor.ndim == 0:
        texts.append(_number(tensor.item(), tensor.dtype))
        return texts[-1]
    # Many short axes would still add up to too many elements, so those past the limit are cut too.
    rows: list[_Cells] = []
    for index in range(len(tensor)) if len(tensor) <= 2 * _EDGE or not is_large else _edges(tensor):
        if index is None or len(texts) >= 2 * _MOST_ELEMENTS:
            rows += [] if rows[-1:] == ["..."] else ["..."]
        else:
            rows.append(_cells(tensor[index], is_large, texts))
    return rows


def _edges(tensor: Tensor) -> list[int | None]:
    return [*range(_EDGE), None, *range(-_EDGE, 0)]


def _lay_out(cells: _Cells, ndim: int, indent: int, width: int) -> str:
    if isinstance(cells, str):
        return cells if cells == "..." else cells.rjust(width)
    items = [_lay_out(cell, ndim - 1, indent + 1, width) for cell in cells]
    margin = " " * (indent + 1)
    if ndim > 1:
        return "[" + ("," + "\n" * min(ndim - 1, 2) + margin).join(items) + "]"
    step = max(1, (_WIDTH - indent) // (max(map(len, items)) + 2))
    lines = [", ".join(items[start : start + step]) for start in range(0, len(items), step)]
    return "[" + (",\n" + margin).join(lines) + "]"


def _values(tensor: Tensor) -> str | None:
    """None if the values cannot be read, as for fp8 or a device without a plugin."""
    texts: list[str] = []
    is_large = tensor.size > _MOST_ELEMENTS
    try:
        cells = _cells(tensor if is_large else tensor.to("cpu"), is_large, texts)
    except (TypeError, ValueError, RuntimeError):
        return None
    width = max(map(len, texts)) if tensor.ndim > 1 else 0
    return _lay_out(cells, tensor.ndim, len(_PREFIX), width)


def represent(tensor: Tensor) -> str:
    values = _values(tensor) if tensor.size > 0 else "[]"
    parts = [values or "..."]
    if values is None or not 0 < tensor.size <= _MOST_ELEMENTS:
        parts.append(f"shape={tensor.shape}")
    parts.append(f"dtype={tensor.dtype!r}")
    if tensor.device != "cpu":
        parts.append(f"device={tensor.device!r}")
    return _PREFIX + ", ".join(parts) + ")"
