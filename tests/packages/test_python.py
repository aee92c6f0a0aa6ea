import json
import sys
import zipfile
from pathlib import Path
from urllib.parse import urlencode

import pytest
from support import (
    DUPLICATES,
    EXAMPLES,
    NOTES,
    ROOT,
    SCORE,
    TARGET,
    TOUR,
    VERSION,
    assert_full_notice,
    attempt,
    is_the_shells_score,
    quickly,
    run,
    shell,
)

QUICKSTART = EXAMPLES / "python/quickstart.py"
# A connection as a Python without extension loading makes it.
UNABLE = "type('Connection', (), {'set_authorizer': None})()"


def assert_quickstart_works(python):
    score, duplicates = run(python, QUICKSTART).splitlines()
    assert is_the_shells_score(score)
    assert duplicates == "[(3, 1)]"


def use(tools, code):
    return attempt(tools / "python", "-c", f"import sqlite3, sqlite_sts\n{code}")


def test_the_wheel_works_in_a_clean_environment(wheel, install):
    assert_quickstart_works(install("--no-index", wheel))


def test_the_tour_binds_its_values(tools):
    assert run(tools / "python", EXAMPLES / "python/tour.py") == TOUR


def test_the_csv_example_lists_the_readmes_repeats(tools):
    printed = run(
        tools / "python", EXAMPLES / "python/clean_csv.py", EXAMPLES / "data/requests.csv"
    )
    assert sorted(line[2:5] for line in printed.splitlines()) == ["103", "108", "109"]


def test_pip_builds_it_from_a_git_url(install, monkeypatch):
    if not (ROOT / ".git").exists():
        pytest.skip("the source is not a git checkout")
    for name, value in quickly(TARGET / "from-git", "RELEASE").items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("STS_NO_ENCODER", "1")
    commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    assert_quickstart_works(install(f"git+{ROOT.as_uri()}@{commit}"))


def test_the_wheel_is_for_one_platform_and_carries_its_notices(wheel):
    assert "-py3-none-" in wheel.name and not wheel.name.endswith("-any.whl")
    info = zipfile.Path(wheel, f"sqlite_sts-{VERSION}.dist-info/")
    assert_full_notice((info / "extra_metadata/NOTICE").read_text())
    assert (info / "licenses/LICENSE-MIT").exists()


def test_the_path_loads_in_the_shell_and_the_versions_agree(tools):
    printed = use(tools, "print(sqlite_sts.loadable_path()); print(sqlite_sts.__version__)")
    path, version = printed.stdout.splitlines()
    assert shell("SELECT sts_version()", library=path) == [version] == [VERSION]


def test_the_package_tells_where_its_library_and_manual_are(tools):
    lines = run(tools / "python", "-m", "sqlite_sts").splitlines()
    library, readme = (Path(line.partition(": ")[2]) for line in lines[1:])
    assert shell("SELECT sts_version()", library=library) == [VERSION]
    for path in ("docs/guides/python.md", "examples/data/requests.csv"):
        assert path in readme.read_text() and (readme.parent / path).exists()


def test_apsw_scores_and_deduplicates(tools):
    code = f"""import apsw
db = apsw.Connection(':memory:')
sqlite_sts.load(db)
print(db.execute({SCORE!r}).get)
print(db.execute({NOTES + DUPLICATES!r}).fetchall())"""
    score, duplicates = use(tools, code).stdout.splitlines()
    assert is_the_shells_score(score)
    assert duplicates == "[(3, 1)]"


@pytest.mark.parametrize("order", ["old, new", "new, old"])
def test_two_copies_of_sqlite_work_side_by_side(tools, order):
    code = f"""import apsw
old, new = sqlite3.connect, apsw.Connection
connections = [connect(':memory:') for connect in [{order}] * 2]
for db in connections:
    sqlite_sts.load(db)
for db in connections:
    print(db.execute({SCORE!r}).fetchone()[0])"""
    scores = use(tools, code).stdout.splitlines()
    assert len(scores) == 4 and all(map(is_the_shells_score, scores))


def test_the_bare_library_refuses_a_second_copy_of_sqlite(tools):
    code = f"""import apsw
first, second = sqlite3.connect(':memory:'), apsw.Connection(':memory:')
sqlite_sts.load(first)
second.enable_load_extension(True)
try:
    second.load_extension(sqlite_sts.loadable_path())
finally:
    print(first.execute({SCORE!r}).fetchone()[0])"""
    result = use(tools, code)
    assert "another copy of SQLite" in result.stderr and is_the_shells_score(result.stdout)


def test_the_plugin_leaves_a_connection_as_it_found_it(tools):
    code = f"""import warnings, sqlite_utils, sqlite_vec
warnings.simplefilter('error')
closed, opened = sqlite3.connect(':memory:'), sqlite3.connect(':memory:')
closed.enable_load_extension(False)
opened.enable_load_extension(True)
for db in closed, opened:
    sqlite_utils.Database(db)
    running = db.execute('VALUES (1), (2), (3)')
    print(sqlite_utils.Database(db).execute({SCORE!r}).fetchone()[0])
    assert len(running.fetchall()) == 3
sqlite_vec.load(opened)
print('loaded')
sqlite_vec.load(closed)"""
    result = use(tools, code)
    *scores, last = result.stdout.splitlines()
    assert len(scores) == 2 and all(map(is_the_shells_score, scores)) and last == "loaded"
    assert "not authorized" in result.stderr


