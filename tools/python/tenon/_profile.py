"""Where the time and the memory of a block's ops went."""

from __future__ import annotations

import os

from . import _core

TYPE_CHECKING = False  # Loading typing would take longer than all the rest of `import tenon`.
if TYPE_CHECKING:
    from typing import Any, Literal

_NUMBERS = {"calls": int, "blocks": int, "bytes": int, "seconds": float, "total_seconds": float}


class profile:
    """Records the ops of a `with` block: every thread's, or with scope="thread" this one's alone.

    `print(p)` shows the table. It can also be read inside the block.

    >>> x = tenon.asarray([1.0, 2.0], "float32")
    >>> with tenon.profile() as p:
    ...     y = tenon.exp(x)
    >>> [(row["op"], row["backend"], row["calls"], row["bytes"]) for row in p.ops]
    [('exp', 'cpu', 1, 16)]
    """

    def __init__(self, scope: Literal["thread", "global"] = "global") -> None:
        self._scope = scope
        self._handle: object = None

    def __enter__(self) -> profile:
        if self._handle is not None:
            raise RuntimeError("a tenon.profile records one block; make another for this one")
        self._handle = _core._start_profile(self._scope)
        return self

    def __exit__(self, *exception: object) -> None:
        _core._stop_profile(self._started())

    def _started(self) -> object:
        if self._handle is None:
            raise RuntimeError("the profile has not started; use `with tenon.profile() as p:`")
        return self._handle

    def _read(self, topic: str) -> list[dict[str, Any]]:
        return [
            {key: _NUMBERS.get(key, str)(value) for key, value in record.items()}
            for record in _core._read_profile(self._started(), topic)
        ]

    @property
    def ops(self) -> list[dict[str, Any]]:
        """Slowest first: op, backend, dtype, device, label, calls, bytes, seconds, total_seconds.

        `seconds` leaves out the calls that the op made itself, which have their own rows.
        """
        return self._read("ops")

    @property
    def declines(self) -> list[dict[str, Any]]:
        """Who passed a call on, and why: op, backend, dtype, device, label, calls, reason."""
        return self._read("declines")

    @property
    def unreleased(self) -> list[dict[str, Any]]:
        """What was allocated in the block and outlived it: op, device, blocks, bytes."""
        return self._read("unreleased")

    @property
    def peaks(self) -> dict[str, int]:
        """The process's most live bytes on each device."""
        return {record["device"]: record["bytes"] for record in self._read("peaks")}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a trace that Perfetto opens. `%p` in the path is the process id."""
        _core._save_profile(self._started(), path)

    def __str__(self) -> str:
        if self._handle is None:
            return repr(self)
        return "\n".join(record["line"] for record in self._read("table"))
