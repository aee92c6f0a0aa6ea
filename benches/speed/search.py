"""What it costs to deduplicate whole tables, beside a peer and on tables of awkward shapes."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from .. import data, peers
from ..host import Database
from ..report import Run, number, table
from . import tables
from .process import Cost, best, fresh, remembered, timed
from .recall import holding, options

DUPLICATES = "SELECT count(*) FROM sts_duplicates('texts', 'body', NULL, ?)"


def all_questions() -> list[str]:
    return list(data.lines(data.QUESTIONS))


def deduplicate(make: Callable[[], list[str]], method: str) -> Cost:
    """The result is the number of rows that can go."""
    return timed(holding(make()).value, DUPLICATES, options(method))


def semhash_pass(backend: str) -> Cost:
    # Its HNSW library starts a thread for each core, and has no setting for that.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    from semhash import SemHash

    texts, encode = all_questions(), peers.wordllama()
    model: Any = SimpleNamespace(encode=lambda batch, **_: encode(batch))

    def work() -> int:
        index = SemHash.from_records(texts, model=model, ann_backend=backend)
        return len(index.self_deduplicate().filtered)

    return timed(work)


def semhash(run: Run) -> str:
    """sts_duplicates beside semhash."""
    costs = {
        f"semhash, {name}": remembered(run.reuse, backend, partial(fresh, semhash_pass, backend))
        for name, backend in (("brute force", "basic"), ("HNSW", "usearch"))
    }
    fastest = min(cost.cpu for cost in costs.values())
    for method in run.methods:
        costs[f"Ours, `{method}`"] = best(deduplicate, all_questions, method)
    rows = [
        [
            name,
            f"{cost.result:,}",
            number(cost.cpu),
            f"{number(fastest / cost.cpu)}×",
            number(cost.peak),
        ]
        for name, cost in costs.items()
    ]
    return table(["System", "Rows removed", "Seconds", "Speed", "Peak MB"], rows)


def write_sentences(file: Path, size: int) -> None:
    Database(file).add_texts(tables.sentences(size))


def deduplicate_file(file: Path, method: str, threads: int) -> Cost:
    return timed(Database(file).value, DUPLICATES, options(method, threads=threads))


def growth(method: str, sizes: tuple[int, ...], threads: tuple[int, ...]) -> list[list[Cost]]:
    costs = []
    for size in sizes:
        with TemporaryDirectory(dir=data.CACHE) as folder:
            file = Path(folder, "texts.db")
            fresh(write_sentences, file, size)
            costs.append([best(deduplicate_file, file, method, count) for count in threads])
    return costs


def scaling(run: Run) -> str:
    """sts_duplicates as a table grows."""
    method, sizes = run.methods[0], (40_000, 400_000)
    costs = growth(method, sizes, (1, 2))
    rows = [
        [
            f"{size:,}",
            number(one.cpu),
            f"{number(one.cpu / costs[0][0].cpu)}×",
            f"{number(one.wall / two.wall)}×",
            number(one.grew),
        ]
        for size, (one, two) in zip(sizes, costs, strict=True)
    ]
    head = [
        f"Rows, method `{method}`",
        "Seconds",
        "Over 40,000",
        "Two threads over one",
        "MB added",
    ]
    return table(head, rows)


def millions(run: Run) -> str:
    """sts_duplicates on ten million rows, which takes minutes and 6 GB."""
    sizes = (400_000, 10_000_000)
    costs = [cost for [cost] in growth(run.methods[0], sizes, (1,))]
    rows = [
        [f"{size:,}", number(cost.cpu), f"{number(cost.cpu / costs[0].cpu)}×", number(cost.peak)]
        for size, cost in zip(sizes, costs, strict=True)
    ]
    return table(["Rows", "Seconds", "Over 400,000", "Peak MB"], rows)


def shapes(run: Run) -> str:
    """sts_duplicates on tables of awkward shapes, in seconds."""
    makers: dict[str, Callable[[], list[str]]] = {
        "10,000 titles from 45 words": partial(tables.titles, 10_000),
        "100,000 such titles": partial(tables.titles, 100_000),
        "100,000 rows of one template": partial(tables.orders, 100_000),
        "1,000 paragraphs of 130 words": partial(tables.paragraphs, 130, 1000),
        "1,000 of 1,500 words": partial(tables.paragraphs, 1500, 1000),
    }

    def seconds(name: str, method: str) -> str:
        # The aligner's search loses no pair, and so has to look at most pairs of a catalogue.
        if method == "align" and name == "100,000 such titles" and not run.large:
            return ""
        return number(fresh(deduplicate, makers[name], method).cpu)

    rows = [[name, *(seconds(name, method) for method in run.methods)] for name in makers]
    return table(["Table", *(f"`{method}`" for method in run.methods)], rows)
