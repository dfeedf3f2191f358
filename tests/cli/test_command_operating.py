"""Routes, the log of what is in effect, and the profile, as an operator meets them."""

import json
import re

import numpy as np


def test_the_suggested_route_takes_an_op_from_a_slow_backend(tenon_command, probe):
    slow = {**probe, "TENON_BACKEND": "probe"}
    result = tenon_command("bench", "--suggest", "add", "neg", "add", env=slow)
    name, route = result.stdout.strip().split("=", 1)
    assert name == "TENON_ROUTE"
    assert "add:float32=cpu" in route.split(",")
    assert "neg" not in route
    assert re.search(r"add float32: .*probe [\d.]+ ms", result.stderr)

    np.save("a.npy", np.ones(4, np.float32))
    for variables, backend in ({}, "probe"), ({name: route}, "cpu"):
        env = {**slow, **variables, "TENON_PROFILE": 1}
        table = tenon_command("run", "add", "a.npy", "a.npy", env=env).stderr
        assert re.search(rf"^add +{backend} +float32", table, re.MULTILINE)


def test_with_no_choice_the_suggested_route_is_empty(tenon_command):
    result = tenon_command("bench", "--suggest", "exp", "--json")
    assert json.loads(result.stdout) == {"route": ""}
    assert "nothing to route" in result.stderr


def test_a_route_does_not_change_who_is_timed(tenon_command, probe):
    env = {**probe, "TENON_ROUTE": "add=cpu"}
    report = json.loads(tenon_command("bench", "add", "--shape", "4", "--json", env=env).stdout)
    [timed] = [entry for entry in report["results"] if entry["backend"] == "probe"]
    assert timed["seconds"] >= 0.002, "the probe sleeps that long"


def test_info_and_the_log_say_what_is_in_effect_and_why(tenon_command):
    env = {"TENON_ROUTE": "exp=cpu", "TENON_MEMORY_LIMIT": "1M", "OMP_NUM_THREADS": 3}
    result = tenon_command("info", "--json", env={**env, "TENON_PIN": 1, "TENON_LOG": "info"})
    slots = {s["slot"]: (s["value"], s["source"]) for s in json.loads(result.stdout)["slots"]}
    assert slots["route"] == ("exp=cpu", "environment")
    assert slots["memory_limit"] == ("1048576", "environment")
    assert slots["precision"] == ("exact", "default")
    for line in (
        "threads is 3 (environment, from OMP_NUM_THREADS)",
        "route is exp=cpu (environment, from TENON_ROUTE)",
        "allocator for cpu is cpu (default, by priority)",
        "TENON_PIN is 1 (environment)",
    ):
        assert result.stderr.count(f"tenon: info: {line}\n") == 1


def test_a_route_to_a_backend_without_the_op_is_warned_of(tenon_command, probe):
    np.save("a.npy", np.ones(4, np.float32))
    result = tenon_command("run", "exp", "a.npy", env={**probe, "TENON_ROUTE": "exp=probe"})
    assert "TENON_ROUTE: the backend probe has no kernel for exp" in result.stderr
