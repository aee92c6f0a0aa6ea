import csv
import sqlite3
import sys

import sqlite_sts

db = sqlite3.connect(":memory:")
sqlite_sts.load(db)

db.execute("CREATE TABLE requests(id, body)")
with open(sys.argv[1], encoding="utf-8-sig", newline="") as file:
    db.executemany("INSERT INTO requests VALUES (:id, :body)", csv.DictReader(file))

repeats = """SELECT id, text, kept_text FROM sts_groups('requests', 'body', NULL, '{"id":"id"}')
             WHERE id <> kept_id ORDER BY score"""
for row in db.execute(repeats):
    print(row)
