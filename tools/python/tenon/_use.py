"""Changing this thread's slots for the length of a block.

Asyncio tasks and generators leave their blocks in any order. So each thread lists its open blocks,
and when one leaves, the slots become what they would be had it never been entered.
"""

import sys
import threading

from . import _core
from ._streams import choose_stream


class _Block:
    """One entry into a `use`."""

    def __init__(self, settings: "use", frame: int) -> None:
        self.settings = settings
        self.frame = frame  # Tells apart the tasks that share one `use`.
        self.stack = _thread.stack

    def enter(self) -> None:
        self.before = _core._save_slots()
        try:
            self.settings._fill_slots()
            self.entered = _core._save_slots()
        except BaseException:
            _core._apply_slots(self.before)
            raise


class _Stack:
    """A thread's open blocks, oldest first."""

    def __init__(self) -> None:
        self.blocks: list[_Block] = []
        self.leaving: list[_Block] = []
        self.is_busy = False

    def change(self, entering: _Block | None = None) -> None:
        """Adds a block, and removes those that are leaving."""
        # The garbage collector may close a generator in the middle of this. Its block then waits.
        was_busy, self.is_busy = self.is_busy, True
        try:
            if entering is not None:
                entering.enter()
                self.blocks.append(entering)
            while self.leaving and not was_busy:
                self._remove(self.leaving.pop())
        finally:
            self.is_busy = was_busy

    def _remove(self, left: _Block) -> None:
        index = self.blocks.index(left)
        del self.blocks[index]
        now = _core._save_slots()
        _core._apply_slots(left.before)
        for place in range(index, len(self.blocks)):
            block = self.blocks[place]
            if block.settings._values == left.settings._values:  # It hides the one that left.
                block.before = _core._save_slots()
                _core._apply_slots(now)
                return
            start = block.entered
            end = now if block is self.blocks[-1] else self.blocks[place + 1].before
            block.enter()
            _core._repeat_sets(start, end, block.entered)


class _Thread(threading.local):
    def __init__(self) -> None:
        self.stack = _Stack()


_thread = _Thread()


class use:
    """Sets this thread's slots in a `with` block, and restores all of them exactly afterwards.

    `stream` is a handle on the default device, a pair (device, handle), or a CUDA stream object
    such as PyTorch's or CuPy's. `route` is spelt as TENON_ROUTE. `memory_limit` is bytes, or a size
    such as "64M", and counts what the block allocates.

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
        precision: str | None = None,
        route: str | None = None,
        memory_limit: int | str | None = None,
    ) -> None:
        self._values = (allocator, backend, threads, stream, precision, route, memory_limit)
        self._open: list[_Block] = []  # One object may be nested, and shared by threads and tasks.

    def _fill_slots(self) -> None:
        allocator, backend, threads, stream, precision, route, memory_limit = self._values
        if allocator is not None:
            _core.set_allocator(allocator)
        if backend is not None:
            _core.set_backend(backend)
        if threads is not None:
            _core.set_threads(threads)
        if stream is not None:
            choose_stream(stream)
        if precision is not None:
            _core.set_precision(precision)
        if route is not None:
            _core.set_route(route)
        if memory_limit is not None:
            _core.set_memory_limit(memory_limit)

    def __enter__(self) -> None:
        block = _Block(self, id(sys._getframe(1)))
        block.stack.change(block)
        self._open.append(block)

    def __exit__(self, *exception: object) -> None:
        stack, frame = _thread.stack, id(sys._getframe(1))
        block = max(
            reversed(self._open.copy()),
            key=lambda block: (block.stack is stack, block.frame == frame),
        )
        self._open.remove(block)
        block.stack.leaving.append(block)
        if block.stack is not stack:
            raise RuntimeError(
                "a tenon.use block was entered on one thread and left on another; slots belong to "
                "threads, so the first keeps them until its next tenon.use"
            )
        stack.change()
