"""docs/examples/generate on a small seeded model."""

import json
import re
import subprocess

import numpy as np
import pytest
from embed_model import safetensors
from generate_model import CONFIG, PROMPT, greedy, perplexity, reference, seeded_weights

QUERY = "model.layers.1.self_attn.q_proj.weight"


def without(settings, *keys):
    return {key: value for key, value in settings.items() if key not in keys}


@pytest.mark.parametrize("threads", [1, 3])
def test_tokens_and_perplexity_equal_the_reference(generate, threads):
    generate.check({"TENON_THREADS": threads})


@pytest.mark.parametrize("length", [2, 256, 257, 530])
def test_a_prompt_of_any_number_of_passes_equals_the_reference(generate, length):
    generate.check(prompt=(PROMPT * 20)[:length])


@pytest.mark.parametrize(
    "config",
    [
        CONFIG | {"tie_word_embeddings": True},
        CONFIG | {"num_key_value_heads": 1, "head_dim": 10},
        without(CONFIG, "num_key_value_heads"),
    ],
    ids=["tied", "heads of their own size", "no grouped heads"],
)
def test_other_shapes_equal_the_reference(generate, config):
    generate.check(config=config)


@pytest.mark.parametrize("biased", [("q_proj", "k_proj", "v_proj"), ("_proj",)])
def test_biases_are_added(generate, biased):
    generate.check(weights=seeded_weights(biased=biased))


def test_the_newer_spelling_of_theta_is_read(generate):
    rope = {"rope_type": "default", "rope_theta": CONFIG["rope_theta"]}
    config = without(CONFIG, "rope_theta") | {"rope_parameters": rope}
    generate.check(folder=generate.model(config=config))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64"])
def test_shards_of_any_float_dtype_give_the_same_results(generate, dtype):
    folder, names = generate.model(), list(seeded_weights())
    (folder / "model.safetensors").unlink()
    stored = {
        name: np.uint16(w.view(np.uint32) >> 16) if dtype == "bfloat16" else w.astype(dtype)
        for name, w in seeded_weights().items()
    }
    places = {name: f"{place % 2}.safetensors" for place, name in enumerate(names)}
    for shard in set(places.values()):
        own = {name: stored[name] for name in names if places[name] == shard}
        (folder / shard).write_bytes(safetensors(own))
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": places}))
    generate.check(folder=folder)


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("bits", [16, 8, 4])
def test_fewer_bits_give_the_perplexity_of_rounded_weights(generate, bits, tied):
    config = CONFIG | {"tie_word_embeddings": tied}
    exact = perplexity(PROMPT, seeded_weights(config), config)
    assert generate.check_bits(bits, config=config) != pytest.approx(exact, rel=2e-6)


def test_perplexity_starts_afresh_in_each_window(generate):
    found = generate(generate.model(), "--perplexity", "--context=9", input=PROMPT).stdout
    assert float(found) == pytest.approx(perplexity(PROMPT, seeded_weights(), window=9), 2e-5)


def test_the_text_is_whole_characters_whatever_bytes_the_tokens_have(generate):
    command = [generate.program, generate.model(), PROMPT, "--tokens=400", "--temperature=9"]
    ids = generate.ids(*command[1:])
    result = subprocess.run(command, capture_output=True, check=True)
    expected = bytes(each for each in ids if each < 256).decode(errors="replace")
    assert result.stdout.decode() == expected + "\n"
    assert any(127 < ord(each) != 0xFFFD for each in expected)
    assert re.fullmatch(
        r"read 37 tokens at \S+ a second, generated 400 at \S+\n", result.stderr.decode()
    )


@pytest.mark.parametrize("file", ["config", "generation_config"])
def test_an_end_token_stops_the_answer(generate, file):
    ids = greedy(PROMPT, 6, seeded_weights())
    settings = {"config": CONFIG | {"eos_token_id": ids[3]}}
    if file == "generation_config":
        settings = {file: {"eos_token_id": [263, ids[3]]}}
    folder = generate.model(**settings)
    assert generate.ids(folder, PROMPT, "--tokens=6") == ids[: ids.index(ids[3])]
    assert generate.ids(folder, PROMPT, "--tokens=6", "--ignore-end") == ids


def test_a_full_context_ends_the_answer_and_says_so(generate):
    result = generate(generate.model(), PROMPT, "--context=40", "--ids")
    assert len(result.stdout.split()) == 3 and "the context is full" in result.stderr


