"""Tensors on a device with real queues, the test device: transfers, streams and holds."""

import ctypes
import weakref

import numpy as np
import pytest
import tenon

DEVICE = (12, 0)
CAPSULE = "__dlpack_c_exchange_api__"


class DLDevice(ctypes.Structure):
    _fields_ = (("type", ctypes.c_int32), ("id", ctypes.c_int32))


class Control(ctypes.Structure):
    """The start of testdev_control."""

    _fields_ = (
        ("plugin", ctypes.c_void_p * 5),
        ("pause", ctypes.CFUNCTYPE(None, ctypes.c_bool)),
        ("pause_stream", ctypes.CFUNCTYPE(None, ctypes.c_int32, ctypes.c_void_p, ctypes.c_bool)),
    )


@pytest.fixture(scope="module", autouse=True)
def control(build_tree, run):
    run("make", "-C", build_tree, "tests/plugins/tenon-testdev.la")
    path = build_tree / "tests/plugins/.libs/tenon-testdev.so"
    tenon.load_plugin(path)
    entry = ctypes.CDLL(path).tenon_plugin
    entry.restype = ctypes.POINTER(Control)
    return entry().contents


@pytest.fixture(scope="module")
def library(prefix):
    return ctypes.CDLL(prefix / "lib" / "libtenon.so")


@pytest.fixture(scope="module")
def stream(library):
    handle = ctypes.c_void_p()
    assert library.tenon_stream_create(DLDevice(*DEVICE), ctypes.byref(handle)) == 0
    return handle.value


@pytest.fixture
def waits_for(control, library):
    """Runs an action, and tells whether it made the stream `waiting` wait for `working`."""

    def waits_for(waiting, working, action):
        event, done, busy = ctypes.c_void_p(), ctypes.c_int32(), tenon.empty(1, device="testdev")
        control.pause_stream(0, working, True)
        try:
            with tenon.use(stream=("testdev", working)):
                busy[...] = 0
            _ = action()
            library.tenon_event_record(
                DLDevice(*DEVICE), ctypes.c_void_p(waiting), ctypes.byref(event)
            )
            # A stream that is free gets to the event long before it has been asked this often.
            for _ in range(20):
                library.tenon_event_query(event, ctypes.byref(done))
                tenon.asarray([0], device="testdev:1").tolist()
        finally:
            control.pause_stream(0, working, False)
            tenon.synchronize("testdev")
            library.tenon_event_free(event)
        return not done.value

    return waits_for


@pytest.fixture
def x():
    return tenon.asarray([[1, 2], [3, 4]], "float32", "testdev")


def test_a_tensor_moves_computes_and_comes_back(x):
    y = (x + 1) * x
    y[0] = 0
    assert (y.device, y.__dlpack_device__()) == ("testdev:0", DEVICE)
    assert np.asarray(y.T.to("cpu")).tolist() == y.T.tolist() == [[0, 12], [0, 20]]
    assert repr(y[1]) == "Tensor([12.0, 20.0], dtype='float32', device='testdev:0')"
    assert tenon.copy(y, device="testdev:1").device == "testdev:1"


def test_data_changes_device_only_when_asked(x):
    with pytest.raises(ValueError, match="testdev"):
        x + np.ones(2, "f4")
    with pytest.raises(BufferError, match=r'\.to\("cpu"\)'):
        np.asarray(x)
    assert np.from_dlpack(x, device="cpu").tolist() == [[1, 2], [3, 4]]


def test_new_tensors_go_to_the_default_device(python, build_tree):
    script = """
        import tenon
        made = tenon.empty(1), tenon.asarray([1]), tenon.fill(1, 2), tenon.asarray(b"a")
        print(*(tensor.device for tensor in made), tenon.get_allocator())
    """
    path = build_tree / "tests/plugins/.libs/tenon-testdev.so"
    output = python(script, env={"TENON_PLUGIN_PATH": path, "TENON_DEVICE": "testdev:1"})
    assert output == "testdev:1 testdev:1 testdev:1 cpu testdev\n"


def test_a_name_sets_the_slot_of_its_own_device():
    with tenon.use(allocator="testdev", backend="testdev"):
        assert (tenon.get_backend(), tenon.get_backend("testdev")) == ("cpu", "testdev")
    assert "testdev:0" in [device["name"] for device in tenon.devices()]


def test_the_table_tells_the_stream_that_use_sets(probe, stream):
    with tenon.use(stream=("testdev", stream)):
        assert probe.stream(tenon.Tensor, CAPSULE, DEVICE) == stream
    assert probe.stream(tenon.Tensor, CAPSULE, DEVICE) == 0


def test_an_export_makes_the_consumers_stream_wait_unless_told_not_to(x, stream, waits_for):
    assert waits_for(stream, 0, lambda: x.__dlpack__(stream=stream))
    assert not waits_for(stream, 0, lambda: x.__dlpack__(stream=-1))


