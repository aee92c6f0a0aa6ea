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
from sklearn.neural_network import MLPClassifier

from . import program, tables

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
FOLDER = program.ROOT / "resources" / "same"
HEADER_FEATURES, FEATURES, UNITS, THRESHOLD = 6, 30, 16, 0.8
#: The benchmark measures recall among the first rows of these tables, so those are left out.
MEASURED = {"services": 1500, "banking": 1500, "shell": 3000, "assistant": 1500, "advising": 1500}
#: So many rows of a table are each paired with their neighbours of these ranks. The far ones stand
#: for the many candidates of a large table.
ROWS, BLOCK = 12000, 1000
RANKS = [*range(9), 12, 18, 27, 40, 60, 90, 140, 210, 320, 480]
#: A table with few matches counts as if it had this many more.
PRIOR = 250
#: Each bias is set so that this share of the matches has log-odds under `LOG_ODDS`. The floors in
#: src/search/candidates/closeness.rs count on it.
HEADER_SHARE, SHARE, LOG_ODDS = 0.003, 0.01, -2.5


def cases(table: str, rows: list[str]) -> Floats:
    """For each pair of near neighbours, its score and then its features."""
    texts = list(dict.fromkeys(rows))[MEASURED.get(table, 0) :][:ROWS]
    vectors, pairs = program.pooled(texts), set[tuple[int, int]]()
    for start in range(0, len(texts), BLOCK):
        distances = -vectors[start : start + BLOCK] @ vectors.T
        for own, nearest in enumerate(distances.argpartition(RANKS)[:, RANKS], start):
            pairs.update((min(own, other), max(own, other)) for other in nearest)
    lines = (f"{texts[a]}\t{texts[b]}" for a, b in sorted(pairs) if a != b)
    found = np.frombuffer(program.run("gate", lines), np.float32)
    return found.reshape(-1, 1 + HEADER_FEATURES + FEATURES)


def shares(is_match: Mask) -> Floats:
    """What each pair of a table counts for."""
    match, miss = 1 / (is_match.sum() + PRIOR), 1 / (~is_match).sum()
    return np.where(is_match, match, miss).astype(np.float32)


def shift(log_odds: Floats, weights: Floats, share: float) -> float:
    """What to add to the log-odds of the matches, so that `share` of them are under `LOG_ODDS`."""
    return LOG_ODDS - float(np.quantile(log_odds, share, weights=weights, method="inverted_cdf"))


def fit_header(features: Floats, is_match: Mask, weights: Floats) -> Floats:
    model = LogisticRegression(C=1000, fit_intercept=False, solver="newton-cholesky")
    fitted: Floats = model.fit(features, is_match, weights).coef_[0]
    fitted[0] += shift(features[is_match] @ fitted, weights[is_match], HEADER_SHARE)
    return fitted


def fit_network(features: Floats, is_match: Mask, weights: Floats) -> Floats:
    """The units' biases, their weights for each feature, and their weights in the result."""
    mean, spread = features.mean(0), features.std(0)
    model = MLPClassifier((UNITS - 1,), alpha=0.3, batch_size=1024, learning_rate_init=0.003)
    model.set_params(tol=1e-4, n_iter_no_change=5, random_state=0)
    model.fit((features - mean) / spread, is_match, weights / weights.mean())
    hidden, output = model.coefs_[0] / spread[:, None], model.coefs_[1][:, 0]
    biases = model.intercepts_[0] - mean @ hidden
    matches = np.maximum(features[is_match] @ hidden + biases, 0) @ output
    # The last unit is always 1, and carries the result's bias.
    constant = [1, *[0] * FEATURES, shift(matches, weights[is_match], SHARE)]
    return np.column_stack([np.vstack([biases, hidden, output]), constant])


def fit(found: list[Floats]) -> tuple[Floats, Floats]:
    weights = np.concatenate([shares(it[:, 0] >= THRESHOLD) for it in found])
    scores, of_headers, features = np.hsplit(np.concatenate(found), [1, 1 + HEADER_FEATURES])
    is_match = scores[:, 0] >= THRESHOLD
    header = fit_header(of_headers, is_match, weights)
    # The network meets few of the pairs that the headers put far under the floor.
    met = is_match | (of_headers @ header > 2 * LOG_ODDS)
    return header, fit_network(features[met], is_match[met], weights[met])


def write(header: Floats, network: Floats) -> None:
    def line(row: Floats) -> str:
        return json.dumps([round(float(it), 3) for it in row])

    (FOLDER / "gate-header.json").write_text(line(header) + "\n")
    (FOLDER / "gate.json").write_text("[\n" + ",\n".join(map(line, network)) + "\n]\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m same.gate", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the evaluation data (STS_DATA)")
    data = parser.parse_args().data
    folders = tables.Folders(data, data, data)
    write(*fit([cases(table, tables.rows(folders, table)) for table in tables.REAL]))


if __name__ == "__main__":
    main()
