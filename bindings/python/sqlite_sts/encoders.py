"""Fetches a sentence encoder for `sts_import`. The extension itself never uses the network."""

from os import PathLike

#: What `sts_import` reads of a sentence-transformers model.
FILES = [
    "model.safetensors",
    "tokenizer.json",
    "config.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
    "README.md",
]


def download_encoder(
    model: str = "sentence-transformers/all-MiniLM-L6-v2",
    folder: str | PathLike[str] | None = None,
    revision: str | None = None,
) -> str:
    """Download a model from the Hugging Face Hub, and return the folder to give `sts_import`.

    The files go to `folder`, or else to the Hub's cache, and are fetched only once. This needs the
    package `huggingface_hub`.
    """
    try:
        from huggingface_hub import snapshot_download
    except ImportError as error:
        raise ImportError("download_encoder needs `pip install huggingface_hub`") from error
    target = None if folder is None else str(folder)
    return str(snapshot_download(model, revision=revision, local_dir=target, allow_patterns=FILES))
