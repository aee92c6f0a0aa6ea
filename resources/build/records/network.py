"""A network of one hidden layer, in which a feature moves the result only as its sign allows.

The signs keep it sensible on tables unlike any that it has seen. src/learn/network.rs runs it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
#: As it is stored.
Network = dict[str, Any]
Signs = list[tuple[str, int]]
UNITS = 24
BATCH = 1024
DECAY = 0.05


def slopes(sums: Floats) -> NDArray[np.bool_]:
    """Where each unit passes its sum on: above zero, below zero or always, in turn."""
    kind = np.arange(UNITS) % 3
    return (kind == 2) | ((sums > 0) == (kind == 0))


def logits(network: Network, x: Floats) -> Floats:
    hidden = np.array(network["hidden"], np.float32)
    sums = x.clip(*np.array(network["ranges"], np.float32).T) @ hidden[1:] + hidden[0]
    return sums * slopes(sums) @ np.array(network["output"], np.float32) + network["bias"]


def stored(signs: Signs, ranges: Any, hidden: Any, output: Any, bias: Any) -> Network:
    arrays = {"ranges": ranges, "hidden": hidden, "output": output, "bias": bias}
    rounded = {name: np.round(np.array(x, float), 4).tolist() for name, x in arrays.items()}
    return {"features": [name for name, _ in signs]} | rounded


def silent(signs: Signs) -> Network:
    """One that rejects every pair."""
    zeros = np.zeros((len(signs) + 1, UNITS))
    return stored(signs, zeros[1:, :2], zeros, zeros[0], -10)


def fit(signs: Signs, x: Floats, y: Floats, weights: Floats, steps: int = 12_000) -> Network:
    """Minimises the weighted cross-entropy by Adam, and restores the signs after each step."""
    rng = np.random.default_rng(1)
    mean, scale = x.mean(0), 1 / (x.std(0) + 0.1)
    inputs = np.column_stack([np.ones(len(x), np.float32), (x - mean) * scale])
    sign = np.array([0] + [sign for _, sign in signs], np.float32)[:, None]
    hidden = rng.normal(0, 0.1, (len(sign), UNITS)).astype(np.float32)
    output, bias = np.full(UNITS, 0.1, np.float32), np.zeros(1, np.float32)
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in (hidden, output, bias)]
    batches = rng.choice(len(x), (steps, BATCH), p=weights.astype(float) / weights.sum(dtype=float))
    for step, batch in enumerate(batches):
        hidden[sign * hidden < 0] = 0
        output[output < 0] = 0
        seen = inputs[batch]
        sums = seen @ hidden
        passed = slopes(sums)
        error = (
            1 / (1 + np.exp(-(sums * passed @ output + bias).clip(-30, 30))) - y[batch]
        ) / BATCH
        gradients = (
            seen.T @ (np.outer(error, output) * passed),
            error @ (sums * passed),
            error.sum(),
        )
        rate = 0.01 * min(step / 200, 1 - step / steps)
        for part, gradient, (first, second) in zip(
            (hidden, output, bias), gradients, moments, strict=True
        ):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            part -= rate * (first / (np.sqrt(second) + 1e-8) + DECAY * part)
    hidden[sign * hidden < 0] = 0
    hidden[1:] *= scale[:, None]
    hidden[0] -= mean @ hidden[1:]
    return stored(signs, np.column_stack([x.min(0), x.max(0)]), hidden, output.clip(0), bias[0])
