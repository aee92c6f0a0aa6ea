"""The speed of an imported encoder, beside ONNX Runtime on the same model."""

from .. import data, encoders, peers
from ..report import Run, number, table
from .process import Cost, best, timed

TEXTS = 3000


def questions() -> list[str]:
    return list(dict.fromkeys(data.lines(data.QUESTIONS, TEXTS)))


def ours(sql: str) -> Cost:
    db, options = encoders.database("minilm"), encoders.options("minilm")
    db.add_texts(questions())
    db.value("SELECT sts_embed('Loading is not timed.', ?)", options)
    return timed(db.value, sql, options)


def theirs(peer: str) -> Cost:
    encode, texts = peers.ENCODERS[peer][1](), questions()
    return timed(lambda: len(encode(texts)))


def loading() -> Cost:
    db = encoders.database("minilm")
    return timed(db.value, "SELECT sts_embed('Hello', ?)", encoders.options("minilm"))


def encoding(_: Run) -> str:
    """Encoding questions with all-MiniLM-L6-v2."""
    encoders.stored("minilm")
    in_table = "json_set(?, '$.method', 'score', '$.threads', 1)"
    costs = {
        "ONNX Runtime, int8, in sorted batches": best(theirs, "MiniLM int8"),
        "`sts_groups`, search included": best(
            ours, f"SELECT count(*) FROM sts_groups('texts', 'body', NULL, {in_table})"
        ),
        "`sts_embed`, a text at a time": best(ours, "SELECT count(sts_embed(body, ?)) FROM texts"),
    }
    peer, first = next(iter(costs.values())), best(loading)
    rows = [
        [name, number(it.result / it.cpu), f"{number(peer.cpu / it.cpu)}×", number(it.peak)]
        for name, it in costs.items()
    ]
    text = table(["Encoder", "Sentences a second", "Speed", "Process MB"], rows)
    return f"{text}\n\nA connection's first vector takes {number(1e3 * first.cpu)} ms."