def test_a_producer_is_told_tenons_stream(x, stream):
    asked = []

    class Producer:
        def __dlpack_device__(self):
            return self.device

        def __dlpack__(self, stream, **options):
            asked.append(stream)
            return x.__dlpack__(**options)

    for Producer.device in (DEVICE, (2, 0), (13, 0), (3, 0)):
        tenon.from_dlpack(Producer())
    Producer.device = DEVICE
    with tenon.use(stream=("testdev", stream)):
        tenon.from_dlpack(Producer())
    assert asked == [None, 1, 1, None, stream]


def test_an_op_on_a_frameworks_tensors_runs_on_its_stream(x, framework, stream, control, probe):
    framework.stream = stream
    control.pause_stream(0, None, True)
    try:
        result = tenon.add(framework(x), framework(x))
        assert probe.stream(tenon.Tensor, CAPSULE, DEVICE) == 0
        with tenon.use(stream=("testdev", stream)):
            assert result.inner.tolist() == [[2, 4], [6, 8]]
    finally:
        control.pause_stream(0, None, False)


@pytest.mark.parametrize("take", [lambda operand: operand, tenon.from_dlpack])
def test_an_operand_from_another_stream_lives_until_the_work_is_done(
    framework, stream, control, probe, x, take
):
    """The framework frees in the order of the stream that allocated, which Tenon cannot know."""
    framework.stream = stream
    owner = np.ones(1, "f4")
    alive = weakref.ref(owner)
    capsule = tenon.from_dlpack(owner).__dlpack__(max_version=(1, 0))
    probe.point_at(capsule, x.data_ptr(), DEVICE)
    operand = take(framework(tenon.from_dlpack(capsule)))
    control.pause_stream(0, stream, True)
    try:
        with tenon.use(stream=("testdev", stream)):
            _ = tenon.add(operand, operand)
        del owner, operand
        assert alive() is not None
    finally:
        control.pause_stream(0, stream, False)
    tenon.synchronize("testdev")
    assert alive() is None


def test_a_frameworks_result_is_released_without_waiting(framework, stream, control, x):
    framework.stream = stream
    tenon.synchronize("testdev")
    before = tenon.memory_stats("testdev")["live_bytes"]
    control.pause_stream(0, stream, True)
    try:
        tenon.add(framework(x), framework(x))
        assert tenon.memory_stats("testdev")["live_bytes"] == before
    finally:
        control.pause_stream(0, stream, False)


def test_an_exported_copy_is_made_on_the_consumers_stream(x, stream, control, probe):
    """So it sees what that stream writes first, and nothing that Tenon's writes later."""
    control.pause_stream(0, stream, True)
    try:
        with tenon.use(stream=("testdev", stream)):
            x[...] = 7
        capsule = x.__dlpack__(copy=True, stream=stream)
        assert probe.stream(tenon.Tensor, CAPSULE, DEVICE) == 0
        x[...] = 9
    finally:
        control.pause_stream(0, stream, False)
    tenon.synchronize("testdev")
    assert tenon.from_dlpack(capsule).tolist() == [[7, 7], [7, 7]]


def test_from_dlpack_moves_a_tensor_unless_it_may_not_copy(x):
    moved = tenon.from_dlpack(np.arange(2), device=x.device)
    assert (moved.device, moved.tolist(), 1 in moved) == ("testdev:0", [0, 1], True)
    assert tenon.from_dlpack(x, device="cpu", copy=True).device == "cpu"
    with pytest.raises(BufferError, match="testdev:0 to cpu needs a copy"):
        tenon.from_dlpack(x, device="cpu", copy=False)


def test_streams_are_ordered_both_ways_when_frameworks_mix(x, framework, stream, waits_for):
    framework.stream = stream
    assert waits_for(stream, 0, lambda: tenon.add(framework(x), x))
    assert waits_for(0, stream, lambda: tenon.add(framework(x), x))
    assert waits_for(0, stream, lambda: tenon.from_dlpack(framework(x)))
    assert not waits_for(0, stream, lambda: tenon.add(framework(x), framework(x)))


def test_a_copy_between_devices_waits_for_the_frameworks_stream_on_the_source(
    x, framework, stream, waits_for
):
    framework.stream = stream
    assert waits_for(0, stream, lambda: tenon.copy(framework(x), device="testdev:2"))
    assert waits_for(stream, 0, lambda: tenon.copy(framework(x), device="testdev:2"))


def test_queued_work_keeps_a_python_owner_alive_until_it_is_done(x, control, probe):
    source = np.ones(1)
    alive = weakref.ref(source)
    capsule = tenon.from_dlpack(source).__dlpack__(max_version=(1, 0))
    probe.point_at(capsule, x.data_ptr(), DEVICE)
    control.pause(True)
    try:
        operand = tenon.from_dlpack(capsule)
        _ = operand + operand
        del source, operand
        assert alive() is not None
    finally:
        control.pause(False)
    tenon.synchronize("testdev")
    assert alive() is None


@pytest.mark.parametrize("stream", [0, -2])
def test_a_forbidden_cuda_stream_is_refused(probe, stream):
    capsule = probe.capsule()
    probe.point_at(capsule, 4096, (2, 0))
    x = tenon.from_dlpack(capsule)
    assert all(x.__dlpack__(stream=allowed) for allowed in (None, 1, -1))
    with pytest.raises(ValueError, match="not allowed"):
        x.__dlpack__(stream=stream)
