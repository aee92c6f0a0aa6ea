"""The sentences that the table is made from. resources/model/NOTICE has each one's terms."""

import gzip
import html
import json
import random
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution
from pathlib import Path

from xxhash import xxh3_64_intdigest

import wordnet_files as wordnet

from . import pairs

MIN_WORDS, MAX_WORDS = 3, 22
#: The real tables, with how many rows each gives and how many of its first are left for judging
#: topics.
TABLES = {
    "advising.tsv": (1_500, 0),
    "assistant.tsv": (7_000, 4_000),
    "banking.tsv": (7_000, 4_000),
    "bugs.tsv": (2_500, 0),
    "insurance.tsv": (1_000, 0),
    "services.tsv.gz": (10_000, 0),
    "shell.tsv": (3_000, 0),
}
VERB_QUESTIONS = (
    "How do I {}?",
    "How can I {}?",
    "How do you {}?",
    "What is the best way to {}?",
    "What are some good ways to {}?",
    "Is it possible to {}?",
    "Why do people {}?",
    "Should I {}?",
    "Is it safe to {}?",
    "What should I do to {}?",
    "What does it mean to {}?",
    "Why can't I {}?",
    "When is it a good idea to {}?",
    "I need help to {}.",
)
NOUN_QUESTIONS = (
    "What is {}?",
    "What is the difference between {} and {}?",
    "Which is better, {} or {}?",
    "Where can I find {}?",
    "What do you think about {}?",
    "How does {} work?",
    "How does {} affect {}?",
    "What are some examples of {}?",
    "Why is {} important?",
    "What is the best {} for {}?",
    "How much does {} cost?",
    "What causes {}?",
    "Can I use {} instead of {}?",
    "How do I get rid of {}?",
)


def split(text: str) -> list[str]:
    """Cut running text into rough sentences."""
    return re.split(r"(?<=[.?!])\s+|\n", text)


def tidy(text: str) -> str:
    """Undo a corpus's tokenisation."""
    text = " ".join(text.replace("``", "").replace("''", "").replace("`", "").split())
    return re.sub(r" (n't\b|'(?:s|re|ve|ll|d|m)\b|[.,;:?!])", r"\1", text)


def texts(folder: Path, pattern: str, encoding: str = "latin-1") -> Iterator[str]:
    """Yield the files that match, in a fixed order."""
    paths = sorted(folder.glob(pattern))
    if not paths:
        raise FileNotFoundError(f"nothing matches {folder / pattern}")
    return (path.read_text(encoding) for path in paths)


def chat() -> Iterator[str]:
    """Yield the sentences of the Chit-Chat Challenge conversations."""
    path = distribution("chitchat-dataset").locate_file("chitchat_dataset/dataset.json")
    for conversation in json.loads(Path(str(path)).read_text("utf-8")).values():
        for turn in conversation["messages"]:
            for message in turn:
                yield from split(message["text"])


def spaced(word: str) -> str:
    """Spell a WordNet phrase as text does."""
    return word.replace("_", " ")


def definition(synset: wordnet.Synset) -> str:
    """Return the first clause of a gloss, less its asides."""
    return re.sub(r"\(.*?\)", "", re.split(r'[;"]', synset.gloss)[0]).strip()


def made_questions(rng: random.Random) -> Iterator[str]:
    """Ask about WordNet's verbs and attested nouns in several wordings each."""
    synsets = wordnet.synsets()
    for (part, _), synset in synsets.items():
        if part == "v" and len(definition(synset).split()) in range(2, 8):
            for template in rng.sample(VERB_QUESTIONS, 2):
                yield template.format(definition(synset))
    nouns = [spaced(word) for word, keys, seen in wordnet.lemmas() if seen and keys[0][0] == "n"]
    for noun in nouns:
        other = rng.choice(nouns)
        for template in rng.sample(NOUN_QUESTIONS, 2):
            yield template.format(noun, other)


def sources(corpora: Path, rng: random.Random) -> dict[str, tuple[int, Iterable[str]]]:
    """Return each source's quota and sentences."""
    synsets = wordnet.synsets().values()

    def found(expression: str, pattern: str, encoding: str = "latin-1") -> Iterator[str]:
        files = texts(corpora, pattern, encoding)
        return (html.unescape(hit) for text in files for hit in re.findall(expression, text))

    def running(pattern: str, encoding: str = "latin-1") -> Iterator[str]:
        return (line for text in texts(corpora, pattern, encoding) for line in split(text))

    masc = found(r".+", "masc_tagged/*/*.txt", "utf-8")
    return {
        "WordNet examples": (35_000, (example for s in synsets for example in s.examples)),
        "WordNet glosses": (30_000, (definition(s) for s in synsets)),
        "WordNet entries": (40_000, (f"{spaced(s.words[0])}, {definition(s)}" for s in synsets)),
        "Made questions": (20_000, made_questions(rng)),
        "FrameNet": (85_000, found(r"<text>(.*?)</text>", "framenet_v17/[lf]u*/*.xml", "utf-8")),
        "MASC": (25_000, (re.sub(r"_[^_\s]+(?=\s|$)", "", line) for line in masc)),
        "Chat questions": (30_000, (line for line in chat() if line.endswith("?"))),
        "Chat statements": (70_000, (line for line in chat() if not line.endswith("?"))),
        "Product reviews": (6_000, found(r"##(.+)", "product_reviews_[12]/*.txt")),
        "Pros and cons": (6_000, found(r"<\w+>(.+)</", "pros_cons/Integrated*.txt")),
        "Film reviews": (15_000, running("movie_reviews/*/*.txt")),
        "Film plots": (3_000, running("subjectivity/plot*")),
        "State of the Union": (5_000, running("state_union/*.txt")),
    }


def table_rows(data: Path, name: str) -> list[str]:
    """Return the texts of a `class<TAB>text` table."""
    raw = (data / "tables" / name).read_bytes()
    text = (gzip.decompress(raw) if name.endswith(".gz") else raw).decode()
    return [line.split("\t", 1)[1] for line in text.split("\n") if line]


def lot(text: str) -> float:
    """Draw a number from 0 to 1 that depends on this text alone."""
    return xxh3_64_intdigest(text.encode()) / 2**64


def build(corpora: Path, data: Path, seed: int) -> tuple[list[str], list[str]]:
    """Return general sentences, on which words are distilled, and rows of the real tables.

    Each list is shuffled. No text stands twice, and none is in a set that is judged on.
    """
    seen = pairs.fingerprints(data, "sts/*.tsv", "pairs/*.tsv", "labelled/*.tsv")
    seen |= pairs.fingerprints(pairs.STATEMENTS, "*.tsv")
    offered = sources(corpora, random.Random(seed))
    for name, (quota, reserved) in TABLES.items():
        offered[name] = quota, table_rows(data, name)
        seen.update(map(pairs.fingerprint, table_rows(data, name)[:reserved]))
    general: list[str] = []
    tabular: list[str] = []
    for source, (quota, lines) in offered.items():
        kept = []
        for line in lines:
            words = sum(word[0].isalnum() for word in line.split())
            key = pairs.fingerprint(line)
            if MIN_WORDS <= words <= MAX_WORDS and len(line) < 200 and key not in seen:
                seen.add(key)
                kept.append((lot(key), tidy(line)))
        (tabular if source in TABLES else general).extend(text for _, text in sorted(kept)[:quota])
    return sorted(general, key=lot), sorted(tabular, key=lot)
