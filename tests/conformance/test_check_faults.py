"""`tenon check` fails a plugin with a planted fault, and names the true cause."""

import json
import os
import pty
import re
import subprocess

import pytest

# The source, the fault, the case that must fail, and its cause.
FAULTS = [
    ("kernels", "tail", "add", "tail"),
    ("kernels", "writes_past_end", "add", "stray-write"),
    ("kernels", "reads_past_end", "add", "stray-read"),
    ("kernels", "ignores_strides", "add", "strides"),
    ("kernels", "needs_alignment", "add", "alignment"),
    ("kernels", "in_place", "add", "in-place"),
    ("kernels", "modifies_input", "add", "input-modified"),
    ("kernels", "writes_then_declines", "add", "declined-late"),
    ("kernels", "threads", "add", "threads"),
    ("kernels", "race", "add", "race"),
    ("kernels", "crash", "add", "crash"),
    ("kernels", "exits", "add", "crash"),
    ("kernels", "rounds_down", "add", "float-mode"),
    ("kernels", "error", "add", "error"),
    ("kernels", "loses_nan", "maximum", "lost-nan"),
    ("kernels", "signed_zero", "maximum", "wrong-value"),
    ("kernels", "inaccurate", "exp", "accuracy"),
    ("kernels", "by_position", "exp", "inconsistent"),
    ("kernels", "serial_sum", "sum", "accuracy"),
    ("kernels", "wraps_index", "take", "no-error"),
    ("kernels", "swaps_operands", "expression", "wrong-value"),
    ("kernels", "fuses", "expression", "fusion"),
    ("kernels", "crash_in_init", "load", "crash"),
    ("kernels", "init_fails", "load", "load"),
    ("kernels", "crash_at_exit", "exit", "crash"),
    ("allocator", "misaligned", "alignment", "misaligned-block"),
    ("allocator", "overlaps", "alignment", "overlap"),
    ("allocator", "size_wraps", "impossible-size", "impossible-size"),
    ("allocator", "cuts_size", "large-size", "short-block"),
    ("allocator", "cuts_size_and_fills", "large-size", "short-block"),
    ("allocator", "never_frees", "reuse", "leak"),
    ("allocator", "keeps_small_blocks", "reuse", "leak"),
    ("allocator", "keeps_huge_blocks", "large-size", "leak"),
    ("allocator", "fails_after_fork", "fork", "fork"),
    ("allocator", "one_thread_only", "threads", "crash"),
    ("device", "short_copy", "round-trip", "transfer"),
    ("device", "out_of_order", "stream-order", "stream-order"),
    ("device", "ignores_events", "events", "event"),
    ("device", "ignores_stream", "conj", "stream-order"),
    ("device", "no_driver", "round-trip", "start"),
    ("op", "rule_too_long", "faulty.pairs", "shape-rule"),
    ("op", "rule_too_short", "faulty.pairs", "shape-rule"),
    ("op", "rule_reads_data", "faulty.pairs", "shape-rule"),
    ("op", "op_ignores_strides", "faulty.pairs", "strides"),
]


def cases(report, outcome):
    return {case["name"]: case for case in report["cases"] if case["outcome"] == outcome}


@pytest.mark.parametrize("source", ["kernels", "allocator", "device", "op"])
def test_without_its_fault_each_plugin_conforms(faulty, check, source):
    report = check(faulty(source, "none"))
    assert report["conforms"]
    assert report["passed"] == len(report["cases"]) > 0


@pytest.mark.parametrize(("source", "fault", "name", "cause"), FAULTS, ids=[f[1] for f in FAULTS])
def test_a_planted_fault_is_named(faulty, check, source, fault, name, cause):
    report = check(faulty(source, fault), status=1)
    failed = cases(report, "failed")
    assert not report["conforms"]
    assert failed[name]["cause"] == cause
    if source == "kernels":
        assert list(failed) == [name]


def test_the_run_goes_on_after_a_crash(faulty, check):
    report = check(faulty("kernels", "crash"), status=1)
    crash = cases(report, "failed")["add"]
    assert "signal 11" in crash["detail"]
    assert "float32 (17,)" in crash["input"]
    assert set(cases(report, "passed")) == {"maximum", "exp", "sum", "take", "expression"}


def test_a_crash_in_lookup_names_the_question(faulty, check):
    [case] = check(faulty("kernels", "crash_in_lookup"), status=1)["cases"]
    assert (case["cause"], case["input"]) == ("crash", "the lookup of mul float32")


def test_the_run_goes_on_after_a_hang(faulty, check):
    report = check(faulty("kernels", "hang"), "--timeout", 3, "--size", 100, status=1)
    assert cases(report, "failed")["add"]["cause"] == "hang"
    assert report["failed"] == 1
    assert cases(report, "skipped")["add"]["detail"] == "the op hung on another dtype"
    assert cases(report, "passed")


@pytest.mark.parametrize(
    ("fault", "op", "shape"),
    [("tail", "add", "(9,)"), ("threads", "add", "(5001,)"), ("loses_nan", "maximum", "(1,)")],
)
def test_the_input_shown_is_the_smallest_that_fails(faulty, check, fault, op, shape):
    [case] = check(faulty("kernels", fault), "--op", op, status=1)["cases"]
    assert f"in 0: float32 {shape}" in case["input"]


