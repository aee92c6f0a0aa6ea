"""Fit the network of `sts_same`, and write it to resources/same/.

Run it after any change to the word vectors, the word lists, src/analysis/ or src/measures/same/. It
also fits one network without each real table, by which `make eval` judges tables that the network
has never seen.
"""

import argparse
from pathlib import Path

import numpy as np

from . import fitting, network, program, sources, tables, written

OUTPUT = program.ROOT / "resources" / "same"
PARITY_PAIRS = 40


def write_parity(model: network.Model) -> None:
    """Score some of the project's own cases here, for a test to score them in Rust."""
    texts = written.test_texts()
    cases = [(0.0, a, b) for a, b in zip(texts[::2], texts[1::2], strict=True)]
    scores = fitting.scores(model, described := network.describe(program.records(cases)))
    asked = np.flatnonzero((np.diff(described.pair_starts) > 0) & (scores > fitting.REMOTE))
    chosen = asked[:: len(asked) // PARITY_PAIRS]
    lines = (f"{scores[at]:.5f}\t{cases[at][1]}\t{cases[at][2]}\n" for at in chosen)
    (OUTPUT / "parity.tsv").write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m same", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the evaluation data (STS_DATA)")
    parser.add_argument("--nltk-data", type=Path, required=True, help="unpacked NLTK data")
    parser.add_argument("--work", type=Path, required=True, help="where downloads are kept")
    options = parser.parse_args()
    folders = tables.Folders(options.data, options.nltk_data, options.work)
    training = fitting.TrainingSet(list(sources.gather(folders)))
    model = training.fit()
    (OUTPUT / "network.bin").write_bytes(model.to_bytes())
    write_parity(model)
    for table in tables.REAL:
        program.held_out(table).write_bytes(training.fit(without=[table]).to_bytes())


if __name__ == "__main__":
    main()
