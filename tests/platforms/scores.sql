-- Every measure and a search, which two processors must print alike. The shell's ieee754 gives a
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
