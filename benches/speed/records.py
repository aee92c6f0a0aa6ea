"""What it costs to match two tables of things, to fit a model, and to deduplicate people."""

import json
import random
from functools import partial
from itertools import accumulate
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory

from .. import data, people, splink_models
from ..accuracy.records import pairwise
from ..host import Database
from ..report import Run, fraction, number, table
from . import tables
from .process import Cost, best, fresh, remembered, timed

SIZES = (10_000, 100_000)
PEOPLE = (10_000, 100_000)
MILLION = 1_000_000
LABELS = 200
#: rapidfuzz is timed on this many rows of A against all of B, and its time scaled to the rest.
PEER_ROWS = 1000
COLUMNS = json.dumps(["name", "brand", "price"])
MATCH = """SELECT 2.0 * sum(a_id = b_id) / (count(b_id) + (SELECT count(*) FROM a JOIN b USING (id)))
    FROM sts_match('a', ?1, 'b', ?1, NULL, '{"threads":1}')"""
FIT = """SELECT pairs FROM sts_fit('mine', 'labels', 'a', ?1, 'b', ?1, '{"threads":1}')"""


def write_catalogues(file: Path, size: int) -> None:
    """Two lists of made-up products, half of which are in both under one `id`, and some labels.

    Products come in families of four that differ in one word and in their codes.
    """
    draw, text = random.Random(3), " ".join(data.lines(data.QUESTIONS))
    words = tables.distinct(word for word in text.lower().split() if word.isalpha())
    # A word is drawn in inverse proportion to its rank, as in real text.
    weights = list(accumulate(1 / (rank + 20) for rank in range(len(words))))
    brands, db = draw.sample(words, 500), Database(file)
    rows: dict[str, list[tuple[object, ...]]] = {"a": [], "b": []}
    for key in range(size * 3 // 2):
        if key % 4 == 0:
            brand = draw.choice(brands)
            line = " ".join(draw.choices(words, cum_weights=weights, k=draw.randint(3, 6)))
            series = "".join(draw.choices(ascii_uppercase, k=2)) + f"-{draw.randrange(1000)}"
        name, code = f"{brand} {line} {draw.choice(tables.CATALOGUE)}", f"{series}{key % 4}"
        price = draw.uniform(5, 500)
        if key % 3 != 0:
            rows["a"].append((key, f"{name} {code}", brand, round(price, 2)))
        if key % 3 != 1:
            name = f"{code.replace('-', '')} {tables.lightly_edited(name, draw)}"
            price *= draw.uniform(0.85, 1.15)
            rows["b"].append((key, name, draw.choice([brand, None]), round(price, 2)))
    for side, values in rows.items():
        db.rows(f"CREATE TABLE {side}(id INTEGER PRIMARY KEY, name, brand, price)")
        db.insert(f"INSERT INTO {side} VALUES (?, ?, ?, ?)", values)
    db.rows(
        f"""CREATE TABLE labels AS SELECT a.id AS a_id, b.id AS b_id, a.id = b.id AS same
            FROM a JOIN b ON b.id IN (a.id, a.id + 1) LIMIT {LABELS}"""
    )


def query(file: Path, sql: str) -> Cost:
    return timed(Database(file).value, sql, COLUMNS)


def token_sets(file: Path) -> float:
    """The seconds that rapidfuzz needs for the names alone."""
    from rapidfuzz import fuzz, process, utils

    a, b = ([row[0] for row in Database(file).rows(f"SELECT name FROM {side}")] for side in "ab")
    scorer, processor = fuzz.token_set_ratio, utils.default_process
    cost = timed(lambda: process.cdist(a[:PEER_ROWS], b, scorer=scorer, processor=processor))
    return cost.cpu * len(a) / PEER_ROWS


def matching(run: Run) -> str:
    """sts_match and sts_fit beside rapidfuzz."""
    rows = []
    for size in SIZES:
        with TemporaryDirectory(dir=data.CACHE) as folder:
            file, shape = Path(folder, "products.db"), f"{size:,} × {size:,}"
            fresh(write_catalogues, file, size)
            if size == SIZES[0]:
                seconds = remembered(run.reuse, "cdist", partial(fresh, token_sets, file))
                rows.append([shape, "rapidfuzz `cdist`", number(seconds), "", ""])
            match, fit = best(query, file, MATCH), best(query, file, FIT)
        found = fraction(match.result, 3)
        rows.append([shape, "`sts_match`", number(match.cpu), number(match.peak), found])
        rows.append(
            [shape, f"`sts_fit`, {fit.result} labels", number(fit.cpu), number(fit.peak), ""]
        )
    return table(["Rows", "System", "Seconds", "Peak MB", "F1"], rows)


def write_people(folder: Path, size: int) -> list[str]:
    """Writes the same rows for SQLite and for Splink, and returns whose each is."""
    from pyarrow import parquet

    rows, db = people.with_copies(size), Database(folder / "people.db")
    values = [row[1:] for row in rows]
    db.rows(f"CREATE TABLE people({', '.join(people.COLUMNS)})")
    db.insert(f"INSERT INTO people VALUES ({', '.join('?' * len(people.COLUMNS))})", values)
    parquet.write_table(splink_models.frame(people.COLUMNS, values), folder / "people.parquet")
    return [row[0] for row in rows]


def our_groups(folder: Path) -> Cost:
    sql = """SELECT id, kept_id FROM sts_groups('people', ?, NULL, '{"method":"record","threads":1}')"""
    return timed(Database(folder / "people.db").rows, sql, json.dumps(people.COLUMNS))


def splink_groups(folder: Path) -> Cost:
    import splink  # noqa: F401 (loading it is not timed)
    from pyarrow import parquet

    return timed(splink_models.link, "people", [parquet.read_table(folder / "people.parquet")])


def persons(run: Run) -> str:
    """sts_groups on people, beside Splink."""
    rows = []
    for size in (*PEOPLE, *[MILLION] * run.large):
        with TemporaryDirectory(dir=data.CACHE) as name:
            entities = fresh(write_people, Path(name), size)
            theirs = remembered(
                run.reuse, ("splink", size), partial(best, splink_groups, Path(name))
            )
            costs = {"Splink": theirs, "`sts_groups`": best(our_groups, Path(name))}
        for system, cost in costs.items():
            precision, recall, _ = pairwise(cost.result, [entities])
            rows.append(
                [f"{size:,}", system, number(cost.cpu), number(cost.peak), precision, recall]
            )
    return table(["Rows", "System", "Seconds", "Peak MB", "Precision", "Recall"], rows)
