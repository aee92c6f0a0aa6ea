"""The training pairs, each from a source whose terms allow commercial use."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import wordnet_files
from model import corpus, pairs
from model.pairs import Pair

from . import data, edits, mining

SEED = 1
#: How many pairs are generated from, and how many texts are mined in, each table.
GENERATED, MINED = 1_500, 2_000


@dataclass
class Source:
    """Pairs of one kind. `table` is the real table that their text is from, if any."""

    kind: str
    table: str
    rows: list[Pair]


def gather(folder: Path, work: Path) -> Iterator[Source]:
    rng = Random(SEED)

    def made(table: str, texts: list[str], share: int) -> Iterator[Source]:
        generated = edits.generate(rng, texts, GENERATED * share)
        yield Source("generated", table, data.trainable(folder, generated))
        mined = mining.negatives(texts[: MINED * share], work, SEED)
        yield Source("mined", table, data.trainable(folder, mined))

    for table, rows in data.labelled(folder, "labelled/*.tsv").items():
        yield Source("labelled", table, rows)
        paraphrases = [(a, b) for label, a, b in rows if label == 1]
        yield Source("spoilt", table, edits.spoil(rng, (2 * paraphrases)[:GENERATED]))
        rows_of_table = corpus.table_rows(folder, next(folder.glob(f"tables/{table}.*")).name)
        if merged := data.merges(table, rows_of_table):
            yield Source("merges", table, merged)
        texts = sorted({text for text in rows_of_table if 8 < len(text) < 200})
        yield from made(table, rng.sample(texts, len(texts)), 1)
    for rows in data.labelled(pairs.STATEMENTS, "*.tsv").values():
        yield Source("statements", "", data.trainable(folder, rows))
    yield Source("written", "", data.trainable(folder, data.written()))
    for rows in pairs.read(folder, "pairs/paws-train.tsv").values():
        yield Source("paws", "", data.trainable(folder, rows))

    clauses = [edits.clause(rng) for _ in range(GENERATED)]
    yield Source(
        "generated", "", data.trainable(folder, edits.generate(rng, clauses, 2 * GENERATED))
    )
    synsets = wordnet_files.synsets().values()
    examples = sorted({e for synset in synsets for e in synset.examples if len(e.split()) >= 4})
    sentences = [f"{example[0].upper()}{example[1:]}." for example in examples]
    yield from made("", rng.sample(sentences, len(sentences)), 6)
    # Short remarks and definitions have few words to tell them apart, and the most near misses.
    for source in (corpus.chat(), map(corpus.definition, synsets)):
        short = sorted({text for text in map(corpus.tidy, source) if 0 < len(text.split()) <= 7})
        mined = mining.negatives(rng.sample(short, 4 * MINED), work, SEED)
        yield Source("mined", "", data.trainable(folder, mined))
