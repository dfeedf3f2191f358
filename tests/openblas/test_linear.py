"""linear on the openblas plugin."""

import os
import sys

import pytest

LAYERS = """
import sys, numpy as np, tenon
dtype, random = sys.argv[1], np.random.default_rng(3)
x = random.normal(scale=3, size=(3, 2, 5, 40)).astype(dtype)
x[0, 0, 0, 0] = np.nan
weight, bias = random.normal(size=(7, 40)).astype(dtype), random.normal(size=14).astype(dtype)[::2]
formulas = {
    "none": lambda sums: sums,
    "relu6": lambda sums: np.clip(sums, 0, 6),
    "silu": lambda sums: sums / (1 + np.exp(-sums.astype("f8"))),
}
with tenon.profile() as p:
    for name, formula in formulas.items():
        for rows in x, x[:, :, :3], x[1, 0, 0]:
            found = tenon.prepare("linear", weight=weight, bias=bias, activation=name)(rows)
            np.testing.assert_allclose(found, formula(rows @ weight.T + bias), atol=1e-4)
    np.testing.assert_array_equal(tenon.linear(x[1, 0, :, :0], weight[:, :0], bias), [bias] * 5)
assert [row["backend"] for row in p.ops if row["op"] == "linear"] == ["openblas"]

with tenon.profile() as p:
    q, scales = tenon.quantize(weight)
    tenon.linear(x, q, scales=scales)
assert "need the dtype of x" in str(p)
"""


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_it_takes_float_layers_with_their_bias_and_activation_and_declines_others(run, dtype):
    variables = {"PYTHONPATH": os.environ["PYTHONPATH"], "TENON_ROUTE": "linear=openblas"}
    run(sys.executable, "-c", LAYERS, dtype, env=variables)
