"""Made-up things of eight kinds: their facts, their near relatives, and how a source writes them."""

from collections.abc import Callable
from dataclasses import dataclass

from . import vocabulary as v
from .vocabulary import Dice

Facts = dict[str, str]
#: Whether this row has the quirk of that name. Each source has its own rate for each: a low one if
#: the name starts with `rare`, and none in a table of few columns if it ends with `if wide`.
Quirk = Callable[[str], bool]


@dataclass
class Kind:
    #: Ways to make each fact.
    facts: dict[str, Callable[[], str]]
    #: Each names facts that a relative has anew, with `~` before one that it has nearly the same.
    relatives: list[str]
    write: Callable[[Facts, Quirk], list[str]]
    #: For each column, the facts that it shows.
    shows: list[str]

    def make(self) -> Facts:
        return {name: make() for name, make in self.facts.items()}

    def relative(self, dice: Dice, thing: Facts) -> Facts:
        """More often it has another value for a fact than one where the thing has none."""
        changed, ways = dict(thing), [way.split() for way in self.relatives]
        chances = [4 if thing[way[0].lstrip("~")] else 1 for way in ways]
        for name in dice.choices(ways, chances)[0]:
            fact = name.lstrip("~")
            if name != fact and thing[fact]:
                changed[fact] = dice.altered(thing[fact])
            else:
                tries = (self.facts[fact]() for _ in range(20))
                unwanted = {thing[fact], ""} if dice.chance(0.7) else {thing[fact]}
                changed[fact] = next((new for new in tries if new not in unwanted), thing[fact])
        return changed


def pool(dice: Dice, count: int, make: Callable[[], str]) -> Callable[[], str]:
    values = [make() for _ in range(count)]
    return lambda: values[int(count * dice.random() ** 2)]


def maybe(dice: Dice, share: float, values: list[str]) -> Callable[[], str]:
    return lambda: dice.choice(values) if dice.chance(share) else ""


def price(dice: Dice, amount: str, quirk: Quirk) -> str:
    value = float(amount) * (1 if quirk("list price") else dice.lognormvariate(0, 0.2))
    return f"${value:,.2f}" if quirk("currency") else f"{value:.2f}"


def phone(dice: Dice, number: str, quirk: Quirk) -> str:
    number = dice.code("9" * 10) if quirk("rare: other phone") else number
    layout = "({}) {}-{}" if quirk("brackets") else "{}{}{}" if quirk("bare") else "{}-{}-{}"
    return layout.format(number[:3], number[3:6], number[6:])


def person(name: str, quirk: Quirk) -> str:
    given, *middle, family = name.split()
    first = [f"{given[0]}." if quirk("initial") else given, *([] if quirk("middle") else middle)]
    return f"{family}, {' '.join(first)}" if quirk("family first") else " ".join([*first, family])


def place(dice: Dice) -> dict[str, Callable[[], str]]:
    def street() -> str:
        return f"{dice.randint(4, 20)}th" if dice.chance(0.2) else dice.draw("family")

    return {
        "number": lambda: str(int(10 ** dice.uniform(0.3, 4))),
        "compass": maybe(dice, 0.3, v.COMPASS),
        "street": street,
        "way": lambda: dice.choice(v.STREETS),
        "city": pool(dice, dice.choice([2, 6, 60]), lambda: dice.draw("place")),
        "zip": pool(dice, 80, lambda: dice.code("99999")),
        "phone": lambda: dice.choice(["212", "310", "415"]) + dice.code("9999999"),
    }


def street(t: Facts, quirk: Quirk) -> str:
    way = "" if quirk("rare: no street type") else t["way"]
    return f"{t['number']} {t['compass']} {t['street']} {way}"


