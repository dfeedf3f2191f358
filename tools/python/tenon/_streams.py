"""Other libraries' stream objects as Tenon's stream slot."""

from __future__ import annotations

import sys

from . import _core

TYPE_CHECKING = False  # Loading typing would take longer than all the rest of `import tenon`.
if TYPE_CHECKING:
    from typing import Any

# CuPy and cuda.core destroy a stream with its object, but a tensor that was made or used on a
# stream still needs it at its release, long after the block that chose it.
_kept: dict[tuple[type, int], object] = {}


def _cuda_device(stream: Any) -> object:
    """The stream's own device, else the one that is current in its library."""
    index = getattr(stream, "device_id", None)
    if index is None:
        device = getattr(stream, "device", None)
        index = getattr(device, "device_id", None)
        if index is None:
            return "cuda" if device is None else device
    if index < 0:
        cupy = sys.modules.get("cupy")
        return "cuda" if cupy is None else f"cuda:{cupy.cuda.runtime.getDevice()}"
    return f"cuda:{index}"


def _cuda_handle(stream: Any) -> Any:
    protocol = getattr(stream, "__cuda_stream__", None)
    if protocol is not None:
        return (protocol() if callable(protocol) else protocol)[1]
    return getattr(stream, "cuda_stream", getattr(stream, "ptr", None))


def choose_stream(stream: Any) -> None:
    """Fills this thread's slot from a handle, a stream object, or a pair of a device and either."""
    device: Any = None
    if isinstance(stream, tuple):
        device, stream = stream
    handle = _cuda_handle(stream)
    if handle is None:
        _core._set_stream(device, stream)
    else:
        _core._set_stream(_cuda_device(stream) if device is None else device, handle)
        _kept.setdefault((type(stream), handle), stream)
