"""The pairs that may be trained on, and what the Rust code makes of them."""

import json
import re
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, product
from pathlib import Path

import numpy as np

from model import pairs
from model.pairs import Pair, fingerprint

from .network import Floats

ROOT = Path(__file__).resolve().parents[3]
#: For each real table, a head that was fitted without it.
HELD_OUT = Path(__file__).with_name("held_out.npz")


@cache
def held_out(data: Path) -> set[str]:
    """The sentences of every set that is reported on, and of the project's own test cases."""
    files = [*(ROOT / "tests" / "meaning").glob("*.txt"), ROOT / "tests" / "fresh" / "cases.tsv"]
    cases = (text for file in files for text in re.split(r"[|\t\n]", file.read_text()))
    reported = pairs.fingerprints(data, *pairs.REPORT_ONLY, *pairs.DEVELOPMENT)
    return reported | set(map(fingerprint, cases))


def trainable(data: Path, rows: Iterable[Pair]) -> list[Pair]:
    return [row for row in rows if held_out(data).isdisjoint(map(fingerprint, row[1:]))]


def labelled(folder: Path, pattern: str) -> dict[str, list[Pair]]:
    """Pairs labelled 0, 1 or 2 by the rubric, with labels of 0, one half and 1."""
    sets = pairs.read(folder, pattern)
    return {name: [(label / 2, a, b) for label, a, b in rows] for name, rows in sets.items()}


def merges(table: str, texts: Sequence[str]) -> list[Pair]:
    """The pairs of a table's rows that `merges.txt` labels."""
    lines = (line.split() for line in (pairs.STATEMENTS / "merges.txt").read_text().splitlines())
    numbers = (map(int, rest) for name, *rest in lines if name == table)
    return [(label / 2, texts[a - 1], texts[b - 1]) for label, a, b in numbers]


def written() -> list[Pair]:
    """The pairs of `groups.txt`: texts that say the same, and each against each near miss."""
    rows: list[Pair] = []
    for line in (pairs.STATEMENTS / "groups.txt").read_text().splitlines():
        if " || " in line and not line.startswith("#"):
            same, others = (part.split(" | ") for part in line.split(" || "))
            rows += [(1.0, a, b) for a, b in combinations(same, 2)]
            rows += [(0.0, a, b) for a, b in product(same, others)]
    return rows


@cache
def example() -> str:
    """Build `programs/same_features.rs`, and return the path of the program."""
    program = ["--features=internals", "--bin=same_features"]
    command = ["cargo", "build", "--quiet", *program, "--message-format=json"]
    built = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    return next(filter(None, (json.loads(line).get("executable") for line in built.splitlines())))


def run_example(lines: Sequence[str], *arguments: str) -> bytes:
    command = [example(), *arguments]
    text = "".join(f"{line}\n" for line in lines).encode()
    return subprocess.run(command, cwd=ROOT, input=text, stdout=subprocess.PIPE, check=True).stdout


def examined(rows: Sequence[Pair]) -> Floats:
    """For each pair: its score, its ceiling, and its features or NaN where the head is not asked."""
    found = run_example([f"{a}\t{b}" for _, a, b in rows])
    return np.frombuffer(found, "<f4").reshape(len(rows), -1)


@cache
def feature_names() -> list[str]:
    return run_example([], "--names").decode().split()


def pooled(texts: Sequence[str]) -> Floats:
    return np.frombuffer(run_example(texts, "--vectors"), "<f4").reshape(len(texts), -1)
