"""Tables to learn from: made-up ones, tiny and large, clean and dirty, and three real pairs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from .things import KINDS, Facts, Kind
from .vocabulary import SHORT_FORMS, Dice

Row = list[str]


@dataclass
class Job:
    a: list[Row]
    #: Empty for a search within `a`.
    b: list[Row]
    #: Whether two rows, counted through both tables, are one thing; None if that is not known.
    label: Callable[[int, int], bool | None]


class Source:
    """One publisher's way to write things, with its own rates of quirks and mistakes."""

    def __init__(self, dice: Dice, noise: float, width: int) -> None:
        self.dice, self.noise, self.width = dice, noise, width
        self.rates: dict[str, float] = {}

    def quirk(self, name: str) -> bool:
        if name.endswith("if wide") and self.width < 3:
            return False
        if name not in self.rates:
            is_rare = name.startswith("rare")
            rates = [0, 0.02, 0.1, 0.25] if is_rare else [0, 0.1, 0.5, 0.9, 1]
            self.rates[name] = self.dice.choice(rates) * (self.noise if is_rare else 1)
        return self.dice.chance(self.rates[name])

    def mistyped(self, word: str) -> str:
        at, letter = self.dice.randrange(1, len(word) - 1), self.dice.choice(ascii_lowercase)
        middles = [word[at + 1], word[at + 1] + word[at], letter + word[at + 1]]
        middles.append(word[at] * 2 + word[at + 1])
        return word[:at] + self.dice.choice(middles) + word[at + 2 :]

    def cell(self, text: str) -> str:
        words = [SHORT_FORMS.get(w, w) if self.quirk("short") else w for w in text.split()]
        long = [at for at, word in enumerate(words) if len(word) > 4 and word.isalpha()]
        if long and self.quirk("rare: typo"):
            at = self.dice.choice(long)
            words[at] = self.mistyped(words[at])
        if long and long[0] + 1 in long and self.quirk("rare: space lost"):
            words[long[0]], words[long[0] + 1] = words[long[0]] + words[long[0] + 1].lower(), ""
        if len(long) > 4 and self.quirk("rare: word lost"):
            del words[self.dice.choice(long)]
        text = " ".join(filter(None, words))
        return text.lower() if self.quirk("lower case") else text

    def row(self, kind: Kind, thing: Facts, columns: list[int]) -> Row:
        written = kind.write(thing, self.quirk)
        row = [self.cell(written[column]) for column in columns]
        name = columns.index(0)
        for at in range(len(row)):
            if at != name and self.quirk("rare: misplaced"):
                row[name], row[at] = f"{row[name]} {row[at]}", ""
            elif at != name and self.quirk(f"rare: blank {at}"):
                row[at] = ""
        return row


def made_up(dice: Dice) -> Job:
    kind = dice.choice(KINDS)(dice)
    kept = dice.choice([0, 0.5, 0.8, 1])
    columns = [at for at in range(len(kind.shows)) if at == 0 or dice.chance(kept)]
    if dice.chance(0.2):
        dice.shuffle(columns)
    is_joined = len(columns) <= 3 and dice.chance(0.25)
    shown = [fact for column in columns for fact in kind.shows[column].split()]

    is_one, noise = dice.chance(0.45), dice.choice([0.3, 1, 1, 1.5])
    shared, copied = dice.choice([0.02, 0.1, 0.3, 0.5, 0.8, 1]), dice.choice([0, 0, 0.1, 0.5])
    related, traps = dice.choice([0.05, 0.3, 0.5, 0.7]), dice.choice([0, 0.05, 0.2, 0.4])

    # Each thing, with the sources that list it. Those that the columns cannot tell apart are one.
    things: dict[tuple[str, ...], tuple[Facts, list[int]]] = {}

    def add(thing: Facts, places: list[int]) -> None:
        things.setdefault(tuple(thing[fact] for fact in shown), (thing, places))

    last = kind.make()
    for _ in range(int(2 * 200 ** dice.random())):
        last = kind.relative(dice, last) if dice.chance(related) else kind.make()
        if dice.chance(traps):
            # Two near relatives that are each other's best candidate.
            add(last, [0])
            add(kind.relative(dice, last), [1])
            continue
        places = [0, 1] if dice.chance(shared) else [dice.randrange(2)]
        while len(places) in range(2, 7) and dice.chance(max(copied, 0.4 * is_one)):
            places.append(2)
        add(last, places)

    sources = [Source(dice, noise, len(columns)) for _ in range(3)]
    if dice.chance(0.25):
        sources = sources[:1] * 3
    sides: list[list[tuple[int, Row]]] = [[], []]
    for number, (thing, places) in enumerate(things.values()):
        for place in places:
            row = sources[place].row(kind, thing, columns)
            row = [", ".join(row)] if is_joined else row
            sides[0 if is_one else min(place, 1)].append((number, row))
    if sides[1] and shared > 0.4 and dice.chance(0.25):
        # An application seeks one new row at a time.
        sides[0] = sides[0][:1]
    numbers = [number for side in sides for number, _ in side]
    a, b = ([row for _, row in side] for side in sorted(sides, key=lambda side: not side))
    return Job(a, b, lambda i, j: numbers[i] == numbers[j])


def real(folder: Path) -> Job:
    """A benchmark, with the labels of its training split alone."""
    a, b, pairs = (
        [line.split("\t") for line in (folder / f"{name}.tsv").read_text().splitlines()[1:]]
        for name in ("a", "b", "pairs")
    )
    known = {
        (int(i) - 1, len(a) + int(j) - 1): same == "1"
        for i, j, same, split in pairs
        if split == "train"
    }
    return Job([row[1:] for row in a], [row[1:] for row in b], lambda i, j: known.get((i, j)))
