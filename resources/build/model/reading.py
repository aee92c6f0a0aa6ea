"""What the library itself makes of a text, so that training and scoring cannot disagree."""

import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parents[3]


def ask(lines: Iterable[str]) -> list[str]:
    """Pass lines through programs/read_words.rs, built with the table that is now on disk."""
    cargo = shutil.which("cargo") or "cargo"
    command = [cargo, "run", "--quiet", "--features=internals", "--bin=read_words"]
    text = "".join(f"{line}\n" for line in lines)
    return subprocess.check_output(command, cwd=ROOT, input=text, encoding="utf-8").split("\n")[:-1]


def words(texts: Sequence[str]) -> list[list[str]]:
    """Return the spellings that give each text its vectors. A phrase comes as its words."""
    return [line.split() for line in ask(" ".join(text.split()) for text in texts)]


def features(pairs: Iterable[Sequence[str]]) -> NDArray[np.float64]:
    """Return the fields of `Features` in src/measures/score/features.rs for each pair; NaN if one is blank."""
    lines = ask(map("\t".join, pairs))
    return np.array([line.split("\t") if line else ["nan"] * 5 for line in lines], np.float64)
