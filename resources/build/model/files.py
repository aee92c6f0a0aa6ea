"""The table's two files, which src/lexicon/model.rs reads."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .regress import Floats, unit

#: As in src/lexicon/kernel.rs.
DIMENSION, UNIT, LIMIT = 256, 176, 63
#: Components are multiples of this. Accuracy is the same, and the packed crate a megabyte smaller.
STEP = 2


def write_table(folder: Path, pieces: Sequence[str], table: Floats) -> None:
    """Write the rows of letters: directions as bytes, and lengths relative to the median."""
    kept = [row for row, piece in enumerate(pieces) if re.fullmatch("(##)?[a-z ]+", piece)]
    lengths = np.linalg.norm(table[kept], axis=1)
    lines = zip(kept, lengths / np.median(lengths), strict=True)
    (folder / "pieces.tsv").write_text("".join(f"{pieces[row]}\t{x:.3f}\n" for row, x in lines))
    directions = np.clip(np.rint(unit(table[kept]) * UNIT / STEP) * STEP, -LIMIT, LIMIT)
    directions.astype(np.int8).tofile(folder / "table.bin")
