"""Copies and pickles of tensors, dtypes and ops."""

import copy
import ctypes
import itertools
import json
import multiprocessing
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
import tenon

BITS = {
    "bool": 8,
    "int64": 64,
    "bfloat16": 16,
    "complex128": 128,
    "float8_e4m3fn": 8,
    "float32x3": 96,
    "uint1": 1,
    "int4": 4,
    "float6_e2m3fn": 6,
    "float4_e2m1fnx2": 8,
}
LAYOUTS = {
    "row-major": lambda x: x,
    "permuted": lambda x: tenon.permute(x, (1, 2, 0)),
    "gaps": lambda x: x[1:, ::2, :5:3],
    "reversed": lambda x: x[::-1, ::-1].T,
    "repeated": lambda x: tenon.broadcast_to(x[0, :, :1], (2, 4, 3)),
    "one element": lambda x: x[1, 1, 0],
    "empty": lambda x: x[:, :0],
}
WAYS = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    **{f"protocol {n}": lambda x, n=n: pickle.loads(pickle.dumps(x, n)) for n in (0, 2, 4, 5)},
}
STORED = json.loads(Path(__file__).with_name("stored_pickles.json").read_text())


def random_tensor(dtype):
    x = tenon.empty((3, 4, 8), dtype)
    size = x.size * BITS[dtype] // 8
    ctypes.memmove(x.data_ptr(), random.Random(1).randbytes(size), size)
    return x


def patterns(x):
    """The bits of each element, read from memory as DLPack lays them out."""
    bits, found = BITS[x.dtype], []
    for index in itertools.product(*map(range, x.shape)):
        start, shift = divmod(sum(map(int.__mul__, index, x.strides)) * bits, 8)
        data = ctypes.string_at(x.data_ptr() + start, (shift + bits + 7) // 8)
        found.append(int.from_bytes(data, "little") >> shift & (1 << bits) - 1)
    return found


@pytest.fixture(scope="module")
def device(build_tree, run):
    run("make", "-C", build_tree, "tests/plugins/tenon-testdev.la")
    tenon.load_plugin(build_tree / "tests/plugins/.libs/tenon-testdev.so")
    return "testdev:1"


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", BITS)
def test_a_copy_or_pickle_has_the_same_elements_in_its_own_memory(dtype, layout):
    x = LAYOUTS[layout](random_tensor(dtype))
    for way in WAYS.values():
        y = way(x)
        assert (y.dtype, y.shape, y.device, y.readonly) == (x.dtype, x.shape, "cpu", False)
        assert patterns(y) == patterns(x)
        assert y.data_ptr() != x.data_ptr() or x.size == 0


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["bfloat16", "int4"])
def test_a_copy_or_pickle_stays_on_its_device(device, dtype, layout):
    host = random_tensor(dtype)
    for way in WAYS.values():
        y = way(LAYOUTS[layout](host.to(device)))
        assert y.device == device
        order = sorted(range(y.ndim), key=lambda axis: -y.strides[axis])
        expected = tenon.permute(LAYOUTS[layout](host), order)
        assert patterns(tenon.permute(y, order).to("cpu")) == patterns(expected)


def test_a_pickle_opens_on_the_host_without_its_device_and_without_numpy(device, python):
    stored = pickle.dumps(tenon.asarray([1.5, 2], "bfloat16", device))
    script = f"""
        import pickle, sys
        sys.modules["numpy"] = None
        print(pickle.loads(pickle.dumps(pickle.loads({stored!r}))))
    """
    assert python(script) == "Tensor([1.5, 2.0], dtype='bfloat16')\n"


