"""conv, conv_transpose, the pools and pad against PyTorch, at sizes that reach every tile."""

import json
import math
import sys

import numpy as np
import tenon
import torch
from dtypes import ALL, FLOATS, widen
from torch.nn import functional

from . import generate, judge
from .generate import pick

CHANNELS = [1, 2, 3, 4, 7, 8, 15, 16, 17, 24, 33, 48, 64, 70, 130]
ACTIVATIONS = {
    None: lambda x: x,
    "relu": torch.relu,
    "relu6": functional.relu6,
    "gelu": functional.gelu,
    "gelu_tanh": lambda x: functional.gelu(x, approximate="tanh"),
    "silu": functional.silu,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
}


def wide(array):
    return None if array is None else torch.from_numpy(widen(array).astype(np.float64))


def unit_of(dtype):
    """Of the sums."""
    return 2.0**-52 if dtype == np.float64 else 2.0**-23


def laid_out(rng, values):
    """Channels-last half of the time, and else under any strides."""
    if rng.random() < 0.5:
        return generate.laid_out(rng, values)
    return np.moveaxis(np.ascontiguousarray(np.moveaxis(values, 1, -1)), -1, 1)


def last_axis_first(padding):
    return [amount for pair in reversed(padding) for amount in pair]


def random_window(rng, is_large):
    """Sizes, kernels, strides, dilations and pairs of padding, with room for one window."""
    rank = 2 if is_large else pick(rng, [1, 2, 2, 2, 3])
    kernel = [pick(rng, [1, 2, 3, 3, 5]) for _ in range(rank)]
    stride = [pick(rng, [1, 1, 2, 3]) for _ in range(rank)]
    dilation = [pick(rng, [1, 1, 1, 2, 3]) for _ in range(rank)]
    if rng.random() < 0.4:
        kernel, stride = (
            [pick(rng, [1, 3, 3, 5, 7] if rank < 3 else [1, 3])] * rank,
            [pick(rng, [1, 2])] * rank,
        )
        dilation = [1] * rank
    spans = [(k - 1) * d + 1 for k, d in zip(kernel, dilation, strict=True)]
    padding = [[int(amount) for amount in rng.integers(span, size=2)] for span in spans]
    longest = 70 if is_large else [120, 18, 7][rank - 1]
    sizes = [int(rng.integers(50 if is_large else 1, longest)) for _ in spans]
    sizes = [max(sizes[i], spans[i] - sum(padding[i])) for i in range(rank)]
    return sizes, kernel, stride, dilation, padding


def reference_conv(name, x, weight, bias, padding, output_padding=None, **options):
    """PyTorch pads both ends alike, so the padding is a step of its own."""
    rank = x.ndim - 2
    if name == "conv":
        padded = functional.pad(x, last_axis_first(padding))
        return getattr(functional, f"conv{rank}d")(padded, weight, bias, **options)
    whole = getattr(functional, f"conv_transpose{rank}d")(x, weight, **options)
    whole = functional.pad(whole, last_axis_first([(0, extra) for extra in output_padding]))
    kept = functional.pad(whole, [-amount for amount in last_axis_first(padding)])
    return kept if bias is None else kept + bias.reshape(-1, *[1] * rank)