def test_a_seed_repeats_its_draws(generate):
    arguments = generate.model(), PROMPT, "--temperature=1", "--top-k=0", "--tokens=20"
    first, again, other = (generate.ids(*arguments, "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("options", "kept"), [(["--top-k=3"], 3), (["--top-p=0.5"], 2)])
def test_draws_follow_the_probabilities_of_the_kept_tokens(generate, options, kept):
    # With equal embeddings, every step has the same logits.
    weights = seeded_weights()
    weights["model.embed_tokens.weight"][:] = weights["model.embed_tokens.weight"][0]
    logits = reference([0], weights)[0]
    order = np.argsort(-logits)
    chances = np.exp(logits[order[:4]] / 0.7)
    assert chances[0] < 0.5 * chances.sum() < chances[:2].sum()
    folder = generate.model(weights)
    ids = generate.ids(folder, "a", "--tokens=590", "--temperature=0.7", "--top-k=4", *options)
    assert set(ids) == set(order[:kept])
    shares = [ids.count(each) / len(ids) for each in order[:kept]]
    np.testing.assert_allclose(shares, chances[:kept] / chances[:kept].sum(), atol=0.06)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "gemma"}, 'model_type "gemma" is not supported'),
        ({"hidden_act": "gelu"}, 'hidden_act "gelu" is not supported'),
        ({"rope_scaling": {"type": "yarn", "factor": 4}}, 'rope_type "yarn" is not supported'),
        ({"rope_parameters": {"rope_type": "llama3"}}, 'needs "factor"'),
        ({"partial_rotary_factor": 0.5}, '"partial_rotary_factor" is not supported'),
        ({"quantization_config": {"bits": 4}}, "quantization_config"),
        ({"hidden_size": None}, 'needs "hidden_size"'),
        ({"vocab_size": "264"}, 'needs "vocab_size"'),
        ({"num_key_value_heads": 3}, "3 key and value heads do not divide 4"),
        ({"head_dim": 7}, "a head has 7 values"),
        ({"intermediate_size": 81}, "size 80 on axis 0, and config.json needs 81"),
        ({"num_hidden_layers": 3}, "model.layers.2.self_attn.q_proj.weight"),
        ({"model_type": "mistral", "sliding_window": 30}, "no room in a context of 30"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_setting_that_is_wrong_or_not_implemented_is_named(generate, change, message):
    assert message in generate(generate.model(config=CONFIG | change), PROMPT, status=1).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (np.ravel, f"{QUERY} has 1 axes"),
        (np.int8, f"{QUERY} is int8"),
        (lambda w: w * np.nan, "nan: its weights are damaged"),
    ],
    ids=["flat", "integers", "NaN"],
)
def test_a_bad_weight_is_refused(generate, change, message):
    weights = seeded_weights()
    weights[QUERY] = change(weights[QUERY])
    assert message in generate(generate.model(weights), PROMPT, status=1).stderr


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_file_that_is_cut_short_or_missing_is_named(generate, name):
    file = generate.model() / name
    file.write_bytes(file.read_bytes()[:-9])
    assert name in generate(file.parent, PROMPT, status=1).stderr
    file.unlink()
    assert f"has no {name}" in generate(file.parent, PROMPT, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["a", "--bits=5"], 2, '--bits takes 32, 16, 8 or 4, not "5"'),
        (["a", "--tokens=%s"], 2, 'not "%s"'),
        (["a", "--top-p=nan"], 2, "--top-p takes a number from 0 to 1"),
        (["a", "--fast"], 2, "--fast"),
        (["a", "b"], 2, "one prompt in quotes"),
        ([""], 1, "the prompt is empty"),
        (["a", "--perplexity"], 1, "needs 2 tokens or more"),
        (["a" * 600], 1, "the prompt has 600 tokens"),
        (["a", "--context=601"], 1, "the model's longest is 600"),
    ],
    ids=range(9),
)
def test_a_bad_command_line_is_refused(generate, arguments, status, message):
    result = generate(generate.model(), *arguments, status=status)
    assert message in result.stderr and result.stdout == ""


@pytest.mark.parametrize(
    ("redirection", "message"),
    [("a >&-", "cannot write"), ("a >/dev/full", "No space left"), ("<&-", "cannot read")],
)
def test_a_stream_that_fails_is_an_error(generate, run, redirection, message):
    command = "sh", "-c", f'"$0" "$1" {redirection}', generate.program, generate.model()
    assert message in run(*command, status=1).stderr
