"""tenon.load() and tenon.save() on sound files."""

import errno
import io
import json
import os
import threading
import types
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tenon
from numpy.testing import assert_array_equal
from tensor_files import CODES, archive, entry, framed, npy, parse_safetensors, safetensors

A = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
ARRAYS = {
    "odd": np.arange(3, dtype=np.int8),
    "a": A,
    "scalar": np.array(2.5),
    "empty": np.zeros((2, 0), np.int16),
    'a "name"/with\\\n:\x7fé😀': np.array([True, False]),
}
each_mode = pytest.mark.parametrize("mmap", [False, True], ids=["copied", "mapped"])


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def loaded(content, name="file", **options):
    Path(name).write_bytes(content)
    return tenon.load(name, **options)


def assert_holds(found, expected):
    assert list(found) == list(expected)
    for name, array in expected.items():
        assert_array_equal(np.asarray(found[name]), array, strict=True)


def is_mapped(name):
    return str(Path(name).resolve()) in Path("/proc/self/maps").read_text()


@each_mode
@pytest.mark.parametrize("code", CODES)
def test_each_dtype_of_safetensors_is_read_and_written(code, mmap):
    array = A.astype(CODES[code])
    tensor = loaded(safetensors({"x": array}), mmap=mmap)["x"]
    assert (tensor.dtype, tensor.tolist()) == (array.dtype.name, array.tolist())
    tenon.save("out.safetensors", {"x": tensor})
    assert_holds(parse_safetensors(Path("out.safetensors").read_bytes()), {"x": array})


@each_mode
@pytest.mark.parametrize(
    ("code", "dtype", "size"),
    [
        ("F8_E4M3", "float8_e4m3fn", 8),
        ("F8_E4M3FNUZ", "float8_e4m3fnuz", 8),
        ("F8_E5M2", "float8_e5m2", 8),
        ("F8_E5M2FNUZ", "float8_e5m2fnuz", 8),
        ("F8_E8M0", "float8_e8m0fnu", 8),
        ("F6_E2M3", "float6_e2m3fn", 6),
        ("F6_E3M2", "float6_e3m2fn", 6),
        ("F4", "float4_e2m1fn", 4),
    ],
)
def test_narrow_floats_pass_through_unchanged(code, dtype, size, mmap):
    header = json.dumps({"x": entry(code, (2, 4), (0, size))}, separators=(",", ":")).encode()
    content = framed(header, bytes(range(size)))
    tensors = loaded(content, mmap=mmap)
    assert (tensors["x"].dtype, tensors["x"].shape) == (dtype, (2, 4))
    tenon.save("out", tensors)
    assert Path("out").read_bytes() == content


def numpy_archive(save, **arrays):
    file = io.BytesIO()
    save(file, **arrays)
    return file.getvalue()


