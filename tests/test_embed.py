"""docs/examples/embed on small seeded weights."""

import io
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from embed_model import LAYERS, POSITIONS, SIZE, VOCABULARY, safetensors, seeded_weights

QUERY = "encoder.layer.1.attention.self.query.weight"


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("backend", ["cpu", "openblas"])
def test_embeddings_equal_the_reference(embed, backend, threads):
    embed.check({"TENON_BACKEND": backend, "TENON_THREADS": threads})


@pytest.mark.parametrize("lengths", [[2] * 131, [POSITIONS] * 30], ids=["many", "long"])
def test_a_batch_of_several_passes_equals_the_reference(embed, lengths):
    embed.check({}, lengths)


def test_the_trace_shows_one_call_for_each_dense_layer_and_each_run_of_equal_lengths(embed):
    log = embed.check({"TENON_LOG": "trace"}, lengths=[5, 5, 5, 2])
    assert (log.count("trace: linear"), log.count("trace: attention")) == (LAYERS * 6, LAYERS * 2)
    assert "trace: gelu" not in log


@pytest.mark.parametrize(
    "choice", [{"TENON_ROUTE": "linear=openblas"}, {"TENON_BACKEND": "openblas"}], ids=str
)
def test_an_operator_can_move_the_dense_layers_to_openblas(embed, choice):
    table = embed.check({**choice, "TENON_PROFILE": 1})
    rows = [line.split() for line in table.splitlines()]
    assert [row[1] for row in rows if row[0] == "linear"] == ["openblas"]


def test_an_openblas_with_64_bit_integers_and_other_names_works(embed):
    found = list((Path(np.__file__).parent.parent / "numpy.libs").glob("*openblas64*"))
    if not found:
        pytest.skip("this NumPy does not bundle an OpenBLAS with 64-bit integers")
    embed.check({"TENON_BACKEND": "openblas", "TENON_OPENBLAS_LIBRARY": found[0]})


def changed(name, change):
    weights = seeded_weights()
    weights[name] = change(weights[name])
    return safetensors({name: array for name, array in weights.items() if array is not None})


def under(prefix):
    return {prefix + name: array for name, array in seeded_weights().items()}


def with_tensorflow_names():
    return {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): array
        for name, array in under("bert.").items()
    }


def as_npz(weights):
    file = io.BytesIO()
    np.savez(file, **weights)
    return file.getvalue()


DECOY = json.dumps({QUERY: {"dtype": "F32", "shape": [1]}, "encoder.layer.7.x": '}\\"{'})
SAVED_FORMS = {
    **{f"misaligned by {n}": safetensors(seeded_weights(), misalignment=n) for n in (1, 2, 3)},
    "after an odd tensor": safetensors({"mask": np.zeros(3, np.int8)} | seeded_weights()),
    "a layer in the metadata": safetensors(seeded_weights(), {"frozen": "encoder.layer.11"}),
    "a layer as a metadata key": safetensors(seeded_weights(), {"encoder.layer.5.note": "x"}),
    "JSON in the metadata": safetensors(seeded_weights(), {"index": DECOY, "folder": "C:\\"}),
    "indented and sorted": safetensors(seeded_weights(), indent=2, sort_keys=True),
    "with a head": safetensors(under("bert.") | {"cls.bias": np.zeros(2, np.float32)}),
    "inside a wrapper": safetensors(under("0.auto_model.")),
    "as .npz": as_npz(seeded_weights()),
    "gamma and beta": safetensors(with_tensorflow_names()),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_way_to_save_the_weights_gives_the_same_embeddings(embed, form):
    embed.check({}, [5], model=SAVED_FORMS[form])


@pytest.mark.parametrize("misalignment", [0, 1])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64"])
def test_weights_of_another_float_dtype_are_converted(embed, dtype, misalignment):
    # Multiples of 1/64 below 4 are exact in all three.
    weights = {name: np.round(array * 64) / 64 for name, array in seeded_weights().items()}
    stored = {
        name: (w.view(np.uint32) >> 16).astype(np.uint16)
        if dtype == "bfloat16"
        else w.astype(dtype)
        for name, w in weights.items()
    }
    embed.check({}, [5], weights, safetensors(stored, misalignment=misalignment))


ROBERTA = under("roberta.") | {
    "roberta.embeddings.position_embeddings.weight": np.zeros((514, SIZE), np.float32),
    "roberta.embeddings.token_type_embeddings.weight": np.zeros((1, SIZE), np.float32),
}
GOOD = safetensors(seeded_weights())
BAD_MODELS = {
    "missing": (changed(QUERY, lambda _: None), f'has no weight "{QUERY}"'),
    "misshapen": (changed(QUERY, lambda w: w[:, 1:]), "[48,47], and the model needs [48,48]"),
    "flat": (changed(QUERY, np.ravel), "[2304], and the model needs [48,48]"),
    "integers": (changed(QUERY, lambda w: w.astype(np.int8)), "int8, and the model needs floats"),
    "two encoders": (safetensors(under("query.") | under("passage.")), '"query." and "passage."'),
    "RoBERTa": (safetensors(ROBERTA), "514 positions: it is RoBERTa"),
    "cut short": (GOOD[:-4], "truncated"),
    "empty": (b"", "not a safetensors file"),
    "text": (b"version 1 of a large file's pointer\n", "not a safetensors file"),
    "huge header": (struct.pack("<Q", 1 << 63) + b"{}", "a header of 9223372036854775808 bytes"),
}


@pytest.mark.parametrize("case", BAD_MODELS)
def test_a_bad_model_is_refused_with_the_values(embed, case):
    model, message = BAD_MODELS[case]
    assert message in embed(model, "1 2\n", status=1).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"1\n2 {VOCABULARY}\n", "sentence 2 has the token id 50, and the vocabulary has 0 to 49"),
        ("-1\n", "the token id -1"),
        ("1\n\n", "sentence 2 has 0 tokens"),
        ("1 " * (POSITIONS + 1), "41 tokens, and must have 1 to 40"),
        ("1 " * 513, "line 1 has more than 512 tokens"),
        ("1 %s\n", '"%s" is not a 32-bit integer'),
    ],
    ids=range(6),
)
def test_bad_tokens_are_refused_with_the_values(embed, text, message):
    result = embed(GOOD, text, status=1)
    assert message in result.stderr
    assert result.stdout == ""


def test_heads_must_divide_the_hidden_size(embed):
    assert "5 heads do not divide the hidden size, 48" in embed(GOOD, "1", 5, status=1).stderr


def test_windows_line_ends_and_tabs_change_nothing(embed):
    assert embed(GOOD, " 1\t2 \r\n3").stdout == embed(GOOD, "1 2\n3\n").stdout != ""
