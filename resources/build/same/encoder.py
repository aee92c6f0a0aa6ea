"""Fit the weights with which `sts_same` takes in an encoder, and write them to resources/same/.

Run it after `python -m same`. Each table's built-in scores come from the network that never saw it,
so the weights suit a table that is new.
"""

import argparse
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from . import program, sources, tables

Floats = NDArray[np.float32]
OUTPUT = program.ROOT / "resources" / "same" / "encoder.json"
THRESHOLD = 0.8
#: A pair reaches the threshold once it is this likely a duplicate. The merges of the built-in
#: measure are about as sure at their margin.
SURE = 0.93
#: A pair with a lower built-in score is too far from a merge, here and in `fusion.rs`.
LEAST = 0.2


class Labelled(NamedTuple):
    """A table's pairs. Those that an encoder may raise to a merge have features, and the others 0."""

    is_duplicate: Floats
    own: Floats
    features: Floats

    def scores(self, weights: Floats) -> Floats:
        fused = self.features[:, 0] / (1 + np.exp(-self.features @ weights))
        return np.maximum(self.own, fused)


def similarity(db: apsw.Connection, a: str, b: str) -> float:
    """As src/encoder/calibration.rs grades the cosine of the encoder `minilm`."""
    knots = db.execute("SELECT data FROM sts_encoders WHERE part = 'calibration'").get
    sql = """SELECT sts_embed(?, '{"encoder":"minilm"}')"""
    x, y = (np.frombuffer(db.execute(sql, [text]).get, np.float32) for text in (a, b))
    return float(np.interp(x @ y, *np.transpose(json.loads(knots)["knots"])))


def gather(data: Path, db: apsw.Connection) -> dict[str, Labelled]:
    """The pairs of each real table, without the arguable ones."""
    folders, found = tables.Folders(data, data, data), {}
    for table in tables.REAL:
        pairs = sources.labelled(folders, table, tables.rows(folders, table))
        pairs = [pair for pair in pairs if pair[0] != 1]
        judged = program.rewordings(pairs, program.held_out(table))
        features = [
            [1, own, similarity(db, a, b), is_minimal]
            if is_minimal is not None and LEAST <= own < THRESHOLD
            else [0, 0, 0, 0]
            for (_, a, b), (own, is_minimal) in zip(pairs, judged, strict=True)
        ]
        columns = [it[0] / 2 for it in pairs], [it[0] for it in judged], features
        found[table] = Labelled(*(np.array(column, np.float32) for column in columns))
    return found


def fit(labelled: Mapping[str, Labelled], without: str | None = None) -> Floats:
    kept = [it for table, it in labelled.items() if table != without]
    labels, _, features = map(np.concatenate, zip(*kept, strict=True))
    asked = features[:, 0] > 0
    model = LogisticRegression(C=100, fit_intercept=False).fit(features[asked], labels[asked])
    weights = model.coef_[0]
    weights[0] -= math.log(SURE / (1 - SURE)) - math.log(THRESHOLD / (1 - THRESHOLD))
    return weights


def main() -> None:
    from huggingface_hub import snapshot_download

    parser = argparse.ArgumentParser(prog="python -m same.encoder", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the evaluation data (STS_DATA)")
    parser.add_argument("--library", default=str(program.ROOT / "dist" / "sts"))
    options, db = parser.parse_args(), apsw.Connection(":memory:")
    db.enable_load_extension(True)
    db.load_extension(options.library)
    patterns = ["*.json", "model.safetensors"]
    folder = snapshot_download("sentence-transformers/all-MiniLM-L6-v2", allow_patterns=patterns)
    db.execute("SELECT * FROM sts_import('encoder', 'minilm', ?)", [folder]).fetchall()
    weights = fit(gather(options.data, db))
    OUTPUT.write_text(json.dumps([round(float(it), 3) for it in weights]) + "\n")


if __name__ == "__main__":
    main()
