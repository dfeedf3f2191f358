"""`tenon check` holds a plugin to the host's manners, and claims no more than it saw."""

import json
import platform

import pytest

QUICK = ["--size", 1000]

# The fault, the case that must fail, its cause, and a word of the detail.
FAULTS = [
    ("handles_signal", "load", "signals", "handler of signal 1 "),
    ("blocks_signal", "neg", "signals", "blocking of signal 10 "),
    ("thread_takes_signals", "neg", "signals", "SIGTERM"),
    ("sets_variable", "load", "environment", "MINE_THREADS"),
    ("unsets_variable", "neg", "environment", "PATH"),
    ("lowers_priority", "neg", "priority", "policy"),
    ("sets_openmp", "neg", "openmp", "omp_get_max_threads"),
    ("thread_in_init", "load", "eager-thread", "start"),
    ("thread_lingers", "exit", "lingering-thread", "pthread_exit"),
    ("hangs_after_fork", "neg", "fork", "no return"),
    ("crashes_after_fork", "neg", "fork", "signal 6"),
]


@pytest.mark.parametrize(("fault", "name", "cause", "word"), FAULTS, ids=[f[0] for f in FAULTS])
def test_a_rude_plugin_fails(faulty, check, fault, name, cause, word):
    report = check(faulty("manners", fault), *QUICK, "--timeout", 2, status=1)
    [case] = [case for case in report["cases"] if case["outcome"] == "failed"]
    assert (case["name"], case["cause"]) == (name, cause)
    assert word in case["detail"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 is sure to have traps")
def test_a_kernel_that_turns_traps_on_fails(faulty, check):
    [case] = check(faulty("manners", "turns_traps_on"), *QUICK, status=1)["cases"]
    assert case["cause"] == "float-mode"


@pytest.mark.parametrize("habit", ["none", "sound_openmp", "sound_thread"])
def test_a_polite_plugin_conforms(faulty, tenon_command, habit):
    output = tenon_command("check", faulty("manners", habit), *QUICK).stdout
    assert output.endswith("faulty conforms\n")


def test_a_route_takes_no_call_away_from_the_plugin(faulty, check):
    plugin, route = faulty("kernels", "tail"), {"TENON_ROUTE": "add=cpu"}
    [case] = check(plugin, "--op", "add", env=route, status=1)["cases"]
    assert case["cause"] == "tail"


def test_the_verdict_names_an_op_that_never_ran(faulty, check, tenon_command):
    arguments = [faulty("manners", "op_never_runs"), *QUICK]
    output = tenon_command("check", *arguments).stdout
    assert output.endswith("faulty conforms as far as it ran; not checked: faulty.picky\n")
    assert check(*arguments)["not_checked"] == ["faulty.picky"]


def test_a_stated_tolerance_lets_a_result_vary_and_shows_in_the_verdict(
    faulty, check, tenon_command
):
    arguments = [faulty("kernels", "by_position"), "--op", "exp", *QUICK]
    assert "--tolerance" in tenon_command("check", *arguments, status=1).stdout
    output = tenon_command("check", *arguments, "--tolerance", 2).stdout
    assert output.endswith("faulty conforms within a stated tolerance of 2 ULP\n")
    assert check(*arguments, "--tolerance", 2)["tolerance"] == 2


def test_a_tolerance_excuses_no_more_than_it_says(faulty, check, run, installed):
    arguments = [faulty("kernels", "inaccurate"), "--op", "exp", *QUICK]
    [case] = check(*arguments, "--tolerance", 2, status=1)["cases"]
    again = run("sh", "-c", case["repeat"] + " --json", env=installed, status=1)
    assert json.loads(again.stdout)["cases"] == [case]
    assert check(*arguments, "--tolerance", 20)["conforms"]
    exact = [faulty("kernels", "fuses"), "--op", "expression", *QUICK]
    assert not check(*exact, "--tolerance", 1000, status=1)["conforms"]
