"""Rows that are one op on arrays, called from Python on the same memory by every contender."""

import functools
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import tenon

from . import peers
from .harness import Contender, Row, statement
from .peers import aligned, random

KI = 1024
MI = KI * KI
SQUARE = (4 * KI, 4 * KI)
SIZES = {"4Ki": 4 * KI, "256Ki": 256 * KI, "16Mi": 16 * MI}
TIE = 0.95
"""The target of a row that waits for memory or L3, against the fastest peer and against a copy."""

Arrays = dict[str, Any]


def operands(shape: tuple[int, ...], dtype: str = "f4", out: str | None = None) -> Arrays:
    low, high = (-4, 4) if np.dtype(dtype).kind == "f" else (1, 100)
    return {
        "a": random(shape, low, high, 1, dtype),
        "b": random(shape, 1, high, 2, dtype),
        "out": aligned(shape, out or dtype),
    }


def changed(make: Callable[[], Arrays], **more: Callable[[Arrays], Any]) -> Callable[[], Arrays]:
    def make_changed() -> Arrays:
        arrays = make()
        return arrays | {name: change(arrays) for name, change in more.items()}

    return make_changed


def contenders(arrays: Arrays, code: dict[str, str], threads: int) -> Iterator[Contender]:
    shared = {name: tenon.from_dlpack(array) for name, array in arrays.items()}
    yield statement("Tenon", code["tenon"], {"tenon": tenon, **shared})
    if "numpy" in code:
        yield statement("NumPy", code["numpy"], {"np": np, **arrays})
    if "torch" in code and (torch := peers.torch()):
        shared = {name: torch.from_numpy(array) for name, array in arrays.items()}
        yield statement("PyTorch", code["torch"], {"torch": torch, **shared})
    if "numexpr" in code and (numexpr := peers.module("numexpr", "numexpr")):
        names = [name for name in "abc" if name in arrays]
        program = numexpr.NumExpr(code["numexpr"], [(name, float) for name in names])
        call = f"program({', '.join(names)}, out=out, casting='same_kind', ex_uses_vml=False)"
        yield statement("numexpr", call, {"program": program, **arrays})
    if "ggml" in code:
        rows, columns = np.atleast_2d(arrays["a"]).shape
        if rows == 1 and columns > 4 * KI:  # ggml gives its threads whole rows
            rows, columns = columns // (4 * KI), 4 * KI
        known: Arrays = {name: arrays[name] for name in ("a", "b", "c", "out") if name in arrays}
        function = "repeat_" + code["ggml"]
        sizes = {"rows": rows, "columns": columns, "threads": threads}
        yield from peers.native("ggml", "with_ggml.c", function, known, **sizes)


