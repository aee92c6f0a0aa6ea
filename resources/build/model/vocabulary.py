"""The table's rows: BERT's word pieces, and common words that they would cut up."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from huggingface_hub import hf_hub_download

from .teacher import TEACHERS

ADDED_WORDS = 13_000
#: As in src/lexicon/model.rs, which `letters` and `split` follow.
LONGEST_WORD = 40


def letters(word: str) -> str | None:
    """Return a word without accents, dots and apostrophes, if that leaves only a to z."""
    bare = re.sub("[\u0300-\u036f.'-]", "", unicodedata.normalize("NFD", word))
    return bare if len(word.encode()) <= LONGEST_WORD and re.fullmatch("[a-z]+", bare) else None


def split(word: str, rows: Mapping[str, int]) -> list[int]:
    """Return the rows of a word's pieces, each the longest that fits."""
    found: list[int] = []
    while word:
        mark = "##" if found else ""
        end = next(end for end in range(len(word), 0, -1) if mark + word[:end] in rows)
        found.append(rows[mark + word[:end]])
        word = word[end:]
    return found


def word_pieces() -> list[str]:
    """Return BERT's pieces that are made of letters and digits."""
    path = Path(hf_hub_download(TEACHERS["minilm"], "vocab.txt"))
    return [p for p in path.read_text("utf-8").split("\n") if re.fullmatch("(##)?[a-z0-9]+", p)]


def added_words(sentences: Iterable[list[str]], pieces: Sequence[str]) -> list[str]:
    """Return the commonest words of Latin letters that would otherwise be cut into pieces."""
    counts: Counter[str] = Counter()
    for word, count in Counter(chain.from_iterable(sentences)).items():
        if bare := letters(word):
            counts[bare] += count
    known = set(pieces)
    return [word for word, _ in counts.most_common() if word not in known][:ADDED_WORDS]
