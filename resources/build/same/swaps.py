"""The pairs of words that were put to a model for resources/same/swaps.txt."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from model import files
from model.regress import unit

RESOURCES = Path(__file__).resolve().parents[2]
WORDS, NEIGHBOURS = 7_500, 10
#: The least cosine of a neighbour, and of a word that WordNet pairs with it.
CLOSE, PAIRED = 0.47, 0.3


def listed(name: str) -> dict[str, list[str]]:
    rows = (line.split("\t") for line in (RESOURCES / name).read_text().splitlines())
    return {row[0]: row[1:] for row in rows}


def common_lemmas(tables: Iterable[list[str]], annotate: Callable[[str], str]) -> list[str]:
    """The content words that are common in most kinds of text, the commonest first."""
    spread: defaultdict[str, float] = defaultdict(float)
    for rows in tables:
        counts = Counter(re.findall(r"\b[a-z]{3,}\b", " ".join(rows)))
        for word, count in counts.items():
            spread[word] += (count / counts.total()) ** 0.5
    stopwords = set((RESOURCES / "stopwords" / "english.txt").read_text().split())
    dictionary = listed("wordnet/words.tsv")
    words = sorted(spread, key=lambda word: (-spread[word], word))
    lemmas = (json.loads(annotate(word))["tokens"][0]["lemma"] for word in words[: 2 * WORDS])
    return [it for it in dict.fromkeys(lemmas) if it in dictionary and it not in stopwords][:WORDS]


def candidates(lemmas: list[str]) -> Iterator[str]:
    """Lines of a word and the commoner words that might stand for it."""
    rows, table = files.read_words(RESOURCES / "model")
    words = [word for word in lemmas if word in rows]
    vectors = unit(table[[rows[word] for word in words]])
    thesaurus, places = listed("reading/thesaurus.tsv"), {w: at for at, w in enumerate(words)}
    for at, word in enumerate(words):
        cosines = vectors[:at] @ vectors[at]
        near = [other for other in np.argsort(-cosines)[:NEIGHBOURS] if cosines[other] >= CLOSE]
        synonyms = (places.get(w, at) for w in "".join(thesaurus.get(word, [])[1:2]).split())
        near += [other for other in synonyms if other < at and cosines[other] >= PAIRED]
        if near:
            yield f"{word}: {' '.join(words[other] for other in dict.fromkeys(near))}"
