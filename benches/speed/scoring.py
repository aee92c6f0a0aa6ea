"""The speed of the scalar functions, beside the peers and beside SQLite's own work."""

import platform
from functools import partial
from importlib.metadata import version
from os import cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory

import apsw

from .. import data, peers, plots
from ..accuracy.model import PEARSON, quality
from ..host import Database
from ..report import Run, fraction, number, prose, table
from .process import Cost, best, fresh, remembered, timed

QUORA = ("pairs/quora-train", "pairs/quora-dev")


def machine(_: Run) -> str:
    """Hardware and releases."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    facts = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}
    flags = facts.get("flags", facts.get("Features", "")).split()
    processor = [
        facts.get("model name", platform.processor()),
        platform.machine(),
        f"{cpu_count()} cores",
        *(flag for flag in ("avx2", "avx512_vnni", "asimd", "hypervisor") if flag in flags),
    ]
    packages = ["rapidfuzz", "wordllama", "onnxruntime", "semhash", "sqlite-vec"]
    host = f"SQLite {apsw.sqlite_lib_version()} in APSW, Python {platform.python_version()}"
    return prose(
        f"""sqlite-sts {Database().value("SELECT sts_version()")} on {", ".join(processor)};
        {host}, {platform.system()}; {", ".join(f"{name} {version(name)}" for name in packages)}."""
    )


def quora(file: Path | str = ":memory:") -> Database:
    db = Database(file)
    db.add_pairs("quora", data.pairs(*QUORA))
    return db


def each_row(db: Database, expression: str, source: str = "pairs") -> Cost:
    """The cost of an expression over `source`; the result is the number of rows."""
    return timed(db.value, f"SELECT count({expression}) FROM {source}")


def micros(cost: Cost) -> float:
    return 1e6 * cost.cpu / cost.result


def our_pass(expression: str) -> Cost:
    return each_row(quora(), expression)


def peer_pass(peer: str) -> Cost:
    # A transformer has no cache to warm, so a twentieth of the pairs gives its rate.
    pairs = data.pairs(*QUORA)[:: 20 if peer.startswith("MiniLM") else 1]
    score = peers.SCORERS[peer][1]()
    a, b = [pair.a for pair in pairs], [pair.b for pair in pairs]
    return timed(lambda: len(score(a, b)))


def distinct(run: Run) -> str:
    """Distinct pairs beside the peers."""
    costs = {f"sts_{method}": best(our_pass, f"sts_{method}(a, b)") for method in run.methods}
    for peer in peers.SCORERS:
        reuse = run.reuse and peer.startswith("MiniLM")
        costs[peer] = remembered(reuse, peer, partial(best, peer_pass, peer))
    sets = data.sts_sets("2015") + data.sts_sets("2016")
    points = {
        name: (cost.result / cost.cpu, quality(name, sets, PEARSON)) for name, cost in costs.items()
    }
    plots.accuracy_against_speed(
        run.plots / "speed.svg", {name: at for name, at in points.items() if name != "sts_same"}
    )
    rows = [
        [
            name,
            number(rate),
            number(rate / points["WordLlama"][0]) + "×",
            number(costs[name].peak),
            fraction(pearson, 3),
        ]
        for name, (rate, pearson) in points.items()
    ]
    return table(
        ["System", "Pairs a second", "Over WordLlama", "Process MB", "Pearson, STS 2015-16"], rows
    )


def join_pass(function: str) -> Cost:
    db = quora()
    for side in "ab":
        db.rows(f"CREATE TABLE side_{side} AS SELECT DISTINCT {side} FROM pairs LIMIT 1000")
    return each_row(db, f"{function}(a, b)", "side_a CROSS JOIN side_b")


def statement_pass(function: str, with_tables: bool) -> Cost:
    pairs = [pair[1:] for pair in data.pairs(*QUORA)]
    with TemporaryDirectory(dir=data.CACHE) as folder:
        db = Database(Path(folder, "resources.db") if with_tables else ":memory:")
        if with_tables:
            db.rows("SELECT * FROM sts_init()")
            db.rows("INSERT INTO sts_paraphrases(a, b) VALUES ('sku', 'item')")
        execute, sql = db.connection.cursor().execute, f"SELECT {function}(?, ?)"
        return timed(lambda: len([execute(sql, pair).fetchall() for pair in pairs]))


def first_score(call: str, file: Path | str = ":memory:") -> Cost:
    """Opening a connection, loading the library and scoring one pair."""
    a, b = "A doctor bought a used car on Monday.", "The physician purchased an old automobile."
    return timed(lambda: Database(file).value(f"SELECT {call}", a, b))


def calls(run: Run) -> str:
    """What a pair costs in other ways of calling."""
    columns = []
    for function in (f"sts_{method}" for method in run.methods):
        passes = [
            fresh(join_pass, function),
            *(fresh(statement_pass, function, with_tables) for with_tables in (False, True)),
        ]
        first = best(first_score, f"{function}(?, ?)")
        columns.append([*map(micros, passes), 1e3 * first.cpu])
    names = [
        "1,000 questions against 1,000, µs a pair",
        "One pair a statement from Python, µs",
        "The same, in a file with resource tables",
        "Loading and the first score, ms",
    ]
    rows = [[name, *map(number, row)] for name, *row in zip(names, *columns, strict=True)]
    return table(["Work", *(f"`sts_{method}`" for method in run.methods)], rows)
