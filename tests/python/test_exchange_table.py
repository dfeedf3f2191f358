"""DLPack's C exchange table: Tenon's as others use it, and others' as Tenon uses them."""

import datetime
import gc

import numpy as np
import pytest
import tenon

CAPSULE = "__dlpack_c_exchange_api__"
INTEGER = "__c_dlpack_exchange_api__"
READ_ONLY = 1


@pytest.fixture(
    params=["tenon capsule", "tenon integer", pytest.param("torch", marks=pytest.mark.peers)]
)
def producer(request):
    """The arguments that name a table for the probe, and the library's from_dlpack."""
    if request.param == "torch":
        torch = request.getfixturevalue("torch")
        return (torch.Tensor, CAPSULE), torch.from_dlpack
    return (tenon.Tensor, CAPSULE if "capsule" in request.param else INTEGER), tenon.from_dlpack


def test_the_header_has_the_version_and_ends_its_chain(probe, producer):
    ((major, minor),) = probe.versions(*producer[0])
    assert major == 1
    assert minor >= 3


def test_an_object_is_described_borrowed_and_managed(probe, producer):
    table, convert = producer
    source = np.arange(24, dtype=np.int16).reshape(4, 6)[1:, ::2].T
    expected = {
        "address": source.ctypes.data,
        "device": (1, 0),
        "dtype": (0, 16, 1),
        "shape": [3, 3],
        "strides": [2, 6],
    }
    assert probe.borrow(*table, convert(source)) == expected
    description, flags, back = probe.round_trip(*table, convert(source))
    values = source.tolist()
    del source
    assert (description, flags, type(back)) == (expected, 0, table[0])
    assert (back.data_ptr(), back.tolist()) == (expected["address"], values)


def test_a_managed_tensor_is_deleted_once_with_its_object(probe, producer):
    before = probe.deletions()
    tensor = probe.adopt(*producer[0])
    assert (tensor.tolist(), probe.deletions()) == ([5, 6, 7], before)
    del tensor
    assert probe.deletions() == before + 1


def test_the_allocator_gives_a_tensor_or_one_error(probe, producer):
    assert probe.allocate(*producer[0], (2, 3)).tolist() == [[0, 1, 2], [3, 4, 5]]
    ((kind, message),) = probe.allocate(*producer[0], (1 << 28, 1 << 28))
    assert kind.endswith("Error")
    assert message


def test_the_host_has_no_stream(probe, producer):
    assert probe.stream(*producer[0], (1, 0)) == 0


def test_an_object_of_another_type_raises(probe, producer):
    for function in (probe.borrow, probe.round_trip):
        with pytest.raises((TypeError, RuntimeError)):
            function(*producer[0], "text")


def test_the_allocator_fails_quietly_without_a_callback(probe):
    assert probe.allocate(tenon.Tensor, CAPSULE, (-1, 2), False) == []


def test_the_table_keeps_the_read_only_flag(probe):
    _, flags, back = probe.round_trip(tenon.Tensor, CAPSULE, tenon.from_dlpack(b"ab"))
    assert (flags, back.readonly) == (READ_ONLY, True)


@pytest.mark.parametrize(("major", "ndim"), [(2, 1), (1, -1)])
def test_a_failure_to_make_an_object_leaves_the_tensor_to_the_caller(probe, major, ndim):
    before = probe.deletions()
    with pytest.raises((BufferError, ValueError)):
        probe.adopt(tenon.Tensor, CAPSULE, major, ndim)
    assert probe.deletions() == before + 1


def test_a_result_is_allocated_by_the_framework_and_has_its_type(probe, framework):
    before = probe.allocations()
    result = tenon.add(np.ones(2), framework(tenon.asarray([1.0, 2.0])))
    assert (type(result), result.inner.tolist()) == (framework, [2, 3])
    assert probe.allocations() == before + 1
    assert probe.own_slots()[0] is None


def test_the_first_operand_with_a_table_gives_the_type(framework):
    x = tenon.asarray([1.0])
    assert type(tenon.add(x, framework(x))) is tenon.Tensor
    assert type(tenon.add(framework(x), x)) is framework
    assert type(tenon.reshape(framework(x), ())) is framework