def array_row(
    key: str,
    title: str,
    target: float,
    make: Callable[[], Arrays],
    *,
    tolerance: float = 0.0,
    traffic: int = 0,
    more: Callable[[Arrays, int], Iterator[Contender]] | None = None,
    **code: str,
) -> Row:
    """`traffic` is the bytes that the op must read and write; the limit copies half as many."""

    def set_up(threads: int) -> Iterator[Contender]:
        arrays = make()
        yield from contenders(arrays, code, threads)
        if more:
            yield from more(arrays, threads)
        if traffic:
            halves = {name: aligned([traffic // 2], "u1") for name in "ab"}
            for half in halves.values():
                half.fill(1)
            yield from peers.limit(
                "copy", "repeat_copy", halves, rows=traffic // 2, threads=threads
            )

    least = TIE if target == TIE else None
    return Row(key, title, target, set_up, tolerance=tolerance, least_of_limit=least)


def calls(arguments: str, own: str, numpy: str | None = None, torch: str | None = None) -> Arrays:
    """The same call in each library. An empty name is one that the library lacks."""
    names = {
        "tenon": f"tenon.{own}",
        "numpy": f"np.{numpy or own}",
        "torch": f"torch.{torch or own}",
    }
    absent = {"numpy": numpy == "", "torch": torch == ""}
    return {key: f"{name}({arguments})" for key, name in names.items() if not absent.get(key)}


def with_ggml(code: Arrays, loop: str) -> Arrays:
    return {**code, "ggml": loop}


BINARY = "a, b, out=out"
ADD = calls(BINARY, "add")
SELECT: Arrays = {
    "tenon": "tenon.select(m, a, b, out=out)",
    "numpy": "np.where(m, a, b)",
    "torch": "torch.where(m, a, b, out=out)",
}


def with_mask(make: Callable[[], Arrays]) -> Callable[[], Arrays]:
    return changed(make, m=lambda arrays: random(arrays["a"].shape, 0, 1, 5) < 0.5)


def elementwise_rows() -> Iterator[Row]:
    for label, target in (("4Ki", 1.5), ("256Ki", TIE)):
        shape = (SIZES[label],)
        for name, out, element_bytes, code in (
            ("add", None, 12, with_ggml(ADD, "add")),
            ("div", None, 12, with_ggml(calls(BINARY, "div", "divide"), "div")),
            ("maximum", None, 12, calls(BINARY, "maximum")),
            ("clamp", None, 8, calls("a, -1.0, 1.0, out=out", "clamp", "clip")),
            ("less", "?", 9, calls(BINARY, "less")),
        ):
            make = functools.partial(operands, shape, out=out)
            traffic = element_bytes * SIZES[label] if target == TIE else 0
            title = f"`{name}`, {label}"
            yield array_row(f"{name}-{label}", title, target, make, traffic=traffic, **code)

    large = functools.partial(operands, (16 * MI,))
    title = "`add`, 16Mi, into a buffer"
    yield array_row("add-16Mi", title, TIE, large, traffic=192 * MI, ggml="add", **ADD)
    title = "`add`, 16Mi, allocating"
    yield array_row("add-16Mi-new", title, TIE, large, traffic=192 * MI, **calls("a, b", "add"))
    middle = functools.partial(operands, (256 * KI,))
    yield array_row("select-256Ki", "`select`, random mask, 256Ki", 12, with_mask(middle), **SELECT)

    square = functools.partial(operands, SQUARE)
    code = calls("a, b.T, out=out", "add")
    yield array_row("add-transposed", "`a + b.T`, 4096²", 10, square, traffic=192 * MI, **code)
    yield array_row(
        "copy-transposed",
        "transposing copy, 4096²",
        2,
        square,
        traffic=128 * MI,
        tenon="tenon.copy(a.T, out=out)",
        numpy="np.copyto(out, a.T) or out",
        torch="out.copy_(a.T)",
        ggml="transpose",
    )

    positive = changed(middle, a=lambda arrays: np.abs(arrays["a"], out=arrays["a"]))
    gelu = {"tenon": "tenon.gelu(a, out=out)", "torch": "torch._C._nn.gelu(a, out=out)"}
    for name, target, inputs, code in (
        ("exp", 1.5, middle, with_ggml(calls("a, out=out", "exp"), "exp")),
        ("tanh", 1.5, middle, with_ggml(calls("a, out=out", "tanh"), "tanh")),
        ("erf", 1.5, middle, calls("a, out=out", "erf", "")),
        ("pow", 1.2, positive, calls(BINARY, "pow", "power")),
        ("rem", 1.2, middle, calls(BINARY, "rem", "fmod", "fmod")),
        ("gelu", 1.2, middle, with_ggml(gelu, "gelu")),
    ):
        yield array_row(f"{name}-256Ki", f"`{name}`, 256Ki", target, inputs, tolerance=1e-6, **code)


def reduction_rows() -> Iterator[Row]:
    square = functools.partial(operands, SQUARE)
    for axis in (0, 1):
        code = calls(f"a, {axis}, out=out", "sum")
        yield array_row(
            f"sum-axis{axis}",
            f"`sum` over axis {axis}, 4096²",
            1,
            changed(square, out=lambda _: aligned(SQUARE[:1])),
            tolerance=1e-4,
            traffic=64 * MI,
            **(with_ggml(code, "sum_rows") if axis else code),
        )
    yield array_row(
        "cast-f16",
        "`cast` to float16, 16Mi",
        1,
        functools.partial(operands, SQUARE, out="f2"),
        traffic=96 * MI,
        tenon="tenon.cast(a, 'float16', out=out)",
        numpy="np.copyto(out, a) or out",
        torch="out.copy_(a)",
        ggml="cast",
    )
    rows = functools.partial(operands, (512, 768))
    yield array_row(
        "softmax",
        "`softmax`, 512 x 768",
        1.5,
        rows,
        tolerance=1e-5,
        ggml="softmax",
        **calls("a, -1, out=out", "softmax", ""),
    )
    yield array_row(
        "layer_norm",
        "`layer_norm`, 512 x 768",
        1.5,
        changed(rows, b=lambda _: random([768], 1, 2, 3), c=lambda _: random([768], -1, 1, 4)),
        tolerance=1e-5,
        tenon="tenon.layer_norm(a, b, c)",
        torch="torch.layer_norm(a, (768,), b, c)",
        ggml="layer_norm",
    )


def timed_first_call(contender: Contender) -> Contender:
    start = time.perf_counter()
    contender.repeat(1)
    contender.note = f"compiles for {time.perf_counter() - start:.2f} s"
    return contender


def compilers(arrays: Arrays, threads: int) -> Iterator[Contender]:
    if torch := peers.torch():
        peers.ready_torch_compile()

        def fused(a: Any, b: Any, c: Any, out: Any) -> Any:
            return out.copy_(torch.where(a > b, a * b + c, torch.exp(a) - c))

        names = {name: torch.from_numpy(array) for name, array in arrays.items()}
        names["fused"] = torch.compile(fused, dynamic=False)
        yield timed_first_call(statement("torch.compile", "fused(a, b, c, out)", names))
    # XLA has no setting for its thread count, so it runs only in the rows for all threads.
    if threads > 1 and (jax := peers.module("JAX", "jax")):
        names = {name: jax.numpy.asarray(arrays[name]) for name in "abc"}
        names["fused"] = jax.jit(
            lambda a, b, c: jax.numpy.where(a > b, a * b + c, jax.numpy.exp(a) - c)
        )
        yield timed_first_call(statement("JAX jit", "fused(a, b, c).block_until_ready()", names))


def fused_rows() -> Iterator[Row]:
    own = "tenon.eval('select(a > b, a*b + c, exp(a) - c)', a=a, b=b, c=c, out=out)"
    for label in ("256Ki", "16Mi"):
        make = changed(
            functools.partial(operands, (SIZES[label],)),
            b=lambda arrays: random(arrays["a"].shape, -4, 4, 2),
            c=lambda arrays: random(arrays["a"].shape, -4, 4, 3),
        )
        common: Arrays = {"tolerance": 1e-6, "traffic": 256 * MI * (label == "16Mi"), "tenon": own}
        yield array_row(
            f"fused-{label}",
            f"fused expression, {label}",
            6,
            make,
            numpy="np.where(a > b, a*b + c, np.exp(a) - c)",
            torch="torch.where(a > b, a*b + c, torch.exp(a) - c, out=out)",
            numexpr="where(a > b, a*b + c, exp(a) - c)",
            **common,
        )
        title = f"fused, against compilers, {label}"
        yield array_row(f"fused-compiled-{label}", title, 1, make, more=compilers, **common)


def general_rows() -> Iterator[Row]:
    """Other sizes, dtypes and layouts, on which Tenon is to be behind neither NumPy nor PyTorch."""

    def row(
        key: str, title: str, make: Callable[[], Arrays], code: Arrays = ADD, tolerance: float = 0
    ) -> Row:
        return array_row(f"general-{key}", title, 1, make, tolerance=tolerance, **code)

    for size in (1001, 100_003, 3_000_017):
        yield row(f"{size}", f"`add`, {size:,} elements", functools.partial(operands, (size,)))
    for dtype in ("float64", "float16", "int32", "uint8"):
        make = functools.partial(operands, (100_003,), dtype)
        yield row(f"add-{dtype}", f"`add`, {dtype}", make)
        yield row(f"maximum-{dtype}", f"`maximum`, {dtype}", make, calls(BINARY, "maximum"))
    for dtype, tolerance in (("float64", 1e-15), ("float16", 2e-3)):
        make = functools.partial(operands, (100_003,), dtype)
        yield row(f"exp-{dtype}", f"`exp`, {dtype}", make, calls("a, out=out", "exp"), tolerance)
    shifted = changed(
        functools.partial(operands, (100_006,)),
        a=lambda arrays: arrays["a"][1:-2],
        b=lambda arrays: arrays["b"][2:-1],
        out=lambda arrays: arrays["out"][3:],
    )
    yield row("misaligned", "`add`, misaligned slices", shifted)
    for label, shape in (("Nx3", (100_003, 3)), ("square", (500, 700))):
        make = functools.partial(operands, shape)
        one_row = changed(make, b=lambda arrays: arrays["b"][0].copy())
        one_column = changed(make, b=lambda arrays: arrays["b"][:, :1].copy())
        yield row(f"row-{label}", f"`add`, {shape} and a row", one_row)
        yield row(f"column-{label}", f"`add`, {shape} and a column", one_column)
    short = functools.partial(operands, (100_003, 3))
    for axis in (0, 1):
        title = f"`sum` over axis {axis} of (100003, 3)"
        yield row(f"sum{axis}-Nx3", title, short, calls(f"b, {axis}", "sum"), 1e-4)
