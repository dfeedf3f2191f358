"""Changing this thread's slots for the length of a block."""

from _thread import get_ident

from . import _core


def _choose_stream(stream: object) -> None:
    if isinstance(stream, tuple):
        device, stream = stream
    else:
        device = getattr(stream, "device", None)
    if hasattr(stream, "__cuda_stream__"):
        device = device or f"cuda:{getattr(stream, 'device_id', 0)}"
        stream = stream.__cuda_stream__()[1]
    elif hasattr(stream, "cuda_stream"):
        stream = stream.cuda_stream
    _core._set_stream(device, stream)


class use:
    """Sets this thread's slots in a `with` block, and restores all of them exactly afterwards.

    `stream` is a handle on the default device, a pair (device, handle), or a CUDA stream object
    such as PyTorch's.

    >>> with tenon.use(allocator="system", threads=1):
    ...     tenon.get_allocator(), tenon.get_threads()
    ('system', 1)
    """

    def __init__(
        self,
        *,
        allocator: str | None = None,
        backend: str | None = None,
        threads: int | None = None,
        stream: object = None,
    ) -> None:
        self._allocator = allocator
        self._backend = backend
        self._threads = threads
        self._stream = stream
        self._saved: dict[
            int, list[object]
        ] = {}  # One object may be nested, and shared by threads.

    def __enter__(self) -> None:
        saved = _core._save_slots()
        try:
            if self._allocator is not None:
                _core.set_allocator(self._allocator)
            if self._backend is not None:
                _core.set_backend(self._backend)
            if self._threads is not None:
                _core.set_threads(self._threads)
            if self._stream is not None:
                _choose_stream(self._stream)
            self._saved.setdefault(get_ident(), []).append(saved)
        except BaseException:
            _core._apply_slots(saved)
            raise

    def __exit__(self, *exception: object) -> None:
        stack = self._saved[get_ident()]
        _core._apply_slots(stack.pop())
        if not stack:
            del self._saved[get_ident()]
