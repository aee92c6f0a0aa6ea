"""Pairs that are close but do not say the same, as nearly all close pairs in a real table are.

Curated sets hold few of them, so a head that has seen nothing else merges whatever shares a frame
and a topic. The labels here are a model's: that the teacher finds two texts far apart.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from model import teacher
from model.pairs import Pair

from . import data

#: Each text meets its nearest few neighbours, and a few more from among the next hundreds.
NEAREST, SAMPLED, POOL = 2, 1, 200
#: Few true paraphrases have a lower cosine than this by the teacher.
APART = 0.72
BLOCK = 2000


def negatives(texts: Sequence[str], work: Path, seed: int) -> list[Pair]:
    """Neighbours by the built-in model that are far apart by the teacher."""
    rng = np.random.default_rng(seed)
    ours, theirs = data.pooled(texts), teacher.embed("minilm", texts, work)
    found: set[tuple[int, int]] = set()
    for start in range(0, len(texts), BLOCK):
        for row, products in enumerate(ours[start : start + BLOCK] @ ours.T, start):
            pool = np.argpartition(-products, POOL)[:POOL]
            ranked = pool[np.argsort(-products[pool], kind="stable")]
            ranks = np.geomspace(NEAREST + 1, POOL - 1, POOL).astype(int)
            others = ranked[[*range(NEAREST + 1), *rng.choice(ranks, SAMPLED)]]
            far = others[theirs[others] @ theirs[row] < APART]
            found.update((min(row, other), max(row, other)) for other in far.tolist())
    return [(0.0, texts[i], texts[j]) for i, j in sorted(found)]
