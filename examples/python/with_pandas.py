import sqlite3

import pandas as pd
import sqlite_sts

db = sqlite3.connect(":memory:")
sqlite_sts.load(db)

notes = pd.DataFrame({"body": ["I cannot log in.", "Where is my parcel?", "I can't log in!"]})
notes.to_sql("notes", db, index_label="id")
query = """SELECT id, size FROM sts_groups('notes', 'body', NULL, '{"id":"id"}')
           WHERE id = kept_id"""
print(notes.join(pd.read_sql(query, db, index_col="id"), how="inner"))
