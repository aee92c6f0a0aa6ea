"""The network that prices differences, as `src/measures/same/costs.rs` applies it, and its fitting.

The log-odds that a difference matters are `output . relu(shared rows + own rows) + bias`. The odds
against a passage are the sum of its differences' odds and of `floor`."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .program import INPUT, PAIR, PASSAGE, VECTOR

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Keys = NDArray[np.uint64]

#: The network is so many smaller ones, fitted apart and then averaged.
UNITS, MEMBERS = 64, 4
FLOOR = 0.002
#: A stored weight is a multiple of this.
STEP = 0.0125
BATCH, STEPS, RATE = 384, 4_000, 0.012
#: Weight decay, and the chance that an input is hidden during a step, for common and for rare inputs.
DECAY, DROPOUT = (0.15, 0.7), (0.03, 0.25)
#: An input is learnt if it is used so often by so many sources, and is rare below `COMMON`.
LEAST_USES, LEAST_SOURCES, COMMON = 40, 3, 300


class Described(NamedTuple):
    """Pairs, each a run of passages. A passage is a run of vectors: what its differences share, then
    each difference. A vector is a run of keys and values. Each `starts` ends with the total."""

    scores: Floats
    pair_starts: Integers
    is_capped: NDArray[np.bool_]
    passage_starts: Integers
    vector_starts: Integers
    #: What the cost of each vector is multiplied by, for the reason that it has. Fitting ignores it.
    factors: Floats
    #: The distinct keys in order, and the place among them of each input's key.
    keys: Keys
    key_of: NDArray[np.int32]
    values: Floats


class Model(NamedTuple):
    """`keys` are sorted, and name the `rows`. `head` is `floor`, `bias` and `output`."""

    keys: Keys
    rows: Floats
    head: Floats

    def to_bytes(self) -> bytes:
        records = np.zeros(len(self.keys), [("key", "<u8"), ("row", "i1", UNITS)])
        records["key"], records["row"] = self.keys, np.rint(self.rows / STEP).clip(-127, 127)
        return self.head.astype("<f4").tobytes() + records.tobytes()

    def rounded(self) -> "Model":
        """The model as it is after being stored."""
        steps = np.rint(self.rows / STEP).clip(-127, 127)
        return self._replace(rows=(steps * STEP).astype(np.float32))

    def odds(self, pairs: Described, factors: Floats) -> Floats:
        """The odds against each passage, if the cost of each vector is multiplied by its factor."""
        runs = pairs.passage_starts, pairs.vector_starts
        return all_odds(
            *runs, factors, places(self.keys, pairs), pairs.values, self.rows, self.head
        )


def places(known: Keys, pairs: Described) -> NDArray[np.int32]:
    """The place of each input's key among those that are known, or -1."""
    found = np.searchsorted(known, pairs.keys).clip(max=len(known) - 1)
    return np.where(known[found] == pairs.keys, found, -1).astype(np.int32)[pairs.key_of]


@njit(cache=True, fastmath=True, error_model="numpy")
def sum_units(
    starts: Integers, rows_of: NDArray[np.int32], values: Floats, rows: Floats, sums: Floats
) -> None:
    """Fill `sums` for the vectors of one passage, adding the first to each of the others."""
    for vector in range(len(starts) - 1):
        own = sums[vector]
        for unit in range(UNITS):
            own[unit] = sums[0, unit] if vector else 0
        for at in range(starts[vector], starts[vector + 1]):
            if rows_of[at] >= 0:
                row, value = rows[rows_of[at]], values[at]
                for unit in range(UNITS):
                    own[unit] += value * row[unit]


