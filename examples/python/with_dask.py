"""Spreads scoring and deduplication over Dask workers, each of which loads the extension.

Prints CSV. `score` reads the columns a,b; `pairs`, `duplicates` and `groups` read one text a line,
and number the lines from 1. Every worker needs the sqlite-sts wheel, but no shared disk.

Topics and the method `record` judge a row by the whole table, so they cannot be split this way.
"""

import argparse
import csv
import sqlite3
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import dask.bag
import sqlite_sts
import sqlite_sts.cluster
from dask.distributed import Client

Pair = tuple[int, int, float]


def score_partition(pairs: Iterable[list[str]]) -> list[tuple[str, str, float]]:
    with closing(sqlite3.connect(":memory:")) as db:
        sqlite_sts.load(db)
        return [db.execute("SELECT ?1, ?2, sts_score(?1, ?2)", pair).fetchone() for pair in pairs]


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
            results = sorted(sqlite_sts.cluster.pairs(bag, args.threshold).compute())
    if args.job == "duplicates":
        results = duplicates(results)
    elif args.job == "groups":
        results = groups(len(items), results)
    csv.writer(sys.stdout).writerows(results)


if __name__ == "__main__":
    main()
