"""The little of WordNet's database format that the build scripts need."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

#: Where Debian's wordnet-base puts WordNet 3.0.
FOLDER = Path("/usr/share/wordnet")
PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
#: A synset's part of speech and its offset in that part's file.
Sense = tuple[str, str]


@dataclass
class Synset:
    """One sense. A pointer is (symbol, target, from word, to word); word 0 is the whole synset."""

    #: The number of the lexicographer's file, which is its broad category.
    category: int
    words: list[str]
    gloss: str
    pointers: list[tuple[str, Sense, int, int]]

    @property
    def examples(self) -> list[str]:
        return re.findall(r'"([^"]+)"', self.gloss)


def records(name: str) -> Iterator[str]:
    """Yield a database file's lines, less the licence at its head."""
    return (line for line in (FOLDER / name).read_text().splitlines() if not line.startswith(" "))


@cache
def synsets() -> dict[Sense, Synset]:
    """Read every synset. The words of a phrase are joined by `_`."""
    found = {}
    for part, name in PARTS.items():
        for line in records(f"data.{name}"):
            head, _, gloss = line.partition(" | ")
            fields = head.split()
            end = 4 + 2 * int(fields[3], 16)
            quads = zip(*[iter(fields[end + 1 :][: 4 * int(fields[end])])] * 4, strict=True)
            found[part, fields[0]] = Synset(
                int(fields[1]),
                [word.partition("(")[0] for word in fields[4:end:2]],
                gloss.strip(),
                [(s, (p, at), *divmod(int(ends, 16), 256)) for s, at, p, ends in quads],
            )
    return found


def lemmas() -> Iterator[tuple[str, list[Sense], int]]:
    """Yield each lemma, its senses in one part (commonest first), and how many a corpus attests."""
    for part, name in PARTS.items():
        for fields in map(str.split, records(f"index.{name}")):
            count = int(fields[2])
            yield fields[0], [(part, at) for at in fields[-count:]], int(fields[-count - 1])
