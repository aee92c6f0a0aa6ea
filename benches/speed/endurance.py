"""Long runs of the scalar functions: memory over time, and connections side by side."""

import time
from concurrent.futures import ThreadPoolExecutor

from .. import data
from ..host import Database
from ..report import Run, number, prose
from .process import fresh, peak_memory


def peaks_over_time(methods: tuple[str, ...], sizes: tuple[int, ...]) -> list[float]:
    """Peak memory after so many million sentences, each ending in a word not seen before."""
    db = Database()
    db.add_texts(data.lines(data.QUESTIONS))
    size = db.value("SELECT count(*) FROM texts")
    calls = " ".join(
        f"WHEN {turn} THEN sts_{method}(a.body || ' q' || n, b.body || ' z' || n)"
        for turn, method in enumerate(methods)
    )
    sql = f"""
        WITH RECURSIVE numbers(n) AS (SELECT ?1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?2)
        SELECT sum(CASE n % {len(methods)} {calls} END) FROM numbers
        CROSS JOIN texts a ON a.rowid = 1 + n % {size}
        CROSS JOIN texts b ON b.rowid = 1 + (n + 1) % {size}"""
    peaks = []
    for done, millions in zip((0, *sizes), sizes, strict=False):
        db.value(sql, done * 500_000 + 1, millions * 500_000)
        peaks.append(peak_memory())
    return peaks


def side_by_side(expression: str, threads: int) -> float:
    """Wall time for each of some connections to score the same 100,000 pairs at once."""
    texts = list(data.lines(data.SENTENCES, 200_000))
    connections = [Database() for _ in range(threads)]
    for db in connections:
        halves = zip(texts[::2], texts[1::2], strict=True)
        db.add_pairs("", (data.Pair(0, a, b) for a, b in halves))
    with ThreadPoolExecutor(threads) as pool:
        started = time.perf_counter()
        list(pool.map(lambda db: db.value(f"SELECT sum({expression}) FROM pairs"), connections))
        return time.perf_counter() - started


def endurance(run: Run) -> str:
    """Memory over millions of distinct sentences, and connections on two threads."""
    sizes = (1, 10) if run.large else (1, 3)
    peaks = fresh(peaks_over_time, run.methods, sizes)
    call = f"sts_{run.methods[0]}"
    one, two = (fresh(side_by_side, f"{call}(a, b)", threads) for threads in (1, 2))
    return prose(
        f"""With a new word in every sentence and the functions taking turns, the process holds
        {number(peaks[0])} MB after {sizes[0]} million sentences and {number(peaks[1])} MB after
        {sizes[1]} million. Beside a second connection, `{call}` runs at {one / two:.0%} of its
        speed alone."""
    )
