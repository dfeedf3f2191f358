"""Lists of integers, as people type them."""

import pytest

AMBIGUOUS = ["1,000", "1 000", "(1,002, 3)", "1,024x768", "1,500x3", "1,500, 3", "3 1,500", "0x10"]


@pytest.mark.parametrize("text", [*AMBIGUOUS, "2,0x10", "1.000", "1_000", "1'000", "1e3"])
def test_a_shape_that_may_hold_one_number_written_as_two_is_refused(refusal, text):
    assert f'--shape: "{text}" is not' in refusal("run", "fill", 1, "--shape", text, status=2)


@pytest.mark.parametrize("line", ["sum 1 --axis 1,000", "permute 1 --axes 1,000"])
def test_every_list_refuses_a_separator_of_thousands(refusal, line):
    assert "thousands" in refusal("run", *line.split(), status=2)


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("1,500", (1, 500)),
        ("2,100,3,", (2, 100, 3)),
        ("(1, 500, 3)", (1, 500, 3)),
        ("1 500", (1, 500)),
        ("2x100x3", (2, 100, 3)),
        ("2x0x3", (2, 0, 3)),
        ("1,0", (1, 0)),
        ("2,3, 4", (2, 3, 4)),
        ("()", ()),
    ],
)
def test_a_clear_list_is_read(compute, text, shape):
    assert compute("run", "fill", 1, "--shape", text).shape == shape
