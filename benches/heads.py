"""What `sts_same` would say of a real table if its head had never seen that table.

The training script fits one such head for each table. They are applied here to the features that
the Rust code gives, so this needs Cargo.
"""

import json
import subprocess
import sys
from collections.abc import Sequence

from .data import ROOT, Pair

sys.path.append(str(ROOT / "resources" / "build"))


def held_out_scores(table: str, pairs: Sequence[Pair]) -> list[float]:
    from same import network
    from same.data import HELD_OUT, examined

    return network.load(HELD_OUT, table).scores(examined(pairs)).tolist()


def refitted_scores(
    table: str, pairs: Sequence[Pair], draws: Sequence[Sequence[int]]
) -> list[list[float]]:
    """For each draw, the scores after `sts_fit` on the pairs at those places. Gold is 0 or not."""
    import numpy as np

    from same import network
    from same.data import HELD_OUT, examined

    logits = network.load(HELD_OUT, table).logits(np.nan_to_num(examined(pairs)[:, 2:])).tolist()
    judged = [(a, b, logit, gold > 0) for (gold, a, b), logit in zip(pairs, logits, strict=True)]
    command = ["cargo", "run", "--quiet", "--features=internals", "--bin=refit_same"]
    feed = json.dumps([judged, draws]).encode()
    return json.loads(subprocess.check_output(command, input=feed, cwd=ROOT))