def check_conv(name, rng, dtype, is_large):
    sizes, kernel, stride, dilation, padding = random_window(rng, is_large)
    groups, inputs, outputs = 1, pick(rng, CHANNELS), pick(rng, CHANNELS)
    if (style := rng.random()) < 0.35:
        groups, inputs, outputs = inputs, 1, pick(rng, [1, 1, 1, 2])
    elif style < 0.5:
        groups, inputs, outputs = pick(rng, [2, 3, 5]), inputs % 20, outputs % 20
    options = {"stride": stride, "dilation": dilation, "groups": groups}
    shape = (groups * outputs, inputs, *kernel)
    if name == "conv_transpose":
        shape = (groups * inputs, outputs, *kernel)
        sizes = [(size + 1) // 2 for size in sizes]
        padding = [[amount // 2 for amount in pair] for pair in padding]
        options["output_padding"] = [int(rng.integers(step)) for step in stride]
    x = generate.moderate(rng, dtype, (pick(rng, [1, 1, 2, 3]), groups * inputs, *sizes))
    x = laid_out(rng, generate.with_a_few(rng, x, [np.nan]))
    weight = generate.laid_out(rng, generate.moderate(rng, dtype, shape))
    bias = generate.laid_out(rng, generate.moderate(rng, dtype, groups * outputs))
    bias = pick(rng, [bias, bias, None])
    activation = pick(rng, [None, "relu", *ACTIVATIONS])

    def call(x, weight, bias, **out):
        bound = {"padding": np.ravel(padding).tolist(), "activation": activation, **options}
        if rng.random() < 0.5:
            return getattr(tenon, name)(x, weight, bias, **bound, **out)
        constants = {"weight": weight} | pick(
            rng, [{}, {"bias": bias}] if bias is not None else [{}]
        )
        rest = [] if "bias" in constants or bias is None else [bias]
        return tenon.prepare(name, **constants, **bound)(x, *rest, **out)

    operands = [x, weight, bias]
    found = judge.run(rng, call, operands)
    if is_large:
        with tenon.use(threads=1):
            judge.require_identical(judge.run(rng, call, operands), found, operands)
    exact = ACTIVATIONS[activation](reference_conv(name, *map(wide, operands), padding, **options))
    # The products are about 4 in size, and their errors add up like a random walk.
    error = 32 * unit_of(dtype) * ((inputs * math.prod(kernel)) ** 0.75 + 1)
    judge.require_close(found, exact.numpy(), dtype, operands, ulps=1, error=error)


def check_pool(name, rng, dtype, is_large):
    sizes, kernel, stride, dilation, padding = random_window(rng, is_large)
    options = {"ceil_mode": bool(rng.integers(2))}
    if name == "avg_pool":
        options["count_include_pad"] = bool(rng.integers(2))
        sizes = [max(size, k) for size, k in zip(sizes, kernel, strict=True)]
    else:
        options["dilation"] = dilation
        sizes = [max(n, (k - 1) * d + 1) for n, k, d in zip(sizes, kernel, dilation, strict=True)]
    padding = [min(pair[0], k // 2) for pair, k in zip(padding, kernel, strict=True)]
    x = generate.moderate(rng, dtype, (pick(rng, [1, 1, 2, 3]), pick(rng, CHANNELS), *sizes))
    x = laid_out(rng, generate.with_a_few(rng, x, [np.nan, np.inf, -np.inf]))
    options |= {"stride": stride, "padding": padding}
    found = judge.run(rng, getattr(tenon, name), [x], kernel=kernel, **options)
    exact = getattr(functional, f"{name}{len(sizes)}d")(wide(x), kernel, **options).numpy()
    judge.require_close(
        found, exact, dtype, [x], ulps=name == "avg_pool", error=16 * unit_of(dtype)
    )


def check_pad(_name, rng, dtype, is_large):
    """PyTorch moves the numbers of the elements, so that every dtype has a reference."""
    mode = pick(rng, ["constant", "reflect", "replicate", "circular"])
    sizes = [150, 130] if is_large else rng.integers(3, 12, pick(rng, [1, 2, 3])).tolist()
    x = laid_out(rng, generate.anything(rng, dtype, (2, pick(rng, CHANNELS[:6]), *sizes)))
    padding = [int(rng.integers(-1, size - 2)) for size in reversed(sizes) for _ in range(2)]
    numbers = torch.arange(1.0, x.size + 1, dtype=torch.float64).reshape(x.shape)
    numbers = functional.pad(numbers, [min(amount, 0) for amount in padding])
    numbers = functional.pad(numbers, [max(amount, 0) for amount in padding], mode)
    value = {"value": 1} if mode == "constant" else {}
    found = judge.run(rng, tenon.pad, [x], padding=padding, mode=mode, **value)
    elements = np.concatenate([np.ones(1, dtype), x.ravel()])
    judge.require_identical(found, elements[numbers.long().numpy()], [x])


CHECKS = {
    "conv": (check_conv, FLOATS),
    "conv_transpose": (check_conv, FLOATS),
    "max_pool": (check_pool, FLOATS),
    "avg_pool": (check_pool, FLOATS),
    "pad": (check_pad, ALL),
}


def main(cases: int = 60) -> None:
    """Prints a line of JSON for each op. The last cases of each dtype are large."""
    np.seterr(all="ignore")
    torch.set_num_threads(1)
    for name, (check, dtypes) in CHECKS.items():
        failures = []
        for case in range(cases):
            dtype = dtypes[case % len(dtypes)]
            try:
                with tenon.use(threads=3):
                    check(name, np.random.default_rng(case), dtype, case >= cases - 4)
            except Exception as error:
                failures.append(f"{dtype}, case {case}: {error!r}")
        print(json.dumps({"op": name, "failures": failures[:3]}), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
