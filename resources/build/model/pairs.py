"""The labelled pairs: which may fit the head, which choose settings, which are only reported."""

import re
from pathlib import Path

Pair = tuple[float, str, str]

STATEMENTS = Path(__file__).parents[2] / "labelled"
#: Nothing is fitted to these or chosen by them.
REPORT_ONLY = ("sts/2015-*", "sts/2016-*", "pairs/msrp-test*", "pairs/sick-test*")
DEVELOPMENT = ("pairs/semrel-dev*", "pairs/pit-dev*", "pairs/quora-dev*", "pairs/paws-dev*")


def read(data: Path, *patterns: str) -> dict[str, list[Pair]]:
    """Read the `gold<TAB>a<TAB>b` files that match, by name."""
    sets = {}
    for pattern in patterns:
        paths = sorted(data.glob(pattern))
        if not paths:
            raise FileNotFoundError(f"nothing matches {data / pattern}")
        for path in paths:
            rows = (line.split("\t") for line in path.read_text().split("\n") if line)
            sets[path.stem] = [(float(gold), a, b) for gold, a, b in rows]
    return sets


def fingerprint(text: str) -> str:
    """Reduce a text to its letters and digits, so that copies are recognised."""
    return re.sub(r"[^a-z0-9]", "", text.lower())


def fingerprints(data: Path, *patterns: str) -> set[str]:
    """Return the fingerprints of every sentence in the files that match."""
    sets = read(data, *patterns).values()
    return {fingerprint(text) for rows in sets for row in rows for text in row[1:]}
