"""The table's two files, which src/lexicon/model.rs reads. The words come first, then the phrases."""

import gzip
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from .regress import Floats, unit

#: As in src/lexicon/kernel.rs.
DIMENSION, UNIT, LIMIT = 256, 176, 63
#: A phrase's components are multiples of this, so that the packed crate stays under 10 MiB.
PHRASE_STEP = 4


def lines(pieces: Iterable[str], lengths: Floats) -> str:
    """Return the pieces as lines of pieces.tsv."""
    return "".join(f"{piece}\t{x:.3f}\n" for piece, x in zip(pieces, lengths, strict=True))


def directions(table: Floats, step: int) -> bytes:
    """Return the rows' directions as table.bin.gz holds them."""
    steps = np.clip(np.rint(unit(table) * UNIT / step), -(LIMIT // step), LIMIT // step)
    return (steps * step).astype(np.int8).tobytes()


def write_table(folder: Path, rows: bytes) -> None:
    """Huffman codes alone pack random bytes better than Cargo does, and a crate may hold 10 MiB."""
    packer = zlib.compressobj(9, zlib.DEFLATED, 31, 9, zlib.Z_HUFFMAN_ONLY)
    (folder / "table.bin.gz").write_bytes(packer.compress(rows) + packer.flush())


def write_words(folder: Path, pieces: Sequence[str], table: Floats) -> None:
    """Start the table anew with the rows of letters, their lengths relative to the median."""
    kept = [row for row, piece in enumerate(pieces) if re.fullmatch("(##)?[a-z]+", piece)]
    lengths = np.linalg.norm(table[kept], axis=1)
    text = lines((pieces[row] for row in kept), lengths / np.median(lengths))
    (folder / "pieces.tsv").write_text(text)
    write_table(folder, directions(table[kept], 1))


def stored_words(folder: Path) -> tuple[list[str], bytes]:
    """Return the lines and the bytes of the rows that are no phrases."""
    stored = (folder / "pieces.tsv").read_text().splitlines(keepends=True)
    words = [line for line in stored if " " not in line]
    table = gzip.decompress((folder / "table.bin.gz").read_bytes())
    return words, table[: len(words) * DIMENSION]


def read_words(folder: Path) -> tuple[dict[str, int], Floats]:
    """Return each word's row, and the rows at their full lengths."""
    words, stored = stored_words(folder)
    pieces, lengths = zip(*map(str.split, words), strict=True)
    table = unit(np.frombuffer(stored, np.int8).reshape(-1, DIMENSION).astype(np.float32))
    rows = {piece: row for row, piece in enumerate(pieces)}
    return rows, table * np.array(lengths, np.float32)[:, None]


def write_phrases(folder: Path, phrases: Mapping[str, Floats]) -> None:
    """Replace the phrases, and leave the words as they are."""
    words, stored = stored_words(folder)
    table = np.array(list(phrases.values()))
    text = "".join(words) + lines(phrases, np.linalg.norm(table, axis=1))
    (folder / "pieces.tsv").write_text(text)
    write_table(folder, stored + directions(table, PHRASE_STEP))
