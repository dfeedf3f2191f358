"""What a small tensor costs in memory."""

import subprocess
import sys

import pytest

MEASURE = """
import os, tenon
def resident():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
x = tenon.empty(10, "float32")
kept = [{make}] * 500_000
before = resident()
for i in range(len(kept)):
    kept[i] = {make}
print((resident() - before) / len(kept))
"""


@pytest.mark.parametrize("make", ["tenon.empty(10, 'float32')", "x + x"])
def test_a_tensor_of_ten_floats_takes_at_most_250_bytes(make: str) -> None:
    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        pytest.skip("without the GIL every object has a longer header")
    each = subprocess.check_output([sys.executable, "-c", MEASURE.format(make=make)], text=True)
    assert float(each) <= 250
