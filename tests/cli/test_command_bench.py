import json
import re

import pytest


def outcomes(report, backend):
    return {
        (entry["op"], entry["shape"][0]): entry
        for entry in report["results"]
        if entry["backend"] == backend
    }


@pytest.mark.parametrize("variables", [{}, {"TENON_BACKEND": "cpu", "TENON_STRICT": 1}])
def test_a_backend_is_never_credited_with_what_it_passed_on(tenon_command, probe, variables):
    result = tenon_command("bench", "add", "neg", "--json", env={**probe, **variables})
    report = json.loads(result.stdout)
    timed = outcomes(report, "probe")
    assert {case: entry["status"] for case, entry in timed.items()} == {
        ("add", 64): "ok",
        ("add", 1024): "declined",
        ("neg", 64): "declined",
        ("neg", 1024): "declined",
    }
    assert timed["add", 64]["seconds"] >= 0.002, "the probe sleeps that long"
    assert "seconds" not in timed["add", 1024]
    assert [entry["seconds"] > 0 for entry in outcomes(report, "cpu").values()] == [True] * 4


def test_the_table_has_a_column_for_each_backend_and_a_row_for_each_size(tenon_command):
    lines = tenon_command("bench", env={"TENON_THREADS": 1}).stdout.split("\n\n")[1].splitlines()
    heading, *rows = [re.split(r"\s{2,}(?=\S)", line) for line in lines]
    assert len(rows) == 14 and rows[-1][:3] == ["matmul", "float32", "1024 x 1024"]
    for row in rows:
        assert re.fullmatch(r"[\d.]+ [num]s", row[heading.index("cpu")])


def test_ops_with_operands_of_their_own_can_be_timed(tenon_command):
    ops = ["bitwise_and", "cast", "fill", "take", "concat", "copy", "argmax"]
    timed = outcomes(json.loads(tenon_command("bench", *ops, "--json").stdout), "cpu")
    assert [entry["status"] for entry in timed.values()] == ["ok"] * 2 * len(ops)


def test_a_device_is_timed_or_says_why_it_cannot_start(tenon_command, testdev):
    report = json.loads(tenon_command("bench", "add", "neg", "--json", env=testdev).stdout)
    statuses = [entry["status"] for entry in outcomes(report, "testdev").values()]
    assert statuses == ["ok", "ok", "declined", "declined"]
    table = tenon_command("bench", "neg", env={**testdev, "TENON_TESTDEV_COUNT": 0}).stdout
    (line,) = [line for line in table.splitlines() if line.startswith("testdev is left out: ")]
    assert line.count("cannot start") == 1


def test_a_backend_that_fails_is_shown_and_fails_the_run(tenon_command, probe):
    result = tenon_command("bench", "sub", env=probe, status=1)
    assert result.stdout.count("failed") == 2 and "the probe broke" in result.stderr
