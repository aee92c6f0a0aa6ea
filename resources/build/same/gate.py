"""Fit the gate by which the search chooses the candidates of `sts_same`, and write its weights.

It learns which near neighbours in the real tables the measure merges. Run it after `python -m same`,
and then check the benchmark's `recall` section.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from . import program, tables

Floats = NDArray[np.float32]
OUTPUT = program.ROOT / "resources" / "same" / "gate.json"
FEATURES, THRESHOLD = 17, 0.8
#: So many rows of a table are each paired with their neighbours of these ranks. The far ones stand
#: for the many candidates of a large table.
ROWS, BLOCK = 8000, 1000
RANKS = [*range(9), 12, 18, 27, 40, 60, 90, 140, 210, 320, 480]
#: A table with few matches counts as if it had this many more.
PRIOR = 250
#: The bias is set so that this share of the matches has log-odds under this. The floors in
#: src/search/candidates/closeness.rs count on it.
SHARE, LOG_ODDS = 0.01, -2.5


def cases(rows: list[str]) -> Floats:
    """For each pair of near neighbours, its score and then its features."""
    texts = list(dict.fromkeys(rows))[:ROWS]
    vectors, pairs = program.pooled(texts), set[tuple[int, int]]()
    for start in range(0, len(texts), BLOCK):
        distances = -vectors[start : start + BLOCK] @ vectors.T
        for own, nearest in enumerate(distances.argpartition(RANKS)[:, RANKS], start):
            pairs.update((min(own, other), max(own, other)) for other in nearest)
    lines = (f"{texts[a]}\t{texts[b]}" for a, b in sorted(pairs) if a != b)
    return np.frombuffer(program.run("gate", lines), np.float32).reshape(-1, 1 + FEATURES)


def fit(found: list[Floats]) -> Floats:
    def shares(is_match: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.where(is_match, 1 / (is_match.sum() + PRIOR), 1 / (~is_match).sum())

    weights = np.concatenate([shares(it[:, 0] >= THRESHOLD) for it in found])
    every = np.concatenate(found)
    is_match, features = every[:, 0] >= THRESHOLD, every[:, 1:]
    model = LogisticRegression(C=1000, fit_intercept=False, solver="newton-cholesky")
    fitted = model.fit(features, is_match, weights).coef_[0]
    matches = features[is_match] @ fitted
    least = np.quantile(matches, SHARE, weights=weights[is_match], method="inverted_cdf")
    fitted[0] += LOG_ODDS - least
    return fitted


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m same.gate", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the evaluation data (STS_DATA)")
    data = parser.parse_args().data
    folders = tables.Folders(data, data, data)
    weights = fit([cases(tables.rows(folders, table)) for table in tables.REAL])
    OUTPUT.write_text(json.dumps([round(float(it), 2) for it in weights]) + "\n")


if __name__ == "__main__":
    main()
