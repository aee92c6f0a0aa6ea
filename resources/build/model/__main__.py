"""Rebuild resources/model/: the phrases, then the head, then the scores that Rust must match."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from . import corpus, files, head, reading, regress, teacher, vocabulary
from .phrases import phrase_rows
from .regress import Floats, Ragged, unit
from .retrofit import retrofit
from .vocabulary import split

SEED = 1
#: How many of the corpus's sentences each teacher reads.
LESSONS = {"minilm": 180_000, "paraphrase": 120_000}


def traits(pieces: Sequence[str], added: Sequence[str], bags: Ragged) -> Floats:
    """Describe each row by the input embeddings of its pieces, its shape and its frequency."""
    rows = {piece: row for row, piece in enumerate(pieces)}
    parts = [[row] for row in rows.values()] + [split(word, rows) for word in added]

    def summed(repository: str) -> Floats:
        inputs = teacher.input_embeddings(repository, pieces)
        return np.array([inputs[part].sum(0) for part in parts])

    small, large = summed(teacher.TEACHERS["minilm"]), summed(teacher.MPNET)
    sizes = np.array([len(part) for part in parts])
    columns = [
        unit(small),
        unit(large),
        np.linalg.norm(small, axis=1) / np.sqrt(sizes),
        sizes > 1,
        [piece.startswith("##") for piece in (*pieces, *added)],
        np.log1p(np.bincount(bags.values, minlength=len(parts))) / 5,
        np.ones(len(parts)),
    ]
    return np.column_stack(columns).astype(np.float32)


def build_words(texts: Sequence[str], nltk_data: Path, work: Path, out: Path) -> None:
    """Distil a table from each teacher, merge them and retrofit the result."""
    sentences = reading.words(texts)
    pieces = vocabulary.word_pieces()
    added = vocabulary.added_words(sentences, pieces)
    rows = {piece: row for row, piece in enumerate(pieces + added)}
    bags = regress.bags(sentences, rows)

    spellings = [piece.removeprefix("##") for piece in rows]
    alone = {name: teacher.embed(name, spellings, work) for name in LESSONS}
    known = np.hstack([*alone.values(), traits(pieces, added, bags)])
    tables = [
        regress.distil(alone[name], known, bags, teacher.embed(name, texts[:count], work), SEED)
        for name, count in LESSONS.items()
    ]
    table = regress.project(np.hstack(tables), bags, files.DIMENSION, SEED)
    files.write_words(out, list(rows), retrofit(table, rows, nltk_data))


def build_phrases(texts: Sequence[str], work: Path, out: Path) -> None:
    """Give rows to phrases, beside the written words."""
    rows, table = files.read_words(out)
    files.write_phrases(out, phrase_rows(table, rows, reading.words(texts), work))


def build_head(data: Path, out: Path) -> None:
    """Fit the head to the written table, and score the pairs of parity.tsv afresh."""
    weights = head.fit(data)
    (out / "head.json").write_text(json.dumps(weights.tolist()) + "\n")
    parity = out / "parity.tsv"
    probes = [line.split("\t")[1:] for line in parity.read_text("utf-8").splitlines()]
    scores = np.nan_to_num(head.score(weights, reading.features(probes)))
    lines = (f"{score:.5f}\t{a}\t{b}\n" for score, (a, b) in zip(scores, probes, strict=True))
    parity.write_text("".join(lines), "utf-8")


def main() -> None:
    """Read the options and run the stages."""
    parser = argparse.ArgumentParser(prog="python -m model", description=__doc__)
    parser.add_argument("--nltk-data", type=Path, required=True, help="unpacked NLTK data")
    parser.add_argument("--data", type=Path, required=True, help="the tables and pairs (STS_DATA)")
    parser.add_argument("--work", type=Path, required=True, help="where teacher vectors are kept")
    parser.add_argument("--head-only", action="store_true", help="keep the table as it is")
    options = parser.parse_args()
    out = Path(__file__).parents[2] / "model"
    options.work.mkdir(parents=True, exist_ok=True)
    if not options.head_only:
        general, tabular = corpus.build(options.nltk_data / "corpora", options.data, SEED)
        build_words(general, options.nltk_data, options.work, out)
        build_phrases(general + tabular, options.work, out)
    build_head(options.data, out)


if __name__ == "__main__":
    main()
