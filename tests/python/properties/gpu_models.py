"""The checks of the ops for models, with each call sent to the GPU.

Usage: python -m properties.gpu_models CASES [--pytorch] [OP...]
With --pytorch, which is their reference, the convolutions, pools and pad are checked too.
Prints one line of JSON for each op.
"""

import json
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import tenon

from . import linear, transformer


def on_gpu(x: Any) -> Any:
    """A copy that keeps the order of the axes in memory, their directions, and what repeats."""
    if not isinstance(x, tenon.Tensor):
        return x
    if x.ndim == 0 or x.size == 0:
        return tenon.copy(x, "cuda")
    order = sorted(range(x.ndim), key=lambda axis: -abs(x.strides[axis]))
    turns = tuple(slice(None, None, -1 if stride < 0 else 1) for stride in x.strides)
    distinct = x[turns][tuple(slice(None if stride else 1) for stride in x.strides)]
    stored = tenon.copy(tenon.permute(distinct, order), "cuda")
    stored = tenon.permute(stored, np.argsort(order).tolist())[turns]
    return stored if stored.shape == x.shape else tenon.broadcast_to(stored, x.shape)


def call(function: Callable[..., Any], *inputs: Any, out: Any = None, **attributes: Any) -> Any:
    moved = [on_gpu(x) for x in inputs]
    if out is not None:
        attributes["out"] = moved[0] if out is inputs[0] else on_gpu(out)
    found = function(*moved, **attributes)
    results = found if isinstance(found, tuple) else (found,)
    assert all(x.device == "cuda:0" for x in results)
    if out is not None:
        return tenon.copy(found.to("cpu"), out=out)
    return tuple(x.to("cpu") for x in results) if isinstance(found, tuple) else found.to("cpu")


def prepare(original: Callable[..., Any], name: str, **bound: Any) -> Callable[..., Any]:
    return partial(call, original(name, **{key: on_gpu(x) for key, x in bound.items()}))


def main(cases: str, *words: str) -> None:
    checks = linear.CHECKS | transformer.CHECKS
    if "--pytorch" in words:
        from . import sliding

        checks |= {name: (partial(f, name), types) for name, (f, types) in sliding.CHECKS.items()}
    for name in {"matmul", *checks} - {"widening_matmul"}:
        setattr(tenon, name, partial(call, getattr(tenon, name)))
    tenon.prepare = partial(prepare, tenon.prepare)
    np.seterr(all="ignore")
    for name in [word for word in words if word != "--pytorch"] or checks:
        check, dtypes = checks[name]
        failures = []
        for case in range(int(cases)):
            dtype = dtypes[case % len(dtypes)]
            try:
                check(np.random.default_rng(case), dtype, False)
            except Exception as error:
                failures.append(f"{dtype}, case {case}: {error!r}")
        print(json.dumps({"op": name, "failures": failures[:3]}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
