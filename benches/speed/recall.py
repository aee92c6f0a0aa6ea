"""What the default search finds of the pairs that a cross join would, on tables of every shape."""

import json
import random
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from .. import data
from ..host import Database
from ..report import DEFAULT_THRESHOLDS, Run, number, prose, table
from . import tables
from .process import Cost, best, fresh, remembered, timed

Pairs = set[tuple[str, str]]
LOWER = 0.15


def options(method: str, **others: object) -> str:
    return json.dumps({"method": method, "threads": 1, **others})


def holding(texts: list[str]) -> Database:
    db = Database()
    db.add_texts(texts)
    return db


@cache
def behaviour(method: str) -> list[Any]:
    """Some thousands of scores, which tell whether a kept brute-force answer still holds."""
    db = Database()
    db.add_pairs("", data.pairs("pairs/quora-dev"))
    return db.rows(f"SELECT sts_{method}(a, b) FROM pairs")


def sample(name: str) -> list[str]:
    """The real tables are shuffled, so their first rows are a random sample."""
    return tables.REAL[name]()[: 3000 if name in ("Quora questions", "Shell commands") else 1500]


def search(
    texts: list[str], among: list[str], method: str, lower: float = 0, exact: bool = False
) -> Cost:
    """Times sts_pairs on `texts` in a random order, at `lower` under the default threshold. The
    result is its pairs within `among`."""
    texts = random.Random(0).sample(texts, len(texts))
    db, wanted = holding(texts), set(among)
    db.rows("CREATE TABLE wanted(id INTEGER PRIMARY KEY)")
    ids = ((id_,) for id_, text in enumerate(texts, 1) if text in wanted)
    db.insert("INSERT INTO wanted VALUES (?)", ids)
    sql = """SELECT a_id, b_id FROM sts_pairs('texts', 'body', ?, ?)
             WHERE +a_id IN wanted AND +b_id IN wanted"""
    cost = timed(db.rows, sql, DEFAULT_THRESHOLDS[method] - lower, options(method, exact=exact))
    pairs = ((texts[a - 1], texts[b - 1]) for a, b in cost.result)
    return cost._replace(result={(min(pair), max(pair)) for pair in pairs})


def truth(run: Run, name: str, method: str, lower: float = 0) -> Pairs:
    """Every pair within a table's sample."""
    rows = sample(name)
    key = ("truth", rows, method, lower, behaviour(method))
    return remembered(run.reuse, key, lambda: search(rows, rows, method, lower, exact=True).result)


def share(found: set[Any], wanted: set[Any]) -> str:
    return f"{len(found & wanted) / max(len(wanted), 1):.1%} of {len(wanted):,}"


def recall(run: Run) -> str:
    """The share of the true pairs that sts_pairs finds in real tables."""
    methods = [method for method in run.methods if method != "align"]
    truths = {(name, m): truth(run, name, m) for name in tables.REAL for m in methods}
    rows = []
    for name, load in tables.REAL.items():
        texts = load()
        found = {m: fresh(search, texts, sample(name), m).result for m in methods}
        rows.append([name, f"{len(texts):,}", *(share(found[m], truths[name, m]) for m in methods)])

    name = "Quora questions"
    texts = tables.REAL[name]()
    found = {m: fresh(search, texts, sample(name), m, LOWER).result for m in methods}
    cells = [share(found[m], truth(run, name, m, LOWER)) for m in methods]
    rows.append([f"Questions, threshold {LOWER} lower", f"{len(texts):,}", *cells])

    samples = [text for name in tables.REAL for text in sample(name)]
    texts = tables.distinct([*samples, *tables.sentences(400_000)], 400_000)
    found = {m: fresh(search, texts, samples, m).result for m in methods}
    cells = [
        share(found[m], {pair for name in tables.REAL for pair in truths[name, m]}) for m in methods
    ]
    rows.append(["All the samples, among other sentences", f"{len(texts):,}", *cells])
    return table(["Table", "Rows", *(f"`{method}`" for method in methods)], rows)


def copies(make: Callable[[], list[str]], method: str) -> Cost:
    """Joins a table with 500 copies of its rows and 1,000 light edits. The result is the share found
    of the copies, and of those edits that reach the threshold."""
    texts, draw = make(), random.Random(3)
    originals = draw.sample(range(len(texts)), min(1500, len(texts)))
    split = len(originals) // 3
    changed = [texts[at] for at in originals[:split]]
    changed += [tables.lightly_edited(texts[at], draw) for at in originals[split:]]
    db = holding(texts)
    db.add_texts(changed, "copies")
    sql = "SELECT a_id - 1, b_id - 1 FROM sts_join('copies', 'body', 'texts', 'body', NULL, ?)"
    cost = timed(db.rows, sql, options(method))
    found, pairs = set(cost.result), list(enumerate(originals))
    score = partial(db.value, f"SELECT sts_{method}(?, ?)")
    edits = [
        (a, b)
        for a, b in pairs[split:]
        if score(changed[a], texts[b]) >= DEFAULT_THRESHOLDS[method]
    ]
    shares = [len(found & set(part)) / len(part) for part in (pairs[:split], edits)]
    return cost._replace(result=shares)


def edits(run: Run) -> str:
    """Copies and light edits, joined with tables of awkward shapes."""
    shapes: list[Callable[[], list[str]]] = [
        *(partial(make, n) for make in (tables.titles, tables.orders) for n in (30_000, 400_000)),
        partial(tables.wrapped, "footer", 30_000),
        partial(tables.paragraphs, 270, 3000),
    ]
    found = [fresh(copies, make, run.methods[0]).result for make in shapes]
    copied, edited = map(min, zip(*found, strict=True))
    return prose(
        f"""On the worst of six made-up tables (titles and templates of 30,000 and 400,000 rows,
        footers and paragraphs), `sts_join` finds {copied:.1%} of 500 copies, and {edited:.1%} of the
        light edits that reach the threshold: a typo, or a word moved, dropped or added."""
    )


def wrappers(run: Run) -> str:
    """The same questions, each inside one footer, form or prompt."""

    def compare(size: int) -> list[list[str]]:
        bare, rows = tables.questions(size), []
        plain = best(search, bare, bare, "same")
        for name in tables.WRAPPERS:
            texts = tables.wrapped(name, size)
            cost, inner = best(search, texts, texts, "same"), dict(zip(texts, bare, strict=True))
            found = {tuple(sorted((inner[a], inner[b]))) for a, b in cost.result}
            overlap = len(found & plain.result) / len(found | plain.result)
            time = f"{number(cost.cpu / plain.cpu)}×"
            rows.append([f"A {name}, {size:,} rows", f"{overlap:.1%}", time])
        return rows

    head = ["Around every question", "Pairs unchanged", "Time over the bare questions"]
    return table(head, compare(2000) + compare(30_000))
