"""docs/examples/generate against the packages `tokenizers` and `transformers`."""

import json
import random
from pathlib import Path

import pytest
from generate_model import CONFIG, PROMPT, byte_tokenizer

pytestmark = pytest.mark.peers

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTIONS = [
    "Why is the sky blue?",
    "Write a C function that reverses a string.",
    "Explain 12 × 34 = 408 to a naïve café owner, step by step.",  # noqa: RUF001
]
SAMPLES = (
    "the The quick don't I'LL we've 'Re 's a b 7 42 2024 1234567 3.14 ... ?! ( ) _ - $ # "
    "naïve Straße Ελλάδα привет 漢字 かな 한글 مرحبا हिन्दी ไทย ٣٤ ½ Ⅷ 😀 👩‍👩‍👧 🇳🇱"
)
PIECES = [
    *SAMPLES.split(),
    *["e\u0301", "a\u0323\u0307", "\u1112\u1161\u11ab", "\u212b", "\u017f", "\ufffd", "\ufeff"],
    *[" "] * 12,
    *["  ", " " * 9, "\t", "\n", "\n\n", "\r\n", " \n ", "\0", "\x04", "\x1c", "\x7f", "\x85"],
    *["\xa0", "\xad", "\u180e", "\u2003", "\u200b", "\u2028", "\u3000", "\x0b", "\x0c"],
    *["<|im_start|>", "<|im_end|>", "<|im_", "<|endoftext|>", "<think>", "x" * 300],
]
WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def varied_text(seed):
    return "".join(random.Random(seed).choices(PIECES, k=20000))


@pytest.fixture(scope="module")
def real_folder():
    hub = pytest.importorskip("huggingface_hub")
    names = ["config.json", "generation_config.json", "tokenizer*.json", "model.safetensors"]
    return Path(hub.snapshot_download(MODEL, allow_patterns=names))


@pytest.fixture(scope="module")
def transformers():
    pytest.importorskip("torch").set_num_threads(1)
    return pytest.importorskip("transformers")


def compare_ids(generate, folder, text, tmp_path):
    known = pytest.importorskip("tokenizers").Tokenizer.from_file(str(folder / "tokenizer.json"))
    data = text.encode() + b"cut \xe6\xbc short \xff"
    (tmp_path / "text").write_bytes(data)
    with (tmp_path / "text").open("rb") as file:
        found = generate.ids(folder, "--tokenize", "--raw", stdin=file)
    assert found == known.encode(data.decode(errors="replace")).ids


def test_the_real_tokenizer_gives_the_ids_of_tokenizers(generate, real_folder, source, tmp_path):
    text = varied_text(1) + (source / "README.md").read_text() + "ab" * 20000
    compare_ids(generate, real_folder, text, tmp_path)


@pytest.mark.parametrize("style", ["GPT-2", "Llama 3", "Qwen"])
def test_other_styles_give_the_ids_of_tokenizers(generate, style, tmp_path):
    tokenizers = pytest.importorskip("tokenizers")
    steps = tokenizers.pre_tokenizers
    trained = tokenizers.Tokenizer(tokenizers.models.BPE(ignore_merges=style == "Llama 3"))
    trained.pre_tokenizer = steps.ByteLevel(add_prefix_space=False, use_regex=style == "GPT-2")
    if style != "GPT-2":
        pattern = WORDS.replace("DIGITS", r"\p{N}" if style == "Qwen" else r"\p{N}{1,3}")
        words = steps.Split(tokenizers.Regex(pattern), "isolated")
        trained.pre_tokenizer = steps.Sequence([words, trained.pre_tokenizer])
    if style == "Qwen":
        trained.normalizer = tokenizers.normalizers.NFC()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=2000, initial_alphabet=steps.ByteLevel.alphabet(), show_progress=False
    )
    trained.train_from_iterator([varied_text(2)], trainer)
    trained.add_special_tokens(["<|im_start|>", "<|im_end|>"])
    trained.add_tokens(["<think>", "é<|"])
    if style == "Llama 3":
        start = ("<|im_start|>", trained.token_to_id("<|im_start|>"))
        frame = tokenizers.processors.TemplateProcessing(f"{start[0]} $A", special_tokens=[start])
        trained.post_processor = tokenizers.processors.Sequence(
            [tokenizers.processors.ByteLevel(), frame]
        )
    settings = json.loads(trained.to_str())
    del settings["model"]["merges"][-300:]  # so that some words are reached only whole
    (tmp_path / "tokenizer.json").write_text(json.dumps(settings))
    compare_ids(generate, tmp_path, varied_text(3), tmp_path)


def is_greedy(model, prompt, answer):
    """Whether each token is the likeliest after those before it, which one pass can tell."""
    torch = pytest.importorskip("torch")
    with torch.inference_mode():
        logits = model(torch.tensor([prompt + answer[:-1]])).logits[0, len(prompt) - 1 :]
    return logits.argmax(-1).tolist() == answer


LLAMA3 = {"low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 64}
FAMILY = {
    "llama3": {"rope_scaling": {"rope_type": "llama3", "factor": 8.0, **LLAMA3}},
    "linear": {"rope_scaling": {"rope_type": "linear", "factor": 3.0}},
    "biases": {"attention_bias": True, "mlp_bias": True},
    "mistral": {"model_type": "mistral", "sliding_window": 100},
    "qwen2": {"model_type": "qwen2", "tie_word_embeddings": True},
    "qwen3": {"model_type": "qwen3", "head_dim": 24},
}


@pytest.mark.parametrize("member", FAMILY)
def test_a_small_model_as_transformers_saves_it_agrees(generate, transformers, member, tmp_path):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(**CONFIG | FAMILY[member])
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    for name, values in model.named_parameters():
        values.data.normal_(float("norm" in name), 0.2)
    model.save_pretrained(tmp_path, max_shard_size="200KB")
    (tmp_path / "tokenizer.json").write_text(json.dumps(byte_tokenizer()))
    ids = list(PROMPT.encode())
    found = generate.ids(tmp_path, PROMPT, "--tokens=16", "--ignore-end")
    assert len(found) == 16 and is_greedy(model, ids, found)
    expected = model(torch.tensor([ids]), labels=torch.tensor([ids])).loss.exp().item()
    assert float(generate(tmp_path, PROMPT, "--perplexity").stdout) == pytest.approx(expected, 5e-5)


def test_the_real_model_gives_the_64_greedy_tokens_of_transformers(
    generate, transformers, real_folder
):
    words = transformers.AutoTokenizer.from_pretrained(real_folder)
    model = transformers.AutoModelForCausalLM.from_pretrained(real_folder, dtype="float32")
    for question in QUESTIONS:
        chat = [{"role": "user", "content": question}]
        ids = words.apply_chat_template(chat, add_generation_prompt=True, return_dict=False)
        assert generate.ids(real_folder, question, "--tokenize") == ids
        found = generate.ids(real_folder, question, "--tokens=64", "--ignore-end")
        assert len(found) == 64 and is_greedy(model, ids, found)
