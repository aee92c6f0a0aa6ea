"""What sts_topics costs, beside the embedding that a usual topic model starts with."""

from functools import partial

from .. import data, peers
from ..host import Database
from ..report import Run, number, prose
from .process import Cost, best, fresh, remembered, timed

# MiniLM is timed on one question in this many.
SAMPLED = 30


def find_topics(file: str, rows: int | None) -> Cost:
    db = Database()
    db.add_texts(data.lines(file, rows))
    return timed(db.value, """SELECT count(*) FROM sts_topics('texts', 'body', '{"threads":1}')""")


def embed() -> Cost:
    return timed(peers.ENCODERS["MiniLM int8"][1](), list(data.lines(data.QUESTIONS))[::SAMPLED])


def topics(run: Run) -> str:
    """sts_topics on one thread."""
    questions = best(find_topics, data.QUESTIONS, None)
    few, many = (best(find_topics, data.SENTENCES, rows) for rows in (20_000, 200_000))
    embedding = SAMPLED * remembered(run.reuse, "embedding questions", partial(fresh, embed)).cpu
    return prose(
        f"""The topics of {questions.result:,} questions take {number(questions.cpu)} s; MiniLM int8,
        timed on a thirtieth of them, needs {number(embedding)} s just to embed them. {few.result:,}
        mixed sentences take {number(few.cpu)} s, and {many.result:,} take {number(many.cpu)} s and
        {number(many.grew)} MB."""
    )
