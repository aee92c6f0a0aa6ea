"""`sts_pairs` over a Dask cluster. Every worker needs this package, but no shared disk."""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from typing import Any

import dask
import dask.bag

from . import load

Row = tuple[Any, str | None]
Pair = tuple[Any, Any, float]
# A row, and a bit for each shard that holds a copy of it.
Copy = tuple[Any, str, int]


def pairs(rows: dask.bag.Bag, threshold: float | None = None, *, keys: int = 3) -> dask.bag.Bag:
    """The pairs `(a_id, b_id, score)` that `sts_pairs` finds among rows `(id, text)`.

    Each pair comes once, with `a_id < b_id`. Rows are shuffled into as many shards as the bag has
    partitions: a row goes to one shard for each of the keys that `sts_keys` gives it, up to `keys`,
    from 1 to 4. Rows that share no shard are not compared, so more keys find more pairs.
    """
    if not 1 <= keys <= 4:
        raise ValueError(f"keys must be from 1 to 4, not {keys}")
    count = rows.npartitions
    split = dask.delayed(_split, nout=count)
    pieces = [list(split(part, count, keys)) for part in rows.to_delayed()]
    shards = enumerate(zip(*pieces, strict=True))
    return dask.bag.from_delayed([dask.delayed(_search)(at, threshold, *its) for at, its in shards])


def _connect() -> closing[sqlite3.Connection]:
    db = sqlite3.connect(":memory:")
    load(db)
    return closing(db)


def _fill(db: sqlite3.Connection, rows: Iterable[tuple[Any, ...]]) -> None:
    """Makes the table `t(body)`, whose rowids are the places of `rows`."""
    db.execute("CREATE TABLE t(body)")
    db.executemany("INSERT INTO t(rowid, body) VALUES (?, ?)", enumerate(row[1] for row in rows))


def _split(part: Iterable[Row], count: int, keys: int) -> list[list[Copy]]:
    """The copies of one partition's rows, for each of `count` shards."""
    rows = [(id_, text) for id_, text in part if text is not None]
    shards: list[list[Copy]] = [[] for _ in range(count)]
    with _connect() as db:
        _fill(db, rows)
        lists = db.execute("SELECT sts_keys(body) FROM t ORDER BY rowid")
        found = json.loads(f"[{','.join(one for (one,) in lists)}]")
    for (id_, text), own in zip(rows, found, strict=True):
        homes, bits = {key % count for key in own[:keys]}, 0
        for home in homes:
            bits |= 1 << home
        for home in homes:
            shards[home].append((id_, text, bits))
    return shards


def _search(shard: int, threshold: float | None, *pieces: list[Copy]) -> list[Pair]:
    """The pairs of one shard, less those that an earlier shard holds too."""
    rows = [row for piece in pieces for row in piece]
    earlier, found = (1 << shard) - 1, []
    with _connect() as db:
        _fill(db, rows)
        # Dask supplies the threads.
        query = """SELECT * FROM sts_pairs('t', 'body', ?, '{"threads":1}')"""
        for a, b, score in db.execute(query, (threshold,)):
            (a_id, _, a_bits), (b_id, _, b_bits) = rows[a], rows[b]
            if not a_bits & b_bits & earlier:
                found.append((min(a_id, b_id), max(a_id, b_id), score))
    return found
