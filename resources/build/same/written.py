"""The pairs that a model wrote for training, and the check that none mirrors a test case.

`python3 -m same.written` lists the lines that do, and fails if there are any. It needs no package.
"""

import re
import sys
from collections.abc import Iterator
from itertools import combinations, product

from model.pairs import STATEMENTS, Pair

ROOT = STATEMENTS.parents[1]
FILES = ("edits.txt", "groups.txt")
#: A written text mirrors a test's if this share of their words is the same, or all but one.
MIRRORED = 0.7


def lines(file: str) -> list[str]:
    text = (STATEMENTS / file).read_text()
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def pairs_of(line: str) -> list[Pair]:
    """The pairs of a line of either file, labelled 2 if they say the same and 0 if not."""
    if line[:2] in ("= ", "! "):
        a, b = (re.sub(r"\[([^|\]]*)\|([^\]]*)\]", side, line[2:]) for side in (r"\1", r"\2"))
        return [(2 * (line[0] == "="), " ".join(a.split()), " ".join(b.split()))]
    same, others = (part.split(" | ") for part in line.split(" || "))
    alike: list[Pair] = [(2, a, b) for a, b in combinations(same, 2)]
    return alike + [(0, a, b) for a, b in product(same, others)]


def pairs(file: str) -> list[Pair]:
    return [pair for line in lines(file) for pair in pairs_of(line)]


def test_texts() -> list[str]:
    files = [*(ROOT / "tests" / "meaning").glob("*.txt"), ROOT / "tests" / "fresh" / "cases.tsv"]
    cases = (line for file in files for line in file.read_text().splitlines() if line[:1] != "#")
    return [text for case in cases for text in re.split(r"\t| \| ", case)[-2:]]


def words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[a-z0-9]+", text.lower().replace("'", "")))


def is_twin(a: frozenset[str], b: frozenset[str]) -> bool:
    shared = len(a & b)
    return shared >= MIRRORED * len(a | b) > 0 or shared >= 4 and max(len(a), len(b)) == shared + 1


def mirrors() -> Iterator[tuple[str, str]]:
    """Each file's lines that have a text with a twin among the test cases."""
    tests = set(map(words, test_texts()))
    for file in FILES:
        for line in lines(file):
            texts = {words(text) for pair in pairs_of(line) for text in pair[1:]}
            if any(is_twin(text, test) for text in texts for test in tests):
                yield file, line


if __name__ == "__main__":
    sys.exit("\n".join(f"{file} mirrors a test: {line}" for file, line in mirrors()) or None)
