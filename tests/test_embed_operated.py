"""The encoder under an operator's controls: the memory limit, and the profile."""

import json

import pytest
from embed_model import HEADS, safetensors, seeded_weights


@pytest.fixture(scope="module")
def threads(source, prefix, run, tmp_path_factory):
    """Runs embed_threads.c, and gives its report and its trace."""
    folder = tmp_path_factory.mktemp("operated")
    example = source / "docs" / "examples" / "embed"
    search = {"PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"}
    flags = run("pkg-config", "--cflags", "--libs", "tenon-io", env=search).stdout.split()
    sources = [path for path in example.glob("*.c") if path.name != "main.c"]
    program, model, trace = (folder / name for name in ("program", "m.safetensors", "trace.json"))
    flags += ["-O2", "-lm", "-pthread", f"-Wl,-rpath,{prefix / 'lib'}"]
    run("cc", "-o", program, source / "tests" / "embed_threads.c", *sources, *flags)
    model.write_bytes(safetensors(seeded_weights()))

    def threads(**variables):
        report = json.loads(run(program, model, HEADS, trace, env=variables).stdout)
        return report, json.loads(trace.read_bytes())

    return threads


@pytest.fixture(scope="module")
def unlimited(threads):
    return threads()


def test_eight_threads_stay_under_the_limit_fail_cleanly_and_succeed_afterwards(threads, unlimited):
    limit = 2 * unlimited[0]["peak_of_one"]
    assert unlimited[0]["peak"] > limit
    report, _ = threads(TENON_MEMORY_LIMIT=limit)
    assert report["peak"] <= limit
    assert report["refused"] > 0
    assert (report["wrong"], report["leaked"]) == (0, 0)


def test_the_op_times_of_the_trace_add_up_to_the_runs(unlimited):
    report, trace = unlimited
    for event in trace["traceEvents"]:
        assert {"name", "ph", "pid", "tid", "ts"} <= event.keys()
    calls = [event for event in trace["traceEvents"] if event["ph"] == "X"]
    assert {"linear", "attention", "layer_norm"} <= {event["name"] for event in calls}
    own_seconds = sum(event["args"]["own_us"] for event in calls) / 1e6
    assert 0.8 * report["seconds"] < own_seconds <= report["seconds"]
