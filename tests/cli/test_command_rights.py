"""An output stays the file that it was, also where no new file can take its place."""

import errno
import os
import signal
import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

A = np.arange(100_000.0)
OTHER = 12345
ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"
# As Linux stores u::rw,u:OTHER:rw,g::-,m::rw,o::-
ENTRIES = [(1, 6, -1), (2, 6, OTHER), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
ACL = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in ENTRIES)
OUT = "folder/out.npy"


@pytest.fixture(autouse=True)
def files(in_scratch_folder):
    np.save("a.npy", A)
    os.mkdir("folder")
    np.save(OUT, A[:70_000])
    yield
    os.chmod("folder", 0o700)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError as error:
        if error.errno not in (errno.ENOTSUP, errno.EINVAL):
            raise
        pytest.skip(f"this file system does not take {name}")


def give_away(path):
    try:
        os.chown(path, OTHER, OTHER)
    except OSError:
        pytest.skip("only root can give a file away")


def rights(path):
    about = os.stat(path)
    attributes = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return about.st_uid, about.st_gid, about.st_mode, attributes


@pytest.fixture
def as_anyone(run, prefix):
    """Runs the command without root's privileges."""
    drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    return lambda *words, **options: run(*drop, prefix / "bin" / "tenon", *words, **options)


@pytest.fixture
def with_mounts(run, prefix):
    """Runs a script with mounts of its own, in which $0 is the command."""
    if run("unshare", "-rm", "mount", "-t", "tmpfs", "none", "folder", status=None).returncode:
        pytest.skip("this user may not mount")
    return lambda script: run("unshare", "-rm", "sh", "-ec", script, prefix / "bin" / "tenon")


@pytest.mark.parametrize("unnamed_files", [True, False])
@pytest.mark.parametrize("name", [OUT, "link"])
def test_an_acl_and_other_attributes_survive(as_anyone, faults, name, unnamed_files):
    os.symlink(OUT, "link")
    os.chmod(OUT, 0o600)
    set_attribute(OUT, ACCESS, ACL)
    set_attribute(OUT, "user.origin", b"run\0 7")
    set_attribute(OUT, "user.empty", b"")
    before = rights(OUT)
    env = {**faults, "FAULT_NO_TMPFILE": int(not unnamed_files)}
    as_anyone("run", "neg", "a.npy", "-o", name, env=env)
    assert rights(OUT) == before and os.listdir("folder") == ["out.npy"]
    assert_array_equal(np.load(OUT), -A)


def test_the_default_acl_of_a_folder_reaches_only_new_files(tenon_command):
    os.chmod(OUT, 0o640)
    set_attribute("folder", DEFAULT, ACL)
    before = rights(OUT)
    Path("folder/model").touch()
    for name in (OUT, "folder/new.npy"):
        tenon_command("run", "neg", "a.npy", "-o", name)
    assert rights(OUT) == before
    assert rights("folder/new.npy") == rights("folder/model")


@pytest.mark.parametrize("folder_mode", [0o777, 0o1777], ids=["open", "sticky"])
@pytest.mark.parametrize("user", ["tenon_command", "as_anyone"])
def test_another_users_file_stays_theirs(request, user, folder_mode):
    os.chmod(OUT, 0o666)
    os.chmod("folder", folder_mode)
    give_away(OUT)
    give_away("folder")
    before = rights(OUT)
    request.getfixturevalue(user)("run", "neg", "a.npy", "-o", OUT)
    assert rights(OUT) == before and os.listdir("folder") == ["out.npy"]
    assert_array_equal(np.load(OUT), -A)


def test_another_hard_link_keeps_the_old_contents(tenon_command):
    os.link("a.npy", "snapshot.npy")
    tenon_command("run", "neg", "a.npy", "-o", "a.npy")
    assert_array_equal(np.load("snapshot.npy"), A)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("neg a.npy", -A),
        (f"sum {OUT}", A[:70_000].sum()),
        (f"slice {OUT} --start 1", A[1:70_000]),
        (f"concat a.npy {OUT}", np.concatenate([A, A[:70_000]])),
    ],
    ids=["longer", "shorter", "a view of itself", "from itself"],
)
def test_a_writable_file_in_a_closed_folder_is_written(as_anyone, line, expected):
    os.chmod("folder", 0o555)
    as_anyone("run", *line.split(), "-o", OUT)
    np.save("expected.npy", expected)
    assert Path(OUT).read_bytes() == Path("expected.npy").read_bytes()


def test_a_file_that_may_only_be_written_is_written(as_anyone):
    os.chmod(OUT, 0o200)
    os.chmod("folder", 0o555)
    as_anyone("run", "neg", "a.npy", "-o", OUT)
    os.chmod(OUT, 0o600)
    assert_array_equal(np.load(OUT), -A)


@pytest.mark.parametrize(
    ("line", "fault", "cause"),
    [
        (f"add a.npy {OUT}", {}, "(70000,)"),
        ("neg a.npy", {"FAULT_WRITE": 1}, "No space left"),
        *[("neg a.npy", {"FAULT_PWRITE": n}, "out.npy: I") for n in range(1, 5)],
    ],
)
def test_a_failure_leaves_a_file_in_a_closed_folder_as_it_was(
    as_anyone, faults, line, fault, cause
):
    os.chmod("folder", 0o555)
    before = Path(OUT).read_bytes()
    result = as_anyone("run", *line.split(), "-o", OUT, env=faults | fault, status=1)
    assert cause in result.stderr and Path(OUT).read_bytes() == before


def test_an_interrupt_waits_until_a_file_is_written_over(as_anyone, faults):
    os.chmod("folder", 0o555)
    env = {**faults, "FAULT_PWRITE": 3, "FAULT_SIGNAL": signal.SIGTERM.value}
    as_anyone("run", "neg", "a.npy", "-o", OUT, env=env, status=-signal.SIGTERM)
    assert_array_equal(np.load(OUT), -A)


def test_if_the_second_result_fails_the_first_is_undone(as_anyone, faults, probe):
    np.save("folder/two.npy", A)
    os.chmod("folder", 0o555)
    words = ["run", "probe.attributes", 0, "--row_count", 1, "-o", OUT, "-o", "folder/two.npy"]
    error = as_anyone(*words, env={**faults, **probe, "FAULT_PWRITE": 2}, status=1).stderr
    assert "two.npy: I" in error
    assert_array_equal(np.load(OUT), A[:70_000])


@pytest.mark.parametrize("setup", ["", "mount --bind -o ro folder folder"], ids=["", "read-only"])
def test_a_bind_mounted_file_is_written(with_mounts, setup):
    Path("folder/the name").touch()
    target = "'folder/the name'"
    with_mounts(f'{setup}\nmount --bind a.npy {target}; "$0" run neg {target} -o {target}')
    assert_array_equal(np.load("a.npy"), -A)


@pytest.mark.parametrize("size", [0, 2_000_000], ids=["dense", "sparse"])
def test_a_full_disk_leaves_a_bind_mounted_file_as_it_was(with_mounts, size):
    os.mkdir("small")
    result = with_mounts(f"""
        mount -t tmpfs -o size=700k none small
        cp {OUT} small/file; truncate -s '>{size}' small/file; cp small/file before
        mount --bind small/file {OUT}
        "$0" run neg a.npy -o {OUT} || cp {OUT} after""")
    assert "No space left" in result.stderr
    assert Path("after").read_bytes() == Path("before").read_bytes()
