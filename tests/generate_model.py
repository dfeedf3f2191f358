"""A small seeded Llama, its NumPy reference, and a way to run docs/examples/generate on it."""

import json
import tempfile
from pathlib import Path

import numpy as np
from embed_model import safetensors

CONFIG = {
    "model_type": "llama",
    "vocab_size": 264,
    "hidden_size": 64,
    "intermediate_size": 80,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 600,
    "rms_norm_eps": 1e-5,
    "rope_theta": 500.0,
    "tie_word_embeddings": False,
}
PROMPT = "Small models, too, have a lot to say."


def byte_spellings():
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = (chr(256 + place) for place in range(256))
    return [chr(byte) if byte in printable else next(others) for byte in range(256)]


def byte_tokenizer(merges=(), added=(), **changes):
    """A byte's id is its value. The results of the merges follow, and then the added tokens."""
    spellings = [*byte_spellings(), *("".join(pair) for pair in merges)]
    vocabulary = {spelling: place for place, spelling in enumerate(spellings)}
    return {
        "added_tokens": [
            {"id": place, "content": text, "special": True}
            for place, text in enumerate(added, len(spellings))
        ],
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False},
        "model": {"type": "BPE", "vocab": vocabulary, "merges": list(merges)},
    } | changes


def seeded_weights(config=CONFIG, biased=()):
    """Multiples of 1/256 below 1, which float16 and bfloat16 hold exactly."""
    size, inner, heads = (
        config[key] for key in ("hidden_size", "intermediate_size", "num_attention_heads")
    )
    head = config.get("head_dim", size // heads)
    keys = config.get("num_key_value_heads", heads) * head
    parts = {"model.embed_tokens": (config["vocab_size"], size), "model.norm": (size,)}
    if not config["tie_word_embeddings"]:
        parts["lm_head"] = parts["model.embed_tokens"]
    for layer in range(config["num_hidden_layers"]):
        for name, shape in {
            "input_layernorm": (size,),
            "self_attn.q_proj": (heads * head, size),
            "self_attn.k_proj": (keys, size),
            "self_attn.v_proj": (keys, size),
            "self_attn.o_proj": (size, heads * head),
            "post_attention_layernorm": (size,),
            "mlp.gate_proj": (inner, size),
            "mlp.up_proj": (inner, size),
            "mlp.down_proj": (size, inner),
        }.items():
            parts[f"model.layers.{layer}.{name}"] = shape
    shapes = {f"{name}.weight": shape for name, shape in parts.items()}
    shapes |= {f"{name}.bias": shape[:1] for name, shape in parts.items() if name.endswith(biased)}
    random = np.random.default_rng(0)
    return {
        name: np.float32((random.integers(-70, 70, shape) + 180 * ("norm" in name)) / 256)
        for name, shape in shapes.items()
    }


def reference(ids, weights, config=CONFIG):
    """The logits behind each token, by the textbook in float64, with no cache."""
    w = {name: array.astype(np.float64) for name, array in weights.items()}
    heads = config["num_attention_heads"]
    head = config.get("head_dim", config["hidden_size"] // heads)
    angles = np.outer(range(len(ids)), config["rope_theta"] ** -(np.arange(0, head, 2) / head))

    def dense(x, name):
        return x @ w[f"{name}.weight"].T + w.get(f"{name}.bias", 0)

    def norm(x, name):
        mean = (x * x).mean(-1, keepdims=True)
        return x / np.sqrt(mean + config["rms_norm_eps"]) * w[f"{name}.weight"]

    def by_head(x):
        x = x.reshape(len(ids), -1, head).swapaxes(0, 1)
        return x.repeat(heads // len(x), axis=0)

    def rotated(x):
        turned = (x[..., : head // 2] + 1j * x[..., head // 2 :]) * np.exp(1j * angles)
        return np.concatenate([turned.real, turned.imag], -1)

    x = w["model.embed_tokens.weight"][ids]
    for at in (f"model.layers.{layer}" for layer in range(config["num_hidden_layers"])):
        normal = norm(x, f"{at}.input_layernorm")
        q, k, v = (by_head(dense(normal, f"{at}.self_attn.{name}_proj")) for name in "qkv")
        scores = np.tril(np.exp(rotated(q) @ rotated(k).swapaxes(1, 2) / np.sqrt(head)))
        found = (scores / scores.sum(-1, keepdims=True) @ v).swapaxes(0, 1)
        x = x + dense(found.reshape(len(ids), -1), f"{at}.self_attn.o_proj")
        normal = norm(x, f"{at}.post_attention_layernorm")
        gate, up = (dense(normal, f"{at}.mlp.{name}_proj") for name in ("gate", "up"))
        x = x + dense(gate / (1 + np.exp(-gate)) * up, f"{at}.mlp.down_proj")
    table = "model.embed_tokens" if config["tie_word_embeddings"] else "lm_head"
    return dense(norm(x, "model.norm"), table)


def greedy(prompt, count, weights, config=CONFIG):
    ids = list(prompt.encode())
    for _ in range(count):
        ids.append(int(reference(ids, weights, config)[-1].argmax()))
    return ids[-count:]


def perplexity(text, weights, config=CONFIG, window=512):
    surprises = []
    for start in range(0, len(text) - 1, window):
        ids = list(text[start : start + window].encode())
        logits = reference(ids[:-1], weights, config)
        surprises += list(np.log(np.exp(logits).sum(1)) - logits[range(len(logits)), ids[1:]])
    return np.exp(np.mean(surprises))


class Example:
    """The example, built in `folder` against the Tenon in `prefix` as its README says."""

    def __init__(self, source, prefix, run, folder):
        self.run, self.program, self.folder = run, folder / "generate", folder
        search = {"PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"}
        flags = run("pkg-config", "--cflags", "--libs", "tenon-io", "libpcre2-8", env=search)
        sources = sorted((source / "docs" / "examples" / "generate").glob("*.c"))
        options = ["-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", "-o", self.program]
        libraries = [*flags.stdout.split(), "-lunistring", "-lm", f"-Wl,-rpath,{prefix / 'lib'}"]
        run("cc", *options, *sources, *libraries)

    def __call__(self, *arguments, **options):
        return self.run(self.program, *arguments, **options)

    def ids(self, *arguments, **options):
        return [int(word) for word in self("--ids", *arguments, **options).stdout.split()]

    def model(self, weights=None, config=CONFIG, **files):
        """A new folder. Each further keyword is the name of a JSON file."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        (folder / "model.safetensors").write_bytes(safetensors(weights or seeded_weights()))
        for name, value in ({"config": config, "tokenizer": byte_tokenizer()} | files).items():
            (folder / f"{name}.json").write_text(json.dumps(value))
        return folder

    def check(self, env=None, weights=None, config=CONFIG, folder=None, prompt=PROMPT):
        """Compares greedy tokens and a perplexity with the reference's, and returns the log."""
        weights = weights or seeded_weights(config)
        folder = folder or self.model(weights, config)
        assert self.ids(folder, prompt, "--tokens=6", env=env) == greedy(prompt, 6, weights, config)
        result = self(folder, prompt, "--perplexity", env=env)
        expected = perplexity(prompt, weights, config)
        np.testing.assert_allclose(float(result.stdout), expected, rtol=2e-5)
        return result.stderr

    def check_bits(self, bits, env=None, config=CONFIG):
        """Compares a perplexity with that of weights that the manual's formula has rounded."""
        weights = seeded_weights(config)
        found = self(self.model(weights, config), PROMPT, "--perplexity", "--bits", bits, env=env)
        for name, array in weights.items():
            if array.ndim == 2 and bits < 16:
                weights[name] = rounded(array, bits if "layers" in name else 8)
        expected = perplexity(PROMPT, weights, config)
        np.testing.assert_allclose(float(found.stdout), expected, rtol=0.02)
        return float(found.stdout)


def rounded(matrix, bits):
    groups = []
    for group in np.split(matrix, range(32, matrix.shape[1], 32), axis=1):
        low, high = -group.min(1, keepdims=True), group.max(1, keepdims=True)
        great, small = np.maximum(low, high), np.minimum(low, high)
        if bits == 8:
            groups.append(np.rint(group / (great / 127)) * (great / 127))
        else:
            scale = np.maximum(great / 8, small / 7.5) * np.where(low >= high, 1, -1).astype("f4")
            groups.append(np.rint(group / scale).clip(-8, 7) * scale)
    return np.hstack(groups)
