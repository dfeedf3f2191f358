"""`tenon check` on the ops for models, and on their decompositions."""

import pytest

OPS = ["widening_matmul", "linear", "quantize", "dequantize", "attention", "rms_norm", "rope"]
OPS += ["topk", "conv", "conv_transpose", "max_pool", "avg_pool", "pad", "gelu_tanh", "log_softmax"]
FAULTS = [
    *[("rounds", op) for op in OPS if op not in ("widening_matmul", "dequantize")],
    *[("no_activation", op) for op in ("linear", "conv", "conv_transpose")],
    *[("no_last_input", op) for op in ("linear", "dequantize", "attention", "conv")],
    ("not_causal", "attention"),
    ("unscaled", "attention"),
    ("halves", "rope"),
    ("no_eps", "rms_norm"),
    ("counts_padding", "avg_pool"),
    ("replicates", "pad"),
]


@pytest.mark.parametrize("op", OPS)
def test_a_backend_with_only_the_primitives_runs_the_op_right(faulty, check, op):
    plugin = faulty("models", "primitives")
    report = check(plugin, "--op", op, "--size", 20000, env={"TENON_STRICT": 1}, status=None)
    assert [case for case in report["cases"] if case["outcome"] != "passed"] == []
    dtypes = {case["dtype"] for case in report["cases"]}
    assert dtypes >= (
        {"int8", "uint8"}
        if op in ("widening_matmul", "dequantize")
        else {"float16", "bfloat16", "float32", "float64"}
    )


@pytest.mark.parametrize(("fault", "op"), FAULTS)
def test_a_kernel_that_misreads_its_call_or_rounds_unasked_fails(faulty, check, fault, op):
    dtype = "uint8" if op == "dequantize" else "float32"
    [case] = check(faulty("models", fault), "--op", op, "--dtype", dtype, status=1)["cases"]
    assert case["cause"] in ("wrong-value", "accuracy", "tail", "lost-nan")
