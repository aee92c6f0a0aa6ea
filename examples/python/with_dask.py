"""Spreads scoring and deduplication over Dask workers, each of which loads the extension.

Prints CSV. `score` reads the columns a,b; `pairs`, `duplicates` and `groups` read one text a line,
and number the lines from 1. Every worker needs the sqlite-sts wheel, but no shared disk.

Topics and the method `record` judge a row by the whole table, so they cannot be split this way.
"""

import argparse
import csv
import itertools
import json
import sqlite3
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import dask
import dask.bag
import sqlite_sts
from dask.distributed import Client

Row = tuple[int, str]
Pair = tuple[int, int, float]

# `exact` makes the result independent of how the rows are split. Dask supplies the threads.
OPTIONS = json.dumps({"exact": True, "threads": 1})


def connect(**tables: Iterable[Row]) -> closing[sqlite3.Connection]:
    """A database in this worker's memory, holding these tables."""
    db = sqlite3.connect(":memory:")
    sqlite_sts.load(db)
    for name, rows in tables.items():
        db.execute(f"CREATE TABLE {name}(id INTEGER PRIMARY KEY, body)")
        db.executemany(f"INSERT INTO {name} VALUES (?, ?)", rows)
    return closing(db)


def score_partition(pairs: Iterable[list[str]]) -> list[tuple[str, str, float]]:
    with connect() as db:
        return [db.execute("SELECT ?1, ?2, sts_score(?1, ?2)", pair).fetchone() for pair in pairs]


def pairs_within(rows: Iterable[Row], threshold: float | None) -> list[Pair]:
    query = "SELECT a_id, b_id, score FROM sts_pairs('a', 'body', ?, ?)"
    with connect(a=rows) as db:
        return db.execute(query, (threshold, OPTIONS)).fetchall()


def pairs_across(a: Iterable[Row], b: Iterable[Row], threshold: float | None) -> list[Pair]:
    query = """SELECT min(a_id, b_id), max(a_id, b_id), score
               FROM sts_join('a', 'body', 'b', 'body', ?, ?)"""
    with connect(a=a, b=b) as db:
        return db.execute(query, (threshold, OPTIONS)).fetchall()


def find_pairs(rows: dask.bag.Bag, threshold: float | None) -> list[Pair]:
    """The rows of `sts_pairs`, in order: a task for each partition, and one for each two."""
    parts = rows.to_delayed()
    tasks = [dask.delayed(pairs_within)(part, threshold) for part in parts]
    for a, b in itertools.combinations(parts, 2):
        tasks.append(dask.delayed(pairs_across)(a, b, threshold))
    return sorted(itertools.chain.from_iterable(dask.compute(*tasks)))


def duplicates(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """(id, kept_id, score) for each row that matches an earlier row which is kept: the first."""
    dropped = set()
    for earlier, later, score in sorted(pairs, key=lambda pair: (pair[1], pair[0])):
        if earlier not in dropped and later not in dropped:
            dropped.add(later)
            yield later, earlier, score


def groups(count: int, pairs: Iterable[Pair]) -> Iterator[tuple[int, int, int]]:
    """(id, kept_id, size) for each of `count` rows, as `sts_groups` gives them."""
    kept = {row: row for row in range(1, count + 1)}
    kept.update((row, kept_id) for row, kept_id, _ in duplicates(pairs))
    sizes = Counter(kept.values())
    return ((row, kept_id, sizes[kept_id]) for row, kept_id in kept.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["score", "pairs", "duplicates", "groups"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--threshold", type=float, help="default: that of sts_pairs")
    parser.add_argument("--partitions", type=int, default=4)
    parser.add_argument("--scheduler", help="a cluster's address; default: two local workers")
    args = parser.parse_args()

    with args.file.open(encoding="utf-8-sig", newline="") as file:
        lines = enumerate((line.rstrip("\r\n") for line in file), start=1)
        items = list(csv.reader(file) if args.job == "score" else lines)
    bag = dask.bag.from_sequence(items, npartitions=args.partitions)

    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with Client(args.scheduler) if args.scheduler else Client(**local):
        if args.job == "score":
            results = bag.map_partitions(score_partition).compute()
        else:
            results = find_pairs(bag, args.threshold)
    if args.job == "duplicates":
        results = duplicates(results)
    elif args.job == "groups":
        results = groups(len(items), results)
    csv.writer(sys.stdout).writerows(results)


if __name__ == "__main__":
    main()
