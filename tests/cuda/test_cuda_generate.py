"""docs/examples/generate on the stand-in driver."""

import pytest
from test_cuda_command import MISUSE, ON_GPU


def test_a_small_model_matches_its_reference(generate, either_standin):
    trace = generate.check({**either_standin, **ON_GPU, "TENON_LOG": "trace"})
    assert "ran on cuda" in trace and MISUSE not in trace


@pytest.mark.parametrize("bits", [16, 8, 4])
def test_fewer_bits_give_the_perplexity_of_rounded_weights(generate, standin, bits):
    generate.check_bits(bits, {**standin, **ON_GPU})
