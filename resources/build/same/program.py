"""What the Rust code makes of texts, through `resources/build/programs/same_features.rs`."""

import json
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from model.pairs import Pair

ROOT = Path(__file__).resolve().parents[3]
#: A record of the command `inputs` opens a pair, a passage or a vector, or else is one input.
RECORD = np.dtype([("opens", "<u4"), ("value", "<f4"), ("key", "<u8")])
INPUT, PAIR, PASSAGE, VECTOR = range(4)


@cache
def executable() -> str:
    command = ["cargo", "build", "--quiet", "--features=internals", "--bin=same_features"]
    built = subprocess.check_output([*command, "--message-format=json"], cwd=ROOT)
    return next(filter(None, (json.loads(line).get("executable") for line in built.splitlines())))


def run(command: str, lines: Iterable[str], network: Path | None = None) -> bytes:
    text = "".join(f"{line}\n" for line in lines).encode()
    return subprocess.check_output([executable(), command, *filter(None, [network])], input=text)


def records(pairs: Sequence[Pair]) -> NDArray[np.void]:
    return np.frombuffer(run("inputs", (f"{a}\t{b}" for _, a, b in pairs)), RECORD)


def scores(pairs: Sequence[Pair], network: Path | None = None) -> list[float]:
    return [float(it) for it in run("scores", (f"{a}\t{b}" for _, a, b in pairs), network).split()]


def rewordings(
    pairs: Sequence[Pair], network: Path | None = None
) -> list[tuple[float, bool | None]]:
    """Each pair's score and, if an encoder may raise that, whether it is a minimal pair."""
    lines = run("rewordings", (f"{a}\t{b}" for _, a, b in pairs), network).splitlines()
    return [(score, is_minimal) for score, is_minimal in map(json.loads, lines)]


def merges(texts: Sequence[str], network: Path | None = None, *, near: bool = False) -> list[Pair]:
    """The score, the row and the kept row of each merge that `sts_groups` makes by default, or with
    `near` at a threshold of one half."""
    lines = map(bytes.split, run("near" if near else "groups", texts, network).splitlines())
    return [(float(score), texts[int(row)], texts[int(kept)]) for row, kept, score in lines]


def pooled(texts: Sequence[str]) -> NDArray[np.float32]:
    return np.frombuffer(run("vectors", texts), np.int8).reshape(len(texts), -1).astype(np.float32)


def held_out(table: str) -> Path:
    """The file of the network that was fitted without a real table."""
    return Path(__file__).with_name("held_out") / f"{table}.bin"
