"""The two published measures beside their papers' figures, the reference scores and human links."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from statistics import fmean

from .. import data
from ..host import Database
from ..report import Run, fraction, table

WITH_PPDB = """'{"paraphrases":"ppdb"}'"""
WITH_GLOSSES = """'{"paraphrases":"ppdb","stopwords":["english","glosses"]}'"""
NO_IMPORTANCE = """'{"importance":false}'"""

# Sultan, Bethard and Sumner (2014): run 1, and run 2 where it differs.
ALIGN_PAPER = {
    "2014": {
        "deft-forum": (0.4828,),
        "deft-news": (0.7657,),
        "headlines": (0.7646,),
        "images": (0.8214,),
        "OnWN": (0.7227, 0.8589),
        "tweet-news": (0.7639,),
    },
    "2013": {"FNWN": (0.4686,), "headlines": (0.7797,), "OnWN": (0.6083, 0.8197)},
    "2012": {
        "MSRpar": (0.6413,),
        "MSRvid": (0.8200,),
        "OnWN": (0.7227, 0.7004),
        "SMTeuroparl": (0.4267,),
        "SMTnews": (0.4486,),
    },
}

IAC_SETS = {
    "2015": ["answers-forums", "answers-students", "belief", "headlines", "images"],
    "2016": ["answer-answer", "headlines", "plagiarism", "question-question", "postediting"],
}

# Mei, Islam and Milios (2016), by backend and importance: the printed mean of the sets above.
IAC_PAPER = {
    "2015": {
        ("GloVe", False): 0.6371,
        ("GloVe", True): 0.6850,
        ("word2vec", False): 0.7050,
        ("word2vec", True): 0.7119,
        ("trigrams", False): 0.6875,
        ("trigrams", True): 0.7035,
    },
    "2016": {
        ("GloVe", False): 0.6721,
        ("GloVe", True): 0.6804,
        ("word2vec", False): 0.6672,
        ("word2vec", True): 0.6695,
        ("trigrams", False): 0.6440,
        ("trigrams", True): 0.6564,
    },
}


@cache
def sts_database() -> Database:
    """Every STS set in `pairs`, the spaCy parses in `parsed`, and PPDB and GloVe imported."""
    db = Database()
    for name in data.sts_sets():
        db.add_pairs(Path(name).name, data.pairs(name))
        db.add_pairs(Path(name).name, data.parsed_pairs(name), "parsed")
    db.add_resource("paraphrases", "ppdb", data.path(data.PPDB))
    db.add_resource("vectors", "glove", data.path(data.GLOVE))
    return db


def pearson(name: str, score: str, source: str = "pairs") -> float | None:
    sql = f"SELECT sts_pearson(gold, {score}) FROM {source} WHERE name = ?"
    return sts_database().value(sql, name)


def align_runs(name: str, source: str, first: str, second: str) -> tuple[float, ...]:
    """Pearson under each run's options; run 2 differs on OnWN alone. Empty if the set is absent."""
    runs = (first, second) if name.endswith("OnWN") else (first,)
    found = (pearson(name, f"sts_align(a, b, {options})", source) for options in runs)
    return tuple(value for value in found if value is not None)


def both_runs(runs: Iterable[float]) -> str:
    return " / ".join(map(fraction, runs))


def align(_: Run) -> str:
    """sts_align beside its paper."""
    rows: list[list[object]] = []
    for year, sets in ALIGN_PAPER.items():
        sizes, results = [], []
        for name, paper in sets.items():
            key = f"{year}-{name}"
            result = [
                paper,
                align_runs(key, "pairs", WITH_PPDB, WITH_GLOSSES),
                align_runs(key, "parsed", WITH_PPDB, WITH_GLOSSES),
                align_runs(key, "pairs", "'{}'", """'{"stopwords":["english","glosses"]}'"""),
            ]
            sizes.append(len(data.pairs(f"sts/{key}")))
            results.append(result)
        means = [
            both_runs(fmean([runs[run] for runs in column], sizes) for run in (0, -1))
            if all(column)
            else ""
            for column in zip(*results, strict=True)
        ]
        rows.append([year, sum(sizes), *means])
    return table(["Year", "Pairs", "Paper", "PPDB, plain", "PPDB, spaCy", "Nothing imported"], rows)


