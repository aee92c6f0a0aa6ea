"""The method `score` over 400,000 rows, beside sqlite-vec's scans of ready-made embeddings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from .. import data
from ..host import Database
from ..report import Run, number, prose, table
from .process import Cost, best, fresh, remembered, timed

COLUMNS = "body, half, owner, stamp"
FILTERS = {
    "None": "1",
    "Half the rows": "half = 1",
    "A tenth, by a range": "stamp BETWEEN 0.4 AND 0.5",
    "A thousandth": "owner = 7",
    "Three rowids": "rowid IN (11, 150000, 390000)",
}
# For each type of sqlite-vec's, the bytes of 256 dimensions and the function that reads them.
VECTORS = {"float": (1024, "vec_f32"), "int8": (256, "vec_int8"), "bit": (32, "vec_bit")}
INSERT = "INSERT INTO search(body) VALUES (?)"


def top_five(condition: str = "1") -> str:
    return f"SELECT score FROM search WHERE body MATCH ? AND k = 5 AND {condition}"


def queries() -> list[str]:
    """Sentences of five kinds from STS 2016, evenly drawn."""
    return [pair.a for pair in data.pairs(*data.sts_sets("2016"))[::4]]


def rows() -> Iterator[tuple[str, int, int, float]]:
    chance = Random(0)
    for text in data.lines(data.SENTENCES):
        yield text, chance.randrange(2), chance.randrange(1000), chance.random()


def build(file: Path) -> Cost:
    """The result is the file's bytes a row, beyond the text."""
    db, stock = Database(file), list(rows())
    db.rows("PRAGMA journal_mode = WAL")
    db.rows(f"CREATE VIRTUAL TABLE search USING sts_index({COLUMNS}, method = score)")
    cost = timed(db.insert, "INSERT INTO search VALUES (?, ?, ?, ?)", stock)
    db.connection.close()
    text_bytes = sum(len(row[0].encode()) for row in stock)
    return cost._replace(result=(file.stat().st_size - text_bytes) / len(stock))


def first_query(file: Path) -> Cost:
    text = queries()[0]
    return timed(lambda: Database(file).rows(top_five(), text))


def each(db: Database, sql: str, values: Sequence[Any]) -> list[Cost]:
    return [timed(db.rows, sql, value) for value in values]


def ask(file: Path, condition: str) -> list[Cost]:
    return each(Database(file), top_five(condition), queries())


def around_writes(file: Path) -> dict[str, list[Cost]]:
    """The same queries in turn with nothing before them, another's write, and a rollback."""
    db, other = Database(file), Database(file)
    other.rows("PRAGMA synchronous = OFF")
    costs = defaultdict(list)
    db.rows(top_five(), "warm")
    texts = queries()
    for i, new in enumerate(data.lines(data.QUESTIONS, len(texts))):
        costs["plain"].append(timed(db.rows, top_five(), texts[i]))
        other.rows(f"{INSERT}; DELETE FROM search WHERE rowid = ?", new, 1000 * i + 1)
        costs["write"].append(timed(db.rows, top_five(), texts[i - 100]))
        db.rows("BEGIN")
        db.rows(INSERT, new)
        db.rows(f"{top_five()}; ROLLBACK", new)
        costs["rollback"].append(timed(db.rows, top_five(), texts[i - 200]))
    return costs


def of_another_model(file: Path) -> list[Cost]:
    """Queries on an index whose sketches this release cannot use."""
    Database(file).rows("UPDATE search_config SET sketch_version = 0")
    return ask(file, "1")


