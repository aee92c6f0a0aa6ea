"""What users would delete: the default merges of whole real tables, against model-made labels.

The labels are in resources/labelled/judged/, and nothing is fitted on them. After a change to the
measure, other merges come into the sample. Those are written to build/unlabelled.tsv, to be labelled
and added with `python -m same.labelling`.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .. import data, peers
from ..data import Pair
from ..heads import held_out_merges
from ..host import Database
from ..report import Run, fraction, prose, table
from .merging import PEER_THRESHOLD, labelled

#: Only `services` has more rows than this.
ROWS, SAMPLE, BLOCK = 20_000, 100, 1_000


class Judged(NamedTuple):
    """How many merges there are, and how many of the sample are wrong, arguable and right."""

    merges: int
    grades: Counter[int]

    def right(self) -> float:
        return self.merges * self.grades[2] / max(self.grades.total(), 1)


def rows_of(name: str) -> list[str]:
    file = next(data.path("tables").glob(f"{name}.tsv*")).name
    return [line.split("\t", 1)[1] for line in data.lines(f"tables/{file}", ROWS)]


def minilm_merges(_: str, rows: Sequence[str]) -> list[Pair]:
    """Each row goes to the closest earlier row that was kept, if their cosine is high enough."""
    import numpy as np

    vectors, kept, merges = peers.embeddings("MiniLM int8", rows), np.zeros(len(rows), bool), []
    for start in range(0, len(rows), BLOCK):
        block = vectors[start : start + BLOCK] @ vectors[: start + BLOCK].T
        for row, cosines in enumerate(block, start):
            best = int((cosines * kept[: len(cosines)]).argmax())
            kept[row] = not kept[best] or cosines[best] < PEER_THRESHOLD
            if not kept[row]:
                merges.append(Pair(float(cosines[best]), rows[row], rows[best]))
    return merges


def sample(merges: Sequence[Pair]) -> tuple[int, list[Pair]]:
    """The number of merges that are no mere copies, and those of them whose hashes come first."""
    from same.labels import digest, name

    def bare(text: str) -> str:
        return re.sub(r"[\s.,!?'\"]", "", text.lower())

    found = [pair for pair in merges if bare(pair.a) != bare(pair.b)]
    distinct = {name(pair.a, pair.b): pair for pair in found}
    first = sorted(distinct, key=lambda it: digest(" ".join(it)))[:SAMPLE]
    return len(found), [distinct[it] for it in first]


def judge(
    name: str,
    rows: Sequence[str],
    merge: Callable[[str, Sequence[str]], list[Pair]],
    lacking: list[str],
) -> Judged:
    from same import labels

    known, (count, chosen) = labels.read(name, judged=True), sample(merge(name, rows))
    grades = [known.get(labels.name(a, b)) for _, a, b in chosen]
    lacking += (
        f"?\t{name}\t{a}\t{b}\n" for (_, a, b), it in zip(chosen, grades, strict=True) if it is None
    )
    return Judged(count, Counter(grade for grade in grades if grade is not None))


def deletions(_: Run) -> str:
    """Default merges of real tables, each left out of the fit: precision, and right merges."""
    lacking: list[str] = []
    systems = (held_out_merges, minilm_merges)
    found = {
        name: [judge(name, rows_of(name), merge, lacking) for merge in systems]
        for name in labelled()
    }

    def cells(judged: Sequence[Judged]) -> list[str]:
        grades: Counter[int] = sum((it.grades for it in judged), Counter())
        return [
            fraction(grades[2] / (grades[2] + grades[0]) if grades[2] + grades[0] else None, 3),
            f"{grades[2]} / {grades[1]} / {grades[0]}",
            f"{sum(it.right() for it in judged):,.0f}",
        ]

    rows = [[name, *cells([ours]), *cells([theirs])] for name, (ours, theirs) in found.items()]
    rows.append(
        ["**Pooled**", *(c for one in zip(*found.values(), strict=True) for c in cells(one))]
    )
    head = ["Sample", "Right merges"]
    text = table(["Table", "Precision", *head, "MiniLM's precision", *head], rows)
    return text + note_unlabelled(lacking)


def note_unlabelled(lacking: list[str]) -> str:
    (data.ROOT / "build" / "unlabelled.tsv").write_text("".join(lacking))
    return f"\n\n{len(lacking)} sampled merges have no label, and are left out." * bool(lacking)


def our_merges(_: str, rows: Sequence[str]) -> list[Pair]:
    db = Database()
    db.add_texts(rows)
    found = db.rows("SELECT score, id - 1, kept_id - 1 FROM sts_duplicates('texts', 'body')")
    return [Pair(score, rows[row], rows[kept]) for score, row, kept in found]


def fragments(_: Run) -> str:
    """Default merges of 400,000 short sentences on any subject."""
    lacking: list[str] = []
    merges, grades = judge("sentences", list(data.lines(data.SENTENCES)), our_merges, lacking)
    text = f"""{merges:,} of them are merged †. Of a sample, model-labelled with no score in sight,
        {grades[2]} are right, {grades[1]} arguable and {grades[0]} wrong."""
    return prose(text) + note_unlabelled(lacking)