def iac(_: Run) -> str:
    """sts_iac beside its paper."""
    db = sts_database()
    db.add_texts(data.lines(data.SENTENCES))
    db.rows("SELECT * FROM sts_count_ngrams('trigrams', 'texts', 'body')")
    db.rows("INSERT INTO sts_vectors(resource, word, vector) VALUES ('none', 'zzzzzz', '[1]')")
    backends, parts = ["GloVe", "trigrams"], []
    if file := data.word2vec():
        db.add_resource("vectors", "word2vec", file)
        backends.insert(1, "word2vec")
    else:
        parts.append("word2vec was skipped: `pruned.word2vec.txt` was not found.")

    def row(backend: str, importance: bool) -> Iterator[str]:
        options = "'{}'" if importance else NO_IMPORTANCE
        score = f"sts_iac(a, b, '{backend.lower()}', {options})"
        for year, sets in IAC_SETS.items():
            yield fraction(IAC_PAPER[year].get((backend, importance)))
            yield fraction(fmean(pearson(f"{year}-{name}", score) or 0 for name in sets))

    rows = [
        [backend, "yes" if importance else "no", *row(backend, importance)]
        for backend in [*backends, "builtin"]
        for importance in (False, True)
    ]
    rows.append(["none", "", *row("none", True)])
    head = [f"{year}, {by}" for year in IAC_SETS for by in ("paper", "ours")]
    return "\n\n".join([*parts, table(["Backend", "Importance", *head], rows)])


def reference(_: Run) -> str:
    """Agreement with the reference scores."""
    scores = {
        "align_ppdb": f"sts_align(a, b, {WITH_PPDB})",
        "align_wordnet": "sts_align(a, b)",
        "align_no_lexicon": """sts_align(a, b, '{"paraphrases":[]}')""",
        "glove": f"sts_iac(a, b, 'glove', {NO_IMPORTANCE})",
        "glove_iac": "sts_iac(a, b, 'glove')",
    }
    head, *expected = (line.split("\t") for line in data.lines("reference_scores.tsv"))
    differing = 0
    for column, score in scores.items():
        number = "row_number() OVER (PARTITION BY name ORDER BY rowid)"
        found = sts_database().rows(f"SELECT name, {number}, {score} FROM pairs")
        ours = {(name, pair): value for name, pair, value in found}
        index = head.index(column)
        differing += sum(
            abs(ours[row[0], int(row[1])] - float(row[index])) > 1e-4 for row in expected
        )
    compared = len(scores) * len(expected)
    return f"{differing:,} of {compared:,} scores, in five settings, differ by more than 0.0001."


def links(_: Run) -> str:
    """Links against those of human annotators."""
    db = sts_database()
    pairs = json.loads(data.path("annotated/msr-rte-dev-links.json").read_bytes())
    figures = []
    for lexicon, options in (("PPDB", WITH_PPDB), ("WordNet", "'{}'")):
        right = made = wanted = 0
        for pair in pairs:
            a, b = (
                data.compact({"tokens": [{"word": word} for word in pair[side].split()]})
                for side in ("source", "target")
            )
            # Against an empty text, every content word has a row of its own.
            in_a, in_b = (
                {index for (index,) in db.rows("SELECT a_index FROM sts_alignment(?, '')", text)}
                for text in (a, b)
            )
            marked = (map(int, link.split("-")) for link in pair["sureAlign"].split())
            sure = {(i, j) for i, j in marked if i in in_a and j in in_b}
            ours = db.rows(
                f"SELECT a_index, b_index FROM sts_alignment(?, ?, {options})"
                " WHERE content AND stage NOT NULL",
                a,
                b,
            )
            right += len(sure.intersection(ours))
            made += len(ours)
            wanted += len(sure)
        figures.append(
            f"{fraction(right / made, 3)} / {fraction(right / wanted, 3)} with {lexicon}"
        )
    return ", and ".join(figures) + "."
