"""Topics, a match of two tables, sentences and a filtered index, with bound values."""

import json
import sqlite3

import sqlite_sts

db = sqlite3.connect(":memory:")
sqlite_sts.load(db)

notes = [
    ("ana", "My parcel is late."),
    ("ben", "The parcel came late again."),
    ("ana", "I forgot my password."),
    ("ben", "Please reset my password."),
]
db.execute("CREATE TABLE notes(owner, body)")
db.executemany("INSERT INTO notes VALUES (?, ?)", notes)

topics = "SELECT group_concat(id) FROM sts_topics('notes', 'body', ?) GROUP BY topic ORDER BY 1"
for (rows,) in db.execute(topics, [json.dumps({"topics": 2})]):
    print("topic:", rows)

db.executescript("""
    CREATE TABLE ours AS SELECT 'Harbour Tools Ltd, 902 Willow Creek Dr' AS firm;
    CREATE TABLE theirs AS SELECT 'Oakfield Dairy, 14 Mill Lane' AS firm
    UNION ALL SELECT 'Harbour Tools Limited, 902 Willow Creek Drive';
""")
for (partner,) in db.execute("SELECT b_text FROM sts_match('ours', 'firm', 'theirs', 'firm')"):
    print("match:", partner)

for (sentence,) in db.execute("SELECT sentence FROM sts_sentences(?)", ["Dr. Lee rang. Why?"]):
    print("sentence:", sentence)

db.executescript("""
    CREATE VIRTUAL TABLE search USING sts_index(body, owner UNINDEXED);
    INSERT INTO search(body, owner) SELECT body, owner FROM notes;
""")
nearest = "SELECT body FROM search WHERE body MATCH ? AND owner = ? AND k = ?"
for (body,) in db.execute(nearest, ["forgot the password", "ben", 1]):
    print("nearest:", body)