def best_scores(condition: str) -> dict[str, list[float]]:
    """For every fifth query, the five highest sts_scores of the rows that pass, by a cross join."""
    db = Database()
    db.rows(f"CREATE TABLE texts({COLUMNS})")
    db.insert("INSERT INTO texts VALUES (?, ?, ?, ?)", rows())
    db.rows(f"DELETE FROM texts WHERE NOT ({condition})")
    db.add_texts(dict.fromkeys(queries()[::5]), "queries")
    # A first pass over a few rows gives a floor, which spares sorting every score.
    db.rows(
        """CREATE TABLE floors AS SELECT body, coalesce((
               SELECT score FROM (SELECT sts_score(queries.body, few.body) AS score
                                  FROM (SELECT body FROM texts LIMIT 4000) AS few)
               ORDER BY score DESC LIMIT 1 OFFSET 4), 0) AS floor FROM queries"""
    )
    scores = defaultdict(list)
    for query, score in db.rows(
        """SELECT floors.body, sts_score(floors.body, texts.body) AS score
           FROM texts CROSS JOIN floors WHERE score >= floor"""
    ):
        scores[query].append(score)
    return {query: sorted(found)[-5:] for query, found in scores.items()}


def sqlite_vec_scan(kind: str) -> list[Cost]:
    """A scan costs the same whatever the numbers, so the vectors are random."""
    import numpy as np
    import sqlite_vec

    chance, (size, reader) = np.random.default_rng(0), VECTORS[kind]
    vectors = ((chance.random(size // 4, np.float32).tobytes(),) for _ in range(400_000))
    with TemporaryDirectory(dir=data.CACHE) as folder:
        db = Database(Path(folder, "vec.db"), sqlite_vec.loadable_path())
        db.rows(f"CREATE VIRTUAL TABLE search USING vec0(embedding {kind}[256])")
        asked = [next(vectors)[0] for _ in range(15)]
        db.insert(f"INSERT INTO search(embedding) VALUES ({reader}(?))", vectors)
        return each(
            db, f"SELECT rowid FROM search WHERE embedding MATCH {reader}(?) AND k = 5", asked
        )


def millis(costs: Sequence[Cost]) -> str:
    """The median time."""
    return f"{number(1e3 * median(cost.cpu for cost in costs))} ms"


def index(run: Run) -> str:
    """An index with the method score, with 400,000 rows."""
    with TemporaryDirectory(dir=data.CACHE) as folder:
        file = Path(folder, "index.db")
        built = fresh(build, file)
        first = best(first_query, file)
        answers = {name: fresh(ask, file, condition) for name, condition in FILTERS.items()}
        writes = fresh(around_writes, file)
        outdated = fresh(of_another_model, file)
    db, texts = Database(), queries()
    # These tell whether a kept cross join still holds.
    scores = [db.value("SELECT sts_score(?, ?)", text, texts[0]) for text in texts]

    def recall(name: str) -> str:
        measure = partial(fresh, best_scores, FILTERS[name])
        exact = remembered(run.reuse, ("top five", FILTERS[name], scores), measure)
        found = dict(zip(texts, answers[name], strict=True))
        hits = sum(score >= exact[text][0] for text in exact for (score,) in found[text].result)
        return f"{number(100 * hits / sum(map(len, exact.values())))}%"

    searches = [["`sts_index`", name, millis(answers[name]), recall(name)] for name in FILTERS]
    for kind in VECTORS:
        costs = remembered(run.reuse, ("sqlite-vec", kind), partial(fresh, sqlite_vec_scan, kind))
        searches.append([f"sqlite-vec, {kind}", "None", millis(costs), ""])
    others = prose(
        f"""Inserting the rows takes {number(built.cpu)} s, and {number(built.result)} bytes each beyond
        the text. A connection's first query takes {number(1e3 * first.cpu)} ms, or
        {number(outdated[0].cpu)} s if the sketches are another model's (then {millis(outdated)}), and
        the process holds {number(answers["None"][-1].peak)} MB. Where a query takes
        {millis(writes["plain"])}, it takes {millis(writes["write"])} after another connection's write
        and {millis(writes["rollback"])} after a rollback."""
    )
    return f"{table(['Top 5 by', 'Filter', 'Median', 'Of the exact 5'], searches)}\n\n{others}"
