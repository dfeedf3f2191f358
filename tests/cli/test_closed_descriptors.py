"""No file takes the place of a standard descriptor that is closed."""

import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from embed_model import HEADS, safetensors, seeded_weights

A = np.arange(6.0)
CLOSED = ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"]
HOST = """
import ctypes, os, sys
tenon = ctypes.CDLL(sys.argv[1])
os.closerange(0, 3)
failed = tenon.tenon_init() or tenon.tenon_find_backend(b"opens", ctypes.byref(ctypes.c_void_p()))
os._exit(failed or any(os.path.lexists(f"/proc/self/fd/{fd}") for fd in range(3)))
"""


@pytest.fixture
def closing(run):
    def closing(closed, *command, **options):
        return run("sh", "-c", f'exec "$@" {closed}', "-", *command, **options)

    return closing


@pytest.fixture
def opened(run):
    """Runs a command, and gives the descriptor and the path of each file that it opened."""
    if not shutil.which("strace") or run("strace", "true", status=None).returncode:
        pytest.skip("strace is missing, or the kernel does not let it trace")

    def opened(*command, after, **options):
        run("strace", "-fo", "trace", "-e", "trace=%file,close", *command, status=None, **options)
        trace = Path("trace").read_text().split(after, 1)[1]
        calls = re.findall(r'open\w*\(.*?"(.*)", (O_.*)\) += (\d+)', trace)
        return [(int(fd), path) for path, flags, fd in calls if "O_PATH" not in flags]

    return opened


@pytest.mark.parametrize("closed", CLOSED)
@pytest.mark.parametrize("line", ["run add a.npy a.npy", "eval a+a a=a.npy"])
def test_the_output_holds_only_the_result(closing, prefix, closed, line):
    np.save("a.npy", A)
    np.save("expected.npy", A + A)
    command = [prefix / "bin" / "tenon", *line.split(), "-o", "b.npy"]
    closing(closed, *command, env={"TENON_LOG": "trace"})
    assert Path("b.npy").read_bytes() == Path("expected.npy").read_bytes()


@pytest.mark.parametrize(
    ("closed", "line"),
    [
        ("<&-", "run neg -"),
        (">&-", "run neg 1"),
        (">&-", "info"),
        (">&-", "run probe.attributes 0 --row_count 1 -o one.npy -o -"),
        ("3>&-", "run probe.attributes 0 --row_count 1 -o one.npy -o /dev/fd/3"),
    ],
)
def test_using_a_closed_descriptor_is_a_failure(closing, prefix, probe, closed, line):
    result = closing(closed, prefix / "bin" / "tenon", *line.split(), env=probe, status=1)
    assert "Bad file descriptor" in result.stderr and os.listdir() == []


@pytest.mark.parametrize("line", ["new sample", "check cpu --op neg --dtype int8 --size 1"])
def test_other_commands_open_nothing_on_a_standard_descriptor(opened, prefix, line):
    command = ["sh", "-c", 'exec "$@" <&- 2>&-', "-", prefix / "bin" / "tenon", *line.split()]
    # The last file that the dynamic linker opens before main() is the C library.
    files = opened(*command, after='libc.so.6", O_RDONLY|O_CLOEXEC) = 0')
    assert files and [file for file in files if file[0] < 3] == []


def test_the_example_opens_its_weights_above_the_standard_descriptors(opened, embed):
    embed.file.write_bytes(safetensors(seeded_weights()))
    command = ["sh", "-c", 'exec "$@" 2>&-', "-", embed.program, embed.file, HEADS]
    files = opened(*command, after="close(2)", input="1\n")
    assert [fd > 2 for fd, path in files if path == str(embed.file)] == [True]


@pytest.fixture
def plugin(shared_object):
    path = shared_object("opens.c", "tenon-opens.so")
    return {"TENON_PLUGIN_PATH": path, "OPENS_REPORT": "report", "TENON_LOG": "trace"}


def test_in_a_host_no_file_of_a_plugin_takes_one_and_they_stay_closed(run, prefix, plugin):
    run(sys.executable, "-Sc", HOST, prefix / "lib" / "libtenon.so", env=plugin)
    assert Path("report").read_text() == "constructor 3\ninit 4\nstart 5\n"


def test_in_a_host_no_file_of_the_library_takes_one(opened, prefix, plugin):
    host = HOST.replace("os.closerange(0, 3)", "os.close(2)")
    command = [sys.executable, "-Sc", host, prefix / "lib" / "libtenon.so"]
    files = opened(*command, after="close(2)", env=plugin)
    assert {"cgroup", "tenon", "tenon-cpu.so"} <= {Path(path).name for _, path in files}
    assert [file for file in files if file[0] < 3] == []
