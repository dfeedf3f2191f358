"""Finds the peers, gives each its best settings, and remembers those that are missing."""

import ctypes
import functools
import importlib
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tenon

from .harness import Contender

ROOT = Path(__file__).resolve().parents[3]
PREFIX = ROOT / "build" / "stage"
OUTPUT = ROOT / "build" / "bench"
NATIVE = Path(__file__).parent / "native"
# Under TENON_CPU_ISA=avx2, what is compiled here does without AVX-512 too.
NARROW = os.environ.get("TENON_CPU_ISA") == "avx2"
GGML = ROOT / ".cache" / "ggml"

missing: dict[str, str] = {}
versions: dict[str, str] = {"Tenon": tenon.__version__, "NumPy": np.__version__}


@functools.cache
def module(peer: str, name: str) -> Any:
    """The imported module, or None."""
    try:
        found = importlib.import_module(name)
    except ImportError as error:
        missing[peer] = str(error)
        return None
    versions[peer] = found.__version__
    return found


def torch() -> Any:
    return module("PyTorch", "torch")


def ready_torch_compile() -> None:
    """conda's PyTorch keeps SLEEF apart, where the compiler's probe for vectors fails to find it,
    and the compiler would then write scalar code."""
    sleef = Path(sys.prefix) / "lib" / "libsleef.so"
    if sleef.exists():
        ctypes.CDLL(str(sleef), os.RTLD_GLOBAL)
        importlib.import_module("torch._inductor.config").cpp.vec_isa_ok = True
    torch().compiler.reset()


def use_threads(count: int) -> None:
    tenon.set_threads(count)
    tenon.set_backend(None)
    if torch():
        torch().set_num_threads(count)
    if numexpr := module("numexpr", "numexpr"):
        numexpr.set_num_threads(count)
    if control := module("threadpoolctl", "threadpoolctl"):
        control.threadpool_limits(count, "blas")


def aligned(shape: Sequence[int], dtype: Any = np.float32) -> Any:
    """An array at the start of a page. NumPy asks for huge pages for a large one."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    block = np.zeros(size + 4096, np.uint8)
    start = -block.ctypes.data % 4096
    return block[start : start + size].view(dtype).reshape(shape)


def random(shape: Sequence[int], low: float, high: float, seed: int, dtype: Any = "f4") -> Any:
    array = aligned(shape, dtype)
    array[...] = np.random.default_rng(seed).random(shape, np.float32) * (high - low) + low
    return array


def link(folder: Path, *libraries: str) -> list[str]:
    return [f"-L{folder}", f"-Wl,-rpath,{folder}", *(f"-l{name}" for name in libraries)]


def flags_for(peer: str) -> list[str]:
    dlpack = f"-isystem{PREFIX}/include/tenon/third-party"
    if peer == "Tenon":
        return [f"-I{PREFIX}/include", dlpack, *link(PREFIX / "lib", "tenon-io", "tenon", "m")]
    if peer == "generate":
        return ["-D_GNU_SOURCE", *flags_for("Tenon"), "-lpcre2-8", "-lunistring"]
    if peer == "llama.cpp":
        return [f"-I{GGML}/source/include", *flags_for("ggml"), "-lllama", "-lm"]
    if peer == "oneDNN":  # conda's PyTorch brings it
        return [f"-I{sys.prefix}/include", *link(Path(sys.prefix) / "lib", "dnnl")]
    if peer == "a plugin":
        return [f"-I{PREFIX}/include", dlpack]
    if peer == "ggml":
        if (GGML / "version").exists():
            versions[peer] = (GGML / "version").read_text().strip()
        return [f"-I{GGML}/include", *link(GGML / "lib", "ggml-cpu", "ggml-base")]
    if peer == "tvm-ffi" and (found := module(peer, "tvm_ffi")):
        folder = Path(found.__file__).parent
        return [f"-I{folder}/include", dlpack, *link(folder / "lib", "tvm_ffi")]
    if peer == "libtorch" and torch():
        folder = Path(torch().__file__).parent
        # conda keeps PyTorch's libraries and headers in its prefix; a wheel, in the package.
        homes = [folder, folder.parents[3]]
        flags = [flag for home in homes for flag in (f"-I{home}/include", *link(home / "lib"))]
        return ["-std=c++20", *flags, "-ltorch_cpu", "-lc10"]
    return []


@functools.cache
def build(peer: str, *sources: Path, program: bool = False) -> Path | None:
    """Compiles a contender's C or C++ for this very machine."""
    OUTPUT.mkdir(parents=True, exist_ok=True)
    path = OUTPUT / (sources[0].stem + ("-avx2" if NARROW else "") + ("" if program else ".so"))
    flags = flags_for(peer)
    inputs = [*sources, *NATIVE.glob("*.h")]
    if path.exists() and all(path.stat().st_mtime > each.stat().st_mtime for each in inputs):
        return path
    is_cpp = sources[0].suffix == ".cc"
    compiler = shlex.split(os.environ.get("CXX", "c++") if is_cpp else os.environ.get("CC", "cc"))
    options = ["-O2", "-march=native", "-pthread", *([] if program else ["-shared", "-fPIC"])]
    options += ["-mno-avx512f"] if NARROW else []
    command = [*compiler, *options, *map(str, sources), *flags, "-o", str(path)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        errors = [line for line in result.stderr.splitlines() if "error" in line]
        missing[peer] = f"{sources[0].name} does not build: {errors[0] if errors else ''}"
        return None
    return path


def library(peer: str, source: str) -> ctypes.CDLL | None:
    path = build(peer, NATIVE / source)
    return ctypes.CDLL(str(path)) if path else None


class Operands(ctypes.Structure):
    """native/operands.h"""

    _fields_ = [
        *((name, ctypes.c_void_p) for name in ("a", "b", "c", "out")),
        *((name, ctypes.c_int64) for name in ("rows", "columns", "inner", "threads")),
    ]


def native(
    peer: str, source: str, function: str, arrays: dict[str, Any], **sizes: int
) -> list[Contender]:
    """A contender whose loop is in C: a list of it, which is empty if the peer is missing."""
    found = library(peer, source)
    if found is None:
        return []
    operands = Operands(**{name: array.ctypes.data for name, array in arrays.items()}, **sizes)
    loop: Callable[[Any, ctypes.c_int64], int] = getattr(found, function)

    def repeat(count: int) -> Any:
        if loop(ctypes.byref(operands), ctypes.c_int64(count)) != 0:
            raise SystemExit(f"{function} of {peer} failed")
        return arrays.get("out")

    result = (lambda: repeat(1)) if "out" in arrays else None
    return [Contender(peer, repeat, result)]


def limit(name: str, function: str, arrays: dict[str, Any], **sizes: int) -> list[Contender]:
    """What the hardware allows, from native/limits.c."""
    found = native(name, "limits.c", function, arrays, **sizes)
    return [Contender(name, each.repeat, None, is_limit=True) for each in found]
