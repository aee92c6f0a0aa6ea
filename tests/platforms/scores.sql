-- Every measure and job, for scores.py to compare between platforms. The shell's ieee754 gives a
-- number to the last bit, whereas SQLite's decimal digits depend on the processor.
CREATE TABLE pairs(label, a, b);
.mode ascii
.separator "\t" "\n"
.import resources/labelled/statements.tsv pairs
.mode list
SELECT ieee754(sts_score(a, b)), ieee754(sts_same(a, b)), ieee754(sts_align(a, b)), ieee754(sts_iac(a, b))
FROM pairs;
CREATE TABLE texts AS SELECT a AS body FROM pairs UNION SELECT b FROM pairs;
SELECT id, kept_id, ieee754(score) FROM sts_duplicates('texts', 'body');
SELECT id, topic, name, ieee754(score) FROM sts_topics('texts', 'body');
CREATE TABLE kinds(kind, body);
INSERT INTO kinds(kind) VALUES ('money'), ('weather'), ('computers'), ('travel');
SELECT id, label, ieee754(score) FROM sts_classify('texts', 'body', 'kinds', 'body', 'kind');
CREATE VIRTUAL TABLE search USING sts_index(body);
INSERT INTO search SELECT body FROM texts;
SELECT search.rowid, ieee754(score) FROM pairs, search(pairs.a, 2);
.import --csv examples/matching/shop.csv shop
.import --csv examples/matching/supplier.csv supplier
.mode list
SELECT a_id, b_id, ieee754(score)
FROM sts_match('shop', '["name","price"]', 'supplier', '["title","cost"]', 0, '{"a_id":"sku","b_id":"code","k":3}');
