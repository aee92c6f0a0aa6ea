"""Fit the networks of the method `record`, and write them to resources/records/weights.json.

They learn from made-up tables, whose words come from WordNet, and from the training splits of three
benchmarks. Run this after any change to src/records/description/, src/analysis/ or their word lists.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from . import features, network, tables
from .features import STAGES, Pairs
from .network import Floats, Network
from .tables import Job
from .vocabulary import Dice

SEED = 1
TABLES = 2000
BENCHMARKS = ["abt-buy", "amazon-google", "dblp-acm"]
#: For each network, what each benchmark weighs beside all the made-up tables.
REAL_SHARE = {"pair": 0.08, "context": 1.5}
#: What a wrong match costs beside a miss within one table, where it would delete a row.
WRONG_MERGE = 1.5


def weights(job: Job, pairs: Pairs, stage: str) -> Floats:
    """A table weighs as the root of its matches and pairs, so that small ones are heard."""
    size = np.sqrt(1 + pairs.labels.sum() + len(pairs.labels) / 20)
    wrong = WRONG_MERGE if stage == STAGES[-1] and not job.b else 1
    return (np.where(pairs.labels, 1, wrong) / size).astype(np.float32)


def fit(benchmarks: list[Path]) -> dict[str, Network]:
    """Fits each network on what those before it yield."""
    dice = Dice(SEED)
    jobs = [tables.made_up(dice) for _ in range(TABLES)] + list(map(tables.real, benchmarks))
    networks = {stage: network.silent(features.signs()[stage]) for stage in STAGES}
    for stage in STAGES:
        found = features.candidates(networks, jobs)
        shares = [weights(*both, stage) for both in zip(jobs, found, strict=True)]
        total = sum(share.sum() for share in shares[:TABLES])
        shares[TABLES:] = [
            share / share.sum() * total * REAL_SHARE[stage] for share in shares[TABLES:]
        ]
        networks[stage] = network.fit(
            features.signs()[stage],
            np.concatenate([pairs.features[stage] for pairs in found]),
            np.concatenate([pairs.labels for pairs in found]),
            np.concatenate(shares),
        )
    return networks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that STS_DATA names")
    folder = parser.parse_args().data / "records"
    text = json.dumps(fit([folder / name for name in BENCHMARKS]), separators=(",", ":")).replace(
        "],", "],\n"
    )
    (features.ROOT / "resources" / "records" / "weights.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
