"""A local cluster of two worker processes must give what one process gives."""

import csv
import itertools
import random
from pathlib import Path

import pytest
from support import EXAMPLES, run, shell

EXACT = """NULL, '{"exact":true}'"""


@pytest.fixture
def texts():
    """Forty questions in four wordings each, shuffled, so that matches cross partitions."""
    verbs = ["renew", "cancel", "print", "find", "share"]
    things = ["permit", "passport", "ticket", "invoice", "lease", "visa", "licence", "contract"]
    forms = ["How do I {} my {}?", "How can I {} my {}?", "how do i {} my {}", '"{}" a {}, please']
    texts = [form.format(*words) for form in forms for words in itertools.product(verbs, things)]
    random.Random(1).shuffle(texts)
    Path("texts.txt").write_text("".join(f"{text}\n" for text in texts))
    return texts


def on_cluster(tools, job, file):
    printed = run(tools / "python", EXAMPLES / "python/with_dask.py", job, file, "--partitions=3")
    return rounded(printed.splitlines())


def in_one_process(query):
    setup = ["CREATE TABLE t(body)", ".mode ascii", r".separator \037 \n", ".import texts.txt t"]
    return rounded(shell(*setup, ".mode csv", query))


def rounded(lines):
    return [(a, b, round(float(score), 9)) for a, b, score in csv.reader(lines)]


def test_scores_are_the_same(tools, texts):
    with open("pairs.csv", "w", newline="") as file:
        csv.writer(file).writerows(itertools.pairwise(texts))
    expected = in_one_process("""SELECT a.body, b.body, sts_score(a.body, b.body)
        FROM t a JOIN t b ON b.rowid = a.rowid + 1 ORDER BY a.rowid""")
    assert len(expected) == len(texts) - 1
    assert on_cluster(tools, "score", "pairs.csv") == expected


@pytest.mark.parametrize("job", ["pairs", "duplicates"])
def test_matches_are_the_same(tools, texts, job):
    expected = in_one_process(f"SELECT * FROM sts_{job}('t', 'body', {EXACT}) ORDER BY 1, 2")
    gaps = [abs(int(a) - int(b)) for a, b, _ in expected]
    assert len(expected) >= 40 and max(gaps) > len(texts) / 2
    assert on_cluster(tools, job, "texts.txt") == expected


def test_groups_are_the_same(tools, texts):
    expected = in_one_process(f"SELECT id, kept_id, size FROM sts_groups('t', 'body', {EXACT})")
    assert len(expected) == len(texts) and max(size for _, _, size in expected) > 1
    assert on_cluster(tools, "groups", "texts.txt") == expected


LOSING_A_WORKER = """
import os, pathlib, dask.bag, sqlite_sts.cluster
from dask.distributed import Client

def die_once(row):
    if row[0] == 150 and not os.path.exists("died"):
        pathlib.Path("died").touch()
        os._exit(1)
    return row

if __name__ == "__main__":
    rows = list(enumerate(pathlib.Path("texts.txt").read_text().splitlines(), 1))
    with Client(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0"):
        bag = dask.bag.from_sequence(rows, npartitions=8).map(die_once)
        for pair in sorted(sqlite_sts.cluster.pairs(bag).compute()):
            print(*pair, sep=",")
"""


def test_the_loss_of_a_worker_loses_no_pair(tools, texts):
    Path("job.py").write_text(LOSING_A_WORKER)
    found = rounded(run(tools / "python", "job.py").splitlines())
    assert Path("died").exists()
    assert found == in_one_process(f"SELECT * FROM sts_pairs('t', 'body', {EXACT}) ORDER BY 1, 2")