def products(dice: Dice) -> Kind:
    def write(t: Facts, quirk: Quirk) -> list[str]:
        code = t["code"].replace("-", "" if quirk("joined") else " " if quirk("spaced") else "-")
        code += dice.code("/A") if code and quirk("rare: suffix") else ""
        colour = "" if code and quirk("no colour") else t["colour"]
        size = t["size"].replace(" ", "") if quirk("tight") else t["size"]
        is_terse = quirk("terse" if code else "rare: terse")
        words = [word for word in t["puff"].split() if not (is_terse and dice.chance(0.7))]
        extra = dice.words(1, 4) if quirk("wordy" if code else "rare: wordy") else ""
        extra += f" {slogan()}" if quirk("slogan") else ""
        middle = [t["line"], t["version"], t["tier"], size, t["flavour"], *words, t["type"]]
        if code and quirk("reworded"):
            middle[0], middle[-1] = (
                dice.choice([w, "", dice.words(1, 2)]) for w in (t["line"], t["type"])
            )
        if code and quirk("rare: renamed"):
            middle, colour, extra = [dice.words(0, 3)], "", ""
        if quirk("reordered"):
            middle = [t["type"], *middle[:-1]]
        parts = [code, *middle, colour] if quirk("code first") else [*middle, colour, code]
        if quirk("code apart" if is_apart else "rare: no code"):
            parts.remove(code)
        if quirk("rare: own number"):
            parts.insert(0, dice.code("99999"))
        brand = "" if quirk("rare: no brand" if t["code"] else "no brand") else t["brand"]
        about = [w for w in t["about"].split() if dice.chance(0.5)] + [dice.words(0, 15)]
        maker = dice.draw("family") if code and quirk("rare: parent company") else t["brand"]
        code = dice.code(dice.choice(patterns)) if quirk("rare: other code") else code
        shelf = shelves() if quirk("other shelf") else t["shelf"]
        name = " ".join([brand, *parts, t["fits"], extra])
        return [name, maker, code, " ".join(about), shelf, price(dice, t["price"], quirk)]

    patterns = ["AA-9999", "AAA-A999", "A999AA", "999-99999-99", "AA99A999", "AA999", "999999"]
    coded, is_apart = dice.choice([0, 0, 0.7, 1, 1]), dice.chance(0.3)
    units = ["GB", "oz", "Pack", "inch", "ml", "W", "ft", "TB"]
    sizes = [f"{n} {unit}" for n in (1, 1.5, 2, 4, 8, 12, 16, 32, 64, 500) for unit in units]
    slogan, shelves = (pool(dice, count, lambda: dice.words(1, 3)) for count in (6, 12))
    codes = ["", ""]

    def part_number() -> str:
        codes.append(dice.code(dice.choice(patterns)) if dice.chance(coded) else "")
        return codes[-1]

    facts = {
        "brand": pool(dice, 25, lambda: dice.draw("family")),
        "line": lambda: dice.words(1, 2),
        "version": maybe(dice, 0.3, ["2", "3", "4.5", "7", "12", "13", "2007", "2008", "300"]),
        "type": pool(dice, 30, lambda: dice.words(1, 2)),
        "puff": lambda: dice.words(0, 4),
        "flavour": maybe(dice, 0.3, dice.words(30, 30).split()),
        "tier": maybe(dice, 0.4, v.TIERS),
        "size": maybe(dice, 0.5, sizes),
        "colour": maybe(dice, 0.5, v.COLOURS),
        "code": part_number,
        "fits": lambda: f"for {codes[-2]}" if codes[-2] and dice.chance(0.03) else "",
        "about": lambda: dice.words(5, 30),
        "shelf": shelves,
        "price": lambda: f"{int(10 ** dice.uniform(0.7, 3.2))}.99",
    }
    relatives = ["colour ~code", "colour ~code", "~size ~code price", "size ~code", "~code price"]
    relatives += ["tier ~code price", "tier ~code", "flavour ~code", "version ~code price"]
    relatives += ["code type puff about price", "code line puff price", "code line size price"]
    relatives += ["brand code", "brand code price"]
    shows = ["brand line version type flavour tier size colour code", "brand", "code", "", "", ""]
    return Kind(facts, relatives, write, shows)


def restaurants(dice: Dice) -> Kind:
    def write(t: Facts, quirk: Quirk) -> list[str]:
        name = f"{t['name']} {'' if quirk('no type') else t['type']}"
        name = f"The {name}" if quirk("rare: the") else name
        name += f" ({t['city']})" if quirk("rare: branch") else ""
        where = street(t, quirk) + (f" near {dice.words(1, 3)}" if quirk("rare: near") else "")
        city = dice.draw("place") if quirk("rare: suburb") else t["city"]
        food = dice.choice(v.CUISINES) if quirk("other food") else t["food"]
        return [name, where, city, phone(dice, t["phone"], quirk), food]

    facts = place(dice) | {
        "name": lambda: f"{dice.draw('family')}'s" if dice.chance(0.3) else dice.words(1, 2),
        "type": maybe(dice, 0.6, v.EATERIES),
        "food": lambda: dice.choice(v.CUISINES),
    }
    relatives = ["number street phone", "number street city phone", "name type phone food"]
    relatives += ["name number phone", "name type ~phone food"]
    return Kind(facts, relatives, write, ["name", "number street", "city", "phone", ""])


