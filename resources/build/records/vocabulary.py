"""Words for made-up things: WordNet's, and a few lists of our own."""

from functools import cache
from random import Random
from string import ascii_uppercase, digits

import wordnet_files


def split(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


COLOURS = split("Black, White, Red, Blue, Green, Silver, Gray, Pink, Gold, Brown, Teal, Ivory")
TIERS = split(
    "Pro, Plus, Max, Mini, Lite, Deluxe, Standard, Premium, Ultra, XL, Slim, Mens, Womens"
)
COMPASS = split("North, South, East, West")
STREETS = split("Street, Avenue, Road, Boulevard, Drive, Lane, Court, Place, Parkway, Terrace")
FORMS = split("Incorporated, Limited, LLC, Corporation, Company, PLC, GmbH, LLP")
TRADES = split(
    "Systems, Technologies, Foods, Logistics, Bank, Insurance, Energy, Motors, Capital, Media, "
    "Pharmaceuticals, Manufacturing, Engineering, Services, Partners, Industries, Laboratories, "
    "Construction, Consulting, Airlines, Electric, Steel, Realty, Associates, Communications"
)
EATERIES = split(
    "Grill, Cafe, Bistro, Kitchen, Restaurant, Diner, Bar & Grill, Tavern, Deli, Pizzeria, House"
)
CUISINES = split(
    "American, Italian, French, Chinese, Japanese, Asian, Seafood, Steakhouses, Mexican, Thai"
)
GENRES = split("Pop, Rock, Country, Dance, Hip-Hop/Rap, Jazz, Alternative, Electronic, Folk, Soul")
TAKES = split("Live, Remix, Acoustic, Instrumental, Demo, Karaoke Version, Reprise, Part 2, Pt. 3")
SMALL = split("of, the, and, in, for, on, with, to, a, my, you")
MONTHS = split(
    "January, February, March, April, May, June, July, August, September, October, November, "
    "December"
)
SHORT_FORMS = dict(
    pair.split("=")
    for pair in split(
        "Street=St., Avenue=Ave., Road=Rd, Boulevard=Blvd., Drive=Dr, Lane=Ln, Court=Ct, "
        "Place=Pl., Parkway=Pkwy, Terrace=Ter, North=N., South=S., East=E, West=W, Suite=Ste, "
        "Apartment=Apt, Incorporated=Inc., Limited=Ltd, Corporation=Corp., Company=Co., and=&, "
        "&=and, International=Intl, Technologies=Tech, Manufacturing=Mfg, Services=Svcs, "
        "Laboratories=Labs, Associates=Assoc., Systems=Sys, Engineering=Eng., Industries=Ind., "
        "Black=Blk, White=Wht, with=w/, Pack=Pk, Volume=Vol., Part=Pt., Conference=Conf., 2=II, "
        "3=III, Journal=J., Transactions=Trans., Pharmaceuticals=Pharma, LLC=L.L.C."
    )
)


@cache
def lists() -> dict[str, list[str]]:
    """Common words, commonest first, and the names of people and places."""
    senses = sorted(wordnet_files.lemmas(), key=lambda lemma: (-lemma[2], -len(lemma[1])))
    words = (word.capitalize() for word, _, _ in senses if word.isalpha() and len(word) > 2)
    found: dict[str, dict[str, None]] = {"given": {}, "family": {}, "place": {}}
    for synset in wordnet_files.synsets().values():
        if not any(pointer[0] == "@i" for pointer in synset.pointers):
            continue
        parts = synset.words[-1].split("_")
        if "city" in synset.gloss or "town" in synset.gloss:
            found["place"][synset.words[0].replace("_", " ")] = None
        elif synset.gloss.endswith(")") and len(parts) > 1 and len(parts[0]) > 2:
            found["given"][parts[0]] = found["family"][parts[-1]] = None
    return {"word": list(dict.fromkeys(words))[:20_000]} | {k: list(v) for k, v in found.items()}


class Dice(Random):
    """Draws words as a real table holds them: a few often, and most seldom."""

    def chance(self, share: float) -> bool:
        return self.random() < share

    def draw(self, kind: str) -> str:
        words = lists()[kind]
        return words[int(20 * ((len(words) / 20 + 1) ** self.random() - 1))]

    def words(self, least: int, most: int) -> str:
        return " ".join(self.draw("word") for _ in range(self.randint(least, most)))

    def title(self, least: int, most: int) -> str:
        first, *rest = self.words(least, most).split()
        joined = (f"{self.choice(SMALL)} {word}" if self.chance(0.3) else word for word in rest)
        return " ".join([first, *joined])

    def person(self) -> str:
        middle = f" {self.choice(ascii_uppercase)}." if self.chance(0.2) else ""
        return f"{self.draw('given')}{middle} {self.draw('family')}"

    def code(self, pattern: str) -> str:
        """Fills each `A` with a letter and each `9` with a digit."""
        kinds = {"A": ascii_uppercase, "9": digits}
        return "".join(self.choice(kinds.get(mark, mark)) for mark in pattern)

    def altered(self, code: str) -> str:
        """The code of a neighbour in a catalogue."""
        places = [at for at, mark in enumerate(code) if mark.isalnum()]
        at = self.choice(places[len(places) // 3 :])
        marks = (digits if code[at].isdigit() else ascii_uppercase).replace(code[at], "")
        return code[:at] + self.choice(marks) + code[at + 1 :]
