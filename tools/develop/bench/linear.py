"""Rows for linear. Every contender has its weights repacked, where it can do that."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import tenon

from . import onnx_node, peers
from .harness import Contender, Row, statement
from .peers import aligned, random

DEPTH, COLUMNS = 768, 3072  # the widening layer of BERT and GPT-2
GROUP = 32
LONG_DEPTH, LARGE_BYTES = 4096, 256 << 20


def as_floats(contender: Contender, convert: Callable[[Any], Any]) -> Contender:
    result = contender.result
    assert result
    return Contender(contender.name, contender.repeat, lambda: convert(result()))


def with_tenon(x: Any, out: Any, **constants: Any) -> Contender:
    names: dict[str, Any] = {"linear": tenon.prepare("linear", **constants)}
    names |= {"x": tenon.from_dlpack(x), "out": tenon.from_dlpack(out)}
    contender = statement("Tenon", "linear(x, out=out)", names)
    return as_floats(contender, lambda y: tenon.cast(y, "float32"))


def with_onnx_runtime(node: onnx_node.Node, x: Any, out: Any, threads: int) -> Iterator[Contender]:
    if peers.NARROW:
        peers.missing["ONNX Runtime's linear"] = "it cannot be held to AVX2"
    elif runtime := peers.module("ONNX Runtime", "onnxruntime"):
        yield onnx_node.contender(runtime, node, x, out, threads)


def with_torch(x: Any, weight: Any, bias: Any) -> Iterator[Contender]:
    """Its own linear, and oneDNN's on repacked weights, as torch.compile would call it."""
    torch = peers.torch()
    names = {"x": x, "weight": weight, "bias": bias, "linear": torch.nn.functional.linear}
    yield as_floats(statement("PyTorch", "linear(x, weight, bias)", names), torch.Tensor.float)
    onednn = torch.ops.mkldnn
    if x.dtype == torch.float32 or onednn._is_mkldnn_bf16_supported():
        packed = onednn._reorder_linear_weight(weight, len(x))
        names = names | {"weight": packed, "linear": onednn._linear_pointwise.default}
        code = "linear(x, weight, bias, 'none', [], '')"
        yield as_floats(statement("oneDNN", code, names), torch.Tensor.float)


def operands(rows: int) -> tuple[Any, Any, Any, Any]:
    x, weight = random((rows, DEPTH), -1, 1, 1), random((COLUMNS, DEPTH), -1, 1, 2)
    return x, weight, random((COLUMNS,), -1, 1, 3), aligned((rows, COLUMNS))


def in_float32(rows: int, threads: int) -> Iterator[Contender]:
    x, weight, bias, out = operands(rows)
    yield with_tenon(x, out, weight=weight, bias=bias)
    node = onnx_node.Node("", "Gemm", [weight, bias], {"transB": 1})
    yield from with_onnx_runtime(node, x, out, threads)
    if torch := peers.torch():
        yield from with_torch(*map(torch.from_numpy, (x, weight, bias)))


def in_bfloat16(rows: int, _threads: int) -> Iterator[Contender]:
    if torch := peers.torch():
        x, weight, bias, out = (torch.from_numpy(each).bfloat16() for each in operands(rows))
        yield with_tenon(x, out, weight=weight, bias=bias)
        yield from with_torch(x, weight, bias)


def by_channel(rows: int, threads: int) -> Iterator[Contender]:
    """One scale for each column. ONNX Runtime has one for all of x, and Tenon many."""
    x, weight, bias, out = operands(rows)
    q, scales = map(np.asarray, tenon.quantize(weight, group=DEPTH))
    yield with_tenon(x, out, weight=q, bias=bias, scales=scales, group=DEPTH, precision="int8")
    node = onnx_node.Node("com.microsoft", "DynamicQuantizeMatMul", [q.T, scales[:, 0], None, bias])
    yield from with_onnx_runtime(node, x, out, threads)


