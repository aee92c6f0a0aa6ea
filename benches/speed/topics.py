"""What sts_topics costs, beside the embedding that a usual topic model starts with."""

from functools import partial

from .. import data, peers
from ..host import Database
from ..report import Run, number, table
from .process import Cost, best, fresh, remembered, timed

# MiniLM is timed on one question in this many.
SAMPLED = 30


def find_topics(file: str, rows: int | None) -> Cost:
    db = Database()
    db.add_texts(data.lines(file, rows))
    sql = """SELECT count(*), max(topic), count(topic)
             FROM sts_topics('texts', 'body', '{"threads":1}')"""
    return timed(lambda: db.rows(sql)[0])


def embed() -> Cost:
    return timed(peers.ENCODERS["MiniLM int8"][1](), list(data.lines(data.QUESTIONS))[::SAMPLED])


def topics(run: Run) -> str:
    """sts_topics on one thread."""
    rows = []
    for name, file, limit in [
        ("Questions", data.QUESTIONS, 3655),
        ("Questions", data.QUESTIONS, None),
        ("Sentences", data.SENTENCES, 20_000),
        ("Sentences", data.SENTENCES, 200_000),
    ]:
        cost = best(find_topics, file, limit)
        count, found, placed = cost.result
        share = f"{100 * placed / count:.0f}%"
        rows.append([name, f"{count:,}", f"{number(cost.cpu)} s", number(cost.grew), found, share])
    embedding = SAMPLED * remembered(run.reuse, "embedding questions", partial(fresh, embed)).cpu
    peer = [
        "Questions, only embedded by MiniLM int8",
        rows[1][1],
        f"{number(embedding)} s",
        "",
        "",
        "",
    ]
    rows.insert(2, peer)
    return table(["Table", "Rows", "Time", "MB", "Topics", "Rows with a topic"], rows)
