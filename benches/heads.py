"""What `sts_same` would say of a real table if its head had never seen that table.

The training script fits one such head for each table. They are applied here to the features that
the Rust code gives, so this needs Cargo.
"""

import sys
from collections.abc import Sequence

from .data import ROOT, Pair

sys.path.append(str(ROOT / "resources" / "build"))


def held_out_scores(table: str, pairs: Sequence[Pair]) -> list[float]:
    from same import network
    from same.data import HELD_OUT, examined

    return network.load(HELD_OUT, table).scores(examined(pairs)).tolist()