def test_sql_cannot_load_other_code_afterwards(tools):
    code = """db = sqlite3.connect(':memory:')
sqlite_sts.load(db)
db.execute('SELECT load_extension(?)', [sqlite_sts.loadable_path()])"""
    assert "not authorized" in use(tools, code).stderr


def test_a_wrong_argument_is_named(tools):
    message = use(tools, "sqlite_sts.load('notes.db')").stderr
    assert "TypeError" in message and "not builtins.str" in message


def test_a_connection_that_cannot_load_is_told_a_route(tools):
    message = use(tools, f"sqlite_sts.load({UNABLE})").stderr
    assert "ExtensionsUnavailableError" in message and "pip install apsw" in message
    assert "brew install python" in message


def test_a_plugin_that_cannot_load_only_warns(tools):
    code = f"from sqlite_sts.sqlite_utils_plugin import *\nprepare_connection({UNABLE})"
    result = use(tools, code)
    assert result.returncode == 0 and "pip install pysqlite3" in result.stderr


def test_the_route_works_on_a_python_that_cannot_load(wheel, install):
    if not attempt("python3", "-c", "import sqlite3; sqlite3.Connection.load_extension").returncode:
        pytest.skip("python3 on PATH can load extensions")
    python = install(wheel, "pysqlite3", "sqlite-utils", python="python3")
    assert "pip install pysqlite3" in attempt(python, QUICKSTART).stderr

    script = QUICKSTART.read_text().replace("import sqlite3", "import pysqlite3 as sqlite3")
    assert run(python, "-c", script).endswith("[(3, 1)]\n")
    assert is_the_shells_score(run(python.with_name("sqlite-utils"), "memory", SCORE, "--raw"))


def test_the_types_accept_connections_and_nothing_else(tools):
    Path("user.py").write_text("""import apsw, sqlite3, sqlite_sts
sqlite_sts.load(sqlite3.connect(":memory:"))
sqlite_sts.load(apsw.Connection(":memory:"))
sqlite_sts.load(sqlite_sts.loadable_path())
""")
    report = attempt(sys.executable, "-m", "mypy", "--strict", "user.py").stdout
    assert [line[:9] for line in report.splitlines() if ": error:" in line] == ["user.py:4"], report


def test_sqlite_utils_loads_the_plugin(tools):
    shell(NOTES, database="notes.db")
    rows = json.loads(run(tools / "sqlite-utils", "notes.db", DUPLICATES))
    assert rows == [{"id": 3, "kept_id": 1}]


def ask_datasette(tools, database, sql, **values):
    shell(NOTES, database="notes.db")
    page = f"/{database}.json?{urlencode({'sql': sql, **values})}"
    patient = ["--setting", "sql_time_limit_ms", "60000"]
    return json.loads(
        attempt(tools / "datasette", "notes.db", "--memory", *patient, "--get", page).stdout
    )


def test_datasette_loads_the_plugin(tools):
    assert ask_datasette(tools, "notes", DUPLICATES)["rows"] == [[3, 1]]


def test_datasette_binds_k_as_text(tools):
    index = "CREATE VIRTUAL TABLE faq USING sts_index(q); INSERT INTO faq VALUES ('tea'), ('rain')"
    shell(index, database="notes.db")
    sql = "SELECT q FROM faq WHERE q MATCH :text AND k = :k"
    assert ask_datasette(tools, "notes", sql, text="green tea", k=1)["rows"] == [["tea"]]


def test_the_datasette_plugin_refuses_every_table_function_that_is_not_known_to_only_read(tools):
    readers = "alignment classify conflicts duplicates groups index join match pairs sentences"
    readers += " topics"
    modules = shell("SELECT name FROM pragma_module_list WHERE name GLOB 'sts_*'")
    refused = use(tools, "from sqlite_sts.datasette_plugin import _WRITERS; print(*_WRITERS)")
    assert set(refused.stdout.split()) == set(modules) - {f"sts_{name}" for name in readers.split()}


def test_datasette_visitors_cannot_read_the_servers_files(tools):
    Path("private.txt").write_text("hidden\n")
    sql = "SELECT count(*) FROM main.STS_Import('stopwords', 'mine', 'private.txt')"
    assert "not authorized" in ask_datasette(tools, "_memory", sql)["error"]


@pytest.mark.parametrize(
    "writer",
    [
        "sts_init()",
        "sts_drop('default')",
        "sts_count_ngrams('n', 't', 'c')",
        "sts_fit('m', 'labels', 't', 'c', 't', 'c')",
    ],
)
def test_datasette_visitors_cannot_write(tools, writer):
    error = ask_datasette(tools, "_memory", f"SELECT * FROM {writer}")["error"]
    assert "prohibited" in error or "not authorized" in error


def test_sqlite_vec_proposes_and_sts_same_decides(tools):
    printed = run(tools / "python", EXAMPLES / "python/with_sqlite_vec.py")
    assert printed == "30 repeats 10\n"


def test_pandas_drops_the_duplicate(tools):
    frame = run(tools / "python", EXAMPLES / "python/with_pandas.py")
    assert "cannot" in frame and "parcel" in frame and "can't" not in frame


def test_sqlalchemy_scores(tools):
    assert is_the_shells_score(run(tools / "python", EXAMPLES / "python/with_sqlalchemy.py"))
