"""Fit the head of `sts_same`, and write it to resources/same/.

Run it after any change to the word vectors, the word lists, src/analysis/ or src/measures/same/. It also fits
one head without each real table, by which `make eval` judges tables that the head has never seen.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from model.pairs import Pair

from . import data, network, sources
from .network import Floats, Head
from .sources import Source

#: The relative weight of each kind of source.
SHARES = {
    "labelled": 0.33,
    "merges": 0.2,
    "written": 0.12,
    "statements": 0.08,
    "paws": 0.4,
    "generated": 0.09,
    "spoilt": 0.02,
    "mined": 0.07,
}
#: More of these never raises a score. Left free, the head learns exceptions that hold among nearest
#: neighbours, and merges long texts that differ much.
DIFFERENCES = """missing uncovered novel missing_share uncovered_share worst second_worst
    worst_uncovered nouns verbs adjectives names literals numbers times signs negators narrowing
    qualifiers adjuncts clauses requests joined places run apart opposed farthest_similar replaced
    replaced_noun replaced_verb replaced_other replaced_exactly commands one_excludes one_has_or
    one_tallies one_asks_who negation number time name antonym roles"""
#: The weight of an arguable pair, where a clear one has 1.
ARGUABLE = 0.15
#: Added to the log-odds, since made-up negatives leave duplicates rarer here than in a table.
SHIFT = 0.17
OUTPUT = data.ROOT / "resources" / "same"
PARITY_PAIRS = 40


def fit(found: list[tuple[Source, Floats]], without: str | None = None) -> Head:
    """Fit on every source but those made from one table. A large table counts as its root."""
    xs, ys, weights, kinds = [], [], [], []
    for source, examined in found:
        if source.table != without:
            asked = ~np.isnan(examined[:, 2])
            y = np.array([row[0] for row in source.rows], np.float32)[asked]
            evened = len(y) ** -0.5 if source.kind == "labelled" else 1
            xs.append(examined[asked, 2:])
            ys.append(y)
            weights.append(np.where(y == 0.5, ARGUABLE, 1) * evened)
            kinds += [source.kind] * len(y)
    weight, kind = np.concatenate(weights), np.array(kinds)
    for name, share in SHARES.items():
        weight[kind == name] *= share / weight[kind == name].sum()
    falling = np.isin([name.split(".")[-1] for name in data.feature_names()], DIFFERENCES.split())
    head = network.fit(np.concatenate(xs), np.concatenate(ys), weight, falling)
    head.output[0] += SHIFT
    return head


def write(name: str, values: Floats) -> None:
    """Write an array that is both JSON and Rust."""
    rows = ",\n".join(
        json.dumps(row, separators=(",", ":")) for row in values.astype(float).round(5).tolist()
    )
    (OUTPUT / "head" / f"{name}.json").write_text(f"[\n{rows}\n]\n")


def write_parity(head: Head) -> None:
    """Score some of the project's own cases here, for a test to score them in Rust."""
    files = [
        data.ROOT / "tests" / "meaning" / f"{name}.txt" for name in ["merged", "distinct", "apart"]
    ]
    lines = [line for file in files for line in file.read_text().splitlines() if line[0] != "#"]
    cases = (line.split(" | ") for line in lines[:: len(lines) // PARITY_PAIRS])
    rows: list[Pair] = [(0.0, case[-2], case[-1]) for case in cases]
    examined = data.examined(rows)
    scored = zip(head.scores(examined), rows, ~np.isnan(examined[:, 2]), strict=True)
    lines = [f"{score:.5f}\t{a}\t{b}\n" for score, (_, a, b), is_asked in scored if is_asked]
    (OUTPUT / "parity.tsv").write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m same", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the labelled pairs (STS_DATA)")
    parser.add_argument("--work", type=Path, required=True, help="where teacher vectors are kept")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    found = [(it, data.examined(it.rows)) for it in sources.gather(options.data, options.work)]
    head = fit(found)
    write_parity(head)
    for name, values in head._asdict().items():
        write(name, values)
    tables = [source.table for source, _ in found if source.kind == "labelled"]
    network.save(data.HELD_OUT, {table: fit(found, without=table) for table in tables})


if __name__ == "__main__":
    main()
