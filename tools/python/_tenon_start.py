"""Finds the plugins that pip installed, and starts the `tenon` command with them.

This is outside the package so that the command loads no plugin into Python first. It reads
entry_points.txt by itself because importing importlib.metadata takes longer than all of Tenon.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import NoReturn

_SECTION = "[tenon.plugins]"


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def _read(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().decode(errors="replace")
    except OSError:
        return ""


def _values(text: str) -> "Iterator[str]":
    section = ""
    for line in map(str.strip, text.splitlines() if _SECTION in text else ()):
        if line.startswith("["):
            section = line
        elif section == _SECTION and "=" in line and not line.startswith(("#", ";")):
            yield line.partition("=")[2].partition("[")[0].strip()


def _entry_points() -> "Iterator[tuple[str, str]]":
    """Each value with its file. The first distribution of a name wins, as it does for import."""
    seen = set()
    for folder in filter(None, sys.path):  # An empty entry is the working directory.
        for name in _names_in(folder):
            if name.endswith((".dist-info", ".egg-info")):
                distribution = name.rpartition(".")[0].partition("-")[0].lower()
                if distribution not in seen:
                    seen.add(distribution)
                    path = os.path.join(folder, name, "entry_points.txt")
                    yield from ((path, value) for value in _values(_read(path)))


def _package_folders(name: str) -> list[str]:
    """Where a package is. A top-level one is found without running it."""
    if "." not in name:
        for finder in sys.meta_path:
            spec = finder.find_spec(name, None)
            if spec is not None and spec.submodule_search_locations:
                return list(spec.submodule_search_locations)
    __import__(name)
    module = sys.modules[name]
    return list(getattr(module, "__path__", None) or [os.path.dirname(module.__file__ or "")])


def _places(value: str) -> list[str]:
    name, _, attribute = map(str.strip, value.partition(":"))
    if attribute:
        __import__(name)
        target: object = sys.modules[name]
        for part in attribute.split("."):
            target = getattr(target, part, None)
        if isinstance(target, str | os.PathLike):
            return [os.path.join(_package_folders(name)[0], target)]
    return _package_folders(name)


def _plugin_files(place: str) -> list[str]:
    if not os.path.isdir(place):
        return [os.path.abspath(place)]
    names = [
        name for name in _names_in(place) if name.startswith("tenon-") and name.endswith(".so")
    ]
    return [os.path.abspath(os.path.join(place, name)) for name in names]


def installed_plugins(skip: "Callable[[str, str], object]") -> list[str]:
    """The files that entry points name. `skip` gets the path and the cause of a broken one."""
    found = []
    for source, value in _entry_points():
        try:
            files = [file for place in _places(value) for file in _plugin_files(place)]
        except Exception as error:  # Another package's fault must not keep Tenon from starting.
            skip(source, f"the entry point {value!r} failed: {error!r}")
            continue
        if not files:
            skip(source, f"the entry point {value!r} names a folder with no tenon-*.so")
        found += files
    return found


def run_command() -> "NoReturn":
    """Replaces this process by the package's `tenon` program."""
    import _signal  # type: ignore[import-not-found]  # `signal` would import enum.

    plugins = installed_plugins(
        lambda path, reason: print(f"tenon: {path}: {reason}", file=sys.stderr)
    )
    if plugins:
        chosen = filter(None, [os.environ.get("TENON_PLUGIN_PATH")])
        os.environ["TENON_PLUGIN_PATH"] = ":".join([*chosen, *plugins])
    # Python ignores these signals, and a program inherits that.
    _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
    _signal.signal(_signal.SIGXFSZ, _signal.SIG_DFL)
    program = os.path.join(os.path.dirname(os.path.abspath(__file__)), "tenon", "bin", "tenon")
    os.execv(program, [program, *sys.argv[1:]])
