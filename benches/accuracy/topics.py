"""sts_topics against the classes of real tables, beside k-means on MiniLM's embeddings."""

import random
from collections.abc import Iterator, Sequence

from .. import peers
from ..host import Database
from ..report import Run, fraction, table
from .shapes import SHAPES, Row, real

ROWS = 4000
# How many rows are each added to the others, one at a time.
ADDED = 5


def tables() -> Iterator[tuple[str, list[Row]]]:
    whole = {name: real(name, ROWS) for name in ("banking", "assistant", "insurance", "advising")}
    yield from whole.items()
    yield "banking and assistant", whole["banking"] + whole["assistant"]


def our_topics(rows: Sequence[Row]) -> list[int]:
    """A row with no topic gets a negative number of its own."""
    db = Database()
    db.add_texts(text for _, text in rows)
    sql = "SELECT coalesce(topic, -id) FROM sts_topics('texts', 'body') ORDER BY id"
    return [topic for (topic,) in db.rows(sql)]


def topics(_: Run) -> str:
    """Topics against the publishers' classes, by adjusted mutual information."""
    import numpy as np
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_mutual_info_score

    embedded: dict[str, object] = {}
    lines = []
    for name, rows in tables():
        labels, texts = zip(*rows, strict=True)
        if not embedded.keys() >= set(texts):
            embedded.update(zip(texts, peers.embeddings("MiniLM", texts), strict=True))
        classes, ours = len(set(labels)), our_topics(rows)
        means = KMeans(classes, n_init=1, random_state=0)
        theirs = means.fit_predict(np.array([embedded[text] for text in texts]))
        scores = (
            fraction(adjusted_mutual_info_score(labels, found), 3) for found in (ours, theirs)
        )
        unplaced = f"{100 * sum(topic < 0 for topic in ours) / len(rows):.1f}%"
        lines.append([name, f"{len(rows):,}", classes, max(ours), unplaced, *scores])
    head = ["Table", "Rows", "Classes", "Topics", "No topic", "`sts_topics`", "MiniLM, k-means"]
    return table(head, lines)


def shapes(_: Run) -> str:
    """Topics of templates, logs, e-mails and long rows."""
    from sklearn.metrics import adjusted_mutual_info_score

    lines = []
    for name, make in SHAPES.items():
        rows = make()
        labels, ours = [label for label, _ in rows], our_topics(rows)
        counts = len(set(labels)), max(ours), sum(topic < 0 for topic in ours)
        score = fraction(adjusted_mutual_info_score(labels, ours), 3)
        lines.append([name, f"{len(rows):,}", *counts, score])
    return table(["Table", "Rows", "Classes", "Topics", "No topic", "AMI"], lines)


def described(rows: Sequence[Row]) -> list[object]:
    """Everything in the result but the ids."""
    db = Database()
    db.add_texts(text for _, text in rows)
    return db.rows(
        "SELECT text, topic, name, size, score FROM sts_topics('texts', 'body') ORDER BY 1"
    )


def stability(_: Run) -> str:
    """Topics after a shuffle, and after one more row."""
    from sklearn.metrics import adjusted_rand_score

    lines = []
    for name in ("banking", "assistant", "insurance", "advising"):
        rows = real(name, ROWS)
        shuffled = random.Random(0).sample(rows, len(rows))
        changed = sum(a != b for a, b in zip(described(rows), described(shuffled), strict=True))
        after = our_topics(rows)
        scores = [
            adjusted_rand_score(
                our_topics(rows[:at] + rows[at + 1 :]), after[:at] + after[at + 1 :]
            )
            for at in range(ADDED)
        ]
        lines.append([name, changed, fraction(sum(scores) / ADDED, 3), fraction(min(scores), 3)])
    return table(["Table", "Rows changed by a shuffle", "Mean ARI", "Lowest ARI"], lines)
