"""Importing and counting large resources, and scoring against them."""

import random
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from .. import data
from ..host import Database
from ..report import Run, number, prose
from .process import Cost, best, fresh, timed
from .scoring import each_row, first_score, micros, quora

DIMENSIONS = 300


def write_vectors(file: Path, size: int) -> None:
    """GloVe text for the real file's words and made-up ones, shuffled, with random vectors."""
    chance = random.Random(0)
    words = {line.split(" ", 1)[0] for line in data.lines(data.GLOVE) if line.isascii()}
    while len(words) < size:
        words.add("".join(chance.choices(ascii_lowercase, k=9)))
    vectors = [
        " ".join(f"{chance.gauss(0, 0.4):.4f}" for _ in range(DIMENSIONS)) for _ in range(4096)
    ]
    with file.open("w", encoding="utf-8") as out:
        for word in chance.sample(sorted(words), size):
            out.write(f"{word} {chance.choice(vectors)}\n")


def import_vectors(database: Path, file: Path) -> Cost:
    return timed(Database(database).add_resource, "vectors", "large", file)


def glove_pass(database: Path) -> Cost:
    """The Quora pairs against vectors of which none is cached yet."""
    return each_row(Database(database), "sts_iac(a, b, 'large')")


def vector_costs(run: Run) -> str:
    with TemporaryDirectory(dir=data.CACHE) as folder:
        file, large, glove = (Path(folder, name) for name in ("large.txt", "large.db", "glove.db"))
        fresh(write_vectors, file, 1_000_000 if run.large else 200_000)
        imported = fresh(import_vectors, large, file)
        first = best(first_score, "sts_iac(?, ?, 'large')", large)
        size = large.stat().st_size
        fresh(import_vectors, glove, data.path(data.GLOVE))
        quora(glove)
        scored = best(glove_pass, glove)
    return f"""Importing {imported.result:,} generated vectors of {DIMENSIONS} takes
        {number(imported.cpu)} s and {number(imported.peak)} MB, for a file of {number(size / 1e6)} MB.
        They are read on demand, so the first `sts_iac` takes {number(1e3 * first.cpu)} ms. A pair
        with GloVe takes {number(micros(scored))} µs."""


def corpus(copies: int) -> Iterator[str]:
    """Each copy shifts the alphabet one place further, so its words and trigrams are new."""
    for shift in range(copies):
        letters = ascii_lowercase[shift:] + ascii_lowercase[:shift]
        plain = ascii_lowercase + ascii_lowercase.upper()
        cipher = str.maketrans(plain, letters + letters.upper())
        yield from (line.translate(cipher) for line in data.lines(data.SENTENCES))


def count(file: Path, copies: int) -> Cost:
    db = Database(file)
    db.add_texts(corpus(copies))
    return timed(db.rows, "SELECT * FROM sts_count_ngrams('counted', 'texts', 'body')")


def resources(run: Run) -> str:
    """Word vectors and trigram counts in tables."""
    copies = 10 if run.large else 1
    with TemporaryDirectory(dir=data.CACHE) as folder:
        cost = fresh(count, Path(folder, "corpus.db"), copies)
    return prose(
        f"""{vector_costs(run)} Counting the trigrams of {copies * 400_000:,} sentences takes
        {number(cost.cpu)} s and {number(cost.peak)} MB."""
    )
