"""Print pairs of neighbouring statements, to be labelled for resources/labelled/.

Each pair is a text and its nearest neighbour of the same kind: alternately by all-MiniLM-L6-v2 and
by character n-grams.
"""

import argparse
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer

import wordnet_files as wordnet

from . import corpus, pairs, teacher

SEED = 1
#: How many texts of a kind are searched, and how many of them are compared at once.
POOL, BLOCK = 9_000, 500
#: Pairs are drawn from this many times as many of the closest.
CHOICE = 2


def kinds(corpora: Path) -> dict[str, tuple[int, Iterable[str]]]:
    """Return how many pairs each kind of statement gives, and its texts."""
    sources = {name: lines for name, (_, lines) in corpus.sources(corpora, random.Random()).items()}
    reviews = corpus.texts(corpora, "product_reviews_[12]/*.txt")
    titles = [title for text in reviews for title in re.findall(r"\[t\](.+)", text)]
    synsets = wordnet.synsets()
    predicates = (corpus.definition(s) for (part, _), s in synsets.items() if part in "va")
    return {
        "opinions": (220, sources["Pros and cons"]),
        "reviews": (140, [*titles, *sources["Product reviews"]]),
        "definitions": (100, predicates),
        "facts": (120, sources["WordNet examples"]),
        "speeches": (120, sources["State of the Union"]),
    }


def pool(lines: Iterable[str], seen: set[str]) -> list[str]:
    """Return a sample of the short texts, without any that differ only in case and punctuation."""
    found = {pairs.fingerprint(line): corpus.tidy(line) for line in lines}
    fit = (text for key, text in found.items() if key not in seen and text.isascii())
    return sorted((text for text in fit if 4 <= len(text.split()) <= 16), key=corpus.lot)[:POOL]


def closest(vectors: NDArray[np.float32]) -> list[tuple[int, int]]:
    """Return each row with its nearest other, the closest pair first."""
    found = {}
    for start in range(0, vectors.shape[0], BLOCK):
        cosines = vectors[start : start + BLOCK] @ vectors.T
        for row, near in enumerate(csr_array(cosines).toarray(), start):
            near[row] = 0
            other = int(near.argmax())
            found[min(row, other), max(row, other)] = -near[other]
    return sorted(found, key=found.__getitem__)


def mine(texts: list[str], count: int, work: Path) -> Iterator[tuple[str, str]]:
    """Yield close pairs, in which no text stands twice."""
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), max_df=0.05, dtype=np.float32)
    rng, used = random.Random(SEED), set[int]()
    for vectors in teacher.embed("minilm", texts, work), grams.fit_transform(texts):
        wanted = count // 2
        for pair in closest(vectors):
            if wanted and used.isdisjoint(pair) and rng.randrange(CHOICE) == 0:
                used.update(pair)
                wanted -= 1
                yield texts[pair[0]], texts[pair[1]]


def main() -> None:
    """Print `kind<TAB>a<TAB>b`, shuffled within a kind so that the order tells nothing."""
    parser = argparse.ArgumentParser(prog="python -m model.statements", description=__doc__)
    parser.add_argument("--nltk-data", type=Path, required=True, help="unpacked NLTK data")
    parser.add_argument("--data", type=Path, required=True, help="the sets to leave out (STS_DATA)")
    parser.add_argument("--work", type=Path, required=True, help="where teacher vectors are kept")
    options = parser.parse_args()
    seen = pairs.fingerprints(options.data, "sts/*.tsv", "pairs/*.tsv")
    for kind, (count, lines) in kinds(options.nltk_data / "corpora").items():
        found = mine(pool(lines, seen), count, options.work)
        for a, b in sorted(found, key=lambda pair: corpus.lot("".join(pair))):
            print(kind, a, b, sep="\t")


if __name__ == "__main__":
    main()
