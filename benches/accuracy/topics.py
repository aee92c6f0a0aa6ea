"""sts_topics against the classes of real tables, beside k-means on MiniLM's embeddings."""

from collections.abc import Iterator, Sequence

from .. import data, peers
from ..host import Database
from ..report import Run, fraction, table

ROWS = 4000
# A row's class and its text.
Row = tuple[str, str]


def read(name: str) -> list[Row]:
    parts = (line.partition("\t") for line in data.lines(f"tables/{name}.tsv", ROWS))
    return [(label, text) for label, _, text in parts]


def tables() -> Iterator[tuple[str, list[Row]]]:
    whole = {name: read(name) for name in ("banking", "assistant", "insurance", "advising")}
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
