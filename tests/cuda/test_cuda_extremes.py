"""The kernels at the ends of each dtype's range, on the stand-in driver."""

import json
import sys


def test_the_ends_of_the_range_are_right(source, standin, run):
    command = [sys.executable, "-m", "properties.extremes", "cuda"]
    output = run(*command, env=standin, cwd=source / "tests/python").stdout
    reports = [json.loads(line) for line in output.splitlines()]
    assert reports
    assert [report for report in reports if report["failures"]] == []
