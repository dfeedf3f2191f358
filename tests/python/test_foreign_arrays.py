"""Arrays that are refused, converted or copied, and ones that go back and forth."""

import ctypes
import operator
import pickle
import sys
import tracemalloc
import weakref
from fractions import Fraction

import numpy as np
import pytest
import tenon


class WithUnits(np.ndarray):
    def __array_finalize__(self, _):
        self.units = "km"


class WithArithmetic(np.ndarray):
    def __array_ufunc__(self, *_, **__):
        return NotImplemented


MORE_THAN_BYTES = {
    "mask": lambda: np.ma.array([1.0, 1e9], mask=[0, 1]),
    "a mask": lambda: np.ma.array([1.0, 1e9], ">f8", mask=[0, 1]),
    "has a mask": lambda: np.ma.masked,
    "unit": lambda: np.ones(2).view(WithUnits),
    "arithmetic": lambda: np.ones(2).view(WithArithmetic),
    "datetime64": lambda: np.datetime64("2020-01-01"),
    "timedelta64": lambda: np.timedelta64(1, "s"),
    "DLPack only": lambda: np.zeros(2, "datetime64[s]"),
}


@pytest.mark.parametrize("cause", MORE_THAN_BYTES)
def test_an_array_whose_meaning_is_not_in_its_bytes_is_refused(cause):
    for call in (
        tenon.sum,
        tenon.from_dlpack,
        tenon.asarray,
        lambda x: tenon.from_dlpack(x, device="cpu", copy=True),
        lambda x: tenon.asarray([x], "float64"),
        lambda x: tenon.asarray([1.0, 2.0]) + x,
        lambda x: tenon.eval("x + x", x=x),
        lambda x: tenon.reshape(x, (-1,)),
        lambda x: tenon.fill(0, out=x),
        lambda x: operator.setitem(tenon.empty(2, "float64"), ..., x),
    ):
        with pytest.raises(BufferError, match=cause):
            call(MORE_THAN_BYTES[cause]())


def test_a_plain_subclass_is_shared(tmp_path):
    mapped = np.memmap(tmp_path / "data", "f4", "w+", shape=2)
    for array in (mapped, np.zeros(2, "f4").view(type("Plain", (np.ndarray,), {}))):
        tenon.add(array, 1, out=array)
        assert array.tolist() == tenon.from_dlpack(array).tolist() == [1, 1]


@pytest.fixture(scope="module")
def pandas():
    return pytest.importorskip("pandas", reason="pandas is not installed")


@pytest.mark.peers
def test_asarray_converts_what_pandas_holds_as_plain_numbers(pandas):
    series = pandas.Series([1, 2], ["unit", "mask"], "int16")
    frame = pandas.DataFrame({"units": [1.0, 2.0], "null_count": [3.0, 4.0]})
    assert (tenon.asarray(series).dtype, tenon.asarray(series).tolist()) == ("int16", [1, 2])
    assert tenon.asarray(frame, "float32").tolist() == [[1, 3], [2, 4]]
    assert tenon.asarray(pandas.Series([1, 2], ["columns", "dtypes"])).tolist() == [1, 2]
    assert tenon.asarray(frame.index).tolist() == [0, 1]
    with pytest.raises(TypeError, match=r"tenon\.asarray"):
        tenon.sum(series)


@pytest.mark.peers
@pytest.mark.parametrize("dtype", ["Int64", "Float32", "category", "datetime64[s]", "object"])
def test_asarray_refuses_what_pandas_encodes(pandas, dtype):
    series = pandas.Series([1, None, 3]).astype(dtype)
    for array in (series, series.array, series.to_frame().assign(plain=1.0)):
        with pytest.raises(BufferError, match=r"has the dtype|has a unit|not numbers"):
            tenon.asarray(array)


def test_asarray_takes_an_object_with_array_unless_that_gives_a_mask():
    class Lazy:
        def __array__(self, dtype=None, copy=None):
            return self.values

    Lazy.values = np.arange(3)
    assert tenon.asarray(Lazy()).tolist() == [0, 1, 2]
    Lazy.values = np.ma.array([1, 2], mask=[0, 1])
    with pytest.raises(BufferError, match="mask"):
        tenon.asarray(Lazy())


