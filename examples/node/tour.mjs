// Topics, a match of two tables, sentences and a filtered index, with bound values.
import Database from "better-sqlite3";
import * as sts from "sqlite-sts";

const db = new Database(":memory:");
sts.load(db);

function show(label, sql, ...values) {
  for (const value of db.prepare(sql).pluck().all(...values)) console.log(`${label}: ${value}`);
}

db.exec(`CREATE TABLE notes(owner, body);
  INSERT INTO notes VALUES ('ana', 'My parcel is late.'), ('ben', 'The parcel came late again.'),
    ('ana', 'I forgot my password.'), ('ben', 'Please reset my password.')`);
const topics = "SELECT group_concat(id) FROM sts_topics('notes', 'body', ?) GROUP BY topic ORDER BY 1";
show("topic", topics, JSON.stringify({ topics: 2 }));

db.exec(`CREATE TABLE ours AS SELECT 'Harbour Tools Ltd, 902 Willow Creek Dr' AS firm;
  CREATE TABLE theirs AS SELECT 'Oakfield Dairy, 14 Mill Lane' AS firm
  UNION ALL SELECT 'Harbour Tools Limited, 902 Willow Creek Drive'`);
show("match", "SELECT b_text FROM sts_match('ours', 'firm', 'theirs', 'firm')");

show("sentence", "SELECT sentence FROM sts_sentences(?)", "Dr. Lee rang. Why?");

db.exec(`CREATE VIRTUAL TABLE search USING sts_index(body, owner UNINDEXED);
  INSERT INTO search(body, owner) SELECT body, owner FROM notes`);
const nearest = "SELECT body FROM search WHERE body MATCH ? AND owner = ? AND k = ?";
show("nearest", nearest, "forgot the password", "ben", 1);
