"""The tables that searches are measured on: real ones, and made-up ones of awkward shapes."""

import random
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

from .. import data

CATALOGUE = """acme nordic summit harbour orion red blue green black white steel oak cotton leather
    bamboo small large compact heavy slim wireless portable folding classic modern chair table lamp
    shelf kettle jacket backpack speaker blanket mirror kitchen office garden travel camping pack
    set pro deluxe basic"""
CITIES = """Leeds Porto Austin Osaka Lyon Perth Quito Turin Denver Bergen Dublin Naples Geneva Boston
    Madrid Vienna Prague Lagos Hanoi Lima"""
WRAPPERS = {
    "footer": "{} This message and any files sent with it are meant only for the person named above."
    " If it has reached you by mistake, please tell the sender at once and delete every copy.",
    "form": "### What happened\n\n{}\n\n### Steps to reproduce\n\n_No response_\n\n"
    "### Expected result\n\n_No response_\n\n- [x] I have searched the open reports first",
    "prompt": "You are a careful assistant. Answer briefly and in plain words. If you are not sure,"
    " say so. Never invent a source. Here is the question from the user: {}",
}


def distinct(texts: Iterable[str], size: int | None = None) -> list[str]:
    return list(islice(dict.fromkeys(texts), size))


def real(file: str, size: int | None = None) -> list[str]:
    return distinct((line.split("\t")[1] for line in data.lines(f"tables/{file}")), size)


def questions(size: int | None = None) -> list[str]:
    """Both sides of the Quora pairs in turn, so that the first rows are rich in near-duplicates."""
    pairs = data.pairs("pairs/quora-dev", "pairs/quora-train")
    return distinct((text for pair in pairs for text in pair[1:]), size)


def sentences(size: int) -> list[str]:
    """The corpus. Past its end, each row is the start of one sentence and the end of another."""
    corpus = list(data.lines(data.SENTENCES, size))
    halves = random.Random(0)
    for _ in range(size - len(corpus)):
        start, end = (corpus[halves.randrange(400_000)].split() for _ in range(2))
        corpus.append(" ".join(start[: len(start) // 2] + end[len(end) // 2 :]))
    return corpus


def titles(size: int) -> list[str]:
    """Product titles of five to nine words, all drawn from 45."""
    draw, words = random.Random(1), CATALOGUE.split()
    return [" ".join(draw.sample(words, draw.randint(5, 9))) for _ in range(size)]


def orders(size: int) -> list[str]:
    draw, cities = random.Random(2), CITIES.split()
    numbers = draw.sample(range(10_000, 10_000_000), size)
    return [f"Order {number} has shipped to {draw.choice(cities)}" for number in numbers]


def paragraphs(words: int, size: int) -> list[str]:
    """Unrelated sentences, joined until each row has about this many words."""
    corpus, rows = data.lines(data.SENTENCES), []
    for _ in range(size):
        row: list[str] = []
        while len(row) < words:
            row += next(corpus).split()
        rows.append(" ".join(row[:words]))
    return rows


def wrapped(wrapper: str, size: int | None) -> list[str]:
    return [WRAPPERS[wrapper].format(text) for text in questions(size)]


def lightly_edited(text: str, draw: random.Random) -> str:
    """With two letters swapped, two words swapped, a word dropped or added, or in capitals."""
    words = text.split()
    at = draw.randrange(len(words))
    edit = draw.randrange(5)
    if edit == 0 and len(words[at]) > 3:
        words[at] = words[at][0] + words[at][2] + words[at][1] + words[at][3:]
    elif edit == 1:
        words[at - 1], words[at] = words[at], words[at - 1]
    elif edit == 2 and len(words) > 1:
        del words[at]
    elif edit == 3:
        words.insert(at, draw.choice(("the", "new", "and")))
    else:
        return text.upper() + "!"
    return " ".join(words)


REAL: dict[str, Callable[[], list[str]]] = {
    "Quora questions": partial(questions, 30_000),
    "Service dialogues": partial(real, "services.tsv.gz", 30_000),
    "Banking": partial(real, "banking.tsv"),
    "Shell commands": partial(real, "shell.tsv"),
    "Assistant": partial(real, "assistant.tsv"),
    "Advising": partial(real, "advising.tsv"),
}