@pytest.mark.parametrize("code", ["i2", "u4", "i8", "f2", "f4", "f8", "c8", "c16"])
def test_asarray_converts_the_other_byte_order(code):
    values = (np.arange(12).reshape(3, 4) * (3 - 1j if "c" in code else 3)).astype(">" + code)
    for array in (values, values.T[::-1], values[:0], values[1, 1, ...]):
        tensor = tenon.asarray(array)
        assert (tensor.dtype, tensor.tolist()) == (np.dtype(code).name, array.tolist())
    with pytest.raises(BufferError):
        tenon.from_dlpack(values)


def test_asarray_copies_other_buffers_that_cannot_be_shared():
    records = np.array([(1, 2.5), (3, 4.5)], [("a", "u1"), ("b", "f4")])
    assert tenon.asarray(records["b"]).tolist() == [2.5, 4.5]
    assert tenon.asarray((ctypes.c_int32.__ctype_be__ * 2)(1, 258)).tolist() == [1, 258]


def test_in_looks_at_every_element():
    matrix = tenon.asarray([[1, 2], [3, 4]], "float32")
    assert [value in matrix for value in (2.0, 4, 5, "2", None)] == [1, 1, 0, 0, 0]
    assert [value in tenon.cast(matrix, "uint8").T for value in (2.0, 2.5, 258, -1)] == [1, 0, 0, 0]
    assert (2.0 in matrix[:0], 1 in matrix[0, 0], np.float32(3) in matrix) == (False, True, True)


@pytest.mark.parametrize("kind", [np.float64, np.int64, np.complex64, Fraction])
def test_in_takes_a_scalar_of_any_type_by_its_value(kind):
    matrix = tenon.asarray([[1, 2], [3, 4]], "int32")
    assert (kind(2) in matrix, kind(5) in matrix) == (True, False)


def test_from_dlpack_copies_only_when_told_to():
    array = np.arange(3)
    for options in ({"copy": None}, {"copy": False, "device": "cpu"}, {"device": None}):
        assert tenon.from_dlpack(array, **options).data_ptr() == array.ctypes.data
    copy = tenon.from_dlpack(array, copy=True)
    array += 1
    assert (copy.tolist(), tenon.from_dlpack(b"a", copy=True).readonly) == ([0, 1, 2], False)


def test_a_producer_brings_to_the_host_what_tenon_cannot_reach(probe):
    class OnMetal:
        def __dlpack__(self, dl_device=None, **_):
            capsule = probe.capsule()
            if dl_device != (1, 0):
                probe.point_at(capsule, 4096, (8, 0))
            return capsule

    assert tenon.from_dlpack(OnMetal(), device="cpu").tolist() == [5, 6, 7]
    with pytest.raises(BufferError, match="needs a copy"):
        tenon.from_dlpack(OnMetal(), device="cpu", copy=False)


def test_a_refused_capsule_may_have_a_destructor_in_python(probe):
    destructor = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None)

    def refused(*_, **__):
        capsule = probe.capsule(2)
        ctypes.pythonapi.PyCapsule_SetDestructor(ctypes.py_object(capsule), destructor)
        return capsule

    for make in (refused, type("Producer", (), {"__dlpack__": refused})):
        for call in (tenon.from_dlpack, tenon.neg):
            with pytest.raises(BufferError, match=r"DLPack 2\.0"):
                call(make())


def legacy(array, base=object, module=__name__):
    """An object that gives only the capsules of before DLPack 1.0."""
    members = {"__dlpack__": lambda _, stream=None: array.__dlpack__(), "__module__": module}
    return type("Legacy", (base,), members)()


def assert_immutable(make):
    for write in (
        lambda x: tenon.fill(0, out=x),
        lambda x: tenon.fill(0, out=tenon.reshape(x, (-1,))),
        lambda x: operator.setitem(tenon.from_dlpack(x), 0, 0),
        lambda x: operator.iadd(tenon.asarray(x)[:1], 1),
    ):
        with pytest.raises(ValueError, match="read-only"):
            write(make())


def test_a_legacy_capsule_is_as_writable_as_its_producer():
    array = np.ones(2)
    assert_immutable(lambda: legacy(array, module="jaxlib._jax"))
    assert_immutable(lambda: legacy(array, bytes))
    tenon.add(array, 1, out=legacy(array))
    tenon.add(array, 1, out=array.__dlpack__())
    assert array.tolist() == [3, 3]


def test_an_immutable_producer_gets_its_own_array_back_in_a_legacy_capsule():
    capsule = tenon.from_dlpack(legacy(np.ones(2), module="jax")).__dlpack__()
    assert tenon.from_dlpack(capsule).readonly


