"""The features of candidate pairs, from the library's own code."""

import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from .network import Floats, Network, Signs
from .tables import Job

ROOT = Path(__file__).resolve().parents[3]
COMMAND = ["cargo", "run", "--quiet", "--features=internals", "--bin=record_features", "--"]
STAGES = ("pair", "context")


@dataclass
class Pairs:
    """The candidates of one job."""

    labels: Floats
    logits: Floats
    features: dict[str, Floats]


def run(*arguments: str, feed: bytes = b"") -> bytes:
    command = [*COMMAND, *arguments]
    return subprocess.run(command, input=feed, stdout=subprocess.PIPE, check=True, cwd=ROOT).stdout


@cache
def signs() -> dict[str, Signs]:
    return dict(zip(STAGES, json.loads(run()), strict=True))


def candidates(networks: dict[str, Network], jobs: Sequence[Job]) -> list[Pairs]:
    with NamedTemporaryFile("w") as weights:
        json.dump(networks, weights)
        weights.flush()
        feed = "".join(json.dumps([job.a, job.b]) + "\n" for job in jobs)
        values = np.frombuffer(run(weights.name, feed=feed.encode()), "<f4")
    middle = 3 + len(signs()["pair"])
    width, found = middle + len(signs()["context"]), []
    for job in jobs:
        end = 1 + int(values[0]) * width
        rows, values = values[1:end].reshape(-1, width), values[end:]
        labels = np.array([job.label(*pair) for pair in rows[:, :2].astype(int).tolist()], "f4")
        rows, labels = rows[~np.isnan(labels)], labels[~np.isnan(labels)]
        features = {"pair": rows[:, 3:middle], "context": rows[:, middle:]}
        found.append(Pairs(labels, rows[:, 2], features))
    return found
