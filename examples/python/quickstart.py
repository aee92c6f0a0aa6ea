import sqlite3

import sqlite_sts

db = sqlite3.connect(":memory:")
sqlite_sts.load(db)

pair = ("A doctor bought a car.", "A physician purchased an automobile.")
print(db.execute("SELECT sts_score(?, ?)", pair).fetchone()[0])

notes = [("I cannot log in.",), ("Where is my parcel?",), ("I can't log in!",)]
db.execute("CREATE TABLE notes(body)")
db.executemany("INSERT INTO notes VALUES (?)", notes)
repeats = "SELECT id, kept_id FROM sts_groups('notes', 'body') WHERE id <> kept_id"
print(db.execute(repeats).fetchall())
