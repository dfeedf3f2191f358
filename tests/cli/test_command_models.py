"""The ops for models in `tenon run` and `tenon bench`."""

import json

import numpy as np


def test_weights_are_quantised_into_two_files_and_used_from_them(tenon_command, tmp_path):
    np.save(tmp_path / "w.npy", np.float32([[-8, 1, 3], [-16, 2, 0]]))
    np.save(tmp_path / "x.npy", np.float32([1, 2, 3]))
    for line in [
        "quantize w.npy --bits 4 -o q.npy -o scales.npy",
        "linear x.npy q.npy none scales.npy --activation relu -o y.npy",
    ]:
        tenon_command("run", *line.split(), cwd=tmp_path)
    assert np.load(tmp_path / "y.npy").tolist() == [3, 0]


def test_matmul_takes_a_wider_dtype_and_pad_any_integer(tenon_command, tmp_path):
    np.save(tmp_path / "a.npy", np.int8([[100, 100]]))
    np.save(tmp_path / "b.npy", np.uint8([200, 200]))
    for line in [
        "matmul a.npy b.npy --dtype int32 -o y.npy",
        "cast y.npy --dtype int64 -o y.npy",
        f"pad y.npy --padding 0,1 --value {2**63 - 1} -o y.npy",
    ]:
        tenon_command("run", *line.split(), cwd=tmp_path)
    assert np.load(tmp_path / "y.npy").tolist() == [40000, 2**63 - 1]


def test_each_can_be_timed_with_no_flag(tenon_command):
    ops = ["widening_matmul", "linear", "quantize", "dequantize", "attention", "rms_norm", "rope"]
    ops += ["topk", "conv", "conv_transpose", "max_pool", "avg_pool", "pad"]
    results = json.loads(tenon_command("bench", *ops, "--json").stdout)["results"]
    statuses = [entry["status"] for entry in results if entry["backend"] == "cpu"]
    assert statuses == ["ok"] * 2 * len(ops)
