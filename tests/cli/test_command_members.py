"""Operands and results in files that have members."""

import json
import resource
import struct
from pathlib import Path

import numpy as np
import pytest
from embed_model import safetensors
from numpy.testing import assert_array_equal

A = np.arange(6, dtype=np.float32).reshape(2, 3)


@pytest.fixture(autouse=True)
def files(in_scratch_folder):
    np.savez("x.npz", a=A, weight=-A, names=np.array(["text"]))
    np.savez_compressed("at 12:30.npz", **{"dense:0": 2 * A})
    Path("x.safetensors").write_bytes(safetensors({"a": A, "b": 3 * A}))
    Path("index.json").write_text(json.dumps({"weight_map": {"b": "x.safetensors"}}))


@pytest.mark.parametrize(
    ("operand", "factor"),
    [
        ("x.npz:weight", -1),
        ("at 12:30.npz:dense:0", 2),
        ("at 12:30.npz", 2),
        ("x.safetensors:b", 3),
        ("index.json:b", 3),
    ],
)
def test_a_member_is_an_operand(compute, operand, factor):
    assert_array_equal(compute("run", "copy", operand), factor * A, strict=True)
    assert_array_equal(compute("eval", "x + 1", f"x={operand}"), factor * A + 1, strict=True)


def test_a_file_whose_name_reads_as_a_member_wins(compute):
    with open("x.npz:a", "wb") as file:
        np.save(file, A.T)
    assert_array_equal(compute("run", "copy", "x.npz:a"), A.T)


@pytest.mark.parametrize(
    ("operand", "cause"),
    [
        ("x.npz", 'it has "a", "weight", "names". Write x.npz:NAME'),
        ("x.npz:wieght", 'did you mean "weight"?'),
        ("x.safetensors:bias", 'no member "bias"; it has "a", "b"'),
        ("x.npz:names", "strings, not numbers"),
        ("y.npz:a", "No such file"),
    ],
)
def test_a_member_that_cannot_be_had_is_named(refusal, operand, cause):
    assert cause in refusal("run", "neg", operand)


def test_an_archive_from_a_pipe_is_refused(run, prefix):
    script = 'cat x.npz | "$0" run neg -'
    assert "need a file" in run("bash", "-c", script, prefix / "bin" / "tenon", status=1).stderr


def members_of(path):
    content = Path(path).read_bytes()
    return json.loads(content[8 : 8 + struct.unpack_from("<Q", content)[0]])


def test_bfloat16_survives_in_safetensors(tenon_command, compute):
    tenon_command("run", "cast", "x.npz:a", "--dtype", "bfloat16", "-o", "out.safetensors")
    entry = {"dtype": "BF16", "shape": [2, 3], "data_offsets": [0, 12]}
    assert members_of("out.safetensors") == {"result": entry}
    assert_array_equal(compute("run", "cast", "out.safetensors", "--dtype", "float32"), A)


def test_members_go_to_a_device_and_back(tenon_command, compute, testdev):
    env = {**testdev, "TENON_DEVICE": "testdev"}
    tenon_command("run", "add", "x.npz:a", "index.json:b", "-o", "out.safetensors", env=env)
    assert_array_equal(compute("run", "copy", "out.safetensors"), 4 * A)


def test_one_safetensors_file_takes_all_results(tenon_command, probe):
    words = ["run", "probe.attributes", 0, "--row_count", 1, "-o", "out.safetensors"]
    tenon_command(*words, env=probe)
    assert list(members_of("out.safetensors")) == ["result0", "result1"]


@pytest.mark.parametrize(
    ("output", "status", "cause"),
    [("x.npz", 1, "only reads"), ("x.safetensors:a", 2, "cannot set one member")],
)
def test_an_output_that_cannot_be_had_changes_nothing(refusal, output, status, cause):
    assert cause in refusal("run", "neg", "x.npz:a", "-o", output, status=status)


def test_a_shard_that_shrinks_during_the_op_is_named(tenon_command, probe):
    words = ["run", "probe.shrink", "index.json:b", "--label", "x.safetensors"]
    assert "x.safetensors: it shrank" in tenon_command(*words, env=probe, status=1).stderr


def test_there_may_be_more_operands_than_descriptors(compute):
    def limit_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

    result = compute("run", "concat", *["index.json:b"] * 50, preexec_fn=limit_descriptors)
    assert_array_equal(result, np.tile(3 * A, (50, 1)))