def with_ggml(bits: int, q: Any, scales: Any, x: Any, out: Any, threads: int) -> list[Contender]:
    """A block is an f16 scale and a group's values. At 4 bits, i and i + 16 share a byte."""
    if not (library := peers.library("ggml", "with_ggml.c")):
        return []
    columns, data = len(q), q
    if bits < 16:
        values = q.view(np.uint8).reshape(columns, -1, GROUP * bits // 8)
        if bits == 4:
            split = np.stack([values & 15, values >> 4], -1).reshape(columns, -1, GROUP)
            values = split[..., :16] | split[..., 16:] << 4
        data = np.concatenate([scales.astype(np.float16)[..., None].view(np.uint8), values], -1)
    sizes = {"rows": len(x), "columns": out.shape[1], "inner": x.shape[1], "threads": threads}
    data = np.tile(data.reshape(columns, -1), (out.shape[1] // columns, 1))
    arguments = map(ctypes.c_int64, (bits, sizes["columns"], sizes["inner"]))
    if library.set_weights(ctypes.c_void_p(data.ctypes.data), *arguments) != 0:
        raise SystemExit("ggml cannot take the weights")
    return peers.native("ggml", "with_ggml.c", "repeat_linear", {"a": x, "out": out}, **sizes)


def by_group(bits: int, rows: int, threads: int) -> Iterator[Contender]:
    x, weight, _, out = operands(rows)
    q, scales = map(np.asarray, tenon.quantize(weight.astype(np.float16), bits=bits))
    yield with_tenon(x, out, weight=q, scales=scales, precision="int8")
    unsigned = q if bits == 4 else q.view(np.uint8) ^ 128
    constants = [unsigned.reshape(COLUMNS, DEPTH // GROUP, -1), scales.astype(np.float32).ravel()]
    attributes = {"K": DEPTH, "N": COLUMNS, "bits": bits, "block_size": GROUP, "accuracy_level": 4}
    node = onnx_node.Node("com.microsoft", "MatMulNBits", constants, attributes)
    yield from with_onnx_runtime(node, x, out, threads)
    yield from with_ggml(bits, q, scales, x, out, threads)


def from_memory(bits: int, threads: int) -> Iterator[Contender]:
    """The weights are many copies of a few rows, which are quick to make."""
    few = random((256, LONG_DEPTH), -1, 1, 2, np.float16)
    parts = [few] if bits == 16 else [np.asarray(each) for each in tenon.quantize(few, bits=bits)]
    copies = LARGE_BYTES // parts[0].nbytes
    x, out = random((1, LONG_DEPTH), -1, 1, 1), aligned((1, copies * len(few)))
    large = [np.tile(each, (copies, 1)) for each in parts]
    yield with_tenon(
        x, out, **dict(zip(("weight", "scales"), large, strict=False)), precision="int8"
    )
    yield from with_ggml(bits, parts[0], parts[-1], x, out, threads)
    block = np.ones(sum(each.nbytes for each in large), np.uint8)
    block = block[-block.ctypes.data % 64 :]
    sizes = {"rows": block.size, "columns": 1, "threads": threads}
    yield from peers.limit("memory", "repeat_read", {"a": block}, **sizes)


def linear_rows() -> Iterator[Row]:
    kinds = (
        ("f32", "f32", in_float32, (1, 8, 64, 512), 1, 1e-5),
        ("bf16", "bf16", in_bfloat16, (4, 64, 512), 1.1, 1e-2),
        ("int8", "int8 by channel", by_channel, (8, 64, 512), 1, 2e-2),
        ("q8", "8 bits in groups", partial(by_group, 8), (256,), 1, 2e-2),
        ("q4", "4 bits in groups", partial(by_group, 4), (256,), 1, 2e-2),
    )
    for key, name, set_up, counts, target, tolerance in kinds:
        for rows in counts:
            title = f"`linear`, {name}, {rows} x {DEPTH} x {COLUMNS}"
            flops = 2.0 * rows * DEPTH * COLUMNS
            yield Row(
                f"linear-{key}-{rows}", title, target, partial(set_up, rows), True, tolerance, flops
            )
    for bits in (16, 8, 4):
        title = f"`linear`, one row, {LARGE_BYTES >> 20} MiB of {bits} bits"
        yield Row(
            f"linear-memory-{bits}",
            title,
            1,
            partial(from_memory, bits),
            tolerance=2e-2,
            least_of_limit=0.85,
        )
