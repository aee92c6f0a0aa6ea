"""The built-in model beside embeddings, on graded similarity and on paraphrase detection."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

from .. import data, peers
from ..host import Database
from ..report import Run, fraction, table

PEERS = ["MiniLM", "WordLlama", "rapidfuzz"]

# Both read `scored(gold, score)`. Tied scores count as one step of the precision-recall curve.
PEARSON = "SELECT sts_pearson(gold, score) FROM scored"
AVERAGE_PRECISION = """
    SELECT sum(hits * precision) / sum(hits) FROM (
        SELECT sum(gold) AS hits,
               sum(sum(gold)) OVER best_first / sum(count(*)) OVER best_first AS precision
        FROM scored GROUP BY score WINDOW best_first AS (ORDER BY score DESC))
"""


def quality(system: str, names: Sequence[str], metric: str) -> float:
    """The mean of a metric over some files by their size, for a SQL function or a peer."""
    db = Database()
    db.rows("CREATE TABLE scored(gold REAL, score REAL)")
    values, sizes = [], []
    for name in names:
        pairs = data.pairs(name)
        db.rows("DELETE FROM scored")
        if system in peers.SCORERS:
            scored = zip((pair.gold for pair in pairs), peers.scores(system, pairs), strict=True)
            db.insert("INSERT INTO scored VALUES (?, ?)", scored)
        else:
            db.insert(f"INSERT INTO scored VALUES (?, {system}(?, ?))", pairs)
        values.append(db.value(metric))
        sizes.append(len(pairs))
    return fmean(values, sizes)


def comparison(rows: Sequence[tuple[str, str, Callable[[str], float]]]) -> str:
    lines = []
    for function, label, measure in rows:
        figures = (fraction(measure(system), 3) for system in (function, *PEERS))
        lines.append([f"`{function}`", label, *figures])
    return table(["Function", "Set", "Ours", *PEERS], lines)


def on_file(name: str, metric: str) -> Callable[[str], float]:
    return partial(quality, names=[f"pairs/{name}"], metric=metric)


def on_year(year: str) -> Callable[[str], float]:
    return partial(quality, names=data.sts_sets(year), metric=PEARSON)


def graded(_: Run) -> str:
    """Graded similarity beside embeddings: Pearson."""
    return comparison(
        [
            ("sts_score", "STS 2015", on_year("2015")),
            ("sts_score", "STS 2016", on_year("2016")),
            ("sts_score", "SemRel dev †", on_file("semrel-dev", PEARSON)),
            ("sts_score", "PIT dev †", on_file("pit-dev", PEARSON)),
            ("sts_score", "SICK test", on_file("sick-test", PEARSON)),
        ]
    )


def same(_: Run) -> str:
    """Paraphrase detection beside embeddings: average precision."""
    return comparison(
        [
            ("sts_same", "Quora dev †", on_file("quora-dev", AVERAGE_PRECISION)),
            ("sts_same", "PAWS dev †", on_file("paws-dev", AVERAGE_PRECISION)),
            ("sts_same", "MSRP test", on_file("msrp-test", AVERAGE_PRECISION)),
        ]
    )
