"""Slots, statistics, and plugins that are loaded by hand."""

import inspect
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tenon

EMPTY = (None, None, 0)


def on_new_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


@pytest.fixture(autouse=True)
def restored_slots():
    with tenon.use():
        yield


@pytest.fixture
def report(sample_plugin):
    tenon.load_plugin(sample_plugin)
    return tenon.ops.sample.report


def test_set_returns_what_was_effective(report):
    default = tenon.get_allocator()
    assert tenon.set_allocator("System") == default
    assert tenon.set_allocator(None) == "system"
    assert tenon.set_backend("sample") == "cpu"
    assert tenon.get_backend() == "sample"
    threads = tenon.get_threads()
    assert (tenon.set_threads(5), tenon.set_threads(None), tenon.get_threads()) == (
        threads,
        5,
        threads,
    )


def test_only_a_global_set_reaches_other_threads():
    default = tenon.set_allocator("system")
    assert on_new_thread(tenon.get_allocator) == default
    tenon.set_allocator("guard", scope="global")
    try:
        assert on_new_thread(tenon.get_allocator) == tenon.get_allocator() == "guard"
    finally:
        tenon.set_allocator(None, scope="global")


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: tenon.set_allocator("sytem"), ValueError, 'did you mean "system"'),
        (lambda: tenon.set_allocator("system", "process"), ValueError, "scope"),
        (lambda: tenon.set_backend(3), TypeError, "str"),
        (lambda: tenon.set_threads(0), ValueError, "None to empty"),
        (lambda: tenon.set_threads(1025), ValueError, "1 to 1024, or None"),
        (lambda: tenon.set_threads(2**32 + 1), ValueError, "4294967297"),
        (lambda: tenon.use(allocator="system", backend="nope").__enter__(), ValueError, "nope"),
        (lambda: tenon.use(threads=2, stream=5).__enter__(), ValueError, "device"),
    ],
)
def test_a_failed_set_changes_nothing(probe, call, error, cause):
    with pytest.raises(error, match=cause):
        call()
    assert probe.own_slots() == EMPTY


def test_use_restores_empty_slots_as_empty_also_after_an_exception(probe):
    settings = tenon.use(allocator="system", backend="cpu", threads=2)
    with pytest.raises(KeyError), settings:
        tenon.set_threads(4)
        with settings:
            assert probe.own_slots() == ("system", "cpu", 2)
        assert probe.own_slots() == ("system", "cpu", 4)
        raise KeyError
    assert probe.own_slots() == EMPTY


def test_a_host_the_module_and_a_plugin_see_one_state(probe, report):
    tenon.set_threads(7)
    assert probe.own_slots()[2] == 7
    assert report(np.ones(1))[0].item() == 7


def test_statistics_count_the_results_of_the_chosen_allocator():
    before = tenon.memory_stats("system")
    with tenon.use(allocator="system"):
        x = tenon.neg(np.ones(1000))
    assert tenon.memory_stats("system")["live_bytes"] == before["live_bytes"] + 8000
    del x
    after = tenon.memory_stats("system")
    assert (after["live_bytes"], after["frees"]) == (before["live_bytes"], before["frees"] + 1)


def test_trim_empties_the_cache():
    tenon.empty(1 << 20)
    assert tenon.memory_stats()["cached_bytes"] >= 1 << 22
    tenon.trim(tenon.get_allocator())
    assert tenon.memory_stats()["cached_bytes"] == 0


def test_an_op_of_a_plugin_has_its_attributes_and_results(report):
    assert "sample.report" in tenon.ops
    assert report is tenon.ops["sample.report"]
    assert "multiplies the thread count" in report.__doc__
    assert str(inspect.signature(report)) == "(x0, x1=None, scale=None, label=None, *, out=None)"
    tenon.set_threads(2)
    out = (np.zeros((), int), np.zeros((), int))
    assert report(np.ones(1), np.ones(2), scale=10, label="abc", out=out) is out
    assert out[0] == 23
    with pytest.raises(TypeError, match="tuple of 2"):
        report(np.ones(1), out=out[0])
    with pytest.raises(AttributeError, match="reprot"):
        _ = tenon.ops.sample.reprot


def test_only_a_long_op_releases_the_gil(report):
    assert report(tenon.empty(16))[1].item() == 1
    assert report(tenon.empty(1 << 20))[1].item() == 0


@pytest.mark.parametrize("name", ["add", "matmul"])
def test_other_threads_run_while_small_operands_make_a_large_result(name):
    column, row = tenon.fill(1, (4000, 1), dtype="int8"), tenon.fill(1, (1, 4000), dtype="int8")
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Only a release of the GIL lets the other thread in.
    gate, ran = threading.Lock(), []
    gate.acquire()
    thread = threading.Thread(target=lambda: ran.append(gate.acquire()))
    try:
        thread.start()
        gate.release()
        assert any(tenon.ops[name](column, row).size and ran for _ in range(500))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_a_file_that_is_no_plugin_raises_with_the_cause(tmp_path):
    (tmp_path / "tenon-text.so").write_text("text")
    with pytest.raises(OSError, match=r"tenon-text\.so"):
        tenon.load_plugin(tmp_path / "tenon-text.so")


def test_a_bad_environment_fails_each_op_but_not_the_import(python):
    script = """
        import tenon
        print(len(tenon.info()["plugins"]) > 0)
        try:
            tenon.add(1, 2)
        except ValueError as error:
            print(error)
    """
    output = python(script, env={"TENON_BACKEND": "cpuu"})
    assert output.startswith("True\n")
    assert 'did you mean "cpu"' in output


def test_import_and_info_open_no_driver_and_start_no_thread(python):
    script = """
        import os, tenon
        tenon.info()
        print(len(os.listdir("/proc/self/task")), open("/proc/self/maps").read())
    """
    output = python(script)
    assert output.startswith("1 ")
    assert "libopenblas" not in output
    assert "libcuda" not in output
