"""Rows for attention and topk."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import tenon

from . import peers
from .harness import Contender, Row, statement
from .peers import random

SIZE = 64


def contenders(own: str, theirs: str, arrays: dict[str, Any]) -> Iterator[Contender]:
    tensors = {name: tenon.from_dlpack(array) for name, array in arrays.items()}
    yield statement("Tenon", own, tensors | {"attention": tenon.attention, "topk": tenon.topk})
    if torch := peers.torch():
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        attention = torch.nn.functional.scaled_dot_product_attention
        yield statement("PyTorch", theirs, tensors | {"attention": attention, "topk": torch.topk})


def operands(q: tuple[int, ...], k: tuple[int, ...], dtype: str = "f4") -> dict[str, Any]:
    shapes = {"q": q, "k": k, "v": k}
    return {name: random(shapes[name], -2, 2, seed, dtype) for seed, name in enumerate(shapes)}


def causal_row(tokens: int, heads: int, key_heads: int) -> Row:
    """Only the scores that are kept count as work."""
    pairs = heads * tokens * (tokens + 1) // 2

    def set_up(threads: int) -> Iterator[Contender]:
        arrays = operands((1, heads, tokens, SIZE), (1, key_heads, tokens, SIZE))
        theirs = f"attention(q, k, v, is_causal=True, enable_gqa={heads != key_heads})"
        yield from contenders("attention(q, k, v, causal=True)", theirs, arrays)
        if tokens >= 1024:
            sizes = {"rows": pairs, "inner": SIZE, "columns": 2, "threads": threads}
            yield from peers.limit("peak", "repeat_multiply_add", {}, **sizes)

    title = f"causal `attention`, {tokens:,} tokens, {heads} heads on {key_heads}"
    return Row(f"attention-{tokens}", title, 1.2, set_up, tolerance=1e-5, flops=4.0 * pairs * SIZE)


def cache_row(dtype: str) -> Row:
    """PyTorch gets the heads of a group as the queries of one head, which is its fastest way."""

    def set_up(_threads: int) -> Iterator[Contender]:
        arrays = operands((1, 9, 1, SIZE), (1, 3, 2048, SIZE), dtype)
        arrays["grouped"] = arrays["q"].reshape(1, 3, 3, SIZE)
        yield from contenders("attention(q, k, v)", "attention(grouped, k, v)", arrays)

    title = f"`attention`, one token on 2,048 in {dtype}, 9 heads on 3"
    return Row(f"attention-cache-{dtype}", title, 1, set_up, tolerance=5e-3)


def padded_row() -> Row:
    def set_up(_threads: int) -> Iterator[Contender]:
        arrays = operands((8, 128, 12, 32), (8, 128, 12, 32))
        arrays = {name: array.swapaxes(1, 2) for name, array in arrays.items()}
        arrays["mask"] = np.arange(128) < np.arange(72, 129, 8).reshape(8, 1, 1, 1)
        yield from contenders("attention(q, k, v, mask)", "attention(q, k, v, mask)", arrays)

    title = "`attention`, 8 x 128 padded tokens, 12 heads of 32"
    return Row("attention-padded", title, 1, set_up, tolerance=1e-5, flops=4.0 * 96 * 128**2 * 32)


def topk_row(k: int) -> Row:
    def set_up(_threads: int) -> Iterator[Contender]:
        code = f"topk(x, {k})[0]"
        yield from contenders(code, code, {"x": random((49152,), -10, 10, 1)})

    return Row(f"topk-{k}", f"`topk`, {k:,} of 49,152", 0.9, set_up, threaded=False)


def attention_rows() -> Iterator[Row]:
    for tokens, heads, key_heads in ((128, 9, 3), (512, 12, 12), (2048, 9, 3), (4096, 2, 2)):
        yield causal_row(tokens, heads, key_heads)
    yield from map(cache_row, ("float32", "float16"))
    yield padded_row()
    yield from map(topk_row, (1, 50, 5000, 49152))