@pytest.mark.parametrize("layout", ["row-major", "permuted"])
@pytest.mark.parametrize("dtype", ["int64", "bfloat16", "int4"])
def test_protocol_5_passes_a_dense_tensors_own_memory_out_of_band(dtype, layout):
    x, buffers = LAYOUTS[layout](random_tensor(dtype)), []
    allocations = tenon.memory_stats()["allocations"]
    stored = pickle.dumps(x, 5, buffer_callback=buffers.append)
    y = pickle.loads(stored, buffers=buffers)
    assert [len(buffer.raw()) for buffer in buffers] == [x.size * BITS[dtype] // 8]
    assert (y.data_ptr(), y.strides) == (x.data_ptr(), x.strides)
    assert tenon.memory_stats()["allocations"] == allocations


def test_a_read_only_buffer_stays_so_and_a_misaligned_one_is_copied():
    buffers = []
    stored = pickle.dumps(tenon.asarray([1.0, 2.0]), 5, buffer_callback=buffers.append)
    data = bytes(buffers[0])
    assert pickle.loads(stored, buffers=[data]).readonly
    moved = pickle.loads(stored, buffers=[memoryview(bytearray(b"." + data))[1:]])
    assert (moved.data_ptr() % 8, (moved + 1).tolist()) == (0, [2, 3])


def test_a_copy_of_a_read_only_tensor_is_writable_and_a_deep_copy_keeps_identity():
    x = tenon.from_dlpack(b"ab")
    first, second = copy.deepcopy([x, x])
    assert first is second
    assert (first.readonly, copy.copy(x).readonly) == (False, False)


def test_padded_elements_stay_padded(probe):
    x = tenon._rebuild_tensor(b"\1\2\3", (0, 4, 1), True, (3,), (0,), "cpu", False)[::-2]
    for way in WAYS.values():
        y = way(x)
        assert probe.capsule_flags(y.__dlpack__(max_version=(1, 1))) == 4
        assert ctypes.string_at(y.data_ptr(), 2) == b"\3\1"


def test_a_slice_stores_only_its_own_elements():
    x = tenon.fill(0, 100_000)
    assert max(len(pickle.dumps(part)) for part in (x[:2], x[::50_000])) < 200


def test_opaque_handles_are_refused():
    memory = np.zeros(1, np.uint64)
    capsule = memory.__dlpack__()
    pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )(capsule, b"dltensor")
    ctypes.c_uint8.from_address(pointer + 20).value = 3  # The dtype's code: kDLOpaqueHandle.
    with pytest.raises(TypeError, match="opaque handles"):
        pickle.dumps(tenon.from_dlpack(capsule), 5)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"data": bytes(23)}, "need 24 bytes, and it has 23"),
        ({"data": bytes(25)}, "need 24 bytes, and it has 25"),
        ({"data": b""}, "need 24 bytes, and it has 0"),
        ({"shape": (2**40, 3)}, "it has 24"),
        ({"shape": (2**62, 2**62)}, "overflows"),
        ({"shape": (-2, -3)}, "negative"),
        ({"dtype": (2, 64, 1)}, "need 48 bytes"),
        ({"dtype": (2, 0, 1)}, "no bits"),
        ({"dtype": (2, 32, 65537)}, "no dtype"),
        ({"dtype": (3, 32, 1)}, "no dtype"),
        ({"axes": (0, 0)}, "permute"),
        ({"axes": (0,)}, "permute"),
        ({"axes": (2**32, 1)}, "permute"),
    ],
)
def test_a_pickle_that_lies_is_refused(change, cause):
    rebuild, arguments = tenon.fill(0, (2, 3), dtype="float32").__reduce_ex__(4)
    names = ["data", "dtype", "is_padded", "shape", "axes", "device", "may_share"]
    with pytest.raises((ValueError, TypeError), match=cause):
        rebuild(*(dict(zip(names, arguments, strict=True)) | change).values())


@pytest.mark.parametrize("record", STORED, ids=lambda record: record["name"])
def test_the_pickles_of_every_release_open(record):
    """Each release adds to stored_pickles.json, and none changes what is there."""
    x, dtype, op = pickle.loads(bytes.fromhex(record["pickle"]))
    assert (x.dtype, dtype, list(x.shape)) == (record["dtype"], record["dtype"], record["shape"])
    assert patterns(x.to("cpu")) == record["bits"]
    assert op is tenon.add


def test_a_new_process_takes_tensors_ops_and_dtypes():
    x = tenon.asarray([[1, 2], [3, 4]], "bfloat16")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(tenon.subtract, (x.T, x)).tolist() == [[0, 1], [-1, 0]]
        assert pool.apply(tenon.clip, (x, 2, 3)).tolist() == [[2, 2], [3, 3]]
        assert pool.apply(tenon.empty, (1, x.dtype)).dtype == "bfloat16"


@pytest.mark.parametrize("protocol", [2, 5])
def test_a_plugins_op_is_pickled_by_name(sample_plugin, python, protocol):
    tenon.load_plugin(sample_plugin)
    stored = pickle.dumps(tenon.ops.sample.report, protocol)
    script = f"""
        import pickle, tenon
        tenon.load_plugin({str(sample_plugin)!r})
        print(pickle.loads({stored!r}) is tenon.ops["sample.report"])
    """
    assert python(script) == "True\n"


@pytest.mark.peers
def test_matplotlib_plots_tensors():
    figure = pytest.importorskip("matplotlib.figure", reason="matplotlib is not installed")
    x = tenon.asarray([1.0, 2.0, 3.0])
    (line,) = figure.Figure().subplots().plot(x, x * x)
    assert line.get_xydata().tolist() == [[1, 1], [2, 4], [3, 9]]
