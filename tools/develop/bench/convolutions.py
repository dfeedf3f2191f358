"""Rows for conv: layers of ResNet-50 and MobileNetV2, each with its bias and a ReLU.

Every contender has its weights repacked, and its images in the layout that it would keep between
the layers of a network.
"""

import ctypes
import os
import weakref
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tenon

from . import onnx_node, peers
from .harness import Contender, Row, statement
from .peers import aligned, random


@dataclass(frozen=True)
class Layer:
    """Over one square image, padded by half the kernel."""

    size: int
    inputs: int
    outputs: int
    kernel: int
    stride: int = 1
    groups: int = 1

    @property
    def output_shape(self) -> tuple[int, int, int, int]:
        side = (self.size - 1) // self.stride + 1
        return 1, self.outputs, side, side


LAYERS = {
    "resnet-first": Layer(224, 3, 64, 7, stride=2),
    "resnet-3x3-56": Layer(56, 64, 64, 3),
    "resnet-3x3-14": Layer(14, 256, 256, 3),
    "resnet-3x3-7": Layer(7, 512, 512, 3),
    "resnet-1x1-56": Layer(56, 64, 256, 1),
    "resnet-1x1-14": Layer(14, 1024, 256, 1),
    "mobile-first": Layer(224, 3, 32, 3, stride=2),
    "mobile-1x1-56": Layer(56, 144, 24, 1),
    "mobile-depth-112": Layer(112, 96, 96, 3, stride=2, groups=96),
    "mobile-depth-56": Layer(56, 144, 144, 3, groups=144),
    "mobile-depth-14": Layer(14, 576, 576, 3, groups=576),
}


def channels_last(shape: tuple[int, ...]) -> Any:
    n, c, h, w = shape
    return aligned((n, h, w, c)).transpose(0, 3, 1, 2)


def with_tenon(layer: Layer, x: Any, weight: Any, bias: Any) -> Contender:
    image, out = channels_last(x.shape), channels_last(layer.output_shape)
    image[...] = x
    options = {"stride": layer.stride, "padding": layer.kernel // 2, "groups": layer.groups}
    conv = tenon.prepare("conv", weight=weight, bias=bias, activation="relu", **options)
    names = {"conv": conv, "x": tenon.from_dlpack(image), "out": tenon.from_dlpack(out)}
    return statement("Tenon", "conv(x, out=out)", names)


def with_onednn(layer: Layer, x: Any, weight: Any, bias: Any, blocked: bool) -> Iterator[Contender]:
    """It shares PyTorch's OpenMP, and so its count of threads."""
    if not (library := peers.library("oneDNN", "with_onednn.cc")):
        return
    library.library_version.restype = ctypes.POINTER(ctypes.c_int * 3)
    peers.versions["oneDNN"] = ".".join(map(str, library.library_version().contents))
    library.open_layer.restype = ctypes.c_void_p
    arrays = x, weight, bias, aligned(layer.output_shape)
    pointers = (ctypes.c_void_p(array.ctypes.data) for array in arrays)
    sizes = map(ctypes.c_int64, (*astuple(layer), blocked))
    opened = ctypes.c_void_p(library.open_layer(*pointers, *sizes))

    def repeat(count: int) -> None:
        library.repeat_layer(opened, ctypes.c_int64(count))

    def result() -> Any:
        repeat(1)
        library.read_layer(opened)
        return arrays[3]

    weakref.finalize(repeat, library.close_layer, opened)
    yield Contender("oneDNN blocked" if blocked else "oneDNN", repeat, result)


def blocked_node(layer: Layer, weight: Any, bias: Any) -> onnx_node.Node:
    """The node that ONNX Runtime's own passes make of a convolution."""
    lists = {"strides": [layer.stride] * 2, "pads": [layer.kernel // 2] * 4}
    attributes = lists | {"group": layer.groups, "activation": "Relu"}
    return onnx_node.Node("com.microsoft.nchwc", "Conv", [weight, bias], attributes)


def in_blocks(array: Any, axis: int, block: int) -> Any:
    """Pads an axis to whole blocks, and moves the place within a block to the end."""
    widths = [(0, -size % block if i == axis else 0) for i, size in enumerate(array.shape)]
    shape = (*array.shape[:axis], -1, block, *array.shape[axis + 1 :])
    return np.moveaxis(np.pad(array, widths).reshape(shape), axis + 1, -1)


def with_onnx_runtime(
    layer: Layer, x: Any, weight: Any, bias: Any, threads: int
) -> Iterator[Contender]:
    flags = Path("/proc/cpuinfo").read_text().split()
    block = 16 if "avx512f" in flags else 8
    if "avx2" not in flags or (block == 16 and os.environ.get("TENON_CPU_ISA") == "avx2"):
        peers.missing["ONNX Runtime's conv"] = "it has no blocked layout for this instruction set"
        return
    if not (runtime := peers.module("ONNX Runtime", "onnxruntime")):
        return
    bias = in_blocks(bias, 0, block).ravel()
    packed = in_blocks(in_blocks(weight, 1, block) if weight.shape[1] > 3 else weight, 0, block)
    packed = packed.reshape(bias.size, -1, layer.kernel, layer.kernel)
    values = in_blocks(x, 1, block) if layer.inputs > 3 else x
    image = aligned((1, values.size // layer.size**2, layer.size, layer.size))
    image[...] = values.reshape(image.shape)
    side = layer.output_shape[2]
    out = aligned((1, bias.size, side, side))

    contender = onnx_node.contender(runtime, blocked_node(layer, packed, bias), image, out, threads)

    def result() -> Any:
        contender.repeat(1)
        plain = np.moveaxis(out.reshape(-1, side, side, block), -1, 1).reshape(-1, side, side)
        return plain[: layer.outputs]

    yield Contender(contender.name, contender.repeat, result)


def convolution_row(key: str, layer: Layer) -> Row:
    weight_shape = layer.outputs, layer.inputs // layer.groups, layer.kernel, layer.kernel

    def set_up(threads: int) -> Iterator[Contender]:
        x = random((1, layer.inputs, layer.size, layer.size), -1, 1, 1)
        operands = x, random(weight_shape, -1, 1, 2), random((layer.outputs,), -1, 1, 3)
        yield with_tenon(layer, *operands)
        yield from with_onednn(layer, *operands, blocked=False)
        yield from with_onednn(layer, *operands, blocked=True)
        yield from with_onnx_runtime(layer, *operands, threads)

    kind = f"{'depthwise ' * (layer.groups > 1)}{layer.kernel}x{layer.kernel}"
    title = f"`conv`, {kind}, {layer.inputs} to {layer.outputs} channels, {layer.size}²"
    title += f", stride {layer.stride}" * (layer.stride > 1)
    flops = 2.0 * np.prod(weight_shape) * layer.output_shape[2] ** 2
    return Row(f"conv-{key}", title, 1, set_up, tolerance=1e-5, flops=float(flops))


def convolution_rows() -> Iterator[Row]:
    return (convolution_row(key, layer) for key, layer in LAYERS.items())
