"""SQLite's own full-text search, asked as a careful application would ask it."""

import re

from .data import ROOT

STOPWORDS = frozenset((ROOT / "resources/stopwords/english.txt").read_text().split())


def module(columns: str) -> str:
    return f"fts5({columns}, tokenize = porter)"


def words(text: str) -> list[str]:
    """As its tokeniser finds them, before stemming."""
    return re.findall(r"[^\W_]+", text.lower())


def query(text: str) -> str:
    """An OR of the content words, or of all words if there are no others."""
    every = list(dict.fromkeys(words(text)))
    chosen = [word for word in every if word not in STOPWORDS] or every
    return " OR ".join(f'"{word}"' for word in chosen) or '""'
