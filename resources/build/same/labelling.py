"""One round of learning from mistakes: find pairs to label, then take in their labels.

`find` prints `?<TAB>table<TAB>a<TAB>b` for unlabelled pairs that the built-in network merges or nearly
merges. Replace each `?` by 0, 1 or 2, give the lines to `add`, and refit.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from model.pairs import Pair

from . import labels, program, tables

PAIRS_A_TABLE = 500
#: A pair that scores more than this has too little to teach.
SURE = 0.985


def find(folders: tables.Folders, rng: Random) -> Iterator[str]:
    for table in (*tables.REAL, *tables.SOURCES):
        rows = sorted(set(tables.rows(folders, table)))
        rng.shuffle(rows)
        known = labels.read(table) | labels.read(table, judged=True)
        merges = program.merges(rows[: tables.MOST_ROWS], near=True)
        rng.shuffle(merges)
        uses: Counter[str] = Counter()
        for score, row, kept in merges:
            is_new = labels.name(row, kept) not in known
            if is_new and score < SURE and uses[kept] < 2 and uses.total() < PAIRS_A_TABLE:
                uses[kept] += 1
                yield f"?\t{table}\t{row}\t{kept}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m same.labelling", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    finding = commands.add_parser("find")
    for name in ("--data", "--nltk-data", "--work"):
        finding.add_argument(name, type=Path, required=True, help="as for python -m same")
    finding.add_argument("--seed", type=int, default=1)
    commands.add_parser("add").add_argument("--judged", action="store_true", help="for make eval")
    options = parser.parse_args()
    if options.command == "find":
        folders = tables.Folders(options.data, options.nltk_data, options.work)
        return print(*find(folders, Random(options.seed)), sep="\n")
    found: defaultdict[str, list[Pair]] = defaultdict(list)
    for label, table, a, b in (line.rstrip("\n").split("\t") for line in sys.stdin):
        found[table].append((int(label), a, b))
    for table, pairs in found.items():
        labels.add(table, pairs, judged=options.judged)


if __name__ == "__main__":
    main()
