"""The systems that we compare with, each on one thread and in its fastest batch form.

Each is imported where it is used, so that a measuring process holds only what it measures.
"""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .data import CACHE, Pair

# Texts to a matrix of unit vectors, and two lists of texts to the scores of their pairs.
Encoder = Callable[[Sequence[str]], Any]
Scorer = Callable[[Sequence[str], Sequence[str]], Any]

MINILM = "Xenova/all-MiniLM-L6-v2"
MINILM_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"


def in_batches(encode: Encoder, size: int) -> Encoder:
    """Batches texts of like length together, since padding is wasted work."""
    import numpy as np

    def encode_all(texts: Sequence[str]) -> Any:
        order = np.argsort([len(text) for text in texts])
        vectors = None
        for start in range(0, len(texts), size):
            batch = order[start : start + size]
            part = encode([texts[index] for index in batch])
            if vectors is None:
                vectors = np.empty((len(texts), part.shape[1]), np.float32)
            vectors[batch] = part / np.linalg.norm(part, axis=1, keepdims=True).clip(1e-9)
        return vectors

    return encode_all


def wordllama() -> Encoder:
    # Otherwise the import turns on every library's INFO messages.
    logging.basicConfig(level=logging.WARNING)
    import wordllama as package

    # The wheel holds the weights and the tokeniser, laid out as a cache folder.
    model = package.WordLlama.load(cache_dir=Path(package.__file__).parent, disable_download=True)
    return in_batches(model.embed, 64)


def minilm(file: str) -> Encoder:
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(
        hf_hub_download(MINILM, "tokenizer.json", revision=MINILM_REVISION)
    )
    tokenizer.enable_padding()
    tokenizer.enable_truncation(256)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        hf_hub_download(MINILM, f"onnx/{file}", revision=MINILM_REVISION),
        options,
        providers=["CPUExecutionProvider"],
    )

    def encode(texts: Sequence[str]) -> Any:
        batch = tokenizer.encode_batch(texts)
        ids = np.array([text.ids for text in batch], np.int64)
        mask = np.array([text.attention_mask for text in batch], np.int64)
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        return np.einsum("btd,bt->bd", session.run(None, feed)[0], mask.astype(np.float32))

    return in_batches(encode, 16)


def cosine(load: Callable[[], Encoder]) -> Scorer:
    encode = load()

    def score(a: Sequence[str], b: Sequence[str]) -> Any:
        import numpy as np

        vectors = encode([*a, *b])
        return np.einsum("ij,ij->i", vectors[: len(a)], vectors[len(a) :])

    return score


def rapidfuzz() -> Scorer:
    import numpy as np
    from rapidfuzz import fuzz, process, utils

    return lambda a, b: process.cpdist(
        a, b, scorer=fuzz.token_set_ratio, processor=utils.default_process, dtype=np.float32
    )


# Each encoder's package, and how to load it.
ENCODERS: dict[str, tuple[str, Callable[[], Encoder]]] = {
    "WordLlama": ("wordllama", wordllama),
    "MiniLM int8": ("onnxruntime", partial(minilm, "model_quantized.onnx")),
    "MiniLM": ("onnxruntime", partial(minilm, "model.onnx")),
}
SCORERS: dict[str, tuple[str, Callable[[], Scorer]]] = {
    "rapidfuzz": ("rapidfuzz", rapidfuzz),
    **{peer: (package, partial(cosine, load)) for peer, (package, load) in ENCODERS.items()},
}


def embeddings(peer: str, texts: Sequence[str]) -> Any:
    """An encoder's unit vectors, kept under build/ by its release and the texts."""
    import numpy as np

    package, load = ENCODERS[peer]
    key = json.dumps([peer, version(package), MINILM_REVISION, texts])
    file = CACHE / f"vectors-{hashlib.sha256(key.encode()).hexdigest()[:16]}.npy"
    if not file.exists():
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        np.save(file, load()(list(places))[[places[text] for text in texts]])
    return np.load(file)


def scores(peer: str, pairs: Sequence[Pair]) -> list[float]:
    """A peer's score for each pair."""
    score = cosine(lambda: partial(embeddings, peer)) if peer in ENCODERS else SCORERS[peer][1]()
    return score([pair.a for pair in pairs], [pair.b for pair in pairs]).tolist()
