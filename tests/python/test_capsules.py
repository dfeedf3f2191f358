"""DLPack's Python protocol, and how long shared memory lives."""

import gc
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
import tenon

VERSIONED = {"max_version": (1, 0)}
READ_ONLY, IS_COPIED = 1, 2


def test_max_version_chooses_the_kind_of_capsule():
    x = tenon.asarray([1, 2])
    for version, name in [(None, "dltensor"), ((0, 8), "dltensor"), ((2, 0), "dltensor_versioned")]:
        capsule = x.__dlpack__(max_version=version)
        assert f'"{name}"' in repr(capsule)
        assert tenon.from_dlpack(capsule).data_ptr() == x.data_ptr()


def test_copy_gives_new_memory_and_says_so(probe):
    x = tenon.from_dlpack(b"ab")
    assert probe.capsule_flags(x.__dlpack__(copy=False, dl_device=(1, 0), **VERSIONED)) == READ_ONLY
    capsule = x.__dlpack__(copy=True, **VERSIONED)
    assert probe.capsule_flags(capsule) == IS_COPIED
    copy = tenon.from_dlpack(capsule)
    assert (copy.tolist(), copy.data_ptr() == x.data_ptr()) == ([97, 98], False)
    assert probe.capsule_flags(copy.__dlpack__(**VERSIONED)) == 0


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({}, BufferError, "read-only"),
        ({"stream": 1}, ValueError, "None for a host tensor"),
        ({"max_version": 1}, TypeError, "tuple"),
        ({"dl_device": (2, 0), "copy": False}, BufferError, "needs a copy"),
        ({"dl_device": (8, 0)}, BufferError, "metal"),
    ],
)
def test_an_export_that_cannot_be_raises(options, error, cause):
    with pytest.raises(error, match=cause):
        tenon.from_dlpack(b"ab").__dlpack__(**options)


def test_a_producer_from_before_versions_is_understood():
    class Old:
        def __dlpack__(self):
            return np.arange(3).__dlpack__()

    assert tenon.neg(Old()).tolist() == [0, -1, -2]


def test_a_buffer_serves_where_dlpack_refuses():
    class ReadOnly(bytes):
        """As a read-only array of NumPy before 2.1."""

        def __dlpack__(self, **options):
            raise self.error

    ReadOnly.error = BufferError("cannot export read-only data")
    x = tenon.from_dlpack(ReadOnly(b"ab"))
    assert (x.tolist(), x.readonly) == ([97, 98], True)
    ReadOnly.error = RuntimeError("no refusal")
    with pytest.raises(RuntimeError, match="no refusal"):
        tenon.from_dlpack(ReadOnly(b"ab"))


def test_a_producer_that_returns_no_capsule_raises():
    with pytest.raises(TypeError, match="expected a DLPack capsule, not 3"):
        tenon.neg(type("Odd", (), {"__dlpack__": lambda *_, **__: 3})())


def test_a_capsule_imported_twice_raises_and_is_deleted_once(probe):
    before = probe.deletions()
    capsule = probe.capsule()
    assert tenon.from_dlpack(capsule).tolist() == [5, 6, 7]
    with pytest.raises(BufferError, match="used already"):
        tenon.from_dlpack(capsule)
    assert probe.deletions() == before + 1


@pytest.mark.parametrize(("major", "ndim", "cause"), [(2, 1, "DLPack 2.0"), (1, 65, "65")])
def test_a_failed_import_deletes_the_tensor_once(probe, major, ndim, cause):
    before = probe.deletions()
    with pytest.raises(BufferError, match=cause):
        tenon.from_dlpack(probe.capsule(major, ndim))
    assert probe.deletions() == before + 1


@pytest.mark.parametrize("options", [{}, VERSIONED])
def test_memory_lives_until_its_last_view_or_unused_capsule_goes(options):
    source = np.arange(4)
    alive = weakref.ref(source)
    capsule = tenon.from_dlpack(source)[1:].view("uint64").__dlpack__(**options)
    del source
    assert alive() is not None
    del capsule
    assert alive() is None


def test_a_last_release_on_a_c_thread_takes_the_gil(probe):
    threads = []

    class Owner(bytearray):
        def __del__(self):
            threads.append(threading.get_ident())

    probe.delete_on_thread(tenon.from_dlpack(Owner(8)).__dlpack__(**VERSIONED))
    assert len(threads) == 1
    assert threads[0] != threading.get_ident()


def test_a_last_release_after_the_interpreter_has_ended_does_not_crash(probe, python):
    script = """
        import numpy, probe, tenon
        for source in bytearray(8), numpy.ones(2), tenon.empty(2):
            probe.delete_at_exit(tenon.from_dlpack(source).__dlpack__(max_version=(1, 0)))
    """
    assert python(script, Path(probe.__file__).parent) == "deleted\n" * 3


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


def test_a_million_calls_leave_references_and_memory_flat(framework):
    own, array, buffer = tenon.asarray([1.0, 2.0]), np.ones(2), bytearray(2)
    foreign, number, text, shape = framework(own), 0.123, "no tensor", (2, 1)
    good = [
        lambda: own + own,
        lambda: tenon.add(array, number, out=array),
        lambda: tenon.mul(foreign, own),
        lambda: tenon.sum(buffer, axis=0, keepdims=True),
        lambda: tenon.concat([own] * 9),
        lambda: tenon.eval("a*b", a=own, b=number),
        lambda: tenon.asarray([[number], [number]]).tolist(),
        lambda: tenon.reshape(array, shape)[0, ...].shape,
        lambda: tenon.take(own, [0]),
        lambda: own.__dlpack__(),
        lambda: np.from_dlpack(own),
        lambda: memoryview(own),
    ]
    bad = [
        lambda: tenon.add(array, text),
        lambda: tenon.add(foreign, buffer),
        lambda: tenon.add(buffer, number),
        lambda: tenon.sum(array, axis=shape),
        lambda: tenon.eval("a +", a=own),
        lambda: tenon.asarray([[number], number]),
        lambda: tenon.ops[text],
        lambda: own[:, 0],
    ]

    def state_after(rounds):
        failures = 0
        for _ in range(rounds):
            for call in good:
                call()
            for call in bad:
                try:
                    call()
                except (TypeError, ValueError, LookupError):
                    failures += 1
        assert failures == rounds * len(bad)
        gc.collect()
        watched = own, array, buffer, foreign, number, text, shape, framework
        return [sys.getrefcount(item) for item in watched], tenon.memory_stats()["live_bytes"]

    before, resident, blocks = state_after(1000), resident_bytes(), sys.getallocatedblocks()
    assert state_after(1_000_000 // len(good + bad)) == before
    # A leak of 16 bytes in any one of the calls would be 800 kB.
    assert resident_bytes() - resident < 400_000
    assert sys.getallocatedblocks() - blocks < 1000
