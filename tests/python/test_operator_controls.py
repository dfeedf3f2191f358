"""The slots of the precision, the route and the memory limit, and threadpoolctl."""

import threading

import numpy as np
import pytest
import tenon


def test_use_sets_the_three_slots_and_restores_them():
    def effective():
        return tenon.get_precision(), tenon.get_route(), tenon.get_memory_limit()

    with tenon.use(precision="int8", route="exp:f64 = cpu", memory_limit="1.5K"):
        assert effective() == ("int8", "exp:float64=cpu", 1536)
        with tenon.use(route="", memory_limit="none"):
            assert effective() == ("int8", "", None)
        assert tenon.set_memory_limit(2000) == 1536
        assert tenon.set_precision("bfloat16") == "int8"
    assert effective() == ("exact", "", None)


@pytest.mark.parametrize(
    ("setting", "error", "message"),
    [
        ({"precision": "half"}, ValueError, "exact, bfloat16, int8"),
        ({"route": "exp"}, ValueError, "OP=BACKEND"),
        ({"route": 3}, TypeError, "route"),
        ({"memory_limit": 0}, ValueError, "memory_limit: 0"),
        ({"memory_limit": "lots"}, ValueError, "memory_limit: .* a size such as"),
        ({"memory_limit": 1.5}, TypeError, "memory_limit"),
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(setting, error, message):
    threads = tenon.get_threads()
    with pytest.raises(error, match=message), tenon.use(threads=threads + 1, **setting):
        pass
    assert tenon.get_threads() == threads


def test_a_blocks_limit_counts_its_own_allocations_alone():
    x = tenon.empty(1000, "uint8")
    elsewhere = []
    with tenon.use(memory_limit=1500):
        y = tenon.copy(x)
        with pytest.raises(MemoryError, match="limit is 1500 bytes"):
            tenon.copy(x)
        thread = threading.Thread(target=lambda: elsewhere.append(tenon.empty(9000, "uint8")))
        thread.start()
        thread.join()
        del y
        assert tenon.copy(x).shape == (1000,)
    assert len(elsewhere) == 1


def test_blocks_that_end_out_of_order_keep_the_sets_made_inside_them():
    first, second = tenon.use(threads=1), tenon.use(precision="int8")
    first.__enter__()
    second.__enter__()
    tenon.set_route("exp=cpu")
    first.__exit__()
    assert (tenon.get_precision(), tenon.get_route()) == ("int8", "exp=cpu")
    second.__exit__()
    assert (tenon.get_precision(), tenon.get_route()) == ("exact", "")


def test_the_scratch_of_a_product_fails_cleanly_under_a_limit():
    a = np.ones((512, 512), np.float32)
    out = np.zeros_like(a)
    with tenon.use(memory_limit=100), pytest.raises(MemoryError, match="limit is 100 bytes"):
        tenon.matmul(a, a, out=out)
    tenon.matmul(a, a, out=out)
    assert (out == 512).all()


@pytest.mark.parametrize("imports", ["tenon, threadpoolctl", "threadpoolctl, tenon"])
def test_threadpoolctl_sees_and_limits_the_threads(python, imports):
    pytest.importorskip("threadpoolctl")
    script = f"""
        import {imports}
        from concurrent.futures import ThreadPoolExecutor

        [info] = [i for i in threadpoolctl.threadpool_info() if i["user_api"] == "tenon"]
        assert (info["num_threads"], info["version"]) == (5, tenon.__version__)
        with threadpoolctl.threadpool_limits(2):
            assert ThreadPoolExecutor().submit(tenon.get_threads).result() == 2
        with tenon.use(threads=7):
            with threadpoolctl.threadpool_limits(3, "tenon"):
                assert tenon.get_threads() == 3
            assert tenon.get_threads() == 7
        print([(s["value"], s["source"]) for s in tenon.info()["slots"] if s["slot"] == "threads"])
        print(type(threadpoolctl.__loader__).__name__)
    """
    printed = python(script, env={"TENON_THREADS": 5})
    assert printed.splitlines() == ["[('5', 'environment')]", "SourceFileLoader"]


def test_importing_tenon_does_not_import_threadpoolctl(python):
    assert python("import sys, tenon; print('threadpoolctl' in sys.modules)") == "False\n"