@njit(cache=True, fastmath=True, error_model="numpy")
def all_odds(
    passage_starts: Integers,
    vector_starts: Integers,
    factors: Floats,
    rows_of: NDArray[np.int32],
    values: Floats,
    rows: Floats,
    head: Floats,
) -> Floats:
    odds = np.full(len(passage_starts) - 1, head[0], np.float32)
    sums = np.empty((np.diff(passage_starts).max(), UNITS), np.float32)
    for passage in range(len(odds)):
        first, end = passage_starts[passage], passage_starts[passage + 1]
        sum_units(vector_starts[first : end + 1], rows_of, values, rows, sums)
        for vector in range(1, end - first):
            raw = head[1] + (np.maximum(sums[vector], 0) * head[2:]).sum()
            odds[passage] += factors[first + vector] * np.exp(min(raw, 20))
    return odds


@njit(cache=True, fastmath=True, error_model="numpy")
def add_gradient(
    starts: Integers,
    rows_of: NDArray[np.int32],
    values: Floats,
    label: float,
    weights: Floats,
    gradient: Floats,
    sums: Floats,
    members: int,
) -> None:
    """Add the gradient of each member's cross-entropy on one passage.

    The last two rows of `weights` hold the output weights and each member's bias.
    """
    sum_units(starts, rows_of, values, weights, sums)
    count, width = len(starts) - 1, UNITS // members
    odds = np.empty(count, np.float32)
    for member in range(members):
        low, total = member * width, FLOOR
        output, to_output = weights[-2, low : low + width], gradient[-2, low : low + width]
        for vector in range(1, count):
            raw, own = weights[-1, member], sums[vector, low : low + width]
            for unit in range(width):
                raw += max(own[unit], np.float32(0)) * output[unit]
            odds[vector] = np.exp(min(raw, 20))
            total += odds[vector]
        error = (label - 1 / (1 + total)) / total
        # From here on `sums` holds the gradient with respect to each sum.
        shared = sums[0, low : low + width]
        shared[:] = 0
        for vector in range(1, count):
            back, own = np.float32(error * odds[vector]), sums[vector, low : low + width]
            gradient[-1, member] += back
            for unit in range(width):
                to_output[unit] += back * max(own[unit], np.float32(0))
                own[unit] = back * output[unit] if own[unit] > 0 else np.float32(0)
                shared[unit] += own[unit]
    for vector in range(count):
        for at in range(starts[vector], starts[vector + 1]):
            if rows_of[at] >= 0:
                row, value = gradient[rows_of[at]], values[at]
                for unit in range(UNITS):
                    row[unit] += value * sums[vector, unit]


@njit(cache=True, fastmath=True, error_model="numpy")
def descend(
    batches: Integers,
    labels: Floats,
    passage_starts: Integers,
    vector_starts: Integers,
    rows_of: NDArray[np.int32],
    values: Floats,
    weights: Floats,
    decay: Floats,
    dropout: Floats,
    rate: float,
    members: int,
) -> Floats:
    """Run AdamW over batches of passages, and return a running average of the weights."""
    gradient, speed, square = [np.zeros_like(weights) for _ in range(3)]
    average, kept, lot = weights.copy(), rows_of.copy(), 1
    sums = np.empty((np.diff(passage_starts).max(), UNITS), np.float32)
    for step, batch in enumerate(batches):
        for passage in batch:
            starts = vector_starts[passage_starts[passage] : passage_starts[passage + 1] + 1]
            for at in range(starts[0], starts[-1]):
                # A linear congruential generator, since NumPy's would take most of the time.
                row, lot = rows_of[at], (lot * 1_664_525 + 1_013_904_223) & 0xFFFF_FFFF
                kept[at] = -1 if lot < dropout[row] * 2**32 else row
            add_gradient(starts, kept, values, labels[passage], weights, gradient, sums, members)
        size = np.float32(rate * min((step + 1) / 50, 1.05 - step / len(batches)))
        slow, lately = np.float32(max(0.01, 1 / (step + 1))), np.float32(min(1, 8 / (step + 1)))
        for row in range(len(weights)):
            w, g, m, v, mean = weights[row], gradient[row], speed[row], square[row], average[row]
            shrink = decay[row]
            for unit in range(UNITS):
                # The tiny terms keep the averages from becoming subnormal, which is slow.
                m[unit] += np.float32(0.2) * (g[unit] - m[unit]) + np.float32(1e-20)
                v[unit] += slow * (g[unit] * g[unit] - v[unit]) + np.float32(1e-20)
                pull = m[unit] / (np.sqrt(v[unit]) + np.float32(0.05))
                w[unit] -= size * (pull + shrink * w[unit])
                mean[unit] += lately * (w[unit] - mean[unit])
                g[unit] = 0
    return average


