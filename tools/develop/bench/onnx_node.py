"""ONNX Runtime as a contender, on a model of one node that is written here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .harness import Contender, statement

ELEMENT_TYPES = {"float32": 1, "uint8": 2, "int8": 3}


@dataclass
class Node:
    """It reads `x`, and then the constants, of which None leaves one out."""

    domain: str
    op: str
    constants: Sequence[Any]
    attributes: Mapping[str, object] = field(default_factory=dict)


def message(*fields: tuple[int, int | str | bytes]) -> bytes:
    """Protobuf's encoding of (field number, value) pairs."""

    def varint(number: int) -> bytes:
        return (
            bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)
        )

    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [varint(number << 3), varint(value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [varint(number << 3 | 2), varint(len(data)), data]
    return b"".join(parts)


def attribute(name: str, value: Any) -> bytes:
    if isinstance(value, list):
        return message((1, name), (20, 7), *((8, each) for each in value))
    return message(
        (1, name), *([(20, 2), (3, value)] if isinstance(value, int) else [(20, 3), (4, value)])
    )


def constant(name: str, array: Any) -> bytes:
    sizes = ((1, size) for size in array.shape)
    return message(*sizes, (2, ELEMENT_TYPES[array.dtype.name]), (8, name), (9, array.tobytes()))


def model(node: Node) -> bytes:
    named = [("" if array is None else f"c{i}", array) for i, array in enumerate(node.constants)]
    edges = (1, "x"), *((1, name) for name, _ in named), (2, "out")
    attributes = ((5, attribute(*each)) for each in node.attributes.items())
    own = message(*edges, (4, node.op), (7, node.domain), *attributes)
    constants = ((5, constant(name, array)) for name, array in named if name)
    floats = (2, message((1, message((1, 1)))))
    ends = (11, message((1, "x"), floats)), (12, message((1, "out"), floats))
    graph = message((1, own), (2, "layer"), *constants, *ends)
    sets = [message((2, 17))] + [message((1, node.domain), (2, 1))] * bool(node.domain)
    return message((1, 8), (7, graph), *((8, each) for each in sets))


def contender(runtime: Any, node: Node, x: Any, out: Any, threads: int) -> Contender:
    """The session repacks the constants, and its input and output are bound once."""
    options = runtime.SessionOptions()
    options.intra_op_num_threads = threads
    session = runtime.InferenceSession(model(node), options, providers=["CPUExecutionProvider"])
    binding = session.io_binding()
    binding.bind_input("x", "cpu", 0, np.float32, x.shape, x.ctypes.data)
    binding.bind_output("out", "cpu", 0, np.float32, out.shape, out.ctypes.data)
    names = {"run": session.run_with_iobinding, "binding": binding, "x": x, "out": out}
    return statement("ONNX Runtime", "run(binding) or out", names)
