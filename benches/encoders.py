"""Sentence encoders for the measurements, each imported once into a database under build/."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from .data import CACHE
from .host import Database, library

MODELS = {
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "minilm12": "sentence-transformers/all-MiniLM-L12-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e5": "intfloat/e5-small-v2",
}


def options(encoder: str | None, **others: object) -> str:
    return json.dumps(others | ({"encoder": encoder} if encoder else {}))


@cache
def folder(encoder: str) -> str:
    from huggingface_hub import snapshot_download

    patterns = ["model.safetensors", "*.json", "*.txt", "README.md"]
    return str(snapshot_download(MODELS[encoder], allow_patterns=patterns))


def stored(encoder: str) -> Path:
    """The database, imported again whenever the library is newer."""
    file, built = CACHE / f"encoder-{encoder}.db", Path(library())
    newest = max(it.stat().st_mtime for it in built.parent.glob(f"{built.stem}.*"))
    if not file.exists() or file.stat().st_mtime < newest:
        Database(file).rows("SELECT * FROM sts_import('encoder', ?, ?)", encoder, folder(encoder))
    return file


def database(encoder: str | None) -> Database:
    """An empty database that can use the encoder."""
    db = Database()
    if encoder:
        db.rows("ATTACH ? AS resources", str(stored(encoder)))
    return db


def vectors(db: Database, encoder: str, texts: Sequence[str]) -> Any:
    import numpy as np

    blobs = (db.value("SELECT sts_embed(?, ?)", text, options(encoder)) for text in texts)
    return np.array([np.frombuffer(blob, np.float32) for blob in blobs])
