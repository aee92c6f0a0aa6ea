"""Fit rows whose sum over a sentence points where the teacher's vector does."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.stats import ortho_group

from .vocabulary import letters, split

Floats = NDArray[np.float32]
#: How many sentences choose the axes that are kept.
SAMPLE = 40_000


@dataclass
class Ragged:
    """Lists of integers, laid end to end for the compiled loops."""

    values: NDArray[np.int32]
    starts: NDArray[np.int64]

    @classmethod
    def of(cls, lists: Iterable[list[int]]) -> "Ragged":
        """Pack the lists."""
        values: list[int] = []
        starts = [0]
        for items in lists:
            values += items
            starts.append(len(values))
        return cls(np.array(values, np.int32), np.array(starts))


def unit(rows: Floats) -> Floats:
    """Scale each row to length 1."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1e-12))


def bags(sentences: Iterable[list[str]], rows: Mapping[str, int]) -> Ragged:
    """Return each sentence's rows. Digits have rows here, so that no word stands in for them."""

    @cache
    def pieces(word: str) -> list[int]:
        runs = re.findall("[a-z0-9]+", letters(word) or word)
        return [row for run in runs for row in split(run, rows)]

    return Ragged.of([row for word in words for row in pieces(word)] for words in sentences)


@njit(fastmath=True)
def epoch(
    table: Floats,
    seen: Floats,
    rows: NDArray[np.int32],
    starts: NDArray[np.int64],
    targets: Floats,
    order: NDArray[np.int64],
    rate: float,
) -> float:
    """Take an Adagrad step up each sentence's cosine, and return the mean cosine."""
    total = 0.0
    for sentence in order:
        bag = rows[starts[sentence] : starts[sentence + 1]]
        pooled = np.zeros(table.shape[1], np.float32)
        for row in bag:
            for k in range(len(pooled)):
                pooled[k] += table[row, k]
        shrink = np.float32(1 / np.sqrt(pooled @ pooled + 1e-6))
        cosine = (pooled @ targets[sentence]) * shrink
        gradient = (targets[sentence] - cosine * shrink * pooled) * shrink
        size = gradient @ gradient
        for row in bag:
            seen[row] += size
            step = np.float32(rate / np.sqrt(seen[row]))
            for k in range(len(pooled)):
                table[row, k] += step * gradient[k]
        total += cosine
    return total / len(order)


def descend(
    table: Floats, corpus: Ragged, targets: Floats, seed: int, epochs: int, rate: float
) -> Floats:
    """Return the table fitted to the first sentences of the corpus, one for each target."""
    table, seen = table.astype(np.float32), np.full(len(table), 0.1, np.float32)
    rng = np.random.default_rng(seed)
    for done in range(epochs):
        order = rng.permutation(len(targets))
        step = rate * (1 - done / epochs)
        cosine = epoch(table, seen, corpus.values, corpus.starts, targets, order, step)
    print(f"fitted {len(targets)} sentences: mean cosine {cosine:.3f}", flush=True)
    return table


def predict(table: Floats, traits: Floats, counts: NDArray[np.int64]) -> Floats:
    """Predict each row's direction and length from its traits, by ridge regression.

    The map is learnt from the rows that the corpus shows often, and so carries over to rare ones
    what context does to a word.
    """
    trust = (counts / (counts + 30) * (counts >= 8)).astype(np.float32)[:, None]
    known = np.hstack([unit(table), np.log(np.linalg.norm(table, axis=1, keepdims=True))])
    weighted = (traits * trust).T
    ridge = weighted @ traits + np.eye(traits.shape[1], dtype=np.float32)
    predicted = traits @ np.linalg.solve(ridge, weighted @ known)
    return unit(predicted[:, :-1]) * np.exp(predicted[:, -1:])


def distil(alone: Floats, traits: Floats, corpus: Ragged, targets: Floats, seed: int) -> Floats:
    """Fit a table from each piece's vector when `alone`, then again from its own prediction."""
    counts = np.bincount(corpus.values[: corpus.starts[len(targets)]], minlength=len(alone))
    rarity = 0.001 / (0.001 + counts / counts.sum())
    first = descend(unit(alone - alone.mean(0)) * rarity[:, None], corpus, targets, seed, 3, 0.3)
    return descend(predict(first, traits, counts), corpus, targets, seed, 4, 0.15)


def project(table: Floats, corpus: Ragged, dimension: int, seed: int) -> Floats:
    """Keep the axes along which sentences vary most, a little whitened.

    A random rotation then spreads each row over all components, so that none is clipped.
    """
    spans = pairwise(corpus.starts[: SAMPLE + 1])
    pooled = unit(np.array([table[corpus.values[start:end]].sum(0) for start, end in spans]))
    spread, axes = np.linalg.eigh(pooled.T @ pooled)
    rotation = ortho_group.rvs(dimension, random_state=seed)
    return (table @ (axes[:, -dimension:] * spread[-dimension:] ** -0.125 @ rotation)).astype(
        np.float32
    )