def zip64(method):
    """Python takes to zip64's fields and records above these limits."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 1)
        patch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)
        content = archive(MEMBERS, method)
    assert b"PK\6\6" in content
    return content


def streamed():
    """Its sizes follow each member, since the writer cannot go back."""
    parts = []
    pipe = types.SimpleNamespace(write=lambda part: parts.append(part) or len(part), flush=int)
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in MEMBERS:
            writer.writestr(name, content)
    return b"".join(parts)


MEMBERS = [(f"{name}.npy", npy(array)) for name, array in ARRAYS.items()]
FORMS = {
    **{f"safetensors at {n}": safetensors(ARRAYS, n) for n in (0, 1, 5)},
    "safetensors with metadata": safetensors(ARRAYS, __metadata__={"a": '{"shape": [1]}'}),
    "safetensors with null metadata": safetensors(ARRAYS, __metadata__=None),
    "savez": numpy_archive(np.savez, **ARRAYS),
    "savez_compressed": numpy_archive(np.savez_compressed, **ARRAYS),
    "zip64 stored": zip64(zipfile.ZIP_STORED),
    "zip64 deflated": zip64(zipfile.ZIP_DEFLATED),
    "streamed zip": streamed(),
    "zip with a comment": archive(MEMBERS, comment=b"c" * 65535),
    "zip of macOS": archive([("folder/", b""), *MEMBERS, ("__MACOSX/._a.npy", b"\0\5")]),
    "Fortran order and big-endian": numpy_archive(
        np.savez, **ARRAYS | {"a": np.asfortranarray(A).astype(">f4")}
    ),
}


@each_mode
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_members_in_order(form, mmap):
    tensors = loaded(FORMS[form], mmap=mmap)
    assert_holds(tensors, ARRAYS)
    assert {np.asarray(tensor).flags.writeable for tensor in tensors.values()} == {not mmap}


@pytest.mark.parametrize("length", [ord("{"), 0x80, 0x8B1F, 0x4B50])
def test_a_header_length_that_looks_like_another_format_is_safetensors(length):
    header = json.dumps({"x": entry("U8", (1,), (0, 1))}).encode().ljust(length)
    assert loaded(framed(header, b"\7", length % 8))["x"].tolist() == [7]


@pytest.mark.parametrize("content", [framed({}), archive([])], ids=["safetensors", "npz"])
def test_a_file_may_have_no_member(content):
    assert loaded(content) == {}


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_member_of_many_pieces_is_whole(save):
    array = np.random.default_rng(0).integers(0, 1000, 300_001)
    assert_holds(
        loaded(numpy_archive(save, x=array, zeros=0 * array)), {"x": array, "zeros": 0 * array}
    )


ONE = {"npy": npy(A), "safetensors": safetensors({"a": A}), "npz": archive([("aa.npy", npy(A))])}


def only(result):
    return next(iter(result.values())) if isinstance(result, dict) else result


@pytest.mark.parametrize("form", ONE)
def test_what_is_loaded_outlives_a_change_of_its_file(form):
    before = tenon.memory_stats()["live_bytes"]
    tensor = only(loaded(ONE[form]))
    assert not is_mapped("file") and tenon.memory_stats()["live_bytes"] == before + A.nbytes
    Path("file").write_bytes(b"")
    assert_array_equal(np.asarray(tensor), A)


@pytest.mark.parametrize("form", ONE)
def test_a_mapping_costs_no_copy_and_no_descriptor_and_ends_with_its_tensor(form):
    before = tenon.memory_stats()["allocations"], os.listdir("/proc/self/fd")
    tensor = only(loaded(ONE[form], mmap=True))
    assert (tenon.memory_stats()["allocations"], os.listdir("/proc/self/fd")) == before
    assert is_mapped("file")
    del tensor
    assert not is_mapped("file")


def test_more_members_than_a_process_has_mappings_are_mapped():
    numbers = np.arange(70_000, dtype=np.int32)
    header = {str(n): entry("I32", (), (4 * n, 4 * n + 4)) for n in range(len(numbers))}
    before = tenon.memory_stats()["allocations"]
    tensors = loaded(framed(header, numbers.tobytes()), mmap=True)
    assert tenon.memory_stats()["allocations"] == before
    assert Path("/proc/self/maps").read_text().count(str(Path.cwd())) == 1
    assert [int(tensor) for tensor in tensors.values()] == numbers.tolist()
    del tensors
    assert not is_mapped("file")


def test_a_file_may_be_saved_over_from_its_own_mapping():
    mapped = loaded(safetensors({"a": A}), mmap=True)["a"]
    tenon.save("file", {"b": mapped[1], "a": mapped.T})
    assert_holds(tenon.load("file"), {"b": A[1], "a": A.T})
    assert_array_equal(np.asarray(mapped), A)


def test_an_array_comes_from_a_pipe():
    os.mkfifo("pipe")
    writer = threading.Thread(target=Path("pipe").write_bytes, args=[npy(A)])
    writer.start()
    assert_array_equal(np.asarray(tenon.load(Path("pipe"), mmap=True)), A, strict=True)
    writer.join()


VIEWS = {"T": A.T, "stepped": A[:, ::-2], "repeated": np.broadcast_to(A[0, 0], (3, 4))}


def test_any_strides_and_any_mapping_are_saved_with_each_tensor_aligned():
    tenon.save(b"out.safetensors", types.MappingProxyType(ARRAYS | VIEWS))
    assert_holds(parse_safetensors(Path("out.safetensors").read_bytes()), ARRAYS | VIEWS)


@pytest.mark.parametrize("name", ARRAYS | VIEWS)
def test_one_tensor_is_saved_as_numpy_would(name):
    array = (ARRAYS | VIEWS)[name]
    tenon.save("out.npy", array)
    assert Path("out.npy").read_bytes() == npy(array)


STORED = {
    "x.npy": b"\x93NUMPY\x01\x00v\x00{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }"
    + b" " * 60
    + b"\n\x01\x00\xfe\xff",
    "x.safetensors": b'p\0\0\0\0\0\0\0{"q":{"dtype":"I8","shape":[1],"data_offsets":[2,3]},'
    b'"s\\u000a":{"dtype":"BF16","shape":[],"data_offsets":[0,2]}}\xc0?\xff',
}


@pytest.mark.parametrize("name", STORED)
def test_the_stored_formats_stay_as_they_are(name):
    contents = {
        "x.npy": tenon.asarray([1, -2], "int16"),
        "x.safetensors": {"q": tenon.asarray([-1], "int8"), "s\n": tenon.asarray(1.5, "bfloat16")},
    }[name]
    assert repr(loaded(STORED[name], name)) == repr(contents)
    tenon.save(name, contents)
    assert Path(name).read_bytes() == STORED[name]


@pytest.mark.parametrize(
    ("path", "contents", "kind", "cause"),
    [
        ("x.safetensors", {"a": A, "z": A.astype(complex)}, TypeError, 'no complex128.* "z"'),
        ("x.npy", tenon.asarray([1.0], "bfloat16"), TypeError, ".npy has no bfloat16"),
        ("x.npy", {"a": A}, ValueError, "holds one tensor"),
        ("x.safetensors", A, ValueError, "needs a name"),
        ("x.npz", {"a": A}, ValueError, "only reads"),
        ("x", {"__metadata__": A}, ValueError, "keeps the name"),
        ("x", {"a\0b": A}, ValueError, "name"),
        ("x", {1: A}, TypeError, "name"),
        ("x", {"a": "text"}, TypeError, "str"),
        ("x", {"a": np.ma.masked_less(A, 3)}, BufferError, "mask"),
    ],
)
def test_a_save_that_is_refused_leaves_the_old_file(path, contents, kind, cause):
    Path(path).write_bytes(b"old")
    with pytest.raises(kind, match=cause):
        tenon.save(path, contents)
    assert os.listdir() == [path] and Path(path).read_bytes() == b"old"


@pytest.mark.parametrize(
    ("call", "number"),
    [
        (lambda: tenon.load("missing/x.npy"), errno.ENOENT),
        (lambda: tenon.load("."), errno.EISDIR),
        (lambda: tenon.load("x" * 9000), errno.ENAMETOOLONG),
        (lambda: tenon.save("missing/x.npy", A), errno.ENOENT),
        (lambda: tenon.save("/dev/full", A), errno.ENOSPC),
    ],
)
def test_a_failure_of_the_system_is_its_oserror(call, number):
    with pytest.raises(OSError, match="cannot") as caught:
        call()
    assert (type(caught.value), caught.value.errno) == (type(OSError(number, "")), number)


def test_threads_that_save_to_one_path_leave_one_whole_file():
    def save_and_load(number):
        tenon.save("x", {"a": np.full(50_000, number)})
        return len(set(np.asarray(tenon.load("x")["a"])))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(save_and_load, range(16))) == {1}
    assert os.listdir() == ["x"]


def write_shards(folder="."):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "one.safetensors").write_bytes(safetensors({"a": A, "c": -A}))
    Path(folder, "two.safetensors").write_bytes(safetensors({"b": A[0]}))
    return write_index(
        {"a": "one.safetensors", "b": "two.safetensors", "c": "./one.safetensors"}, folder
    )


def write_index(weight_map, folder="."):
    path = Path(folder, "model.safetensors.index.json")
    path.write_text(json.dumps({"metadata": {"total_size": 1}, "weight_map": weight_map}, indent=2))
    return path


SHARDED = {"a": A, "b": A[0], "c": -A}


@each_mode
def test_an_index_gives_the_members_of_its_shards(mmap):
    assert_holds(tenon.load(write_shards(), mmap=mmap), SHARDED)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_an_index_that_was_saved_on_windows_is_read(encoding):
    index = write_shards()
    index.write_text(index.read_text(), encoding, newline="\r\n")
    assert_holds(tenon.load(index), SHARDED)


def test_a_model_in_the_cache_of_hugging_face_loads():
    index = write_shards("snapshot")
    os.mkdir("blobs")
    for number, path in enumerate(list(Path("snapshot").iterdir())):
        path.rename(f"blobs/{number}")
        path.symlink_to(f"../blobs/{number}")
    assert_holds(tenon.load(index), SHARDED)


def test_a_link_to_an_index_finds_the_shards_beside_its_target():
    os.symlink(write_shards("model"), "latest")
    assert_holds(tenon.load("latest"), SHARDED)


@pytest.mark.parametrize("shard", ["../model2/x", "{}/model2/x", "link", "folder/x"])
def test_a_shard_outside_the_folder_is_refused(shard):
    for folder in ("model", "model2"):
        os.mkdir(folder)
    Path("model2/x").write_bytes(safetensors({"a": A}))
    os.symlink("../model2/x", "model/link")
    os.symlink("../model2", "model/folder")
    with pytest.raises(ValueError, match="lies outside its folder"):
        tenon.load(write_index({"a": shard.format(Path.cwd())}, "model"))


@pytest.mark.parametrize(
    ("weight_map", "kind", "cause"),
    [
        ({"a": "three.safetensors"}, FileNotFoundError, 'its shard "three.safetensors"'),
        ({"b": "one.safetensors"}, ValueError, '"b" in "one.safetensors", which has no such'),
        ({"a": "model.safetensors.index.json"}, ValueError, "not a safetensors file"),
        ({"a": "pipe"}, ValueError, "pipe: it is not a regular file"),
        ({"a": "one.safetensors\0"}, ValueError, "NUL"),
        ({"a": 1}, ValueError, 'names no file for "a"'),
        ([], ValueError, 'no "weight_map"'),
    ],
)
def test_a_bad_index_is_refused_with_its_cause(weight_map, kind, cause):
    write_shards()
    os.mkfifo("pipe")
    with pytest.raises(kind, match=cause):
        tenon.load(write_index(weight_map))


def test_files_pass_to_and_from_the_safetensors_package(torch):
    package = pytest.importorskip("safetensors.torch", reason="safetensors is not installed")
    names = (
        "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64"
    )
    names += " complex64 float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz"
    tensors = {
        name: torch.arange(15).reshape(3, 5).to(getattr(torch, name)) for name in names.split()
    }
    package.save_file(tensors, "theirs", {"format": "pt"})
    ours = tenon.load("theirs")
    assert {name: tensor.dtype for name, tensor in ours.items()} == {name: name for name in tensors}
    tenon.save("ours", ours)
    tenon.save("direct", tensors)
    for path in ("ours", "direct"):
        assert package.save(package.load_file(path)) == package.save(tensors)
