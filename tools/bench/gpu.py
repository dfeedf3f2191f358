"""Times the cuda plugin against the driver's own copy, and against PyTorch if that has CUDA.

A sample is the wall time of a batch of calls and one synchronize. Contenders take turns, and each
one's best sample counts. Every result is checked."""

import ctypes
import importlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import tenon

Work = Callable[[], object]


@dataclass(frozen=True)
class Sizes:
    elements: int
    side: int
    launches: int
    samples: int


REAL = Sizes(elements=256 << 20, side=8192, launches=5000, samples=7)
TOKEN = Sizes(elements=1 << 12, side=32, launches=20, samples=2)


def find_torch() -> Any:
    try:
        torch = importlib.import_module("torch")
    except ImportError:
        return None
    torch.set_grad_enabled(False)
    torch.backends.cuda.matmul.allow_tf32 = False
    return torch if torch.cuda.is_available() else None


def driver_copy(target: tenon.Tensor, source: tenon.Tensor) -> Work:
    """A copy by the driver alone. It leaves the first GPU's primary context current."""
    driver = ctypes.CDLL("libcuda.so.1")
    card, context = ctypes.c_int(), ctypes.c_void_p()

    def call(name: str, *arguments: object) -> None:
        if result := getattr(driver, name)(*arguments):
            raise SystemExit(f"{name} failed with {result}")

    call("cuDeviceGet", ctypes.byref(card), 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), card)
    call("cuCtxPushCurrent_v2", context)
    numbers = [ctypes.c_uint64(n) for n in (target.data_ptr(), source.data_ptr(), 4 * source.size)]
    return lambda: call("cuMemcpyDtoDAsync_v2", *numbers, None)


def best_seconds(
    contenders: dict[str, Work], out: tenon.Tensor, expected: float, calls: int, samples: int
) -> dict[str, float]:
    """Each contender must fill `out` with `expected`."""
    for name, work in contenders.items():
        out[...] = 0
        work()
        found = tenon.min(out).item(), tenon.max(out).item()
        if any(not abs(value - expected) <= 1e-5 * expected for value in found):
            raise SystemExit(f"{name} gave values in {found}, not {expected}")
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(samples):
        for name, work in contenders.items():
            start = time.perf_counter()
            for _ in range(calls):
                work()
            tenon.synchronize("cuda")
            best[name] = min(best[name], (time.perf_counter() - start) / calls)
    return best


def report(row: str, seconds: dict[str, float], figure: str, target: str) -> None:
    peer = f"{seconds['PyTorch'] / seconds['Tenon']:.2f}x PyTorch" if "PyTorch" in seconds else ""
    print(f"{row:<34}{figure:<36}{peer:<16}{target}".rstrip())


def filled(value: float, shape: int | tuple[int, int], dtype: str = "float32") -> tenon.Tensor:
    tensor: tenon.Tensor = tenon.fill(value, shape, "cuda", dtype)
    return tensor


def contest(torch: Any, op: str, *operands: tenon.Tensor, out: tenon.Tensor) -> dict[str, Work]:
    """One op, by Tenon and by PyTorch, on the same memory."""
    ours = getattr(tenon, op)
    contenders: dict[str, Work] = {"Tenon": lambda: ours(*operands, out=out)}
    if torch:
        theirs = getattr(torch, op)
        *views, target = (torch.from_dlpack(x) for x in (*operands, out))
        contenders["PyTorch"] = lambda: theirs(*views, out=target)
    return contenders


def time_bandwidth(torch: Any, sizes: Sizes) -> None:
    a, b, out = (filled(value, sizes.elements) for value in (2, 3, 0))
    rows: list[tuple[str, int, float, dict[str, Work]]] = [
        ("add", 3, 5, contest(torch, "add", a, b, out=out)),
        ("exp", 2, 7.389056, contest(torch, "exp", a, out=out)),
        ("a*b + a", 3, 8, {"Tenon": lambda: tenon.eval("a*b + a", a=a, b=b, out=out)}),
    ]
    copy = best_seconds({"copy": driver_copy(out, a)}, out, 2, 10, sizes.samples)["copy"]
    limit = 2 * 4 * sizes.elements / copy
    print(f"{'a copy by the driver':<34}{limit / 1e9:.4g} GB/s")
    for name, arrays, expected, contenders in rows:
        seconds = best_seconds(contenders, out, expected, 10, sizes.samples)
        rate = arrays * 4 * sizes.elements / seconds["Tenon"]
        figure = f"{rate / 1e9:.4g} GB/s, {rate / limit:.0%} of the copy"
        report(f"{name}, {sizes.elements} float32", seconds, figure, "goal: 90% of the copy")


def time_launch(torch: Any, sizes: Sizes) -> None:
    a, out = filled(2, 16), filled(0, 16)
    contenders = contest(torch, "add", a, a, out=out)
    seconds = best_seconds(contenders, out, 4, sizes.launches, sizes.samples)
    report("add, 16 float32", seconds, f"{seconds['Tenon'] * 1e6:.3g} us a call", "goal: 2x")


def time_matmul(torch: Any, sizes: Sizes, dtype: str) -> None:
    a, out = (filled(value, (sizes.side, sizes.side), dtype) for value in (0.5, 0))
    contenders = contest(torch, "matmul", a, a, out=out)
    seconds = best_seconds(contenders, out, sizes.side / 4, 2, sizes.samples)
    figure = f"{2 * sizes.side**3 / seconds['Tenon'] / 1e12:.3g} TFLOP/s"
    report(f"matmul, {sizes.side} square, {dtype}", seconds, figure, "goal: 1x")


def main() -> None:
    card = next(device for device in tenon.devices() if device["name"].startswith("cuda"))
    is_standin = card["description"].startswith("Stand-in")
    torch = None if is_standin else find_torch()
    print(card["description"])
    if is_standin:
        print("This is the tests' stand-in driver, not a GPU: the figures below mean nothing.")
    print(f"PyTorch {torch.__version__}" if torch else "Not compared: no PyTorch with CUDA.")
    sizes = TOKEN if is_standin else REAL
    time_bandwidth(torch, sizes)
    time_launch(torch, sizes)
    for dtype in ("float32", "float16"):
        time_matmul(torch, sizes, dtype)


if __name__ == "__main__":
    main()
