"""sts_classify against the classes of real tables, beside two usual classifiers."""

from collections.abc import Sequence
from statistics import mean
from typing import Any, NamedTuple

from .. import peers
from ..host import Database
from ..report import Run, table
from .shapes import Row, real
from .topics import ROWS

# How many of a table's first rows are sorted. The examples are drawn from the others.
SORTED = {"banking": 2000, "assistant": 2000, "insurance": 300}
SEEDS = (0, 1)


class Task(NamedTuple):
    table: str
    examples: list[Row]
    rows: list[Row]


def tasks(name: str, each: int | None) -> list[Task]:
    """With `each` examples of a class, in two draws, or with all; with 0, the classes' names."""
    import numpy as np

    rows = real(name)
    rows, pool = rows[: SORTED[name]], rows[SORTED[name] :]
    labels = sorted({label for label, _ in pool})
    if not each:
        return [Task(name, pool if each is None else [(label, "") for label in labels], rows)]
    drawn = []
    for seed in SEEDS:
        mixed = [pool[at] for at in np.random.RandomState(seed).permutation(len(pool))]
        chosen = [row for label in labels for row in [r for r in mixed if r[0] == label][:each]]
        drawn.append(Task(name, chosen, rows))
    return drawn


def ours(task: Task, named: bool = False) -> list[tuple[str | None, float | None]]:
    """Each row's label and score. Unless `named`, labels are numbers, which tell it nothing."""
    labels = sorted({label for label, _ in task.examples})
    shown: dict[str, Any] = {label: label if named else at for at, label in enumerate(labels)}
    meant = {value: label for label, value in shown.items()}
    db = Database()
    db.add_texts(text for _, text in task.rows)
    db.rows("CREATE TABLE known(label, body)")
    db.insert("INSERT INTO known VALUES (?, ?)", ((shown[it[0]], it[1]) for it in task.examples))
    sql = """SELECT label, score FROM sts_classify('texts', 'body', 'known', 'body', 'label')"""
    return [(meant.get(label), score) for label, score in db.rows(sql)]


def svm(task: Task) -> Sequence[str]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    labels, texts = zip(*task.examples, strict=True)
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
    return model.fit(texts, labels).predict([text for _, text in task.rows])


def minilm(task: Task) -> Sequence[str]:
    from sklearn.linear_model import LogisticRegression

    labels, texts = zip(*task.examples, strict=True)
    model = LogisticRegression(C=100).fit(peers.embeddings("MiniLM", texts), labels)
    # The rows that the topics are measured on are embedded already.
    vectors = peers.embeddings("MiniLM", [text for _, text in real(task.table, ROWS)])
    return model.predict(vectors[: len(task.rows)])


def accuracy(task: Task, labels: Sequence[str | None]) -> float:
    return 100 * mean(row[0] == label for row, label in zip(task.rows, labels, strict=True))


def calibration_error(task: Task, found: Sequence[tuple[str | None, float | None]]) -> float:
    """The expected gap between score and accuracy, in points, over ten bins of the score."""
    gaps = [0.0] * 10
    for (right, _), (label, score) in zip(task.rows, found, strict=True):
        if score is not None:
            gaps[min(9, int(10 * score))] += score - (label == right)
    return 100 * sum(map(abs, gaps)) / sum(score is not None for _, score in found)


def figures(task: Task, each: int | None) -> list[float | None]:
    import warnings

    found = ours(task, named=each == 0)
    with warnings.catch_warnings():
        # scikit-learn takes one example a class for a mistake.
        warnings.simplefilter("ignore", UserWarning)
        return [
            accuracy(task, [label for label, _ in found]),
            calibration_error(task, found),
            None if each == 0 else accuracy(task, svm(task)),
            accuracy(task, minilm(task)) if each == 10 else None,
        ]


def classify(_: Run) -> str:
    """sts_classify: the share of rows that get the right label."""
    lines = []
    for each in (0, 1, 10, None):
        for name in SORTED:
            columns = zip(*(figures(task, each) for task in tasks(name, each)), strict=True)
            means = ([x for x in column if x is not None] for column in columns)
            size = {0: "Names only", None: "All"}.get(each, each)
            lines.append([size, name, *(f"{mean(it):.1f}" if it else "" for it in means)])
    head = ["Examples", "Table", "`sts_classify`", "Calibration error", "TF-IDF, SVM", "MiniLM, LR"]
    return table(head, lines)


def unplaced(task: Task) -> tuple[float, float]:
    """The shares of rows with NULL, of a fifth of the classes that have no example, and of others."""
    absent = set(sorted({label for label, _ in task.examples})[2::5])
    found = ours(task._replace(examples=[row for row in task.examples if row[0] not in absent]))
    nulls = [(row[0] in absent, it[0] is None) for row, it in zip(task.rows, found, strict=True)]
    left_out, others = (mean(it[1] for it in nulls if it[0] == kind) for kind in (True, False))
    return 100 * left_out, 100 * others


def strangers(_: Run) -> str:
    """sts_classify with a fifth of the classes left out of the examples: rows that get NULL."""

    def cell(name: str, each: int | None) -> str:
        left_out, others = map(mean, zip(*map(unplaced, tasks(name, each)), strict=True))
        return f"{left_out:.0f}% / {others:.1f}%"

    lines = [[name, *(cell(name, each) for each in (1, 10, None))] for name in SORTED]
    return table(["Table", "1 example a class", "10", "All"], lines)
