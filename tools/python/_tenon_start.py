"""Finds the plugins that pip installed, and starts the `tenon` command with them.

This is outside the package so that the command loads no plugin into Python first.
"""

from __future__ import annotations

import importlib.util
import os
import sys

TYPE_CHECKING = False  # Loading typing would take longer than all the rest of `import tenon`.
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.metadata import EntryPoint
    from typing import NoReturn

    _Skip = Callable[[str, str], object]

_GROUP = "tenon.plugins"


def _mentions_group(metadata: str) -> bool:
    try:
        with open(os.path.join(metadata, "entry_points.txt"), "rb") as file:
            return _GROUP.encode() in file.read()
    except OSError:
        return False


def _may_have_plugins(folder: str) -> bool:
    """Most folders have none, and importlib.metadata takes many times as long to load as Tenon."""
    try:
        names = os.listdir(folder)
    except OSError as error:
        return isinstance(error, NotADirectoryError)  # A zip file.
    return any(
        _mentions_group(os.path.join(folder, name))
        for name in names
        if name.lower().endswith(("dist-info", "egg-info"))
    )


def _entry_points(skip: _Skip) -> dict[EntryPoint, str]:
    """Each with the folder that holds its distribution, in an order that does not vary."""
    found: dict[EntryPoint, str] = {}
    folders = filter(None, sys.path)  # An empty entry is the working directory.
    for folder in filter(_may_have_plugins, folders):
        from importlib.metadata import distributions

        entries: list[EntryPoint] = []
        for distribution in distributions(path=[folder]):
            try:
                entries += distribution.entry_points.select(group=_GROUP)
            except (OSError, TypeError, ValueError) as error:
                skip(folder, f"an entry_points.txt there is damaged: {error!r}")
        for entry in sorted(entries):
            found.setdefault(entry, folder)
    return found


def _package_folders(name: str) -> list[str]:
    """Where a package or a module is. A top-level one is found without running it."""
    spec = importlib.util.find_spec(name)
    if spec is None:
        raise ModuleNotFoundError(f"No module named {name!r}")
    return list(spec.submodule_search_locations or [os.path.dirname(spec.origin or "")])


def _places(entry: EntryPoint) -> list[str]:
    if entry.attr:
        target: object = importlib.import_module(entry.module)
        for part in entry.attr.split("."):
            target = getattr(target, part, None)
        if isinstance(target, str | os.PathLike):
            return [os.path.join(_package_folders(entry.module)[0], target)]
    return _package_folders(entry.module)


def _plugin_files(place: str) -> list[str]:
    from pathlib import Path

    path = Path(os.path.abspath(place))
    return sorted(map(str, path.glob("tenon-*.so"))) if path.is_dir() else [str(path)]


def installed_plugins(skip: _Skip) -> list[str]:
    """The files that entry points name. `skip` gets the path and the cause of a broken one."""
    found = []
    for entry, source in _entry_points(skip).items():
        try:
            files = [file for place in _places(entry) for file in _plugin_files(place)]
        except Exception as error:  # Another package's fault must not keep Tenon from starting.
            skip(source, f"the entry point {entry.value!r} failed: {error!r}")
            continue
        if not files:
            skip(source, f"the entry point {entry.value!r} names a folder with no tenon-*.so")
        found += files
    return found


def run_command() -> NoReturn:
    """Replaces this process by the package's `tenon` program."""
    import signal

    plugins = installed_plugins(
        lambda path, reason: print(f"tenon: {path}: {reason}", file=sys.stderr)
    )
    if plugins:
        chosen = filter(None, [os.environ.get("TENON_PLUGIN_PATH")])
        os.environ["TENON_PLUGIN_PATH"] = ":".join([*chosen, *plugins])
    # Python ignores these signals, and a program inherits that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(os.path.abspath(__file__)), "tenon", "bin", "tenon")
    os.execv(program, [program, *sys.argv[1:]])
