"""Sentence vectors from the teachers, run as 8-bit ONNX models on one thread."""

import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from safetensors import safe_open
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from xxhash import xxh3_64_intdigest

TEACHERS = {
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "paraphrase": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
#: Only its input embeddings are used.
MPNET = "sentence-transformers/all-mpnet-base-v2"
FUSED = ("Gelu", "MultiHeadAttention", "SkipLayerNormalization")
MAX_TOKENS = 64
TOKENS_PER_BATCH = 384
CHUNK = 5_000


def export(name: str, path: Path) -> None:
    """Write a BERT teacher and its mean pooling as fused ONNX operators with 8-bit weights.

    Stating the graph here spares the pipeline PyTorch, and runs faster than a traced export.
    """
    weights = load_file(hf_hub_download(TEACHERS[name], "model.safetensors"))
    config = json.loads(Path(hf_hub_download(TEACHERS[name], "config.json")).read_text())
    nodes: list[onnx.NodeProto] = []
    constants: list[onnx.TensorProto] = []

    def node(op: str, *inputs: str | NDArray[np.float32], **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                constants.append(numpy_helper.from_array(value, f"constant{len(constants)}"))
            names.append(value if isinstance(value, str) else constants[-1].name)
        output = f"node{len(nodes)}"
        domain = "com.microsoft" if op in FUSED else ""
        nodes.append(helper.make_node(op, names, [output], output, domain=domain, **attributes))
        return output

    def dense(x: str, key: str) -> str:
        return node("Add", node("MatMul", x, weights[f"{key}.weight"].T), weights[f"{key}.bias"])

    def add_and_norm(x: str, y: str, key: str) -> str:
        scale, bias = weights[f"{key}.LayerNorm.weight"], weights[f"{key}.LayerNorm.bias"]
        return node("SkipLayerNormalization", x, y, scale, bias, epsilon=config["layer_norm_eps"])

    words, places = (weights[f"embeddings.{x}_embeddings.weight"] for x in ("word", "position"))
    places = places + weights["embeddings.token_type_embeddings.weight"][0]
    x = add_and_norm(node("Gather", words, "ids"), node("Gather", places, "places"), "embeddings")
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        views = [dense(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        output_of = f"{layer}.attention.output"
        heads = config["num_attention_heads"]
        attended = node("MultiHeadAttention", *views, num_heads=heads)
        x = add_and_norm(dense(attended, f"{output_of}.dense"), x, output_of)
        hidden = node("Gelu", dense(x, f"{layer}.intermediate.dense"))
        x = add_and_norm(dense(hidden, f"{layer}.output.dense"), x, f"{layer}.output")
    pooled = node("ReduceMean", x, axes=[1], keepdims=0)

    inputs = [
        helper.make_tensor_value_info(key, TensorProto.INT64, ["batch", "length"])
        for key in ("ids", "places")
    ]
    output = helper.make_tensor_value_info(pooled, TensorProto.FLOAT, ["batch", words.shape[1]])
    full = helper.make_model(
        helper.make_graph(nodes, name, inputs, [output], constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    # Seven-bit weights keep AVX2's pairwise products from saturating.
    quantize_dynamic(
        full,
        path,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )


@cache
def load(name: str, work: Path) -> tuple[onnxruntime.InferenceSession, Tokenizer]:
    """Return a teacher, exported on first use, and its tokeniser."""
    path = work / f"{name}.onnx"
    if not path.exists():
        export(name, path)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHERS[name], "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return onnxruntime.InferenceSession(path, options), tokenizer


def run(name: str, texts: Sequence[str], work: Path) -> NDArray[np.float16]:
    """Return one unit vector a text. Batches hold texts of one length, so nothing is padded."""
    session, tokenizer = load(name, work)
    ids = [tokenizer.encode(text).ids for text in texts]
    by_length = defaultdict(list)
    for index, pieces in enumerate(ids):
        by_length[len(pieces)].append(index)
    vectors = None
    for length, members in by_length.items():
        size = TOKENS_PER_BATCH // length
        for start in range(0, len(members), size):
            batch = members[start : start + size]
            places = np.tile(np.arange(length), (len(batch), 1))
            inputs = {"ids": np.array([ids[i] for i in batch]), "places": places}
            [pooled] = session.run(None, inputs)
            if vectors is None:
                vectors = np.empty((len(texts), pooled.shape[1]), np.float16)
            vectors[batch] = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
    if vectors is None:
        raise ValueError("there is no text to embed")
    return vectors


def embed(name: str, texts: Sequence[str], work: Path) -> NDArray[np.float32]:
    """Like `run`, but keep each text's vector on disk, so that none is computed twice."""
    keys = {text: xxh3_64_intdigest(text.encode()) for text in texts}
    wanted = set(keys.values())
    known: dict[int, NDArray[np.float16]] = {}
    for path in sorted(work.glob(f"{name}-*.npz")):
        with np.load(path) as kept:
            if not wanted.isdisjoint(stored := kept["keys"].tolist()):
                known.update(zip(stored, kept["vectors"], strict=True))
    missing = [text for text, key in keys.items() if key not in known]
    for start in range(0, len(missing), CHUNK):
        some = missing[start : start + CHUNK]
        print(f"{name}: embedding {start + len(some)} of {len(missing)}", file=sys.stderr)
        fresh, vectors = [keys[text] for text in some], run(name, some, work)
        # Renamed when whole, so that an interrupted run leaves nothing broken.
        partial = work / f"partial-{fresh[0]:x}.npz"
        np.savez(partial, keys=np.array(fresh, np.uint64), vectors=vectors)
        partial.rename(work / f"{name}-{fresh[0]:x}.npz")
        known.update(zip(fresh, vectors, strict=True))
    return np.array([known[keys[text]] for text in texts], np.float32)


def input_embeddings(repository: str, pieces: Sequence[str]) -> NDArray[np.float32]:
    """Return the vectors with which a model that has BERT's pieces starts."""
    tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json"))
    with safe_open(hf_hub_download(repository, "model.safetensors"), "numpy") as weights:
        table = weights.get_tensor("embeddings.word_embeddings.weight")
    return table[[tokenizer.token_to_id(piece) for piece in pieces]]
