"""The training pairs, each from a source whose terms allow commercial use."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from model import pairs
from model.pairs import Pair, fingerprint

from . import edits, labels, program, tables, written
from .tables import Folders

SEED = 1
#: How many pairs are generated from each table.
GENERATED = 700
#: The cosine of two texts that are taken to differ.
DISTANT = 0.5


@dataclass
class Source:
    """Pairs of one kind, labelled from 0 to 2. `table` is the one that their text is from."""

    kind: str
    table: str
    rows: list[Pair]


@cache
def reserved(data: Path) -> set[str]:
    """The sentences of every set that is reported on, and of the project's own test cases."""
    reported = pairs.fingerprints(data, *pairs.REPORT_ONLY, *pairs.DEVELOPMENT)
    return reported | set(map(fingerprint, written.test_texts()))


def labelled(folders: Folders, table: str, rows: list[str]) -> list[Pair]:
    """The table's labelled pairs, ours and those of the evaluation data."""
    found = labels.pairs(table, rows)
    if table in tables.REAL:
        for folder in ("labelled", "labelled/merges")[: 1 + (table in tables.STATEMENTS)]:
            found += pairs.read(folders.data, f"{folder}/{table}.tsv")[table]
    return found


def distant(rng: Random, texts: list[str]) -> list[Pair]:
    """Each of some texts with one that is fairly close to it, but far from the closest.

    Hardly any such pair is a duplicate, and labelled pairs are all much closer.
    """
    texts = rng.sample(texts, min(len(texts), 2 * GENERATED))
    vectors = program.pooled(texts)
    cosines = vectors[: GENERATED // 2] @ vectors.T / 176**2
    chosen = abs(cosines - DISTANT).argmin(1)
    return [(0, texts[row], texts[other]) for row, other in enumerate(chosen) if row != other]


def gather(folders: Folders) -> Iterator[Source]:
    rng = Random(SEED)

    def source(kind: str, table: str, rows: Iterable[Pair]) -> Source:
        taken = reserved(folders.data)
        return Source(
            kind, table, [it for it in rows if taken.isdisjoint(map(fingerprint, it[1:]))]
        )

    def doubled(rows: Iterable[Pair]) -> list[Pair]:
        return [(2 * label, a, b) for label, a, b in rows]

    for table in (*tables.REAL, *tables.SOURCES):
        rows = tables.rows(folders, table)
        found = labelled(folders, table, rows)
        yield source("labelled", table, found)
        duplicates = [(a, b) for label, a, b in found if label == 2]
        yield source("spoilt", table, edits.spoil(rng, duplicates[:GENERATED]))
        texts = sorted({text for text in rows if 8 < len(text) < 200})
        yield source("generated", table, doubled(edits.generate(rng, texts, GENERATED)))
        yield source("distant", table, distant(rng, texts))
    for name, found in pairs.read(pairs.STATEMENTS, "*.tsv").items():
        yield source("labelled", name, found)
    for file in written.FILES:
        # Two halves, so that what only the written pairs have counts as met in two sources.
        for half in range(2):
            yield source(file, f"{file} {half}", written.pairs(file)[half::2])
    for found in pairs.read(folders.data, "pairs/paws-train.tsv").values():
        for half in range(2):
            yield source("paws", f"paws {half}", doubled(found[half::2]))
    clauses = [edits.clause(rng) for _ in range(2 * GENERATED)]
    yield source("generated", "clauses", doubled(edits.generate(rng, clauses, 5 * GENERATED)))
