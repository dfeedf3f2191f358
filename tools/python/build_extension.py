"""Compiles tenon._core for the running Python, against an installed Tenon.

As a script, for `tools/dev python`: build_extension.py PREFIX FOLDER lays the package out in FOLDER
as a wheel would, with links to the sources and to the Tenon in PREFIX.
"""

import os
import platform
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCES = HERE / "extension"

# Calls into Python and into the core skip the PLT, which a small op would notice.
COMPILE_FLAGS = "-std=c11 -O2 -DNDEBUG -fPIC -fno-plt -fvisibility=hidden -fstack-protector-strong"
WARNINGS = "-Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes -Wmissing-prototypes"
# The older kind of search path comes before LD_LIBRARY_PATH, where a bundler may have put a copy of
# the library that has no plugins beside it.
LINK_FLAGS = "-shared -Wl,-z,relro,-z,now,-z,noexecstack -Wl,--disable-new-dtags,-rpath,$ORIGIN/lib"


def job_count() -> int:
    return int(os.environ.get("JOBS") or len(os.sched_getaffinity(0)))


def words(variable: str, default: str = "") -> list[str]:
    return shlex.split(os.environ.get(variable) or default)


def dlpack_folder(prefix: Path) -> Path:
    return prefix / "include" / "tenon" / "third-party" / "dlpack"


def build_extension(prefix: Path, package: Path, objects: Path) -> None:
    """Writes the extension into `package`, where it will look for the library in lib/."""
    suffix = sysconfig.get_config_var("EXT_SUFFIX")
    headers = Path(sysconfig.get_path("include"))
    if not (headers / "Python.h").exists():
        raise SystemExit(f"Tenon needs {headers}/Python.h (Debian: apt-get install python3-dev)")
    compiler = words("CC", "cc")
    flags = [*COMPILE_FLAGS.split(), *WARNINGS.split(), *words("CPPFLAGS"), *words("CFLAGS")]
    flags += [
        f"-I{SOURCES}",
        f"-I{prefix}/include",
        f"-isystem{dlpack_folder(prefix).parent}",
        f"-isystem{headers}",
    ]

    def compile_one(source: Path) -> Path:
        output = objects / source.parent.name / f"{source.stem}{suffix}.o"
        output.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([*compiler, *flags, "-c", source, "-o", output], check=True)
        return output

    with ThreadPoolExecutor(job_count()) as pool:
        outputs = list(pool.map(compile_one, sorted(SOURCES.glob("*/*.c"))))
    link = [*LINK_FLAGS.split(), *words("CFLAGS"), *words("LDFLAGS")]
    link += [f"-L{prefix}/lib", "-ltenon-io", "-ltenon"]
    if (
        platform.libc_ver()[0] != "glibc"
    ):  # manylinux promises the unwinder, and musllinux does not.
        link.append("-static-libgcc")
    subprocess.run([*compiler, *outputs, *link, "-o", package / f"_core{suffix}"], check=True)


def link(path: Path, target: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


def lay_out(prefix: Path, folder: Path) -> None:
    package = folder / "tenon"
    sources = [*HERE.glob("tenon/*"), *HERE.glob("tenon/*/*.py")]
    for source in [HERE / "_tenon_start.py", *filter(Path.is_file, sources)]:
        link(folder / source.relative_to(HERE), source)
    link(package / "bin", prefix / "bin")
    link(package / "lib", prefix / "lib")
    link(package / "include" / "tenon", prefix / "include" / "tenon")
    link(package / "include" / "dlpack", dlpack_folder(prefix))
    build_extension(prefix, package, folder / ".objects")


if __name__ == "__main__":
    try:
        lay_out(*(Path(argument).resolve() for argument in sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
