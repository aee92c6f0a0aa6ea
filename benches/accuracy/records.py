"""Matching things, people and payments, and what the user's own labels add to a method."""

import json
import random
import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial
from statistics import mean
from typing import Any

from .. import data, heads, peers, people, splink_models
from ..host import Database
from ..report import Run, fraction, table
from .merging import auc, labelled

SETS = {"Abt-Buy": "abt-buy", "Amazon-Google": "amazon-google", "DBLP-ACM": "dblp-acm"}
LINKAGE_SETS = {
    "fake-1000": ["rows.tsv"],
    "febrl3": ["rows.tsv"],
    "febrl4": ["a.tsv", "b.tsv"],
    "transactions": ["a.tsv.gz", "b.tsv.gz"],
}
HOUSEHOLD_SIZES = (300, 3000, 30_000)
#: So many rows of A are matched one at a time.
SINGLE_ROWS = 100
PARTNERS = 3
FEW_LABELS = 200
DRAWS = 5
STATEMENT_LABELS = 150
STATEMENT_DRAWS = 20

#: The keys of a row of each table.
Link = tuple[int, int]
Labels = dict[Link, bool]
#: Two lists of texts to the matrix of their similarities.
Matrix = Callable[[Sequence[str], Sequence[str]], Any]


def f1(found: Container[Link], labels: Labels) -> float:
    taken = [same for link, same in labels.items() if link in found]
    return 2 * sum(taken) / (len(taken) + sum(labels.values()))


class Benchmark:
    """The tables `a` and `b`, whose keys count from 1, and the labels of each split."""

    def __init__(self, folder: str) -> None:
        def read(file: str) -> list[list[str]]:
            return [line.split("\t") for line in data.lines(f"records/{folder}/{file}.tsv")]

        self.db, self.texts = Database(), []
        for name in "ab":
            (_, *columns), *rows = read(name)
            self.db.rows(f"CREATE TABLE {name}(id INTEGER PRIMARY KEY, {', '.join(columns)})")
            self.db.insert(f"INSERT INTO {name} VALUES (?{', ?' * len(columns)})", rows)
            self.texts.append([" ".join(row[1:]) for row in rows])
        self.columns = json.dumps(columns)
        self.labels: dict[str, Labels] = {"train": {}, "test": {}}
        for a, b, same, split in read("pairs")[1:]:
            self.labels[split][int(a), int(b)] = same == "1"

    def matches(self, **options: object) -> set[Link]:
        sql = "SELECT a_id, b_id FROM sts_match('a', ?1, 'b', ?1, NULL, ?2)"
        return set(self.db.rows(sql, self.columns, json.dumps({"k": PARTNERS} | options)))

    def pairs_within(self) -> set[Link]:
        """What `sts_pairs` finds when the rows of both tables are in one."""
        names = ", ".join(json.loads(self.columns))
        both = f"SELECT -id AS id, {names} FROM a UNION ALL SELECT * FROM b"
        self.db.rows(f"CREATE VIEW IF NOT EXISTS both AS {both}")
        sql = "SELECT -a_id, b_id FROM sts_pairs('both', ?, NULL, ?)"
        return set(self.db.rows(sql, self.columns, '{"method":"record","id":"id"}'))

    def found_alone(self) -> str:
        """The true partners found for some rows of A, each alone and with all the others."""
        true = {link for split in self.labels.values() for link, same in split.items() if same}
        keys = random.Random(1).sample(sorted({a for a, _ in true}), SINGLE_ROWS)
        sql, alone = (
            "SELECT a_id, b_id FROM sts_match(?2, ?1, 'b', ?1, NULL, '{\"id\":\"id\"}')",
            [],
        )
        for key in keys:
            self.db.rows(f"CREATE VIEW one AS SELECT * FROM a WHERE id = {key}")
            alone += self.db.rows(sql, self.columns, "one")
            self.db.rows("DROP VIEW one")
        together = (link for link in self.db.rows(sql, self.columns, "a") if link[0] in keys)
        return " / ".join(str(len(true.intersection(links))) for links in (alone, together))

    def fitted(self, links: Sequence[Link]) -> set[Link]:
        """The matches of a model that was given these training pairs."""
        self.db.rows("DROP TABLE IF EXISTS labels; CREATE TABLE labels(a_id, b_id, same)")
        rows = ((*link, self.labels["train"][link]) for link in links)
        self.db.insert("INSERT INTO labels VALUES (?, ?, ?)", rows)
        self.db.rows("SELECT * FROM sts_fit('mine', 'labels', 'a', ?1, 'b', ?1)", self.columns)
        return self.matches(model="mine")

    def peer(self, matrix: Matrix) -> set[Link]:
        """A peer's matches, by the rule and the threshold that do best on the training pairs."""
        import numpy as np

        scores = matrix(*self.texts)
        in_row, in_column = np.sort(scores, 1), scores.max(0)

        def matches(level: float, rank: int, is_mutual: bool) -> set[Link]:
            return {
                (a, b)
                for split in self.labels.values()
                for a, b in split
                if scores[a - 1, b - 1]
                >= max(level, in_row[a - 1, -rank], is_mutual * in_column[b - 1])
            }

        rules = [(rank, is_mutual) for rank in (1, PARTNERS) for is_mutual in (False, True)]
        tries = (matches(level / 20, *rule) for level in range(20) for rule in rules)
        return max(tries, key=lambda found: f1(found, self.labels["train"]))


