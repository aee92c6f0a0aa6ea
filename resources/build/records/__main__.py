"""Fit the networks of the method `record`, and write them to resources/records/weights.json.

They learn from made-up tables alone, whose words come from WordNet. Run this after any change to
src/records/, src/analysis/ or their word lists.
"""

import json

import numpy as np

from . import features, network, tables
from .features import STAGES, Pairs
from .network import Floats, Network
from .tables import Job
from .vocabulary import Dice

SEED = 1
TABLES = 2000
#: What a wrong match costs beside a miss within one table, where it would delete a row.
WRONG_MERGE = 1.5


def weights(job: Job, pairs: Pairs, stage: str) -> Floats:
    """A table weighs as the root of its matches and pairs, so that small ones are heard."""
    size = np.sqrt(1 + pairs.labels.sum() + len(pairs.labels) / 20)
    wrong = WRONG_MERGE if stage == STAGES[-1] and not job.b else 1
    return (np.where(pairs.labels, 1, wrong) / size).astype(np.float32)


def fit() -> dict[str, Network]:
    """Fits each network on what those before it yield."""
    dice = Dice(SEED)
    jobs = [tables.made_up(dice) for _ in range(TABLES)]
    networks = {stage: network.silent(features.signs()[stage]) for stage in STAGES}
    for stage in STAGES:
        found = features.candidates(networks, jobs)
        networks[stage] = network.fit(
            features.signs()[stage],
            np.concatenate([pairs.features[stage] for pairs in found]),
            np.concatenate([pairs.labels for pairs in found]),
            np.concatenate([weights(*both, stage) for both in zip(jobs, found, strict=True)]),
        )
    return networks


def main() -> None:
    text = json.dumps(fit(), separators=(",", ":")).replace("],", "],\n")
    (features.ROOT / "resources" / "records" / "weights.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
