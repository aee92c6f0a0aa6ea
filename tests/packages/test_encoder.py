"""A real sentence encoder, downloaded and imported as the guide says, against ONNX Runtime."""

import re
import sqlite3
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download
from support import ROOT, shell
from tokenizers import Tokenizer

MINILM = '{"encoder":"minilm"}'


@pytest.fixture(scope="module")
def folder(tools):
    import sqlite_sts

    return sqlite_sts.download_encoder()


@pytest.fixture(scope="module")
def db(folder):
    import sqlite_sts

    connection = sqlite3.connect(":memory:")
    sqlite_sts.load(connection)
    connection.execute("SELECT * FROM sts_import('encoder', 'minilm', ?)", [folder]).fetchall()
    return connection


def value(db, call, *values):
    return db.execute(f"SELECT {call}", values).fetchone()[0]


def test_vectors_are_those_of_the_unquantised_model(db, folder):
    session = onnxruntime.InferenceSession(
        hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    )
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    lines = (ROOT / "tests/fresh/cases.tsv").read_text("utf-8").splitlines()
    texts = [line.split("\t")[1] for line in lines[::4]]
    for text in [*texts, " ".join(texts[:12]), "Crème brûlée à 5 €, 東京"]:
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        theirs = session.run(None, feed)[0][0].mean(0)
        ours = np.frombuffer(value(db, "sts_embed(?, ?)", text, MINILM), np.float32)
        assert ours @ theirs / np.linalg.norm(theirs) >= 0.99, text


def test_the_guide_prints_what_it_shows(folder):
    Path("minilm").symlink_to(folder)
    guide = (ROOT / "docs/guides/encoders.md").read_text("utf-8")
    script, shown = (
        re.findall(f"```{it}\n(.*?)```", guide, re.DOTALL) for it in ("sql,ignore", "text")
    )
    assert shell(*script) == "".join(shown).splitlines() != []


def test_a_rewording_merges_that_would_not_without_it(db):
    pair = "My transfer still hasn't gone through", "My transfer has still not been completed"
    assert value(db, "sts_same(?, ?)", *pair) < 0.8 <= value(db, "sts_same(?, ?, ?)", *pair, MINILM)


def test_what_must_stay_apart_does(db):
    for name in ("apart", "distinct", "qualified"):
        for line in (ROOT / f"tests/meaning/{name}.txt").read_text("utf-8").splitlines():
            if " | " in line and not line.startswith("#"):
                assert value(db, "sts_same(?, ?, ?)", *line.split(" | ")[-2:], MINILM) < 0.8, line
