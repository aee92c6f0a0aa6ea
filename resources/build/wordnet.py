"""Rebuilds resources/wordnet/ from WordNet 3.0 (Debian's wordnet-base).

Usage: python3 resources/build/wordnet.py
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, groupby, takewhile
from pathlib import Path

from wordnet_files import FOLDER, PARTS, lemmas, records, synsets

DERIVATION_AND_PERTAINYM = {"+", "\\"}
OUTPUT = Path(__file__).resolve().parents[1] / "wordnet"


def word_classes() -> dict[str, str]:
    """Maps each index entry to the letters of the classes that list it."""
    classes: dict[str, str] = defaultdict(str)
    for word, senses, _ in lemmas():
        classes[word] += senses[0][0]
    return dict(classes)


def exceptions(classes: dict[str, str]) -> Iterator[str]:
    """Yields each irregular form with its class and its first indexed base, if any."""
    for letter in "vna":
        bases = {form: rest for form, *rest in map(str.split, records(f"{PARTS[letter]}.exc"))}
        for form, candidates in bases.items():
            if "_" not in form:
                listed = (base for base in candidates if letter in classes.get(base, ""))
                yield f"{form}\t{letter}\t{next(listed, '-')}"


def paraphrases() -> Iterator[tuple[str, str]]:
    """Yields members of one synset, and words joined by derivation or pertainym pointers."""
    for synset in synsets().values():
        words = [word.lower() for word in synset.words]
        yield from combinations(words, 2)
        for symbol, target, start, end in synset.pointers:
            if symbol in DERIVATION_AND_PERTAINYM and start:
                yield words[start - 1], synsets()[target].words[end - 1].lower()


def write(name: str, lines: Iterable[str]) -> None:
    (OUTPUT / name).write_text("".join(f"{line}\n" for line in lines))


def main() -> None:
    classes = word_classes()
    write("words.tsv", sorted(f"{word}\t{c}" for word, c in classes.items() if "_" not in word))
    write("exceptions.tsv", sorted(exceptions(classes)))
    pairs = sorted(
        {(min(p), max(p)) for p in paraphrases() if p[0] != p[1] and "_" not in "".join(p)}
    )
    rows = groupby(pairs, key=lambda pair: pair[0])
    write("paraphrases.tsv", ("\t".join([word, *(p[1] for p in row)]) for word, row in rows))
    lines = (FOLDER / "data.noun").read_text().splitlines()
    header = takewhile(lambda line: line.startswith("  "), lines)
    write("NOTICE", (re.sub(r"^ +\d+ ", "", line).rstrip() for line in header))


if __name__ == "__main__":
    main()
