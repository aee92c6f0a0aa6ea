import json
import shutil
from pathlib import Path

import pytest
from support import (
    EXAMPLES,
    ROOT,
    TOUR,
    VERSION,
    assert_full_notice,
    attempt,
    built,
    is_the_shells_score,
    run,
    shell,
)

MODULES = ROOT / "build/node/node_modules"
PACKAGE = Path("node_modules/sqlite-sts")
TSC = [MODULES / ".bin/tsc", "--noEmit", "--strict", "--module", "nodenext", "--types", "node"]


@pytest.fixture(autouse=True)
def application(outside_the_checkout):
    """A new project with the packed tarball, and the better-sqlite3 that is already built."""
    Path("package.json").write_text("{}")
    run("npm", "install", "--offline", "--no-audit", built("sqlite-sts-{version}.tgz"))
    for name in ["better-sqlite3", "@types"]:
        Path("node_modules", name).symlink_to(MODULES / name)


def test_better_sqlite3_scores_and_deduplicates():
    shutil.copy(EXAMPLES / "node/quickstart.mjs", ".")
    score, duplicates = run("node", "quickstart.mjs").splitlines()
    assert is_the_shells_score(score)
    assert duplicates == "[ { id: 3, kept_id: 1 } ]"


def test_the_tour_binds_its_values():
    shutil.copy(EXAMPLES / "node/tour.mjs", ".")
    assert run("node", "tour.mjs") == TOUR


def test_require_gives_a_library_of_the_packages_version_with_its_notices():
    path = run("node", "-p", "require('sqlite-sts').getLoadablePath()").strip()
    assert shell("SELECT sts_version()", library=path) == [VERSION]
    assert json.loads((PACKAGE / "package.json").read_text())["version"] == VERSION
    assert_full_notice((PACKAGE / "NOTICE").read_text())


def test_another_platform_or_a_wrong_argument_is_told_what_works():
    elsewhere = "Object.defineProperty(process, 'arch', { value: 'mips' })"
    message = attempt("node", "-e", f"{elsewhere}; require('sqlite-sts').getLoadablePath()").stderr
    assert "-mips (it holds: " in message
    assert (
        "Error: sqlite-sts: load(db)"
        in attempt("node", "-e", "require('sqlite-sts').load()").stderr
    )


def test_alpine_is_not_given_the_library_for_glibc():
    alpine = "require('fs').readFileSync = () => '/lib/ld-musl-x86_64.so.1'"
    code = f"const sts = require('sqlite-sts'); {alpine}; sts.getLoadablePath()"
    result = attempt("node", "-p", code)
    assert "-musl/sts.so" in result.stdout or "-musl (it holds: " in result.stderr


def test_the_types_fit_a_users_code():
    shutil.copy(EXAMPLES / "node/quickstart.mjs", "user.mts")
    with open("user.mts", "a") as file:
        file.write("// @ts-expect-error A path is no database.\nsts.load(sts.getLoadablePath());\n")
    run(*TSC, "user.mts")


def test_the_code_fits_its_types():
    shutil.copytree(PACKAGE, "source")
    run(*TSC, "--allowJs", "--checkJs", "source/index.js")
