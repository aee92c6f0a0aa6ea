"""The method `search` over 400,000 rows, beside FTS5's OR of the same words."""

from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from .. import data, fts5
from ..host import Database
from ..report import Run, number, table
from .index import FILTERS, each, millis, queries, rows
from .process import Cost, fresh, timed

COLUMNS = "body, half UNINDEXED, owner UNINDEXED, stamp UNINDEXED"
FURTHER_CONNECTIONS = 4


class System(NamedTuple):
    module: str
    query: Callable[[str], str]


SYSTEMS = {
    "`sts_index`": System(f"sts_index({COLUMNS})", str),
    "FTS5": System(fts5.module(COLUMNS), fts5.query),
}


def top_five(condition: str = "1") -> str:
    return f"SELECT rowid FROM search(?) WHERE {condition} ORDER BY rank LIMIT 5"


def build(file: Path, system: System) -> Cost:
    """The result is the file's bytes a row, beyond the text."""
    db, stock = Database(file), list(rows())
    db.rows(f"CREATE VIRTUAL TABLE search USING {system.module}")
    cost = timed(db.insert, "INSERT INTO search VALUES (?, ?, ?, ?)", stock)
    text_bytes = sum(len(row[0].encode()) for row in stock)
    return cost._replace(result=(file.stat().st_size - text_bytes) / len(stock))


def first_query(file: Path, query: str) -> Cost:
    return timed(Database(file).rows, top_five(), query)


def ask(file: Path, condition: str, texts: list[str]) -> list[Cost]:
    return each(Database(file), top_five(condition), texts)


def growth(file: Path, texts: list[str]) -> tuple[float, float]:
    """What the process grows by, in MB, for a first connection and for each further one."""
    connections = []

    def connect(count: int) -> None:
        for _ in range(count):
            connections.append(Database(file))
            each(connections[-1], top_five(), texts)

    first = timed(connect, 1).grew
    return first, timed(connect, FURTHER_CONNECTIONS).grew / FURTHER_CONNECTIONS


def commits(file: Path) -> list[Cost]:
    db = Database(file)
    db.rows("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
    return each(db, "INSERT INTO search(body) VALUES (?)", list(data.lines(data.QUESTIONS, 1000)))


def measure(system: System) -> dict[str, str]:
    texts = [system.query(text) for text in queries()]
    with TemporaryDirectory(dir=data.CACHE) as folder:
        file = Path(folder, "index.db")
        built = fresh(build, file, system)
        firsts = [fresh(first_query, file, text) for text in texts[::15]]
        later = fresh(ask, file, "1", texts)
        filtered = {
            f"With a filter: {name.lower()}": millis(fresh(ask, file, FILTERS[name], texts[::5]))
            for name in ("A tenth, by a range", "A thousandth")
        }
        first, further = fresh(growth, file, texts[::10])
        written = fresh(commits, file)
    slowest = sorted(cost.cpu for cost in later)[len(later) * 95 // 100]
    return {
        "A process's first query": millis(firsts),
        "Later queries": millis(later),
        "Their 95th percentile": f"{number(1e3 * slowest)} ms",
        **filtered,
        "Memory of a first query": f"{number(median(cost.grew for cost in firsts))} MB",
        "Memory of a connection, with the library's pages": f"{number(first)} MB",
        "Memory of each further connection": f"{number(further)} MB",
        "Inserting the rows": f"{number(built.cpu)} s",
        "Committing one more": millis(written),
        "Bytes a row, beyond the text": number(built.result),
    }


def retrieval(_: Run) -> str:
    """The method search, with 400,000 rows."""
    ours, theirs = (measure(system) for system in SYSTEMS.values())
    return table(["", *SYSTEMS], ([name, ours[name], theirs[name]] for name in ours))
