"""Paths and shorthands for the package tests."""

import os
import subprocess
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
SQLITE3 = os.environ.get("SQLITE3", "sqlite3")
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]

# What each quickstart scores and deduplicates. Only the third note repeats another.
SCORE = "SELECT sts_score('A doctor bought a car.', 'A physician purchased an automobile.')"
NOTES = """CREATE TABLE notes(body);
    INSERT INTO notes VALUES ('I cannot log in.'), ('Where is my parcel?'), ('I can''t log in!');"""
DUPLICATES = "SELECT id, kept_id FROM sts_duplicates('notes', 'body')"
TOUR = """topic: 1,2
topic: 3,4
match: Harbour Tools Limited, 902 Willow Creek Drive
sentence: Dr. Lee rang.
sentence: Why?
nearest: Please reset my password.
"""


def attempt(*command, cwd=None, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, check=False
    )


def run(*command, **options):
    """The output of a command that must succeed."""
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def quickly(target, profile="DEV"):
    """The variables for a build in `target` whose speed does not matter."""
    settings = {"OPT_LEVEL": 0, "DEBUG": 0, "LTO": "off", "CODEGEN_UNITS": 16}
    variables = {f"CARGO_PROFILE_{profile}_{name}": value for name, value in settings.items()}
    return variables | {"CARGO_TARGET_DIR": target}


def built(pattern):
    """The newest package of this version in dist/."""
    paths = list((ROOT / "dist").glob(pattern.format(version=VERSION)))
    assert paths, f"dist/ holds no {pattern}: run `make test-packages`"
    return max(paths, key=lambda path: path.stat().st_mtime)


def shell(*statements, library=ROOT / "dist/sts", database=":memory:"):
    """The lines that the sqlite3 shell prints."""
    flags = ["-batch", "-bail", "-init", os.devnull]
    return run(SQLITE3, *flags, database, f".load '{library}'", *statements).splitlines()


def is_the_shells_score(printed):
    """The model's scores are not pinned here, but every host must give the same one."""
    (expected,) = map(float, shell(SCORE))
    return 0.5 < expected < 1 and abs(float(printed) - expected) < 1e-9


def assert_full_notice(text):
    for notice in ROOT.glob("resources/*/NOTICE"):
        assert notice.read_text().strip() in text
    assert "rusqlite" in text and "Boost Software License" in text