def test_an_allocator_that_the_thread_chose_wins(probe, framework):
    before = probe.allocations(), tenon.memory_stats("guard")["allocations"] + 1
    x = framework(tenon.asarray([1.0]))
    with tenon.use(allocator="guard"):
        assert type(tenon.neg(x)) is framework
    assert (probe.allocations(), tenon.memory_stats("guard")["allocations"]) == before


def test_a_global_allocator_wins_until_its_slot_is_emptied(probe, framework):
    x = framework(tenon.asarray([1.0]))
    before = probe.allocations()
    tenon.set_allocator("guard", "global")
    try:
        assert type(tenon.neg(x)) is framework
    finally:
        tenon.set_allocator(None, "global")
    assert probe.allocations() == before
    tenon.neg(x)
    assert probe.allocations() == before + 1


def test_the_slot_is_as_it_was_after_an_error(probe, framework):
    x = framework(tenon.empty(1))
    with pytest.raises(ValueError, match="axis"):
        tenon.sum(x, axis=3)
    with pytest.raises(MemoryError):
        tenon.neg(framework(tenon.broadcast_to(x.inner, 1 << 55)))
    assert probe.own_slots()[0] is None


def test_a_result_that_the_framework_refuses_is_freed(framework):
    x = framework(tenon.empty(100))
    framework.__init__ = lambda *_: 1 / 0
    before = tenon.memory_stats("system")["live_bytes"]
    with pytest.raises(ZeroDivisionError):
        tenon.neg(x)
    assert tenon.memory_stats("system")["live_bytes"] == before


def test_a_read_only_out_of_a_framework_is_refused(framework):
    with pytest.raises(ValueError, match="read-only"):
        tenon.fill(0, out=framework(tenon.from_dlpack(b"ab")))


@pytest.mark.parametrize(("attribute", "table"), [(CAPSULE, "chained"), (INTEGER, "address")])
def test_a_table_is_found_down_the_chain_and_as_an_integer(framework, attribute, table):
    del framework.__dlpack_c_exchange_api__
    setattr(framework, attribute, framework.tables[table])
    assert type(tenon.neg(framework(tenon.asarray(1)))) is framework


@pytest.mark.parametrize(
    ("attribute", "value"),
    [(CAPSULE, value) for value in ("newer", "incomplete", "address", datetime.datetime_CAPI, None)]
    + [(INTEGER, value) for value in (0, 1, -8, 2**70, True, 1.5)],
    ids=lambda value: str(value).partition(" at ")[0],
)
def test_an_attribute_that_is_no_usable_table_leaves_dlpack(framework, attribute, value):
    x = framework(tenon.asarray([1, 2]))
    assert type(tenon.neg(x)) is framework  # Tenon now has the type in its cache.
    del framework.__dlpack_c_exchange_api__
    setattr(framework, attribute, framework.tables.get(value, value))
    framework.__dlpack__ = lambda self, **options: self.inner.__dlpack__(**options)
    assert tenon.neg(x).tolist() == [-1, -2]


def test_a_new_type_at_the_address_of_an_old_one_is_not_taken_for_it(framework):
    x = tenon.asarray([1])
    for _ in range(50):
        assert type(tenon.neg(type("With", (framework,), {})(x))) is framework
        gc.collect(0)
        with pytest.raises(TypeError, match="not Without"):
            tenon.neg(type("Without", (), {})())
        gc.collect(0)


@pytest.mark.parametrize(
    ("attribute", "make"),
    [("requires_grad", property), ("is_neg", lambda method: method)],
)
def test_a_framework_written_in_python_is_asked_what_pytorch_is_asked(framework, attribute, make):
    setattr(framework, attribute, make(lambda self: self.answer))
    x = framework(tenon.asarray(1))
    with pytest.raises(AttributeError, match="answer"):
        tenon.neg(x)
    x.answer = 0
    assert tenon.neg(x).inner.item() == -1
    x.answer = 1
    with pytest.raises(BufferError, match="the tensor"):
        tenon.neg(x)
