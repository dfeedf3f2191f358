"""Options, the log and Tenon's threads, steered from Python."""

import logging
import os
import sys

import pytest
import tenon


@pytest.fixture
def logger():
    yield logging.getLogger("tenon")
    tenon.set_logger(None)


def test_the_log_goes_to_logging_at_the_loggers_level(logger, caplog, capfd):
    x = tenon.asarray([1.0])
    x + x
    for level, count in [(logging.WARNING, 0), (5, 1)]:
        caplog.set_level(level, "tenon")
        tenon.set_logger(logger)
        x + x
        lines = [record for record in caplog.records if "ran on cpu" in record.getMessage()]
        assert [record.levelno for record in lines] == [5] * count
    assert capfd.readouterr().err == ""
    tenon.set_logger(None)
    caplog.clear()
    x + x
    assert caplog.records == []


def test_a_handler_that_calls_tenon_leaves_the_error_alone(logger, caplog):
    class Meddler(logging.Handler):
        def emit(self, record):
            seen.append(record.levelno)
            with pytest.raises(Exception, match="no allocator"):
                tenon.memory_stats("absent")

    seen = []
    caplog.set_level(logging.ERROR, "tenon")
    logger.addHandler(handler := Meddler())
    tenon.set_logger(logger)
    with pytest.raises(Exception, match="out of range"):
        tenon.take(tenon.asarray([1.0]), [7])
    logger.removeHandler(handler)
    assert seen == [logging.ERROR]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("TENON_THREADS", "many", "TENON_THREADS: bad value"),
        ("TENON_THREAD", "1", 'did you mean "TENON_THREADS"'),
        ("TENON_CPU_CACHE", "1M", "too late"),
    ],
)
def test_a_bad_option_is_refused_and_changes_nothing(name, value, cause):
    with pytest.raises((ValueError, LookupError), match=cause):
        tenon.set_option(name, value)
    assert tenon.add(tenon.asarray([1]), 1).tolist() == [2]


def test_stopped_threads_are_gone_and_come_back(run):
    code = """if True:
        import os, tenon
        x = tenon.empty(1 << 22, "float32")
        for _ in range(2):
            tenon.exp(x)
            print(len(os.listdir("/proc/self/task")))
            tenon.stop_threads()
            print(len(os.listdir("/proc/self/task")))
    """
    output = run(sys.executable, "-c", code, env={"TENON_THREADS": 3}).stdout
    assert output.split(os.linesep)[:4] == ["3", "1", "3", "1"]
