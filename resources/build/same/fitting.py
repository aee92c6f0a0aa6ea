"""How much each training pair counts, and the scores that a fitted network gives."""

from collections.abc import Collection, Sequence

import numpy as np

from . import network, program
from .network import Described, Floats, Model
from .sources import Source

#: The share of each kind of source in what is drawn.
SHARES = {
    "labelled": 0.52,
    "edits.txt": 0.07,
    "groups.txt": 0.11,
    "paws": 0.27,
    "generated": 0.06,
    "spoilt": 0.04,
    "distant": 0.03,
}
#: The kinds that a rule labelled.
MADE = ("generated", "spoilt", "distant")
#: Under this score the Rust code stops adding up costs, and so gives more than `scores` does.
REMOTE = 0.1
#: An arguable pair weighs this, where a clear one weighs 1, and counts as this likely a duplicate.
ARGUABLE_WEIGHT, ARGUABLE_LABEL = 0.3, 0.5
#: A table counts as this power of its pairs, since more labels of one kind add little.
EVENING = 0.7


class TrainingSet:
    """The pairs of some sources, as the Rust code describes them."""

    def __init__(self, sources: Sequence[Source]) -> None:
        rows = [row for source in sources for row in source.rows]
        self.sources, self.sizes = sources, [len(source.rows) for source in sources]
        self.pairs = network.describe(program.records(rows))
        self.grades = np.array([row[0] for row in rows], int)

    def fit(self, without: Collection[str] = ()) -> Model:
        """Fit on every source but those made from these tables."""
        tables = np.repeat([source.table for source in self.sources], self.sizes)
        kinds = np.repeat([source.kind for source in self.sources], self.sizes)
        chances = np.repeat(np.maximum(self.sizes, 1) ** (EVENING - 1), self.sizes)
        chances *= np.where(self.grades == 1, ARGUABLE_WEIGHT, 1) * ~np.isin(tables, list(without))
        for kind, share in SHARES.items():
            chances[kinds == kind] *= share / chances[kinds == kind].sum()
        labels = np.array([0, ARGUABLE_LABEL, 1], np.float32)[self.grades]
        numbers, is_read = np.unique(tables, return_inverse=True)[1], ~np.isin(kinds, MADE)
        return network.fit(self.pairs, labels, chances, numbers, is_read)


def scores(model: Model, pairs: Described) -> Floats:
    """What `sts_same` would give with this network, as `src/measures/same/verdict.rs` has it."""
    likely, strict = (model.odds(pairs, it) for it in (np.ones_like(pairs.factors), pairs.factors))
    chances = np.maximum(0.79 / (1 + likely), 1 / (1 + strict))
    squeezed = np.minimum(chances, 0.35 + (chances - 0.35) * 0.14 / 0.65)
    counts = np.diff(pairs.pair_starts)
    found = np.where(counts > 0, 1, pairs.scores)
    pair_of = np.repeat(np.arange(len(counts)), counts)
    np.minimum.at(found, pair_of, np.where(pairs.is_capped, squeezed, chances))
    return found
