"""Other libraries' CUDA stream objects, as `tenon.use` reads them."""

import sys
import types
import weakref

import pytest
import tenon


class OldCuPyStream:
    def __init__(self, ptr, device_id):
        self.ptr, self.device_id = ptr, device_id


class CuPyStream(OldCuPyStream):
    def __cuda_stream__(self):
        return 0, self.ptr


@pytest.fixture
def chosen(monkeypatch):
    """The devices and handles that reach the slot, with a CuPy whose current device is 3."""
    calls = []
    runtime = types.SimpleNamespace(getDevice=lambda: 3)
    cupy = types.SimpleNamespace(cuda=types.SimpleNamespace(runtime=runtime))
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    monkeypatch.setattr(tenon._core, "_set_stream", lambda *call: calls.append(call))
    return calls


@pytest.mark.parametrize("kind", [CuPyStream, OldCuPyStream])
def test_a_cupy_stream_without_a_device_is_on_the_current_one(chosen, kind):
    for stream in (kind(64, -1), kind(128, 1), ("cuda:2", kind(64, -1))):
        with tenon.use(stream=stream):
            pass
    assert chosen == [("cuda:3", 64), ("cuda:1", 128), ("cuda:2", 64)]


@pytest.mark.usefixtures("chosen")
def test_a_stream_outlives_its_block_for_the_tensors_that_were_made_on_it():
    stream = CuPyStream(4096, 0)
    alive = weakref.ref(stream)
    with tenon.use(stream=stream):
        del stream
    assert alive() is not None
