"""The tokenizer and the chat forms of docs/examples/generate, on vocabularies of bytes."""

import random

import pytest
from generate_model import byte_tokenizer

CHATML = "{{ '<|im_start|>system\\nBe brief.<|im_end|>\\n' }}{{ '<|im_start|>' + role }}"


def tokenize(generate, folder, data, *options):
    (folder / "text").write_bytes(data)
    with (folder / "text").open("rb") as text:
        return generate.ids(folder, "--tokenize", *options, stdin=text, timeout=60)


def test_merges_go_by_rank_and_then_from_the_left(generate):
    merges = [("b", "c"), ("a", "b"), ("a", "a"), ("a", "bc")]
    folder = generate.model(tokenizer=byte_tokenizer(merges))
    assert tokenize(generate, folder, b"abc aaa") == [259, 32, 258, 97]


def test_the_longest_added_token_wins(generate):
    folder = generate.model(tokenizer=byte_tokenizer(added=["<a>", "<a>b"]))
    assert tokenize(generate, folder, b"<a><<a>b<a") == [256, 60, 257, 60, 97]


def test_what_is_not_utf8_is_read_as_python_replaces_it(generate):
    edges = b"\0a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff"
    data = bytes(random.Random(0).choices(edges, k=30000)) + b"\xf0\x90"
    assert (
        bytes(tokenize(generate, generate.model(), data)) == data.decode(errors="replace").encode()
    )


@pytest.mark.parametrize("letter", ["a", "Ġ"])
def test_a_word_of_a_million_bytes_takes_no_quadratic_time(generate, letter):
    merges = [(letter * 2**power,) * 2 for power in range(8)]
    folder = generate.model(tokenizer=byte_tokenizer(merges))
    assert tokenize(generate, folder, (b"a" if letter == "a" else b" ") * 2**20) == [263] * 4096


def with_model(**changes):
    return {"model": byte_tokenizer()["model"] | changes}


def split(pattern, behavior="Isolated"):
    return {"pre_tokenizer": {"type": "Split", "pattern": pattern, "behavior": behavior}}


REFUSED = {
    '"WordPiece" is not supported': with_model(type="WordPiece"),
    '"Unigram" is not supported': with_model(type="Unigram"),
    '"byte_fallback" is not supported': with_model(byte_fallback=True),
    '"end_of_word_suffix" is not supported': with_model(end_of_word_suffix="</w>"),
    '"Lowercase" is not supported': {"normalizer": {"type": "Lowercase"}},
    '"Metaspace" is not supported': {"pre_tokenizer": {"type": "Metaspace"}},
    '"Removed" is not supported': split({"Regex": " "}, "Removed"),
    '"RobertaProcessing" is not supported': {"post_processor": {"type": "RobertaProcessing"}},
    '"lstrip" is not supported': {"added_tokens": [{"id": 9, "content": "x", "lstrip": True}]},
    "no ByteLevel step": split({"Regex": " "}),
    "in the pattern (": split({"Regex": "("}),
    "merge 1 does not join": with_model(merges=["a b"]),
    '"a" has no id': with_model(vocab={"a": -1}),
    "no vocabulary": with_model(vocab={}),
    "the token 300, and the model's vocab_size is 264": with_model(vocab={"a": 300}),
}


@pytest.mark.parametrize("message", REFUSED)
def test_another_kind_of_tokenizer_is_refused_by_name(generate, message):
    folder = generate.model(tokenizer=byte_tokenizer(**REFUSED[message]))
    assert message in generate(folder, "a", status=1).stderr


@pytest.mark.parametrize("own_file", [False, True])
def test_a_chat_has_the_templates_instructions_or_the_users(generate, own_file):
    folder = generate.model(tokenizer_config={} if own_file else {"chat_template": CHATML})
    if own_file:
        (folder / "chat_template.jinja").write_text(CHATML)
    rest = b"<|im_end|>\n<|im_start|>user\n%s<|im_end|>\n<|im_start|>assistant\n"
    assert bytes(tokenize(generate, folder, b"%s")) == b"<|im_start|>system\nBe brief." + rest
    assert (
        bytes(tokenize(generate, folder, b"%s", "--system=No")) == b"<|im_start|>system\nNo" + rest
    )
    assert bytes(tokenize(generate, folder, b"%s", "--raw")) == b"%s"


def test_llama_3_has_its_own_chat_form(generate):
    folder = generate.model(tokenizer_config={"chat_template": "{{ '<|start_header_id|>' }}"})
    assert bytes(tokenize(generate, folder, b"Hi")) == (
        b"<|begin_of_text|><|start_header_id|>user<|end_header_id|>\n\nHi<|eot_id|>"
        b"<|start_header_id|>assistant<|end_header_id|>\n\n"
    )


def test_an_unknown_or_missing_chat_template_is_no_reason_to_guess(generate):
    folder = generate.model(tokenizer_config={"chat_template": "[INST]"})
    assert "pass --raw" in generate(folder, "a", status=1).stderr
    assert "has none" in generate(generate.model(), "a", "--system=b", status=1).stderr
