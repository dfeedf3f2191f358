"""Prints, for each of some sentences, the one among the others that is closest in meaning."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MAX_TOKENS = 256  # What the model's authors truncate to.
SAMPLES = [
    "The train leaves at seven.",
    "A kitten is asleep on the sofa.",
    "How do I reset my password?",
    "Our departure from the station is at 7:00.",
    "I can't log in to my account.",
    "The cat naps on the couch.",
]


def fetch(model: str, name: str) -> Path:
    """One file of a model that is either a folder or a name on the Hugging Face Hub."""
    return Path(model, name) if Path(model).is_dir() else Path(hf_hub_download(model, name))


def embed(program: str, model: str, sentences: list[str]) -> list[list[float]]:
    heads = json.loads(fetch(model, "config.json").read_bytes())["num_attention_heads"]
    tokenizer = Tokenizer.from_str(fetch(model, "tokenizer.json").read_text(encoding="utf-8"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    lines = [" ".join(map(str, tokenizer.encode(sentence).ids)) for sentence in sentences]
    command = [program, str(fetch(model, "model.safetensors")), str(heads)]
    result = subprocess.run(command, input="\n".join(lines), stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.exit(1)
    return [[float(word) for word in line.split()] for line in result.stdout.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", nargs="*", default=SAMPLES, help="two or more")
    parser.add_argument("--program", default="./embed", help="the built example (%(default)s)")
    parser.add_argument(
        "--model",
        default="sentence-transformers/all-MiniLM-L6-v2",
        help="a name on the Hugging Face Hub, or a folder (%(default)s)",
    )
    options = parser.parse_args()
    if len(options.sentences) < 2:
        parser.error("give two or more sentences, or none for the samples")
    try:
        vectors = embed(options.program, options.model, options.sentences)
    except OSError as error:
        sys.exit(f"closest.py: {error}")
    for index, vector in enumerate(vectors):
        cosine, closest = max(
            (sum(x * y for x, y in zip(vector, other, strict=True)), other_index)
            for other_index, other in enumerate(vectors)
            if other_index != index
        )
        print(f"{cosine:.2f}  {options.sentences[index]}  ->  {options.sentences[closest]}")


if __name__ == "__main__":
    main()
