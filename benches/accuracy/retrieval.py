"""Whether sts_index finds the rows that answer a query, beside FTS5 and MiniLM."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from statistics import mean
from typing import NamedTuple

from .. import data, fts5, peers
from ..host import Database
from ..report import Run, fraction, table

TOP = 5
RARE_WORDS = 300
WITH_RARE_WORDS = (
    "Question to FAQ entries",
    "Question to paragraphs",
    "Bug title to whole tickets",
)
# A row's searched columns.
Row = tuple[str, ...]
# Queries to the places of their best rows, one more than TOP.
Finder = Callable[[Sequence[str]], list[list[int]]]


class Query(NamedTuple):
    """The places of the rows that answer it, and of the row that it was taken from."""

    text: str
    relevant: set[int]
    own: int | None = None


def read(name: str) -> list[dict[str, str]]:
    name = f"search/{name}" if data.path(f"search/{name}").exists() else f"search/{name}.gz"
    head, *lines = (line.split("\t") for line in data.lines(name))
    return [dict(zip(head, line, strict=True)) for line in lines]


def task(folder: str, asked: str, *columns: str) -> tuple[list[Row], list[Query]]:
    """The ranking was tuned on the first query of each two, so this gives the second."""
    rows = read(f"{folder}/rows.tsv")
    places = {row["id"]: place for place, row in enumerate(rows)}
    queries = []
    for query in read(f"{folder}/queries.tsv")[1::2]:
        own = places[query["id"]] if "id" in query else None
        relevant = {places[key] for key in query["relevant"].split(",")}
        queries.append(Query((query if own is None else rows[own])[asked], relevant, own))
    return [tuple(row[column] for column in columns) for row in rows], queries


def tasks() -> Iterator[tuple[str, list[Row], list[Query]]]:
    yield "Question to FAQ titles", *task("faq", "query", "title")
    yield "Question to FAQ entries", *task("faq", "query", "title", "body")
    yield "Question to paragraphs", *task("paragraphs", "query", "body")
    yield "Three keywords to paragraphs", *task("paragraphs", "keywords", "body")
    yield "Bug title to titles", *task("tickets", "title", "title")
    yield "Bug title to whole tickets", *task("tickets", "title", "title", "body")


def in_sqlite(
    module: Callable[[str], str],
    query: Callable[[str], str],
    rest: str,
    rows: Sequence[Row],
    host: Database | None = None,
) -> Finder:
    db, columns = host or Database(), ", ".join(["title", "body"][: len(rows[0])])
    db.rows(f"CREATE VIRTUAL TABLE search USING {module(columns)}")
    db.insert(f"INSERT INTO search VALUES ({', '.join('?' * len(rows[0]))})", rows)
    sql = f"SELECT rowid - 1 FROM search(?) {rest}"
    return lambda texts: [[place for (place,) in db.rows(sql, query(text))] for text in texts]


def by_minilm(rows: Sequence[Row]) -> Finder:
    """One vector for each row, of its first 256 tokens."""
    vectors = peers.embeddings("MiniLM", [" ".join(row) for row in rows])

    def find(texts: Sequence[str]) -> list[list[int]]:
        cosines = peers.embeddings("MiniLM", texts) @ vectors.T
        return (-cosines).argsort(axis=1, kind="stable")[:, : TOP + 1].tolist()

    return find


def finders(rows: Sequence[Row]) -> dict[str, Finder]:
    ranked, best = f"ORDER BY rank LIMIT {TOP + 1}", f"WHERE k = {TOP + 1}"
    joined = [(" ".join(row),) for row in rows]
    return {
        "`search`": in_sqlite("sts_index({})".format, str, best, rows),
        "`score`": in_sqlite("sts_index({}, method = score)".format, str, best, joined),
        "FTS5": in_sqlite(fts5.module, fts5.query, ranked, rows),
        "MiniLM": by_minilm(rows),
    }


def hits(find: Finder, queries: Sequence[Query], top: int) -> float:
    """The share of queries with a relevant row among the first."""
    found = zip(queries, find([query.text for query in queries]), strict=True)
    others = ((query, [place for place in best if place != query.own]) for query, best in found)
    return mean(not query.relevant.isdisjoint(best[:top]) for query, best in others)


def rare_words(rows: Sequence[Row]) -> list[Query]:
    """A sample of the words that occur in one row."""
    holders = defaultdict(set)
    for place, row in enumerate(rows):
        for word in fts5.words(" ".join(row)):
            holders[word].add(place)
    rare = [Query(word, places) for word, places in holders.items() if len(places) == 1]
    return Random(0).sample(rare, RARE_WORDS)


def answers(_: Run) -> str:
    """Queries with a relevant row in the top five."""
    lines, shares, firsts = [], [], []
    for name, rows, queries in tasks():
        systems = finders(rows)
        shares.append([hits(find, queries, TOP) for find in systems.values()])
        lines.append([name, str(len(queries)), *(fraction(share, 3) for share in shares[-1])])
        if name in WITH_RARE_WORDS:
            firsts.append([hits(find, rare_words(rows), 1) for find in systems.values()])
    for name, count, values in [
        ("Mean", "", shares),
        ("A word of one row, with that row first", str(len(firsts) * RARE_WORDS), firsts),
    ]:
        means = (fraction(mean(column), 3) for column in zip(*values, strict=True))
        lines.append([name, count, *means])
    return table(["Task", "Queries", *systems], lines)
