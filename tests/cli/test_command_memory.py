"""Each allocation of the command fails in turn, once and for good."""

import functools
import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

A = np.arange(6.0).reshape(2, 3)

# Each with what it must have made if it claims success.
COMMANDS = {
    "run sum a.npy --axis 0,1 -o out.npy": lambda text: np.load("out.npy") == A.sum(),
    "run slice a.npy --step -1 -o out.npy": lambda text: (np.load("out.npy") == A[::-1]).all(),
    "run neg a.npy -o out.safetensors": lambda text: (
        Path("out.safetensors").read_bytes().endswith((-A).tobytes())
    ),
    "eval a*k a=a.npy k=2": lambda text: text.split()[3:] == [str(2 * n) for n in range(6)],
    "info --json": lambda text: "add" in [op["name"] for op in json.loads(text)["ops"]],
}


def sweep(tenon_command, env, line, is_right):
    """Returns how many runs failed."""
    np.save("a.npy", A)
    tenon_command(*line.split(), env={**env, "FAULT_COUNT": "count"})
    count = int(Path("count").read_text())
    failures = 0
    for number in range(1, count + 1):
        for name in set(os.listdir()) - {"a.npy"}:
            os.unlink(name)
        result = tenon_command(*line.split(), env={**env, "FAULT_MALLOC": number}, status=None)
        if result.returncode == 0:
            assert is_right(result.stdout), number
        else:
            failures += 1
            assert (result.returncode, result.stderr.count("\n")) == (1, 1), (number, result.stderr)
            assert "memory" in result.stderr or "allocate" in result.stderr, number
            assert os.listdir() == ["a.npy"], number
    return failures


@pytest.mark.parametrize("persist", [0, 1], ids=["once", "for good"])
@pytest.mark.parametrize("line", COMMANDS)
def test_a_failed_allocation_gives_a_message_or_the_right_result(
    tenon_command, faults, line, persist
):
    env = {**faults, "FAULT_PERSIST": persist}
    assert sweep(tenon_command, env, line, COMMANDS[line]) > 0


@pytest.mark.parametrize("persist", [0, 1], ids=["once", "for good"])
def test_a_failed_allocation_gives_a_message_or_a_whole_table(
    run, prefix, faults, tmp_path_factory, persist
):
    # `tenon bench` starts every backend, and vendors' libraries crash if malloc fails as they load.
    tree = shutil.copytree(prefix, tmp_path_factory.mktemp("cpu") / "tree", symlinks=True)
    for plugin in (tree / "lib" / "tenon").iterdir():
        if plugin.name != "tenon-cpu.so":
            plugin.unlink()
    command = functools.partial(run, tree / "bin" / "tenon")
    env = {**faults, "FAULT_PERSIST": persist}
    assert sweep(command, env, "bench neg", lambda text: len(re.findall(" [num]s", text)) == 2) > 0
