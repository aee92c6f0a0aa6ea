"""What `sts_same` would say of a real table if its network had never seen that table.

The training script fits one such network for each table. A program around the Rust code applies
them, so this needs Cargo.
"""

import json
import math
import subprocess
import sys
from collections.abc import Sequence

from .data import ROOT, Pair

sys.path.append(str(ROOT / "resources" / "build"))


def held_out_scores(table: str, pairs: Sequence[Pair]) -> list[float]:
    from same import program

    return program.scores(pairs, program.held_out(table))


def held_out_merges(table: str, rows: Sequence[str]) -> list[Pair]:
    """The merges of `sts_groups` with default options; `gold` is the score."""
    from same import program

    return [Pair(*merge) for merge in program.merges(rows, program.held_out(table))]


def refitted_scores(
    table: str, pairs: Sequence[Pair], draws: Sequence[Sequence[int]]
) -> list[list[float]]:
    """For each draw, the scores after `sts_fit` on the pairs at those places. Gold is 0 or not."""
    scores = (min(max(score, 1e-6), 1 - 1e-6) for score in held_out_scores(table, pairs))
    logits = (math.log(score / (1 - score)) for score in scores)
    judged = [(a, b, logit, gold > 0) for (gold, a, b), logit in zip(pairs, logits, strict=True)]
    command = ["cargo", "run", "--quiet", "--features=internals", "--bin=refit_same"]
    feed = json.dumps([judged, draws]).encode()
    return json.loads(subprocess.check_output(command, input=feed, cwd=ROOT))
