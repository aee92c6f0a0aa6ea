"""What sts_topics and sts_classify cost."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import data, peers
from ..accuracy.shapes import real
from ..host import Database
from ..report import Run, number, prose
from .process import Cost, best, fresh, remembered, timed
from .search import deduplicate_file, write_sentences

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


def classify_file(file: Path) -> Cost:
    db = Database(file)
    db.rows("CREATE TEMP TABLE known(label, body)")
    db.insert("INSERT INTO known VALUES (?, ?)", real("banking"))
    call = """sts_classify('texts', 'body', 'known', 'body', 'label', '{"threads":1}')"""
    return timed(db.value, f"SELECT count(*) FROM {call}")


def classifying(run: Run) -> str:
    """sts_classify beside sts_duplicates on one thread, on a million rows with --large."""
    with TemporaryDirectory(dir=data.CACHE) as folder:
        file = Path(folder, "texts.db")
        fresh(write_sentences, file, 1_000_000 if run.large else 100_000)
        ours, search = fresh(classify_file, file), fresh(deduplicate_file, file, "same", 1)
    return prose(
        f"""Sorting {ours.result:,} sentences by the 13,083 examples and 77 labels of `banking` takes
        {number(ours.cpu)} s and {number(ours.grew)} MB. Deduplicating them takes
        {number(search.cpu)} s and {number(search.grew)} MB."""
    )
