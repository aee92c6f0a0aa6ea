"""Several small networks of rectified units, fitted by Adam and joined into one hidden layer."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
BATCH = 256


class Head(NamedTuple):
    """As `src/measures/same/head.rs` applies it. Row 0 of a layer holds its biases."""

    ceilings: Floats
    input: Floats
    output: Floats

    def logits(self, x: Floats) -> Floats:
        hidden = np.minimum(x, self.ceilings) @ self.input[1:] + self.input[0]
        return np.maximum(hidden, 0) @ self.output[1:] + self.output[0]

    def scores(self, examined: Floats) -> Floats:
        """What `sts_same` would give with this head, for the rows of `data.examined`."""
        built_in, ceiling, x = examined[:, 0], examined[:, 1], examined[:, 2:]
        probability, knee = sigmoid(self.logits(x)), ceiling - 0.15
        squeezed = np.minimum(probability, knee + (probability - knee) * 0.14 / (1 - knee))
        return np.where(np.isnan(x[:, 0]), built_in, np.where(ceiling < 1, squeezed, probability))


def save(path: Path, heads: dict[str, Head]) -> None:
    layers = {
        f"{name} {layer}": values.astype(np.float16)
        for name, head in heads.items()
        for layer, values in head._asdict().items()
    }
    np.savez_compressed(path, allow_pickle=False, **layers)


def load(path: Path, name: str) -> Head:
    with np.load(path) as layers:
        return Head(*(layers[f"{name} {layer}"].astype(np.float32) for layer in Head._fields))


def sigmoid(x: Floats) -> Floats:
    return (1 / (1 + np.exp(-np.clip(x, -30, 30)))).astype(np.float32)


def fit(
    x: Floats,
    y: Floats,
    weights: Floats,
    falling: NDArray[np.bool_],
    *,
    members: int = 4,
    units: int = 16,
    steps: int = 4000,
    decay: float = 0.3,
    noise: float = 0.18,
    seed: int = 1,
) -> Head:
    """Each member minimises the weighted cross-entropy of its output and `y`.

    The output never rises with an input that is `falling`: a quarter of the units can only add to
    it and the rest only take from it, and such an input has the opposite sign in each.
    """
    rng = np.random.default_rng(seed)
    chances = weights.astype(float) / weights.astype(float).sum()
    batches = rng.choice(len(x), (steps, BATCH), p=chances)
    usual = x[batches[:100].ravel()]
    ceilings = np.maximum(np.quantile(usual, 0.999, axis=0), 1).astype(np.float32)
    mean, scale = usual.mean(0), 1 / (usual.std(0) + 0.15)
    x = np.hstack([np.ones((len(x), 1), np.float32), (np.minimum(x, ceilings) - mean) * scale])
    width = members * units
    signs = np.where(np.arange(units) < units // 4, 1, -1).astype(np.float32)
    bound, wide_signs = 1 + np.flatnonzero(falling), np.tile(signs, members)
    layers = [
        rng.normal(0, x.shape[1] ** -0.5, (x.shape[1], width)).astype(np.float32),
        abs(rng.normal(0, units**-0.5, (members, units))).astype(np.float32) * signs,
        np.zeros(members, np.float32),
    ]
    speeds, squares, averages = ([np.zeros_like(w) for w in layers] for _ in range(3))
    jitter = noise * rng.standard_normal((16 * BATCH, x.shape[1]), dtype=np.float32)
    jitter[:, 0] = 0
    for step, rows in enumerate(batches, 1):
        inputs = x[rows] + jitter[rng.integers(15 * BATCH) :][:BATCH]
        hidden = np.maximum(inputs @ layers[0], 0).reshape(BATCH, members, units)
        logits = np.einsum("bmu,mu->bm", hidden, layers[1]) + layers[2]
        error = (sigmoid(logits) - y[rows, None]) / BATCH
        back = (error[:, :, None] * layers[1] * (hidden > 0)).reshape(BATCH, width)
        gradients = [inputs.T @ back, np.einsum("bm,bmu->mu", error, hidden), error.sum(0)]
        rate = 0.006 * min(step / 100, 1.1 - step / steps)
        for k, gradient in enumerate(gradients):
            speeds[k] += 0.1 * (gradient - speeds[k])
            squares[k] += max(0.01, 1 / step) * (gradient**2 - squares[k])
            layers[k] -= rate * (speeds[k] / (np.sqrt(squares[k]) + 1e-7) + decay * layers[k])
        layers[0][bound] = np.minimum(layers[0][bound] * wide_signs, 0) * wide_signs
        layers[1] = np.maximum(layers[1] * signs, 0) * signs
        for average, layer in zip(averages, layers, strict=True):
            average += min(1, 8 / step) * (layer - average)
    first, second, biases = averages
    first[1:] *= scale[:, None]
    first[0] -= mean @ first[1:]
    return Head(ceilings, first, np.append(biases.mean(), second.ravel() / members))
