"""Rows for matmul, and for the sentence encoder that is made of it."""

import ctypes
import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
import tenon

from . import peers
from .harness import Contender, Row, statement
from .peers import aligned, random

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
HEADS = 12
WIDTH = 384


def has_openblas() -> bool:
    """Tenon opens the library first, so that both get it with the same settings."""
    try:
        tenon.set_backend("openblas")
    except (RuntimeError, ValueError, LookupError) as error:
        peers.missing["OpenBLAS"] = str(error)
        return False
    tenon.set_backend(None)
    describe = ctypes.CDLL("libopenblas.so.0").openblas_get_config
    describe.restype = ctypes.c_char_p
    peers.versions["OpenBLAS"] = describe().decode().removeprefix("OpenBLAS ")
    return True


def matmul_row(
    key: str, title: str, target: float, backend: str, m: int, k: int, n: int, *others: str
) -> Row:
    """With `others` B is transposed, as a linear layer's weights are."""

    def set_up(threads: int) -> Iterator[Contender]:
        arrays = {
            "a": random((m, k), -1, 1, 1),
            "b": random((n, k) if others else (k, n), -1, 1, 2),
            "out": aligned((m, n)),
        }
        sizes = {"rows": m, "inner": k, "columns": n, "threads": threads}
        function = "repeat_matmul_transposed" if others else "repeat_matmul"
        openblas = has_openblas()
        if backend == "openblas" and not openblas:
            return
        tenon.set_backend(backend)
        yield from peers.native("Tenon", "with_tenon.c", function, arrays, **sizes)
        if openblas:
            yield from peers.native("OpenBLAS", "with_openblas.c", function, arrays, **sizes)
        if "ggml" in others:
            yield from peers.native("ggml", "with_ggml.c", function, arrays, **sizes)
        if "PyTorch" in others and (torch := peers.torch()):
            names = {name: torch.from_numpy(array) for name, array in arrays.items()}
            names |= {"mm": torch.mm, "b": names["b"].T}
            yield statement("PyTorch", "mm(a, b, out=out)", names)
        if m * k * n > 2**26:
            yield from peers.limit("peak", "repeat_multiply_add", {}, **sizes)

    return Row(key, title, target, set_up, m > 8, 1e-5, 2.0 * m * k * n)


def matmul_rows() -> Iterator[Row]:
    for backend, target in (("openblas", 0.98), ("cpu", 0.9)):
        for n in (1024, 2048):
            title = f"`matmul`, {n}², `{backend}`"
            yield matmul_row(f"matmul-{backend}-{n}", title, target, backend, n, n, n)
    yield matmul_row("matmul-8", "C: `matmul`, 8²", 1, "cpu", 8, 8, 8)
    title = "`matmul`, 32 x 384 x 1536, B transposed"
    yield matmul_row("matmul-linear", title, 1.15, "cpu", 32, 384, 1536, "PyTorch", "ggml")


@functools.cache
def download(model: str, name: str) -> str | None:
    hub = peers.module("huggingface_hub", "huggingface_hub")
    try:
        return str(hub.hf_hub_download(model, name)) if hub else None
    except OSError as error:
        peers.missing[model] = str(error)
        return None


@functools.cache
def open_encoder() -> tuple[ctypes.CDLL, ctypes.c_void_p] | None:
    folder = peers.ROOT / "docs" / "examples" / "embed"
    path = peers.build("Tenon", folder / "encoder.c", folder / "weights.c")
    weights = download(MODEL, "model.safetensors")
    if not path or not weights:
        return None
    library = ctypes.CDLL(str(path))
    model = ctypes.c_void_p()
    if library.encoder_open(weights.encode(), HEADS, ctypes.byref(model)) != 0:
        raise SystemExit(f"cannot open {weights}")
    return library, model


def repeated(name: str, once: Any) -> Contender:
    return statement(name, "once()", {"once": once})


def unit_mean(states: Any) -> Any:
    mean = np.asarray(states).mean(axis=1)
    return mean / np.linalg.norm(mean, axis=1, keepdims=True)


def with_tenon(ids: Any) -> Iterator[Contender]:
    if not (opened := open_encoder()):
        return
    library, model = opened
    count, width = ids.shape
    arrays = [ids.astype(np.int32), np.full(count, width, np.int32), aligned((count, WIDTH))]
    own_ids, lengths, out = (ctypes.c_void_p(array.ctypes.data) for array in arrays)
    sizes = ctypes.c_int64(count), ctypes.c_int64(width)

    def once() -> Any:
        if library.encoder_run(model, own_ids, lengths, *sizes, out) != 0:
            raise SystemExit("the encoder failed")
        return arrays[2]

    yield repeated("Tenon", once)


def with_torch(ids: Any, _threads: int) -> Iterator[Contender]:
    if peers.torch() and (transformers := peers.module("transformers", "transformers")):
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        model = transformers.AutoModel.from_pretrained(MODEL, add_pooling_layer=False).eval()
        tokens = peers.torch().from_numpy(ids)
        yield repeated("PyTorch", lambda: unit_mean(model(tokens).last_hidden_state))


def with_onnx_runtime(ids: Any, threads: int) -> Iterator[Contender]:
    runtime = peers.module("ONNX Runtime", "onnxruntime")
    if runtime and (path := download(ONNX_MODEL, "onnx/model.onnx")):
        options = runtime.SessionOptions()
        options.intra_op_num_threads = threads
        session = runtime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        yield repeated("ONNX Runtime", lambda: unit_mean(session.run(None, feed)[0]))


def encoder_row(key: str, count: int, width: int, target: float, peer: Any) -> Row:
    """Every sentence is full length, so that no contender gains by skipping padding."""

    def set_up(threads: int) -> Iterator[Contender]:
        ids = np.random.default_rng(1).integers(1000, 30000, (count, width))
        for own in with_tenon(ids):
            yield own
            yield from peer(ids, threads)

    title = f"MiniLM-L6, {count} x {width} tokens"
    return Row(f"encoder-{count}x{width}-{key}", title, target, set_up, tolerance=5e-4)


def encoder_rows() -> Iterator[Row]:
    for count, width, target in ((1, 32, 1.5), (16, 128, 1.1)):
        yield encoder_row("torch", count, width, target, with_torch)
        yield encoder_row("onnx", count, width, 1, with_onnx_runtime)
