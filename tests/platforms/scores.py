"""`scores.py EXPECTED FOUND` compares what scores.sql printed on two platforms."""

import math
import re
import sys
from pathlib import Path

NUMBER = re.compile(r"ieee754\((-?\d+),(-?\d+)\)")
# Each system has its own `exp` and `log`, whose last bit may differ.
TOLERANCE = 1e-6


def numbers(line):
    return [math.ldexp(int(mantissa), int(power)) for mantissa, power in NUMBER.findall(line)]


def compare(expected, found):
    """Requires the same rows, groups and labels, and nearly the same scores. Returns a summary."""
    rows = list(zip(expected.splitlines(), found.splitlines(), strict=True))
    assert len(rows) > 3000
    gaps = []
    for ours, theirs in rows:
        assert NUMBER.sub("", ours) == NUMBER.sub("", theirs), (ours, theirs)
        gaps += [abs(a - b) for a, b in zip(numbers(ours), numbers(theirs), strict=True)]
    assert max(gaps) < TOLERANCE, max(gaps)
    return f"{sum(map(bool, gaps))} of {len(gaps)} scores differ, by at most {max(gaps):.1e}"


if __name__ == "__main__":
    print(compare(*(Path(name).read_text(encoding="utf-8") for name in sys.argv[1:])))
