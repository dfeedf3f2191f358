"""Files that are damaged or lie are refused with the cause, before memory is taken for them."""

import gzip
import json
import pickle
import re
import struct
import warnings
import zipfile

import numpy as np
import pytest
import tenon
from tensor_files import archive, entry, framed, npy, patched, safetensors

A = np.arange(6.0)
GOOD = safetensors({"a": A})
ENTRY = json.dumps(entry()).encode()
EIGHT = bytes(8)

SAFETENSORS = {
    "empty": (b"", "not a safetensors file: it is empty"),
    "three bytes": (b"abc", "only 3 bytes"),
    "LFS": (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    "web page": (b"<!DOCTYPE html><html>", "web page"),
    "pickle": (pickle.dumps(A), "pickle"),
    "gzip": (gzip.compress(GOOD, mtime=1), "gzip"),
    "huge header": (struct.pack("<Q", 2**64 - 1) + b"{}", f"{2**64 - 1} bytes, and the limit is"),
    "long header": (struct.pack("<Q", 99_000_000) + b"{}", "99000000 bytes, and 2 follow"),
    "cut": (GOOD[:-1], '"a" ends at byte 48 of the data, and there are 47'),
    "more data": (GOOD + b"x", "bytes 48 to 49 of its data belong to no tensor"),
    "gap": (framed({"a": entry(offsets=(8, 16))}, bytes(16)), "bytes 0 to 8"),
    "overlap": (
        framed({"a": entry(), "b": entry(offsets=(4, 12))}, bytes(12)),
        '"a" and "b" overlap',
    ),
    "same bytes": (framed({"a": entry(), "b": entry()}, EIGHT), "overlap"),
    "same name": (
        framed(b'{"a":%s,"\\u0061":%s}' % (ENTRY, ENTRY), EIGHT),
        'two members named "a"',
    ),
    "same field": (framed(b'{"a":{"dtype":"I32",%s}' % ENTRY[1:], EIGHT), '"dtype" is repeated'),
    "wrong size": (
        framed({"a": entry(shape=(3,))}, EIGHT),
        "needs 12 bytes, and its offsets are 0",
    ),
    "backwards": (framed({"a": entry(offsets=(8, 0))}, EIGHT), "offsets are 8 and 0"),
    "8 TB": (framed({"a": entry("U8", (2**43,), (0, 2**43))}, EIGHT), "truncated"),
    "last offset": (framed({"a": entry(offsets=(2**63 - 9, 2**63 - 1))}, EIGHT), "truncated"),
    "product wraps": (framed({"a": entry(shape=(2**32, 2**32), offsets=(0, 0))}), "overflows"),
    "strides wrap": (framed({"a": entry(shape=(0, 2**32, 2**32), offsets=(0, 0))}), "overflows"),
    **{
        f"size {size!r}": (framed({"a": entry(shape=(1, size))}, EIGHT), 'item 2 of its "shape"')
        for size in (-2, 2.0, "2", 2**64 + 2, None)
    },
    "65 dimensions": (framed({"a": entry(shape=[1] * 64 + [2])}, EIGHT), "up to 64 numbers"),
    "one offset": (framed({"a": entry(offsets=(8,))}, EIGHT), "a start and an end"),
    "half a byte": (framed({"a": entry("F4", (3,), (0, 2))}, bytes(2)), "not whole bytes"),
    "unknown dtype": (framed({"a": entry("%s%n")}, EIGHT), 'member "a": its dtype "%s%n"'),
    "no entry": (framed({"a\n": 1}), 'member "a\\x0a": it has no "dtype"'),
    "NUL in a name": (framed({"a\0": entry()}, EIGHT), "NUL"),
    "not UTF-8": (framed(b'{"\xe9":%s}' % ENTRY, EIGHT), "UTF-8 in the string at byte 10"),
    "a list": (framed([]), "not a JSON object"),
    "deep": (framed(b'{"__metadata__":' + b"[" * 1_000_000), "nested over 64 deep"),
    "two objects": (framed(b"{}{}"), "expected nothing more at byte 10"),
}

DIRECTORY, END = b"PK\1\2", b"PK\5\6"
STORED = archive([("a.npy", npy(A))])
DEFLATED = archive([("a.npy", npy(A))], zipfile.ZIP_DEFLATED)
TWO = archive([("a.npy", npy(A)), ("b.npy", npy(A))])
LONG = archive([("a.npy", npy(A) + bytes(1 << 20))], zipfile.ZIP_DEFLATED)
SHORT = archive([("a.npy", npy(A)[:-8])], zipfile.ZIP_DEFLATED)
with warnings.catch_warnings(action="ignore"):
    REPEATED = archive([("a.npy", npy(A))] * 2)

NPZ = {
    "text": (b"1,2,3\n", "not a .npz file"),
    "cut": (STORED[:-1], "truncated"),
    "flipped": (STORED.replace(A[1:2].tobytes(), A[2:3].tobytes()), "checksum"),
    "wrong sum": (patched(DEFLATED, DIRECTORY, 16, "I", 0), "checksum"),
    "bad block": (DEFLATED[:35] + b"\7" + DEFLATED[36:], "compressed data is damaged"),
    "stream cut": (patched(DEFLATED, DIRECTORY, 20, "I", 20), "ends early"),
    "bomb": (patched(DEFLATED, DIRECTORY, 24, "I", 2**32 - 2), "4294967294, which cannot be"),
    "stored grows": (patched(STORED, DIRECTORY, 24, "I", 999), "which cannot be"),
    "claims more": (LONG, "needs 48 bytes of data, and the archive claims 1048624"),
    "unpacks to more": (patched(LONG, DIRECTORY, 24, "I", 176), "more bytes than it claims"),
    "unpacks to less": (patched(SHORT, DIRECTORY, 24, "I", 176), "48 bytes of data, and it has 40"),
    "shape lies": (
        archive([("a.npy", npy(A).replace(b"(6,), }      ", b"(6000000,), }"))]),
        "claims 48",
    ),
    "size past the end": (patched(STORED, DIRECTORY, 20, "I", 2**31), "does not have"),
    "offset past the end": (patched(STORED, DIRECTORY, 42, "I", 2**31), "behind the archive's"),
    "offset inside": (patched(STORED, DIRECTORY, 42, "I", 1), "where no member does"),
    "overlap": (patched(TWO, DIRECTORY, 42, "I", 0), "overlap"),
    "same name": (REPEATED, 'two members named "a"'),
    "many members": (patched(STORED, END, 10, "H", 60000), "more members than its directory"),
    "hidden member": (patched(TWO, END, 10, "H", 1), "more members than it claims"),
    "directory lies": (patched(STORED, END, 12, "I", 2**31), "not where it is said"),
    "long name": (patched(STORED, DIRECTORY, 28, "H", 60000), "longer than its directory"),
    "encrypted": (patched(STORED, DIRECTORY, 8, "H", 1), "encrypted"),
    "bzip2": (patched(STORED, DIRECTORY, 10, "H", 12), "method 12"),
    "objects": (archive([("a.npy", npy(np.array([{}])))]), "pickled Python objects"),
    "other member": (archive([("notes.txt", b"text")]), 'member "notes.txt": not a .npy file'),
    "PyTorch": (archive([("model/data.pkl", b"\x80")]), "PyTorch checkpoint"),
}
FAULTS = {f"{name}.safetensors": case for name, case in SAFETENSORS.items()}
FAULTS |= {f"{name}.npz": case for name, case in NPZ.items()}


@pytest.mark.parametrize("mmap", [False, True], ids=["copied", "mapped"])
@pytest.mark.parametrize("name", FAULTS)
def test_a_bad_file_is_refused_with_its_cause_in_little_memory(tmp_path, name, mmap):
    content, cause = FAULTS[name]
    path = tmp_path / name
    path.write_bytes(content)
    tenon.reset_peak()
    before = tenon.memory_stats()["live_bytes"]
    with pytest.raises(ValueError, match=f"^{re.escape(str(path))}: .*{re.escape(cause)}"):
        tenon.load(path, mmap=mmap)
    after = tenon.memory_stats()
    assert after["live_bytes"] <= before and after["peak_bytes"] <= before + A.nbytes


@pytest.mark.parametrize(
    "content", [GOOD, STORED, DEFLATED], ids=["safetensors", "npz", "deflated"]
)
def test_a_file_that_is_cut_anywhere_is_refused(tmp_path, content):
    for size in range(len(content)):
        (tmp_path / "cut").write_bytes(content[:size])
        with pytest.raises(ValueError, match="cut: "):
            tenon.load(tmp_path / "cut")
