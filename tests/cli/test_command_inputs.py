"""Inputs that change while the command holds them."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

A = np.arange(200_000.0)


def add_after(prefix, change, output="out.npy"):
    """Calls `change` once the command has taken in.npy, and waits for its second operand."""
    np.save("in.npy", A)
    os.utime("in.npy", (1, 1))
    os.mkfifo("pipe")
    second = io.BytesIO()
    np.save(second, np.float64(1))
    command = [prefix / "bin" / "tenon", "run", "add", "in.npy", "pipe", "-o", output]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as tenon:
        with open("pipe", "wb") as pipe:
            change()
            pipe.write(second.getvalue())
        printed, error = tenon.communicate()
    return tenon.returncode, printed, error.decode()


def change_one_element():
    np.load("in.npy", mmap_mode="r+")[5] = -1


def save_and_restore_the_time():
    np.save("in.npy", -A)
    os.utime("in.npy", (1, 1))


CHANGES = {
    "another dtype": lambda: np.save("in.npy", A.astype(np.int64)),
    "other values": lambda: np.save("in.npy", -A),
    "longer": lambda: np.save("in.npy", np.tile(A, 2)),
    "shorter": lambda: np.save("in.npy", A[:3]),
    "one element": change_one_element,
    "with its old time": save_and_restore_the_time,
}


@pytest.mark.parametrize("output", ["out.npy", "-"])
@pytest.mark.parametrize("change", CHANGES)
def test_an_input_that_is_rewritten_is_named_and_nothing_is_written(prefix, change, output):
    status, printed, error = add_after(prefix, CHANGES[change], output)
    assert (status, printed, error.count("\n")) == (1, b"", 1)
    assert error.startswith("tenon: in.npy: ")
    assert sorted(os.listdir()) == ["in.npy", "pipe"]


def rename_another_over_it():
    np.save("new.npy", -A)
    os.replace("new.npy", "in.npy")


HARMLESS = {
    "renamed over": rename_another_over_it,
    "removed": lambda: os.unlink("in.npy"),
    "moved": lambda: os.rename("in.npy", "moved.npy"),
    "linked": lambda: os.link("in.npy", "link.npy"),
    "protected": lambda: os.chmod("in.npy", 0o400),
}


@pytest.mark.parametrize("change", HARMLESS)
def test_an_input_whose_bytes_stay_gives_its_result(prefix, change):
    assert add_after(prefix, HARMLESS[change]) == (0, b"", "")
    assert_array_equal(np.load("out.npy"), A + 1)


@pytest.mark.parametrize("change", ["other values", "shorter"])
def test_a_view_fails_if_its_input_changes_while_it_is_written(prefix, change):
    np.save("in.npy", A)
    command = [prefix / "bin" / "tenon", "run", "reshape", "in.npy", "--shape=2,-1", "-o", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as tenon:
        tenon.stdout.read(1)
        CHANGES[change]()
        error = tenon.communicate()[1]
    assert tenon.returncode == 1 and error.startswith(b"tenon: in.npy: ")


def test_a_file_on_standard_input_is_watched_too(tenon_command, probe):
    np.save("in.npy", A)
    with Path("in.npy").open("rb") as file:
        words = ["run", "probe.shrink", "-", "--label", "in.npy"]
        error = tenon_command(*words, env=probe, stdin=file, status=1).stderr
    assert error.startswith("tenon: standard input: it shrank")
