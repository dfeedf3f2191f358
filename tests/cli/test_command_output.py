"""An output appears whole or not at all, whatever goes wrong."""

import io
import os
import resource
import signal
import stat
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

A = np.arange(100_000.0)


@pytest.fixture(autouse=True)
def input_file(in_scratch_folder):
    np.save("a.npy", A)


@pytest.fixture(params=["unnamed files", "no unnamed files"])
def file_system(request, faults):
    return {**faults, "FAULT_NO_TMPFILE": int(request.param == "no unnamed files")}


def test_an_output_may_be_an_input_and_keeps_its_mode(tenon_command, file_system):
    os.chmod("a.npy", 0o640)
    tenon_command("run", "slice", "a.npy", "--start", 1, "-o", "a.npy", env=file_system)
    assert_array_equal(np.load("a.npy"), A[1:])
    assert stat.S_IMODE(os.stat("a.npy").st_mode) == 0o640
    assert os.listdir() == ["a.npy"]


def test_a_new_output_obeys_the_umask_and_may_have_the_longest_name(tenon_command, file_system):
    tenon_command("run", "neg", "a.npy", "-o", "n" * 255, env=file_system, umask=0o027)
    assert stat.S_IMODE(os.stat("n" * 255).st_mode) == 0o640


@pytest.mark.parametrize("target", ["a.npy", "new.npy"])
def test_a_link_is_followed_and_kept(tenon_command, target):
    os.mkdir("links")
    os.symlink(f"../{target}", "links/second")
    os.symlink(Path("links/second").absolute(), "first")
    tenon_command("run", "neg", "a.npy", "-o", "first")
    assert os.path.islink("first") and os.path.islink("links/second")
    assert_array_equal(np.load(target), -A)


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_keeps_what_the_shell_set_up(prefix, name):
    command = [prefix / "bin" / "tenon", "run", "neg", "a.npy", "-o", name]
    piped = subprocess.check_output(command)
    assert_array_equal(np.load(io.BytesIO(piped)), -A)
    Path("log").write_bytes(b"earlier")
    with open("log", "ab") as log:
        subprocess.run(command, stdout=log, check=True)
    assert Path("log").read_bytes() == b"earlier" + piped


def test_a_named_pipe_is_written_to_and_not_replaced(prefix):
    os.mkfifo("pipe")
    with subprocess.Popen([prefix / "bin" / "tenon", "run", "neg", "a.npy", "-o", "pipe"]) as tenon:
        assert_array_equal(np.load(io.BytesIO(Path("pipe").read_bytes())), -A)
    assert tenon.returncode == 0 and Path("pipe").is_fifo()


def test_a_terminal_is_spared_the_bytes(refusal):
    ends = os.openpty()
    assert "terminal" in refusal("run", "neg", "a.npy", "-o", f"/dev/fd/{ends[1]}", pass_fds=ends)
    assert "terminal" in refusal("run", "neg", "-", stdin=ends[1])
    for end in ends:
        os.close(end)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing/out.npy", "No such file"),
        ("missing/", "No such file"),
        (".", "Is a directory"),
        ("a.npy/out.npy", "Not a directory"),
        ("loop", "Too many levels"),
        ("n" * 5000, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_path_that_cannot_be_written_is_named(refusal, path, cause):
    os.symlink("loop", "loop")
    error = refusal("run", "neg", "a.npy", "-o", path)
    assert path in error and cause in error


def test_a_write_protected_file_is_not_replaced(run, prefix):
    os.chmod("a.npy", 0o444)
    # Root may write to any file, unless it gives up that right.
    as_anyone = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*as_anyone, prefix / "bin" / "tenon", "run", "neg", "a.npy", "-o", "a.npy"]
    assert "a.npy: Permission denied" in run(*command, status=1).stderr
    assert_array_equal(np.load("a.npy"), A)


@pytest.mark.parametrize("target", ["a.npy", "new.npy"])
def test_a_full_disk_changes_nothing(refusal, file_system, target):
    env = {**file_system, "FAULT_WRITE": 1}
    assert "No space left" in refusal("run", "neg", "a.npy", "-o", target, env=env)
    assert_array_equal(np.load("a.npy"), A)


def test_a_limit_on_file_size_changes_nothing(refusal):
    def limit_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    assert "too large" in refusal("run", "neg", "a.npy", "-o", "a.npy", preexec_fn=limit_size)


def test_if_the_second_result_fails_the_first_does_not_appear(tenon_command, probe, file_system):
    words = ["run", "probe.attributes", 0, "--row_count", 1, "-o", "one.npy", "-o", "two.npy"]
    result = tenon_command(*words, env={**probe, **file_system, "FAULT_WRITE": 3}, status=1)
    assert "two.npy: No space left" in result.stderr and os.listdir() == ["a.npy"]


def test_two_results_cannot_go_to_one_file(refusal, probe):
    words = ["run", "probe.attributes", 0, "--row_count", 1, "-o", "one.npy", "-o", "./one.npy"]
    assert "two results" in refusal(*words, env=probe, status=2)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_while_writing_changes_nothing(tenon_command, file_system, number):
    tenon_command(
        *("run", "neg", "a.npy", "-o", "a.npy"),
        env={**file_system, "FAULT_WRITE": 1, "FAULT_SIGNAL": number.value},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
        status=-number,
    )
    assert os.listdir() == ["a.npy"]
    assert_array_equal(np.load("a.npy"), A)


def test_a_signal_that_is_ignored_stays_so(tenon_command, faults):
    tenon_command(
        *("run", "neg", "a.npy", "-o", "a.npy"),
        env={**faults, "FAULT_WRITE": 1, "FAULT_SIGNAL": signal.SIGHUP.value},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
    )
    assert_array_equal(np.load("a.npy"), -A)


@pytest.mark.parametrize("line", ["info", "run neg a.npy", "run neg a.npy -o -", "bench --json"])
@pytest.mark.parametrize("sink", ["Broken pipe", "No space left"])
def test_lost_standard_output_is_a_failure(prefix, line, sink):
    if sink == "Broken pipe":
        reader, writer = os.pipe()
        os.close(reader)
    else:
        writer = os.open("/dev/full", os.O_WRONLY)
    command = [prefix / "bin" / "tenon", *line.split()]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writer)
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert "standard output" in result.stderr and sink in result.stderr
