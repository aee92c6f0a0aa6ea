"""Fit the constants of src/measures/score/head.rs, on data whose terms allow commercial use."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from . import pairs, reading

Array = NDArray[np.float64]

#: What graded.tsv weighs, and the labelled neighbours together. Teachers' scores fit a worse head.
GRADED, LABELLED = 1.0, 0.05
KNEE = 0.02
START = (0.5, 0.0, 0.0, 0.0, 0.0)
#: Within these the score falls as any difference grows, and never divides by zero.
BOUNDS = ((0.3, 1), (-0.9, 9), (0, 9), (0, 9), (0, 9))


def score(weights: Array, features: Array) -> Array:
    """Score each row of features."""
    apart, uncovered, brevity, numbers, negation = features.T
    straight = np.minimum(1 - weights[0] * apart - weights[1] * uncovered, 1)
    distance = 1 - (straight + np.sqrt(straight**2 + KNEE)) / (1 + np.sqrt(1 + KNEE))
    doubts = np.array([distance, distance * brevity, numbers, negation * brevity])
    return (1 - distance) / (1 + weights[2:] @ doubts)


def tied(free: Array) -> Array:
    """Give the cosine and the coverage one weight."""
    return np.concatenate([free[:1], free])


def fit(data: Path) -> Array:
    """Maximise the weighted mean of each training set's Pearson correlation."""
    tables = pairs.read(data, "labelled/*.tsv") | pairs.read(pairs.STATEMENTS, "*.tsv")
    sources = [
        (GRADED, pairs.read(Path(__file__).parents[2] / "model", "graded.tsv")["graded"]),
        *((LABELLED / len(tables), rows) for rows in tables.values()),
    ]
    banned = pairs.fingerprints(data, "sts/*.tsv", "pairs/*.tsv")
    sets = []
    for weight, rows in sources:
        kept = [row for row in rows if banned.isdisjoint(map(pairs.fingerprint, row[1:]))]
        features = reading.features(row[1:] for row in kept)
        read = ~np.isnan(features[:, 0])
        sets.append((weight, features[read], np.array([row[0] for row in kept])[read]))

    def loss(free: Array) -> float:
        found = [np.corrcoef(score(tied(free), features), gold)[0, 1] for _, features, gold in sets]
        return -100 * float(np.average(found, weights=[weight for weight, _, _ in sets]))

    best = minimize(loss, START, bounds=BOUNDS)
    print(f"fitted the head: mean training correlation {-best.fun / 100:.4f}")
    return tied(best.x).round(3)
