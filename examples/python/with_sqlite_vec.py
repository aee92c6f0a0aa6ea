"""For a table that already has embeddings: sqlite-vec proposes neighbours, and sts_same decides."""

import sqlite3

import sqlite_sts
import sqlite_vec

db = sqlite3.connect(":memory:")
db.enable_load_extension(True)
sqlite_vec.load(db)
sqlite_sts.load(db)

# Made-up vectors. As with real ones, an opposite or another number lies as close as a paraphrase.
notes = [
    (30, "Please cancel order 1042!", "[0.90, 0.10, 0.0]"),
    (10, "Cancel order 1042, please.", "[0.88, 0.12, 0.0]"),
    (20, "Please do not cancel order 1042.", "[0.89, 0.10, 0.0]"),
    (40, "Please cancel order 1043.", "[0.90, 0.11, 0.0]"),
    (50, "Where is my parcel?", "[0.10, 0.20, 0.9]"),
]
db.execute("CREATE TABLE notes(id INT PRIMARY KEY, body, embedding)")
db.executemany("INSERT INTO notes VALUES (?, ?, ?)", notes)
db.execute("CREATE VIRTUAL TABLE near USING vec0(embedding float[3])")
db.execute("INSERT INTO near(rowid, embedding) SELECT id, embedding FROM notes")

query = """
    SELECT a.id, b.id
    FROM notes a
    JOIN near ON near.embedding MATCH a.embedding AND k = 4
    JOIN notes b ON b.id = near.rowid
    WHERE b.id < a.id AND sts_same(a.body, b.body) >= 0.8
"""
for later, earlier in db.execute(query):
    print(later, "repeats", earlier)