def test_a_legacy_capsule_of_jax_is_read_only(jax):
    array = jax.numpy.ones(2)
    assert '"dltensor"' in repr(array.__dlpack__())
    assert_immutable(array.__dlpack__)
    assert_immutable(lambda: legacy(array))
    assert array.tolist() == [1, 1]


@pytest.mark.parametrize("dtype", ["bool", "int32", "float32", "bfloat16", "complex64"])
def test_jax_converts_a_tensor(jax, dtype):
    x = tenon.asarray([[True, False], [True, True]], dtype).T
    for convert in (jax.numpy.asarray, jax.numpy.array):
        assert (convert(x).dtype.name, convert(x).tolist()) == (dtype, x.tolist())


@pytest.mark.parametrize("transform", ["jit", "grad", "vmap"])
def test_a_jax_tracer_is_refused(jax, transform):
    for call in (tenon.sum, tenon.asarray, tenon.from_dlpack):
        with pytest.raises(TypeError, match=r"[Tt]race"):
            getattr(jax, transform)(lambda x: call(x))(jax.numpy.ones((2, 2)))  # noqa: B023


def assert_no_chain(step, start, rounds):
    array = step(step(start))
    early = weakref.ref(array)
    tracemalloc.start()
    try:
        for _ in range(rounds):
            array = step(array)
        assert tracemalloc.get_traced_memory()[0] < 10 * rounds
    finally:
        tracemalloc.stop()
    assert early() is None
    return array


def through_pickle(x):
    buffers = []
    header = pickle.dumps(tenon.asarray(x), 5, buffer_callback=buffers.append)
    return pickle.loads(header, buffers=buffers)


ROUND_TRIPS = {
    "pickle": through_pickle,
    "buffer": lambda x: np.asarray(tenon.asarray(x)),
    "dlpack": lambda x: np.from_dlpack(tenon.from_dlpack(x)),
    "capsule": lambda x: np.from_dlpack(tenon.from_dlpack(x.__dlpack__(max_version=(1, 0)))),
    "memoryview": lambda x: memoryview(tenon.asarray(x)),
    "slices": lambda x: np.asarray(tenon.asarray(x[1:])[::-1])[::-1],
    "view op": lambda x: np.from_dlpack(tenon.reshape(x, (-1,))),
    "another dtype": lambda x: np.asarray(tenon.asarray(x).view("uint64").view("int64")),
}


@pytest.mark.parametrize("step", ROUND_TRIPS)
def test_no_chain_grows_as_memory_goes_back_and_forth(step):
    start = np.arange(3000)
    alive = weakref.ref(start)
    array = assert_no_chain(ROUND_TRIPS[step], start, 2000)
    del start
    assert (alive() is not None, array[-1] == 2999) == (True, True)
    del array
    assert alive() is None


def test_no_chain_grows_of_empty_arrays():
    assert assert_no_chain(ROUND_TRIPS["buffer"], np.ones((0, 2)), 2000).shape == (0, 2)


def test_sixty_thousand_round_trips_leave_no_reference_behind():
    start = array = np.ones(2)
    blocks = sys.getallocatedblocks()
    for _ in range(60_000):
        array = np.asarray(tenon.asarray(array))
    assert sys.getallocatedblocks() - blocks < 1000
    assert np.shares_memory(array, start)


def test_no_chain_grows_through_pytorch(torch):
    for step in (
        lambda x: torch.from_dlpack(tenon.from_dlpack(x[1:])),
        lambda x: torch.from_numpy(np.asarray(tenon.asarray(x))[1:]),
        lambda x: torch.from_dlpack(tenon.asarray(x.numpy())),
    ):
        x = step(step(torch.arange(3000)))
        early = weakref.ref(x.untyped_storage())
        assert assert_no_chain(step, x, 2000)[-1] == 2999
        del x
        assert early() is None


def test_an_array_keeps_its_own_memory_though_a_bare_pointer_to_it_is_lent():
    array = np.ones(4)
    alive = weakref.ref(array)
    _ = memoryview(tenon.from_dlpack((ctypes.c_double * 4).from_address(array.ctypes.data)))
    tensor = tenon.from_dlpack(array[1:])
    del array
    assert (alive() is not None, tensor.tolist()) == (True, [1, 1, 1])
