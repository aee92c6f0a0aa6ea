"""Made-up people in households, with Faker's names at their American frequencies."""

import random
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import accumulate
from string import ascii_lowercase

COLUMNS = ["first_name", "surname", "dob", "street", "town", "postcode", "email"]
WAYS = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Lane": "Ln", "Drive": "Dr", "Close": "Cl"}
DOMAINS = ["gmail.com", "outlook.com", "yahoo.com", "icloud.com", "example.org"]
#: The share of children who are twins, and of fathers whose son has their name.
TWINS = JUNIORS = 0.03

Person = dict[str, str]


def weighted(draw: random.Random, weights: dict[str, float]) -> Callable[[], str]:
    names, sums = list(weights), list(accumulate(weights.values()))
    return lambda: draw.choices(names, cum_weights=sums)[0]


def households(count: int, few_names: bool = False) -> Iterator[Person]:
    """Distinct people, one to four at an address, most with one surname.

    With `few_names` there are only twenty given names and twenty surnames.
    """
    from faker.providers.person.en_US import Provider

    draw, limit = random.Random(count), 20 if few_names else None
    given, family = (
        weighted(draw, dict(sorted(names.items(), key=lambda it: -it[1])[:limit]))
        for names in (Provider.first_names, Provider.last_names)
    )
    streets = list(Provider.last_names)[: max(20, min(1000, count // 30))]
    towns = [f"{name}ton" for name in Provider.last_names][-max(5, min(800, count // 500)) :]
    taken: set[tuple[str, str]] = set()
    while count:
        street, town = draw.randrange(len(streets)), draw.randrange(len(towns))
        address = f"{draw.randint(1, 150)} {streets[street]} {draw.choice(list(WAYS))}"
        if (address, towns[town]) in taken:
            continue
        taken.add((address, towns[town]))
        surname, born = family(), date(1940, 1, 1) + timedelta(draw.randrange(18_000))
        names: list[str] = []
        for member in range(min(count, draw.randint(1, 4))):
            name = next(name for name in iter(given, None) if name not in names)
            if member == 2 and draw.random() < JUNIORS:
                name = f"{names[0]} Jr"
            if member != 3 or draw.random() > TWINS:
                born += timedelta(
                    draw.randint(*[(0, 0), (-2000, 2000), (8000, 11_000), (400, 1800)][member])
                )
            names.append(name)
            count -= 1
            own = family() if member == 1 and draw.random() < 0.3 else surname
            mailbox = (
                f"{name.split()[0]}.{own}{draw.randrange(1000)}@{draw.choice(DOMAINS)}".lower()
            )
            postcode = f"{10_000 + 100 * town + street % 100}"
            values = [name, own, str(born), address, towns[town], postcode, mailbox]
            yield dict(zip(COLUMNS, values, strict=True))


def retyped(person: Person, draw: random.Random) -> Person:
    """Another record of the same person, with a slip or a gap in a column or two."""
    copy = dict(person)
    for column in draw.sample(COLUMNS, draw.randint(1, 2)):
        text, at = copy[column], draw.randrange(1, len(copy[column]))
        if draw.random() < 0.3:
            copy[column] = ""
        elif column == "street":
            *start, way = text.split()
            copy[column] = " ".join([*start, WAYS[way]])
        elif column in ("dob", "postcode"):
            copy[column] = text[:-1] + str(int(text[-1]) % 8 + 1)
        else:
            copy[column] = text[:at] + draw.choice(["", *ascii_lowercase]) + text[at + 1 :]
    return copy


def with_copies(count: int) -> list[list[str]]:
    """Rows in random order, a fifth of them copies. Each starts with its person's number."""
    draw, rows = random.Random(1), []
    for number, person in enumerate(households(count * 4 // 5)):
        copies = [retyped(person, draw) for _ in range(number % 4 == 0)]
        rows += [[str(number), *row.values()] for row in (person, *copies)]
    draw.shuffle(rows)
    return rows
