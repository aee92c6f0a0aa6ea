"""What a user meets on Windows, in its own sqlite3.exe and Python, under Wine."""

import os
import re
import shutil

import pexpect
import pyte
import pytest
from machines import BUILD, NATIVE, ROOT, WINDOWS, library, wheel

PYTHON = BUILD / "windows/python.exe"
README = (ROOT / "README.md").read_text()
BLOCKS = re.findall(r"^```(sql|text)\n(.*?)^```", README, re.MULTILINE | re.DOTALL)
EXPLAIN = "SELECT sts_explain('Ana sent a parcel from Oslo to Riga', 'Ana sent a package from Riga to Oslo')"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def with_crlf(text):
    return text.replace("\n", "\r\n").encode()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A folder with an awkward name: the library, the installed wheel and files with CRLF."""
    folder = tmp_path_factory.mktemp("windows") / "Zoë's données 数据"
    folder.mkdir()
    shutil.copy(library("win32-x64"), folder)
    requests = (ROOT / "examples/data/requests.csv").read_text()
    (folder / "my requests.csv").write_bytes(with_crlf(requests))
    (folder / "from Excel.csv").write_bytes(with_crlf("\ufeff" + requests))
    (folder / "größe.csv").write_bytes(with_crlf("rma,return\nsku,item\n"))
    install = ["install", "--no-index", "--target", windows_path(folder), wheel("win32-x64")]
    pip = next(BUILD.glob("windows/lib/*/site-packages"), BUILD / "windows/Lib/site-packages")
    assert "Successfully installed" in python(pip, "-m", "pip", *install)
    return folder


def python(folder, *arguments):
    """What Python prints, with the packages of `folder`."""
    return WINDOWS.run(PYTHON, *arguments, PYTHONPATH=windows_path(folder), PYTHONUTF8="1")


def quoted(path):
    """A path as the shell takes it, where single quotes will not do."""
    return '"{}"'.format(windows_path(path).replace("\\", "\\\\"))


def console(folder, program, *arguments):
    """The lines that a program leaves on a console of 80 columns."""
    emulator, *rest = WINDOWS.command(program, *arguments)
    environment = os.environ | WINDOWS.variables
    child = pexpect.spawn(emulator, rest, cwd=folder, env=environment, timeout=300)
    screen = pyte.Screen(80, 24)
    pyte.ByteStream(screen).feed(child.read())
    return "\n".join(line.rstrip() for line in screen.display).strip()


def test_the_readmes_walk(folder):
    script = "".join(block for kind, block in BLOCKS if kind == "sql")
    script = script.replace("dist/sts", quoted(folder / "sts"))
    script = script.replace("examples/data/requests.csv", quoted(folder / "my requests.csv"))
    (folder / "walk.sql").write_bytes(with_crlf(script + "SELECT count(*) FROM requests;\n"))
    read = f".read {quoted(folder / 'walk.sql')}"
    printed = WINDOWS.run(WINDOWS.sqlite3, "-bail", windows_path(folder / "walk.db"), read)
    shown = "".join(block for kind, block in BLOCKS if kind == "text")
    assert printed.split() == [*shown.split(), "6"]


def test_single_quotes_keep_backslashes(tmp_path):
    tools = tmp_path / "My tools"
    tools.mkdir()
    shutil.copy(library("win32-x64"), tools)
    load = f".load '{windows_path(tools / 'sts')}'"
    assert WINDOWS.run(WINDOWS.sqlite3, ":memory:", load, "SELECT sts_same('a', 'A')") == "1.0\n"


def test_the_wheel_cleans_a_file_from_excel(folder):
    example = ROOT / "examples/python/clean_csv.py"
    printed = python(folder, windows_path(example), windows_path(folder / "from Excel.csv"))
    assert sorted(line[2:5] for line in printed.splitlines()) == ["103", "108", "109"]


def test_an_import_takes_a_windows_path_and_crlf(folder):
    code = """import sqlite3, sqlite_sts, sys
db = sqlite3.connect(':memory:')
sqlite_sts.load(db)
db.execute("SELECT * FROM sts_import('paraphrases', 'default', ?)", sys.argv[1:]).fetchall()
print(sorted(db.execute('SELECT a, b FROM sts_paraphrases')))"""
    printed = python(folder, "-c", code, windows_path(folder / "größe.csv"))
    assert printed == "[('rma', 'return'), ('sku', 'item')]\n"


def test_a_console_shows_the_drawing(folder):
    drawing = NATIVE.run(NATIVE.sqlite3, ":memory:", f".load {library('linux-x64')}", EXPLAIN)
    assert "╭" in drawing and "█" in drawing
    assert console(folder, WINDOWS.sqlite3, ":memory:", ".load ./sts", EXPLAIN) == drawing.strip()
    code = f"""import sqlite3, sqlite_sts
db = sqlite3.connect(':memory:')
sqlite_sts.load(db)
print(db.execute({EXPLAIN!r}).fetchone()[0])"""
    assert console(folder, PYTHON, "-c", code) == drawing.strip()