def token_sets(a: Sequence[str], b: Sequence[str]) -> Any:
    from rapidfuzz import fuzz, process, utils

    return process.cdist(a, b, scorer=fuzz.token_set_ratio, processor=utils.default_process) / 100


def cosines(encode: peers.Encoder, a: Sequence[str], b: Sequence[str]) -> Any:
    vectors = encode([*a, *b])
    return vectors[: len(a)] @ vectors[len(a) :].T


def trigram_tf_idf(texts: Sequence[str]) -> Any:
    """Unit vectors of the character trigrams of texts without their punctuation."""
    import numpy as np

    bare = (" ".join(re.sub(r"[^\w\s]", "", text.lower()).split()) for text in texts)
    bags = [Counter(f" {text} "[at : at + 3] for at in range(len(text))) for text in bare]
    holders = Counter(gram for bag in bags for gram in bag)
    places = {gram: place for place, gram in enumerate(holders)}
    vectors = np.zeros((len(texts), len(places)), np.float32)
    for vector, bag in zip(vectors, bags, strict=True):
        vector[[places[gram] for gram in bag]] = 1 + np.log(list(bag.values()))
    vectors *= 1 + np.log(len(texts) / np.array(list(holders.values()), np.float32))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


PEERS: dict[str, Matrix] = {
    "rapidfuzz `token_set_ratio`": token_sets,
    "WordLlama": partial(cosines, partial(peers.embeddings, "WordLlama")),
    "Character-trigram TF-IDF": partial(cosines, trigram_tf_idf),
}


def figures(benchmark: Benchmark) -> dict[str, float]:
    train, test = list(benchmark.labels["train"]), benchmark.labels["test"]
    draws = (random.Random(seed).sample(train, FEW_LABELS) for seed in range(DRAWS))
    return {name: f1(benchmark.peer(matrix), test) for name, matrix in PEERS.items()} | {
        "`sts_match`, no labels": f1(benchmark.matches(), test),
        f"After `sts_fit` on {FEW_LABELS} pairs": mean(
            f1(benchmark.fitted(links), test) for links in draws
        ),
        "After `sts_fit` on all training pairs": f1(benchmark.fitted(train), test),
        "`sts_pairs` on both tables as one, no labels": f1(benchmark.pairs_within(), test),
    }


def records(_: Run) -> str:
    """F1 of sts_match on the test splits of three record benchmarks."""
    benchmarks = [Benchmark(folder) for folder in SETS.values()]
    columns = list(map(figures, benchmarks))
    rows = [[name, *(fraction(column[name], 3) for column in columns)] for name in columns[0]]
    alone = f"Partners found of {SINGLE_ROWS}: row by row / whole table"
    return table(["System", *SETS], [*rows, [alone, *map(Benchmark.found_alone, benchmarks)]])


def linked(columns: Sequence[str], tables: Sequence[Sequence[Sequence[str]]]) -> list[Link]:
    """As `splink_models.link`, with our default options."""
    db = Database()
    for name, rows in zip("ab", tables, strict=False):
        db.rows(f"CREATE TABLE {name}({', '.join(columns)})")
        db.insert(f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})", rows)
    groups = """SELECT id, kept_id FROM sts_groups('a', ?1, NULL, '{"method":"record"}')"""
    matches = "SELECT a_id, b_id FROM sts_match('a', ?1, 'b', ?1) WHERE b_id"
    return db.rows(groups if len(tables) == 1 else matches, json.dumps(columns))


