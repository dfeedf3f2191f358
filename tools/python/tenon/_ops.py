"""Ops by name, plugins' included, and the NumPy spelling that is more than one op."""

from __future__ import annotations

import keyword
import sys

from . import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class Ops:
    """Every op that is loaded by now: `ops.add`, `ops.vendor.name` or `ops["vendor.name"]`.

    >>> tenon.ops["add"] is tenon.add
    True
    >>> "matmul" in tenon.ops
    True
    """

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix

    def __getitem__(self, name: str) -> Any:
        try:
            return _core._find_op(self._prefix + name)
        except ValueError as error:
            raise KeyError(*error.args) from None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if any(known.startswith(name + ".") for known in self):
            found = Ops(f"{self._prefix}{name}.")
        else:
            try:
                found = self[name]
            except KeyError as error:
                raise AttributeError(*error.args) from None
        setattr(self, name, found)  # An op is never unloaded.
        return found

    def __iter__(self) -> Iterator[str]:
        for record in _core._inspect("ops"):
            if record["name"].startswith(self._prefix):
                yield record["name"].removeprefix(self._prefix)

    def __dir__(self) -> list[str]:
        return sorted({name.partition(".")[0] for name in self})

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Ops, (self._prefix,)

    def __repr__(self) -> str:
        return f"<tenon ops: {', '.join(self)}>"


ops = Ops()
sys.modules["tenon.ops"] = ops  # type: ignore[assignment]  # Where pickle finds a plugin's op.


def _identifiers(declared: list[str]) -> list[str]:
    """The names of an op's inputs and attributes, as parameters that Python can spell."""
    names: list[str] = []
    for word in declared:
        name = "_" * word[0].isdigit() + word.replace("-", "_")
        while keyword.iskeyword(name) or name in ("out", *names):
            name += "_"
        names.append(name)
    return names


def _narrow_signature(function: Callable[..., Any], names: list[str]) -> object:
    import inspect  # It takes longer to import than all of Tenon.

    whole = inspect.signature(function)
    return whole.replace(parameters=[whole.parameters[name] for name in names])


def _describe_constant(constant: object) -> str:
    if isinstance(constant, tuple):
        return f"[{', '.join(map(_describe_constant, constant))}]"
    if not isinstance(constant, _core.Tensor):
        return repr(constant)
    place = "" if constant.device == "cpu" else f" on {constant.device}"
    return f"<{constant.dtype} {constant.shape}{place}>"


def _describe_prepared(op: str, names: list[str], constants: tuple[Any, ...], settings: str) -> str:
    inputs = ", ".join(
        name if constant is None else f"{name}={_describe_constant(constant)}"
        for name, constant in zip(names, constants, strict=False)
    )
    return f"<prepared {op}({(inputs + settings).removeprefix(', ')})>"


def clip(x: Any, min: Any = None, max: Any = None, *, out: Any = None) -> Any:
    """NumPy's spelling of clamp, in which a bound may be None.

    >>> tenon.clip(tenon.asarray([-7, 7]), max=5).tolist()
    [-7, 5]
    """
    if min is None and max is None:
        return _core.copy(x, out=out)
    if min is None:
        return _core.minimum(x, max, out=out)
    if max is None:
        return _core.maximum(x, min, out=out)
    return _core.clamp(x, min, max, out=out)