def fit(
    pairs: Described,
    labels: Floats,
    chances: Floats,
    sources: Integers,
    is_read: NDArray[np.bool_],
    seed: int = 1,
) -> Model:
    """Fit on pairs drawn with these chances. `sources` numbers the table that each is from.
    Only pairs whose label came from reading them, by `is_read`, decide which inputs are learnt.

    A pair that a rule keeps apart teaches nothing of merges, but orders the scores under one half.
    Of a pair with several passages only duplicates teach, since each of their passages is one.
    """
    counts = np.diff(pairs.pair_starts)
    pair_of = np.repeat(np.arange(len(counts)), counts)
    chance = (chances * ((counts == 1) | (labels == 1)))[pair_of] * np.where(
        pairs.is_capped, 0.3, 1
    )

    owner = np.repeat(np.arange(len(chance)), np.diff(pairs.vector_starts[pairs.passage_starts]))
    is_used = ((chance > 0) & is_read[pair_of])[owner]
    key_of, source_of = pairs.key_of[is_used], sources[pair_of][owner[is_used]]
    uses, met = (
        np.bincount(key_of, minlength=len(pairs.keys)),
        np.zeros((len(pairs.keys), sources.max() + 1), bool),
    )
    met[key_of, source_of] = True
    is_learnt = (uses >= LEAST_USES) & (met.sum(1) >= LEAST_SOURCES)
    keys, is_rare = pairs.keys[is_learnt], (uses[is_learnt] < COMMON).astype(int)

    rng = np.random.default_rng(seed)
    weights = rng.normal(0, 0.15, (len(keys) + 2, UNITS)).astype(np.float32)
    weights[:-2][is_rare == 1] = 0
    weights[-2:] = rng.normal(0, 0.2, UNITS), np.full(UNITS, -2)
    decay = np.append(np.array(DECAY)[is_rare], [DECAY[0], 0]).astype(np.float32)
    weights = descend(
        rng.choice(len(chance), (STEPS, BATCH), p=chance / chance.sum()),
        labels[pair_of],
        pairs.passage_starts,
        pairs.vector_starts,
        places(keys, pairs),
        pairs.values,
        weights,
        decay,
        np.array(DROPOUT, np.float32)[is_rare],
        RATE,
        MEMBERS,
    )
    rows = weights[:-2] * (1 - np.array(DROPOUT, np.float32)[is_rare, None])
    head = [FLOOR, weights[-1, :MEMBERS].mean(), *weights[-2] / MEMBERS]
    return Model(keys, rows, np.array(head, np.float32)).rounded()


def describe(records: NDArray[np.void]) -> Described:
    """Gather the records of `program.records`."""
    opens = records["opens"]
    keys, key_of = np.unique(records["key"][opens == INPUT], return_inverse=True)

    def starts(outer: int, inner: int) -> Integers:
        before = np.cumsum(opens == inner)
        return np.append(before[opens == outer], before[-1])

    return Described(
        records["value"][opens == PAIR],
        starts(PAIR, PASSAGE),
        records["value"][opens == PASSAGE] > 0,
        starts(PASSAGE, VECTOR),
        starts(VECTOR, INPUT),
        records["value"][opens == VECTOR],
        keys,
        key_of.astype(np.int32),
        records["value"][opens == INPUT],
    )
