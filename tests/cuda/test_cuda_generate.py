"""docs/examples/generate on the stand-in driver."""

import pytest
from test_cuda_command import MISUSE

# The weights are joined and quantised on the host, before they are copied.
ON_GPU = {"TENON_DEVICE": "cuda", "TENON_BACKEND": "cuda,cpu", "TENON_STRICT": "1"}


def test_a_small_model_matches_its_reference(generate, either_standin):
    trace = generate.check({**either_standin, **ON_GPU, "TENON_LOG": "trace"})
    assert "ran on cuda" in trace and MISUSE not in trace


@pytest.mark.parametrize("bits", [16, 8, 4])
def test_fewer_bits_give_the_perplexity_of_rounded_weights(generate, either_standin, bits):
    generate.check_bits(bits, {**either_standin, **ON_GPU})