def test_a_failure_shows_its_values(faulty, tenon_command):
    output = tenon_command("check", faulty("kernels", "loses_nan"), status=1).stdout
    assert "FAILED backend faulty: maximum float32\n  cause     lost-nan: " in output
    assert "for nan and 0\n" in output
    assert "  expected  nan\n  found     0\n" in output
    assert output.endswith("faulty does not conform\n")


def test_the_printed_command_repeats_the_failure(faulty, check, run, installed, tmp_path):
    awkward = tmp_path / "it's $HOME.so"
    awkward.write_bytes(faulty("kernels", "tail").read_bytes())
    first = cases(check(awkward, "--seed", 7, env={"TENON_THREADS": 2}, status=1), "failed")["add"]
    assert first["repeat"].startswith("TENON_THREADS=2 tenon check ")
    again = run("sh", "-c", first["repeat"] + " --json", env=installed, status=1)
    assert json.loads(again.stdout)["cases"] == [first]
    other_seed = cases(check(awkward, "--op", "add", status=1), "failed")["add"]
    assert other_seed["input"] != first["input"]


def test_a_declined_call_is_not_a_passed_one(faulty, check):
    report = check(faulty("kernels", "always_declines"), "--op", "add", status=1)
    [case] = report["cases"]
    assert (case["outcome"], case["passed_calls"], case["detail"]) == ("declined", 0, "not today")
    assert case["declined_calls"] > 0


@pytest.mark.parametrize(("source", "fault"), [("kernels", "claims_nothing"), ("op", "no_kernel")])
def test_a_plugin_with_no_passed_case_is_no_success(faulty, tenon_command, source, fault):
    output = tenon_command("check", faulty(source, fault), status=1).stdout
    assert "faulty is not checked" in output


@pytest.mark.parametrize("habit", ["sound_lock", "sound_chatter"])
def test_a_lock_or_a_print_in_a_kernel_is_no_fault(faulty, check, habit):
    assert check(faulty("kernels", habit), "--op", "add")["conforms"]


def test_an_attribute_that_cannot_be_guessed_can_be_given(faulty, check):
    plugin = faulty("op", "sound_needs_mode")
    assert 'the mode "valid"' in cases(check(plugin, status=1), "skipped")["faulty.pairs"]["detail"]
    assert check(plugin, "--attr", "mode=valid")["conforms"]


def test_a_plugins_message_is_escaped(faulty, check, tenon_command):
    plugin = faulty("kernels", "init_fails")
    assert 'no "licence" %s\ufffd' in check(plugin, status=1)["cases"][0]["detail"]
    assert 'no "licence" %s\\xff' in tenon_command("check", plugin, status=1).stdout


def test_a_file_wins_over_a_loaded_plugin_of_its_name(faulty, check, tmp_path):
    variables = {"TENON_PLUGIN_PATH": faulty("kernels", "none")}
    other = tmp_path / "libother.so"
    other.write_bytes(faulty("kernels", "tail").read_bytes())
    assert check("faulty", "--op", "add", env=variables)["conforms"]
    assert check(other.name, "--op", "add", env=variables, cwd=tmp_path, status=1)["failed"] == 1


def test_a_name_whose_file_does_not_load_gives_the_reason(check, tmp_path):
    (tmp_path / "tenon-broken.so").write_text("no ELF")
    [case] = check("broken", env={"TENON_PLUGIN_PATH": tmp_path}, status=1)["cases"]
    assert case["cause"] == "load"
    assert case["detail"]


def test_progress_is_shown_only_on_a_terminal(faulty, prefix, tenon_command):
    plugin = faulty("kernels", "none")
    assert tenon_command("check", plugin).stderr == ""
    reader, terminal = pty.openpty()
    command = [prefix / "bin" / "tenon", "check", plugin]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True, timeout=300)
    shown = os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert re.search(rb"\[\d+/\d+\] backend faulty: ", shown)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "name a plugin"),
        (["cup"], 2, 'did you mean "cpu"'),
        (["cpu", "cuda"], 2, "takes one plugin"),
        (["cpu", "--op", "ad"], 2, '"ad"'),
        (["cpu", "--dtype", "flaot"], 2, "flaot"),
        (["cpu", "--seed", "x"], 2, "--seed takes an integer"),
        (["cpu", "--timeout", "0"], 2, "--timeout takes an integer"),
        (["cpu", "--attr", "size"], 2, "NAME=VALUE"),
        (["cpu", "--attr", "size=1"], 2, "no op of cpu has that attribute"),
        (["cpu", "--op", "add", "--shape", "3"], 2, "--shape is for a plugin's own op"),
        (["cpu", "--shape", "3,x"], 2, "not a list of integers"),
        (["cpu", "--shape", "3,-1"], 2, "negative size"),
        (["cpu", "--shape", "flaot:3"], 2, "flaot"),
        (["./absent.so"], 1, "No such file"),
    ],
)
def test_wrong_use_is_explained(tenon_command, arguments, status, message):
    result = tenon_command("check", *arguments, status=status)
    assert message in result.stderr
    assert result.stdout == ""
