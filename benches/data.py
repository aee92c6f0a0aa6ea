"""Readers for the folder that STS_DATA names; benches/README.md gives its layout."""

import gzip
import json
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / "build" / "cache"

PPDB = "lexicon/ppdb-xxxl-lexical-pairs.txt"
GLOVE = "lexicon/glove.6B.100d.top50k.txt.gz"
QUESTIONS = "corpus/questions.txt"
SENTENCES = "corpus/sentences-400k.txt.gz"


class Pair(NamedTuple):
    gold: float
    a: str
    b: str


def path(name: str) -> Path:
    return Path(os.environ["STS_DATA"], name)


def lines(name: str, limit: int | None = None) -> Iterator[str]:
    """Streams a file, plain or gzip. Only a line feed ends a line."""
    opener = gzip.open if name.endswith(".gz") else open
    with opener(path(name), "rt", encoding="utf-8", newline="\n") as file:
        for line in islice(file, limit):
            yield line.rstrip("\r\n")


def pairs(*names: str) -> list[Pair]:
    """The rows of files named like `pairs/quora-dev`, one file after another."""
    rows = (line.split("\t") for name in names for line in lines(f"{name}.tsv"))
    return [Pair(float(gold), a, b) for gold, a, b in rows]


def sts_sets(year: str = "") -> list[str]:
    return sorted(f"sts/{file.stem}" for file in path("sts").glob(f"{year}*.tsv"))


def parsed_pairs(name: str) -> list[Pair]:
    """An STS set with spaCy's JSON for each text; empty where that set was not parsed."""
    file = f"annotated/spacy-{Path(name).name}.jsonl.gz"
    rows = map(json.loads, lines(file)) if path(file).exists() else ()
    return [Pair(row["gold"], compact(row["a"]), compact(row["b"])) for row in rows]


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def word2vec() -> Path | None:
    """NLTK's sample of the Google News vectors, under STS_DATA or NLTK_DATA."""
    places = [path("lexicon")] + [
        Path(folder, "models", "word2vec_sample")
        for folder in os.environ.get("NLTK_DATA", str(Path.home() / "nltk_data")).split(os.pathsep)
    ]
    files = (place / "pruned.word2vec.txt" for place in places)
    return next((file for file in files if file.exists()), None)
