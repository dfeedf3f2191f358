"""Tenon's log, through the module logging."""

from __future__ import annotations

import atexit

from . import _core

TYPE_CHECKING = False  # Loading typing would take longer than all the rest of `import tenon`.
if TYPE_CHECKING:
    from logging import Logger

# The values of TENON_LOG, in the core's order, and the numbers that logging has for them.
_LEVELS = {"off": 50, "error": 40, "warn": 30, "info": 20, "debug": 10, "trace": 5}

_logger: Logger | None = None


def deliver(line: bytes) -> None:
    """The first byte is the core's level."""
    if (logger := _logger) is not None:
        logger.log([*_LEVELS.values()][line[0]], "%s", line[1:].decode(errors="replace"))


def set_logger(logger: Logger | None) -> None:
    """Sends Tenon's log to a logging.Logger, or with None to stderr again.

    The level that the logger has now takes the place of TENON_LOG. Level 5 traces each op.

    >>> import logging
    >>> tenon.set_logger(logging.getLogger("tenon"))
    >>> tenon.set_logger(None)
    """
    global _logger
    level = None
    if logger is not None:
        least = logger.getEffectiveLevel()
        level = ["off", *(name for name, number in _LEVELS.items() if number >= least)][-1]
    _logger = logger
    _core._divert_log(logger is not None)
    _core.set_option("TENON_LOG", level)
    atexit.unregister(set_logger)
    if logger is not None:
        atexit.register(set_logger, None)  # Tenon's threads outlive the interpreter.
