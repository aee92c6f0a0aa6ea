"""Merging on real tables: `sts_same` and the other measures against labelled near neighbours."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from .. import data, peers, plots
from ..data import Pair
from ..heads import held_out_scores
from ..host import Database
from ..report import DEFAULT_THRESHOLDS, Run, fraction, table

THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)
PEERS = ("MiniLM", "WordLlama")
#: The other tables hold requests.
STATEMENTS = ("arguments", "criteria", "postgres", "trivia")
#: The cosine at which semhash and most recipes merge.
PEER_THRESHOLD = 0.9
BANDS = ((0.45, 0.55), (0.55, 0.65), (0.65, 0.75), (0.75, 0.85), (0.85, 0.95), (0.95, 1.01))

#: A score, and whether the pair is a duplicate.
Scored = list[tuple[float, bool]]


@cache
def labelled() -> dict[str, list[Pair]]:
    """The pairs of each table, without the arguable ones. `gold` is 1 for a duplicate."""
    names = sorted(file.stem for file in data.path("labelled").glob("*.tsv"))
    pairs = {name: data.pairs(f"labelled/{name}") for name in names}
    return {name: [Pair(g / 2, a, b) for g, a, b in pairs[name] if g != 1] for name in names}


@cache
def scored(system: str, name: str | None = None) -> Scored:
    """The pairs of one table, or of all. `same` is judged by the network that never saw the table."""
    if name is None:
        return [it for name in labelled() for it in scored(system, name)]
    pairs = labelled()[name]
    if system == "same":
        scores = held_out_scores(name, pairs)
    elif system in PEERS:
        scores = peers.scores(system, pairs)
    else:
        db = Database()
        scores = [db.value(f"SELECT sts_{system}(?, ?)", a, b) for _, a, b in pairs]
    return [(score, pair.gold == 1) for score, pair in zip(scores, pairs, strict=True)]


def recall_and_precision(pairs: Scored, threshold: float) -> tuple[float, float]:
    merged = [same for score, same in pairs if score >= threshold]
    return sum(merged) / sum(same for _, same in pairs), sum(merged) / max(len(merged), 1)


def auc(pairs: Scored) -> float:
    """How often a duplicate outscores a pair that is none. A tie counts half."""
    counts, below, wins = Counter(pairs), 0, 0.0
    for score in sorted({score for score, _ in counts}):
        wins += counts[score, True] * (below + counts[score, False] / 2)
        below += counts[score, False]
    return wins / (below * (len(pairs) - below))


def both(figures: Sequence[float]) -> str:
    return " / ".join(fraction(value, 3) for value in reversed(figures))


def tables(_: Run) -> str:
    """Near neighbours of real tables, each left out of the fit: AUC."""
    systems = ("same", "score", *PEERS)
    aucs = {name: [auc(scored(system, name)) for system in systems] for name in labelled()}
    requests = [name for name in aucs if name not in STATEMENTS]
    for label, names in (("**Requests, mean**", requests), ("**Statements, mean**", STATEMENTS)):
        aucs[label] = [fmean(column) for column in zip(*map(aucs.__getitem__, names), strict=True)]
    rows = [[name, *(fraction(value, 3) for value in values)] for name, values in aucs.items()]
    levels = [DEFAULT_THRESHOLDS.get(system, PEER_THRESHOLD) for system in systems]
    pooled = map(recall_and_precision, map(scored, systems), levels)
    rows += [["Threshold", *map(str, levels)], ["Precision / recall, pooled", *map(both, pooled)]]
    return table(["Table", "`sts_same` †", "`sts_score`", *PEERS], rows)


def merging(run: Run) -> str:
    """Precision and recall by method and threshold, on the near neighbours of real tables."""
    curves = {
        system: {level: recall_and_precision(scored(system), level) for level in THRESHOLDS}
        for system in (*run.methods, "MiniLM")
    }
    plotted = {system: it for system, it in curves.items() if system not in ("align", "iac")}
    plots.precision_against_recall(run.plots / "thresholds.svg", plotted)

    def cell(system: str, level: float) -> str:
        text = both(curves[system][level])
        return f"**{text}**" if level == DEFAULT_THRESHOLDS.get(system) else text

    rows = [[level, *(cell(system, level) for system in curves)] for level in THRESHOLDS]
    head = [system if system in PEERS else f"`{system}`" for system in curves]
    bands = [[same for score, same in scored("same") if low <= score < high] for low, high in BANDS]
    calibration = table(
        ["`sts_same`", *(f"{low} to {min(high, 1)}" for low, high in BANDS)],
        [["Duplicates", *(f"{fmean(band):.0%} of {len(band):,}" for band in bands)]],
    )
    return f"{table(['Threshold', *head], rows)}\n\n{calibration}"


def conflicts(_: Run) -> str:
    """How often sts_conflicts names a conflict among the near neighbours of real tables."""
    db = Database()
    pairs = [pair for pairs in labelled().values() for pair in pairs]
    sql = "SELECT count(*) > 0 FROM sts_conflicts(?, ?)"
    duplicates, others = (
        fmean(db.value(sql, a, b) for gold, a, b in pairs if gold == wanted) for wanted in (1, 0)
    )
    return (
        f"`sts_conflicts` names a conflict in {duplicates:.1%} of the tables' duplicates †,"
        f" and in {others:.1%} of their other pairs."
    )


def fresh(_: Run) -> str:
    """Cases that were written before the fit, and by which nothing was chosen."""
    lines = (data.ROOT / "tests" / "fresh" / "cases.tsv").read_text("utf-8").splitlines()
    pairs = [Pair(float(label), a, b) for label, a, b in (line.split("\t") for line in lines)]
    db = Database()
    ours = [
        db.value("SELECT sts_same(?, ?)", a, b) >= DEFAULT_THRESHOLDS["same"] for _, a, b in pairs
    ]
    theirs = ([score >= PEER_THRESHOLD for score in peers.scores(peer, pairs)] for peer in PEERS)
    verdicts = [list(zip(pairs, merged, strict=True)) for merged in (ours, *theirs)]

    def right(found: Sequence[tuple[Pair, bool]], merges: bool) -> str:
        return (
            f"{fmean(merged == merges for pair, merged in found if bool(pair.gold) == merges):.0%}"
        )

    rows = [
        [label, *(right(found, merges) for found in verdicts)]
        for label, merges in (("Duplicates merged", True), ("Others kept apart", False))
    ]
    return table(["", "`sts_same`", *PEERS], rows)