def songs(dice: Dice) -> Kind:
    def write(t: Facts, quirk: Quirk) -> list[str]:
        name = t["name"] + (f" ({t['take']})" if t["take"] else "")
        name += f" (feat. {t['guest']})" if t["guest"] and quirk("guest") else ""
        name += f" [{tag()}]" if quirk("rare: tag") else ""
        album = t["album"] + (f" ({tag()} Edition)" if quirk("edition") else "")
        album = dice.title(1, 3) if quirk("rare: compilation, if wide") else album
        genre = f"{t['genre']}, Music, {dice.choice(v.GENRES)}" if quirk("genres") else t["genre"]
        seconds = int(t["seconds"]) + quirk("rounded")
        day, month, year = t["date"].split()
        date = f"{day}-{month[:3]}-{year[2:]}" if quirk("short date") else f"{month} {day}, {year}"
        time, cost = f"{seconds // 60}:{seconds % 60:02}", dice.choice(["$0.99", "$1.29"])
        return [name, t["artist"], album, time, genre, date, f"(C) {year} {t['label']}", cost]

    tag = pool(dice, 3, lambda: dice.draw("word"))
    titles: list[str] = []

    def title() -> str:
        titles.append(dice.title(1, 4))
        return titles[-1]

    facts = {
        "name": title,
        "take": maybe(dice, 0.1, v.TAKES),
        "guest": lambda: dice.person() if dice.chance(0.2) else "",
        "artist": pool(dice, 60, lambda: dice.person() if dice.chance(0.5) else dice.words(1, 2)),
        "album": lambda: titles[-1] if dice.chance(0.25) else dice.title(1, 4),
        "seconds": lambda: str(dice.randint(130, 380)),
        "genre": lambda: dice.choice(v.GENRES),
        "date": lambda: f"{dice.randint(1, 28)} {dice.choice(v.MONTHS)} {dice.randint(1990, 2020)}",
        "label": pool(dice, 20, lambda: f"{dice.words(1, 3)} Records"),
    }
    relatives = ["name guest seconds"] * 4 + ["take seconds", "take seconds album date"]
    relatives += ["artist album seconds date label", "name album seconds date"]
    return Kind(facts, relatives, write, ["name take", "artist", "", "", "", "", "", ""])


def companies(dice: Dice) -> Kind:
    def write(t: Facts, quirk: Quirk) -> list[str]:
        form = dice.choice(v.FORMS) if quirk("rare: other form") else t["form"]
        name = f"{t['name']} {t['branch']} {t['trade']} {t['seat'] and 'of ' + t['seat']}"
        if len(name.split()) > 2 and quirk("rare: acronym"):
            name = "".join(word[0] for word in name.split() if word[0].isupper())
        name += " Group" if quirk("rare: group") else ""
        name += "" if quirk("no form") else f", {form}"
        return [
            f"The {name}" if quirk("rare: the") else name,
            t["city"],
            street(t, quirk),
            t["zip"],
        ]

    def name() -> str:
        one, two = dice.draw("family"), dice.draw("family")
        return dice.choice([one, f"{one} & {two}", dice.words(1, 2), dice.code("AAA"), coined(one)])

    def coined(stem: str) -> str:
        return stem[:5] + dice.choice(["tech", "co", "ex", "is", "ware"])

    facts = place(dice) | {
        "name": name,
        "branch": maybe(dice, 0.15, [*v.COMPASS, "International", "Pacific", "Canada", "2"]),
        "trade": maybe(dice, 0.8, v.TRADES),
        "seat": lambda: dice.draw("place") if dice.chance(0.15) else "",
        "form": lambda: dice.choice(v.FORMS),
    }
    relatives = ["trade number street zip", "name number street", "branch number street city zip"]
    relatives += ["name trade", "seat number street city zip", "trade form city number street zip"]
    return Kind(facts, relatives, write, ["name branch trade seat", "", "number street", ""])


def addresses(dice: Dice) -> Kind:
    def write(t: Facts, quirk: Quirk) -> list[str]:
        word = "#" if quirk("sign") else "Unit " if quirk("rare: unit") else "Apartment "
        flat = f", {word}{t['flat']}" if t["flat"] else ""
        code = t["zip"] + (dice.code("-9999") if quirk("rare: long zip") else "")
        return [street(t, quirk) + flat, t["city"], "" if quirk("rare: no zip") else code]

    flats = [f"{n}{letter}" for n in range(1, 15) for letter in ["", "", "A", "B"]]
    facts = place(dice) | {"flat": maybe(dice, 0.3, flats)}
    relatives = [
        "number",
        "~number",
        "flat",
        "street",
        "street",
        "way",
        "way",
        "compass",
        "city zip",
    ]
    return Kind(facts, relatives, write, ["number compass street way flat", "city", "zip"])