def pairwise(links: Sequence[Link], entities: Sequence[Sequence[str]]) -> list[str]:
    """Precision, recall and F1 over all pairs. `entities` has the truth for each table's rows."""

    def pairs(values: Iterable[object]) -> int:
        return sum(count * (count - 1) // 2 for count in Counter(values).values())

    if len(entities) == 1:
        right = pairs((entities[0][row - 1], group) for row, group in links)
        found, true = pairs(group for _, group in links), pairs(entities[0])
    else:
        right = sum(entities[0][a - 1] == entities[1][b - 1] for a, b in links)
        found, true = len(links), len(set(entities[0]) & set(entities[1]))
    return [
        fraction(x, 3) for x in (right / max(found, 1), right / true, 2 * right / (found + true))
    ]


def linkage_set(name: str) -> tuple[list[str], list[list[list[str]]], list[list[str]]]:
    """The names of the columns, the rows of each table, and the entities of those rows."""
    files = [
        [line.split("\t") for line in data.lines(f"records/{name}/{file}")]
        for file in LINKAGE_SETS[name]
    ]
    tables = [[row[1:] for row in rows[1:]] for rows in files]
    return files[0][0][1:], tables, [[row[0] for row in rows[1:]] for rows in files]


def linkage(_: Run) -> str:
    """People and payments, with no labels and default options, beside Splink set up for each."""
    rows = []
    for name in LINKAGE_SETS:
        columns, tables, entities = linkage_set(name)
        frames = [splink_models.frame(columns, rows) for rows in tables]
        both = (linked(columns, tables), splink_models.link(name, frames))
        rows.append([f"`{name}`", *(x for links in both for x in pairwise(links, entities))])
    heads = ["Precision", "Recall", "F1"]
    return table(["Table", *heads, *(f"Splink's {head}" for head in heads)], rows)


def households(_: Run) -> str:
    """Rows that sts_groups merges among distinct people in households: all are wrong."""
    rows = []
    for size in HOUSEHOLD_SIZES:
        row = [f"{size:,}"]
        for few_names in (False, True):
            persons = list(people.households(size, few_names))
            for more in ([], ["dob"]):
                columns = ["street", "town", *more]
                names = (
                    re.sub(r"( Jr)( \w+)", r"\2\1", f"{it['first_name']} {it['surname']}")
                    for it in persons
                )
                values = [
                    [name, *map(it.__getitem__, columns)]
                    for name, it in zip(names, persons, strict=True)
                ]
                row.append(
                    str(sum(key != kept for key, kept in linked(["name", *columns], [values])))
                )
        rows.append(row)
    return table(
        ["Rows", "Usual names", "With birth dates", "20 × 20 names", "With birth dates"], rows
    )


def refitted(name: str) -> list[str]:
    """The row of one labelled table. Its head is one that was fitted on the other tables."""
    pairs = [pair for pair in data.pairs(f"labelled/{name}") if pair.gold != 1]
    places = range(len(pairs))
    draws = [random.Random(n).sample(places, STATEMENT_LABELS) for n in range(STATEMENT_DRAWS)]

    def on_the_rest(scores: Sequence[float], draw: Sequence[int]) -> float:
        return auc([(scores[at], pairs[at].gold > 0) for at in set(places) - set(draw)])

    before = list(map(partial(on_the_rest, heads.held_out_scores(name, pairs)), draws))
    after = list(map(on_the_rest, heads.refitted_scores(name, pairs, draws), draws))
    gains = [new - old for old, new in zip(before, after, strict=True)]
    means = (fraction(mean(figures), 3) for figures in (before, after))
    return [f"`{name}`", *means, f"{mean(gains):+.3f}", f"{min(gains):+.3f}"]


def fitting(_: Run) -> str:
    """What 150 labels add to sts_same on a table that it never saw: AUC."""
    names = [name for name, pairs in labelled().items() if len(pairs) > 1.5 * STATEMENT_LABELS]
    return table(["Table", "Before", "After", "Gain", "In the worst draw"], map(refitted, names))
