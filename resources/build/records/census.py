"""Write resources/records/names.tsv: given names and common surnames of the 1990 US Census.

The Census Bureau's lists are in the public domain. The package `names` holds them.
"""

from importlib.resources import files
from pathlib import Path

#: In per cent of one sex. A rarer name is often just a common one misspelt.
COMMON = 0.01
SURNAMES = 5000
HEADING = """\
# Made by resources/build/records/census.py. A name, then what it is: `f` or `m` for a given name of one
# sex, `g` for one of both, in upper case if it is common; `s` if it is more often a surname.
"""


def shares(name: str) -> dict[str, float]:
    lines = (files("names") / name).read_text().splitlines()
    return {line.split()[0].lower(): float(line.split()[1]) for line in lines}


def main() -> None:
    women, men = shares("dist.female.first"), shares("dist.male.first")
    surnames = dict(list(shares("dist.all.last").items())[:SURNAMES])
    lines = []
    for name in sorted({*women, *men, *surnames}):
        female, male = women.get(name, 0), men.get(name, 0)
        sex = "f" if female > 10 * male else "m" if male > 10 * female else "g"
        given = "" if not female + male else sex.upper() if max(female, male) >= COMMON else sex
        lines.append(f"{name}\t{given}{'s' * (surnames.get(name, 0) > (female + male) / 2)}\n")
    path = Path(__file__).resolve().parents[2] / "records" / "names.tsv"
    path.write_text(HEADING + "".join(lines))


if __name__ == "__main__":
    main()
