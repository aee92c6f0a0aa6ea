import re
import shutil
import sys
from pathlib import Path

import pytest
from support import (
    DUPLICATES,
    NOTES,
    ROOT,
    SCORE,
    assert_full_notice,
    built,
    is_the_shells_score,
    run,
    shell,
)


def assert_library_works(library):
    score, duplicate = shell(SCORE, NOTES, DUPLICATES, library=library)
    assert is_the_shells_score(score)
    assert duplicate == "3|1"


def test_the_archive_holds_the_library_and_its_notices():
    shutil.unpack_archive(built("sqlite-sts-{version}-*.tar.gz"))
    (folder,) = Path().iterdir()
    assert_library_works(folder / "sts")
    assert_full_notice((folder / "NOTICE").read_text())
    assert (folder / "LICENSE-MIT").exists() and (folder / "LICENSE-APACHE").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has glibc")
def test_the_packages_need_no_newer_glibc_than_the_wheels_tag_says():
    wheel = built("sqlite_sts-{version}-*-manylinux_2_17_*.whl")
    verdict = " ".join(run(ROOT / "build/zig/bin/auditwheel", "show", wheel).split())
    assert f'consistent with the following platform tag: "{wheel.stem.split("-")[-1]}"' in verdict
    shutil.unpack_archive(wheel, "wheel", "zip")
    shutil.unpack_archive(built("sqlite-sts-{version}-*.tar.gz"), "archive")
    shutil.unpack_archive(built("sqlite-sts-{version}.tgz"), "npm")
    audited = Path("wheel/sqlite_sts/sts.so").read_bytes()
    for package in ("archive", "npm"):
        assert audited in (path.read_bytes() for path in Path(package).rglob("sts.so"))


def test_install_and_uninstall_keep_to_destdir_and_prefix(tmp_path):
    places = [f"DESTDIR={tmp_path}/a stage", "PREFIX=/opt/sts"]
    prefix = tmp_path / "a stage/opt/sts"
    run("make", "install", *places, cwd=ROOT)
    assert_library_works(prefix / "lib/sts")
    assert (prefix / "share/doc/sqlite-sts/resources/wordnet/NOTICE").exists()
    run("make", "uninstall", *places, cwd=ROOT)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_notice_names_all_data_and_each_crate_with_other_terms():
    notice = (ROOT / "NOTICE").read_text()
    for path in ROOT.glob("resources/*/NOTICE"):
        assert str(path.relative_to(ROOT)) in notice
    flags = ["--edges=normal,no-proc-macro", "--prefix=none", "--format={p}|{l}"]
    for line in run("cargo", "tree", *flags, cwd=ROOT).splitlines():
        if " AND " in line or not re.search(r"\|.*(MIT|Apache-2\.0)", line):
            assert f"  {line.split()[0]} " in notice, line


def test_the_workflows_pass_actionlint():
    actionlint = shutil.which("actionlint") or shutil.which(ROOT / "build/conda/bin/actionlint")
    if not actionlint:
        pytest.skip("actionlint comes from conda-forge, and micromamba is missing")
    run(actionlint, *ROOT.glob(".github/workflows/*.yml"), cwd=ROOT)


def test_the_manual_shows_only_code_that_these_tests_run():
    examples = [
        path.read_text() for path in ROOT.glob("examples/*/*") if path.suffix in (".py", ".mjs")
    ]
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    text = "".join(page.read_text() for page in pages)
    blocks = re.findall(r"^```(?:python|js)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    for block in blocks:
        assert any(block in example for example in examples), block
