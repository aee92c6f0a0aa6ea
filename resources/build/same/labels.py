"""This project's labels for pairs of a table's rows, which name each text by a hash.

A file under resources/labelled/ has a line `label hash hash` for each pair. By the rubric in the
notice there, 2 is a duplicate, 0 is not, and 1 is arguable.
"""

import sys
from collections.abc import Iterable, Sequence
from hashlib import sha256

from model.pairs import STATEMENTS, Pair

#: The labels that the network is fitted on, and those that only judge it.
FIT, JUDGED = STATEMENTS / "fit", STATEMENTS / "judged"
Name = tuple[str, str]


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:10]


def name(a: str, b: str) -> Name:
    """What a pair is known by, whichever text comes first."""
    x, y = digest(a), digest(b)
    return min(x, y), max(x, y)


def read(table: str, *, judged: bool = False) -> dict[Name, int]:
    file = (JUDGED if judged else FIT) / f"{table}.txt"
    lines = file.read_text().splitlines() if file.exists() else []
    return {(x, y): int(label) for label, x, y in map(str.split, lines)}


def add(table: str, pairs: Iterable[Pair], *, judged: bool = False) -> None:
    labels = {name(a, b): int(label) for label, a, b in pairs} | read(table, judged=judged)
    lines = (f"{label} {x} {y}\n" for (x, y), label in sorted(labels.items()))
    ((JUDGED if judged else FIT) / f"{table}.txt").write_text("".join(lines))


def pairs(table: str, rows: Sequence[str]) -> list[Pair]:
    """The pairs to fit on. A later release of a package may lack some of their texts."""
    texts, labels = {digest(row): row for row in rows}, read(table)
    found: list[Pair] = [
        (label, texts[x], texts[y]) for (x, y), label in labels.items() if x in texts and y in texts
    ]
    if len(found) < len(labels):
        print(f"{table}: {len(labels) - len(found)} labelled pairs are missing", file=sys.stderr)
    return found