def people(dice: Dice) -> Kind:
    def write(t: Facts, quirk: Quirk) -> list[str]:
        given = dice.draw("given") if quirk("rare: nickname, if wide") else t["given"]
        name = person(f"{given} {t['middle']} {t['family']}", lambda q: quirk(f"rare: {q}"))
        mail = f"{t['given']}.{t['family']}@{t['host']}.example".lower()
        return [name, street(t, quirk), t["city"], phone(dice, t["phone"], quirk), mail, t["born"]]

    facts = place(dice) | {
        "given": lambda: dice.draw("given"),
        "middle": maybe(dice, 0.2, [f"{letter}." for letter in "ABCDEJKLMR"]),
        "family": lambda: dice.draw("family"),
        "host": pool(dice, 8, lambda: dice.draw("word")),
        "born": lambda: f"{dice.randint(1940, 2005)}-0{dice.randint(1, 9)}-{dice.randint(10, 28)}",
    }
    relatives = ["given middle born", "given born phone", "family number street phone born"]
    relatives += ["middle number street city phone born host"]
    return Kind(facts, relatives, write, ["given family", "number street", "", "phone", "", "born"])


def papers(dice: Dice) -> Kind:
    def write(t: Facts, quirk: Quirk) -> list[str]:
        names = [person(name, quirk) for name in t["authors"].split(";")]
        names = names[: 1 if quirk("rare: et al") else None]
        venue = "".join(word[0] for word in t["venue"].split()) if quirk("acronym") else t["venue"]
        title = f"{t['title']} {t['topic']} {t['part']}"
        return [title, ", ".join(names), venue, "" if quirk("rare: no year") else t["year"]]

    facts = {
        "title": lambda: dice.title(2, 5),
        "topic": lambda: dice.title(1, 4),
        "part": maybe(dice, 0.05, ["Part 1", "Part 2", "Revisited", "Volume 3"]),
        "authors": lambda: ";".join(dice.person() for _ in range(dice.randint(1, 4))),
        "venue": pool(
            dice, 8, lambda: f"{dice.choice(['Journal', 'Conference'])} {dice.words(2, 3)}"
        ),
        "year": lambda: str(dice.randint(1995, 2010)),
    }
    relatives = ["title year", "topic year venue", "topic authors", "part year", "year venue"]
    return Kind(facts, relatives, write, ["title topic part", "authors", "", "year"])


def works(dice: Dice) -> Kind:
    """Films, books, games and drinks: a short name in a series, and its maker."""

    def write(t: Facts, quirk: Quirk) -> list[str]:
        name = f"{t['series']} {t['sequel']}" + (f": {t['name']}" if t["name"] else "")
        name = f"{t['maker']} {name}" if quirk("maker first") else name
        name += dice.choice([" (DVD)", " [Paperback]", " - New"]) if quirk("rare: tag") else ""
        maker = f"{t['maker']} {house() if quirk('other house') else t['house']}"
        genre = genres() if quirk("other genre") else t["genre"]
        return [name, maker, genre, t["year"], price(dice, t["price"], quirk)]

    house, genres = (pool(dice, count, lambda: dice.words(0, 2)) for count in (4, 8))
    facts = {
        "series": lambda: maybe(dice, 0.3, ["The "])() + dice.title(1, 3),
        "sequel": maybe(dice, 0.2, ["2", "3", "4", "Returns"]),
        "name": lambda: dice.title(1, 3) if dice.chance(0.3) else "",
        "maker": pool(dice, 100, dice.choice([dice.person, lambda: dice.words(1, 2)])),
        "house": house,
        "genre": genres,
        "year": lambda: str(dice.randint(1970, 2020)),
        "price": lambda: f"{dice.randint(5, 40)}.99",
    }
    relatives = [
        "sequel year",
        "name year price",
        "series name year",
        "series price",
        "maker year price",
    ]
    relatives += ["maker price"]
    return Kind(facts, relatives, write, ["series sequel name", "maker", "", "year", ""])


KINDS = [*[products] * 3, restaurants, songs, companies, addresses, people, papers, works]
