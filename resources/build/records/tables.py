"""Made-up tables to learn from: tiny and large, clean and dirty, with few partners and many."""

from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase

from .things import KINDS, Facts, Kind
from .vocabulary import SHORT_FORMS, Dice

Row = list[str]


@dataclass
class Job:
    kind: str
    a: list[Row]
    #: Empty for a search within `a`.
    b: list[Row]
    #: Whether two rows, counted through both tables, are one thing.
    label: Callable[[int, int], bool]


class Source:
    """One publisher's way to write things, with its own rates of quirks and mistakes."""

    def __init__(self, dice: Dice, noise: float) -> None:
        self.dice, self.noise = dice, noise
        self.rates: dict[str, float] = {}

    def quirk(self, name: str) -> bool:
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
        if len(long) > 4 and self.quirk("rare: word lost"):
            del words[self.dice.choice(long)]
        return " ".join(words)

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
    make = dice.choice(KINDS)
    kind = make(dice)
    kept = dice.choice([0, 0.5, 0.8, 1])
    columns = [at for at in range(len(kind.shows)) if at == 0 or dice.chance(kept)]
    if dice.chance(0.2):
        dice.shuffle(columns)
    is_joined = len(columns) <= 3 and dice.chance(0.25)
    shown = [fact for column in columns for fact in kind.shows[column].split()]

    # Things that the columns cannot tell apart count as one.
    things: dict[tuple[str, ...], Facts] = {}
    related, last = dice.choice([0.05, 0.3, 0.5, 0.7]), kind.make()
    for _ in range(int(2 * 200 ** dice.random())):
        last = kind.relative(dice, last) if dice.chance(related) else kind.make()
        things.setdefault(tuple(last[fact] for fact in shown), last)

    is_one, noise = dice.chance(0.45), dice.choice([0.3, 1, 1, 1.5])
    shared, copied = dice.choice([0.02, 0.1, 0.3, 0.5, 0.8, 1]), dice.choice([0, 0, 0.1, 0.5])
    sources = [Source(dice, noise) for _ in range(3)]
    sides: list[list[tuple[int, Row]]] = [[], []]
    for number, thing in enumerate(things.values()):
        places = [0, 1] if dice.chance(shared) else [dice.randrange(2)]
        while len(places) in range(2, 7) and dice.chance(max(copied, 0.4 * is_one)):
            places.append(2)
        for place in places:
            row = sources[place].row(kind, thing, columns)
            row = [", ".join(row)] if is_joined else row
            sides[0 if is_one else min(place, 1)].append((number, row))
    numbers = [number for side in sides for number, _ in side]
    a, b = ([row for _, row in side] for side in sorted(sides, key=lambda side: not side))
    return Job(make.__name__, a, b, lambda i, j: numbers[i] == numbers[j])
