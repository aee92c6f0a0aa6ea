"""What an imported sentence encoder adds, beside the built-in model and the encoder alone."""

import json
import subprocess
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.util import find_spec
from statistics import correlation, fmean
from typing import Any

from .. import data, encoders, fts5
from ..host import Database
from ..report import Run, fraction, table
from . import classify, retrieval
from .shapes import real
from .topics import ROWS

TOKENISED, COMPARED = 10_000, 200
LANGUAGES = ("de", "es", "fr", "zh")
HEAD = ["Built in", "With the encoder", "The encoder alone"]


@cache
def reference(encoder: str) -> Any:
    """The model as sentence-transformers runs it."""
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(encoders.folder(encoder), device="cpu")


def our_ids(encoder: str, texts: Sequence[str]) -> list[list[int]]:
    command = ["cargo", "run", "--quiet", "--features=internals", "--bin=encoder_tokens"]
    feed = "".join(f"{text}\n" for text in texts).encode()
    lines = subprocess.check_output([*command, encoders.folder(encoder)], input=feed, cwd=data.ROOT)
    return [json.loads(line) for line in lines.splitlines()]


def fidelity(_: Run) -> str:
    """Imported encoders against sentence-transformers: token ids and vectors."""
    if find_spec("sentence_transformers") is None:
        return "Skipped: install sentence-transformers, which is too large to be a requirement."
    names = [f"pairs/stsb-{it}" for it in LANGUAGES] + ["pairs/pit-dev", "pairs/quora-dev"]
    texts = [text for name in names for pair in data.pairs(name)[:600] for text in pair[1:]]
    texts += [text for _, text in real("shell", TOKENISED - len(texts))]
    sample, rows = texts[:: TOKENISED // COMPARED], []
    for encoder, name in encoders.MODELS.items():
        model, prefix = reference(encoder), "query: " if encoder == "e5" else ""
        theirs = model.tokenizer([prefix + text for text in texts])["input_ids"]
        # A longer text has several passages here, and is cut short there.
        pairs = zip(our_ids(encoder, texts), theirs, strict=True)
        equal = [a == b for a, b in pairs if len(b) <= model.max_seq_length]
        vectors = model.encode([prefix + text for text in sample], normalize_embeddings=True)
        cosines = (encoders.vectors(encoders.database(encoder), encoder, sample) * vectors).sum(1)
        size = encoders.stored(encoder).stat().st_size / 1e6
        figures = fraction(cosines.mean()), fraction(cosines.min())
        rows.append(
            [name.split("/")[1], f"{sum(equal):,} of {len(equal):,}", *figures, round(size)]
        )
    return table(["Model", "Equal token ids", "Mean cosine", "Least cosine", "MB stored"], rows)


def pearsons(encoder: str, names: Sequence[str]) -> list[float]:
    """The mean over some files by their size, for each column of HEAD."""
    db, values, sizes = encoders.database(encoder), [], []
    for name in names:
        gold, a, b = zip(*data.pairs(name), strict=True)
        scores = [
            [db.value("SELECT sts_score(?, ?, ?)", *it, options) for it in zip(a, b, strict=True)]
            for options in (None, encoders.options(encoder))
        ]
        alone = (encoders.vectors(db, encoder, a) * encoders.vectors(db, encoder, b)).sum(1)
        values.append([correlation(gold, it) for it in (*scores, alone.tolist())])
        sizes.append(len(gold))
    return [fmean(column, sizes) for column in zip(*values, strict=True)]


def graded(_: Run) -> str:
    """sts_score with an encoder: Pearson."""
    sets = [(f"STS {year}", "minilm", data.sts_sets(year)) for year in ("2015", "2016")]
    sets += [("PIT dev †", "minilm", ["pairs/pit-dev"])]
    sets += [("SemRel dev †", "minilm", ["pairs/semrel-dev"])]
    sets += [(f"STS benchmark, {it}", "multilingual", [f"pairs/stsb-{it}"]) for it in LANGUAGES]
    rows = [
        [label, encoder, *(fraction(value, 3) for value in pearsons(encoder, names))]
        for label, encoder, names in sets
    ]
    return table(["Set", "Encoder", *HEAD], rows)


def merges(_: Run) -> str:
    """sts_same with MiniLM: right and wrong merges among the labelled pairs of tables left out."""
    import numpy as np

    from same import encoder

    labelled, counts = encoder.gather(data.path(""), encoders.database("minilm").connection), {}
    for name, pairs in labelled.items():
        both = pairs.own, pairs.scores(encoder.fit(labelled, without=name))
        merged = (pairs.is_duplicate[scores >= encoder.THRESHOLD] for scores in both)
        counts[name] = np.array([[(it == 1).sum(), (it == 0).sum()] for it in merged])
    counts["**Pooled**"] = np.sum(list(counts.values()), axis=0)
    rows = [
        [
            name,
            *(
                f"{right:,} / {wrong}, {fraction(right / (right + wrong), 3)}" if right else "0"
                for right, wrong in it
            ),
        ]
        for name, it in counts.items()
    ]
    return table(["Right / wrong, precision †", *HEAD[:2]], rows)


def topic_scores(db: Database, name: str) -> list[float]:
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_mutual_info_score

    labels, texts = zip(*real(name, ROWS), strict=True)
    db.rows("DROP TABLE IF EXISTS texts")
    db.add_texts(texts)
    sql = "SELECT coalesce(topic, -id) FROM sts_topics('texts', 'body', ?) ORDER BY id"
    found = [[it for (it,) in db.rows(sql, encoders.options(one))] for one in (None, "minilm")]
    means = KMeans(len(set(labels)), n_init=1, random_state=0)
    found.append(means.fit_predict(encoders.vectors(db, "minilm", texts)))
    return [adjusted_mutual_info_score(labels, it) for it in found]


def classify_scores(db: Database, name: str) -> list[float]:
    from sklearn.linear_model import LogisticRegression

    draws = []
    for task in classify.tasks(name, 10):
        (labels, examples), texts = zip(*task.examples, strict=True), [it[1] for it in task.rows]
        names = sorted(set(labels))
        db.rows("DROP TABLE IF EXISTS texts; DROP TABLE IF EXISTS known")
        db.add_texts(texts)
        db.rows("CREATE TABLE known(label, body)")
        db.insert(
            "INSERT INTO known VALUES (?, ?)", ((names.index(a), b) for a, b in task.examples)
        )
        sql = "SELECT label FROM sts_classify('texts', 'body', 'known', 'body', 'label', ?)"
        found = [
            [None if at is None else names[at] for (at,) in db.rows(sql, encoders.options(one))]
            for one in (None, "minilm")
        ]
        model = LogisticRegression(C=100).fit(encoders.vectors(db, "minilm", examples), labels)
        found.append(model.predict(encoders.vectors(db, "minilm", texts)))
        draws.append([classify.accuracy(task, it) / 100 for it in found])
    return [fmean(column) for column in zip(*draws, strict=True)]


def analysis(_: Run) -> str:
    """Topics and classification with MiniLM."""
    db, rows = encoders.database("minilm"), []
    jobs: dict[str, Callable[[str], list[float]]] = {
        "Topics of {}: AMI †": partial(topic_scores, db),
        "Sorting {} by ten examples: accuracy †": partial(classify_scores, db),
    }
    for label, measure in jobs.items():
        for name in classify.SORTED:
            rows.append([label.format(name), *(fraction(it, 3) for it in measure(name))])
    return table(["Job", *HEAD], rows)


def answers(_: Run) -> str:
    """Queries with a relevant row in the top five, with MiniLM."""

    def module(columns: str) -> str:
        return f"sts_index({columns}, options = '{encoders.options('minilm')}')"

    best, ranked = f"WHERE k = {retrieval.TOP + 1}", f"ORDER BY rank LIMIT {retrieval.TOP + 1}"
    lines, shares = [], []
    for name, rows, queries in retrieval.tasks():
        finders = [
            retrieval.in_sqlite("sts_index({})".format, str, best, rows),
            retrieval.in_sqlite(module, str, best, rows, encoders.database("minilm")),
            retrieval.by_minilm(rows),
            retrieval.in_sqlite(fts5.module, fts5.query, ranked, rows),
        ]
        shares.append([retrieval.hits(find, queries, retrieval.TOP) for find in finders])
        lines.append([name, *(fraction(share, 3) for share in shares[-1])])
    lines.append(["Mean", *(fraction(fmean(it), 3) for it in zip(*shares, strict=True))])
    return table(["Task", *HEAD, "FTS5"], lines)
