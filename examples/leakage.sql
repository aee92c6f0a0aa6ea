-- Find the test rows that say what a training row says, or a few sentences of it.
.load dist/sts

CREATE TABLE samples(id INT PRIMARY KEY, split TEXT, body TEXT);
INSERT INTO samples VALUES
  (15, 'train', 'How do I fix a flat tyre?'),
  (14, 'train', 'We sailed at dawn with Dr. Ames. Why is the sea salty? Was it always? Nobody could say.'),
  (13, 'test', 'How can I repair a flat tyre?'),
  (12, 'test', 'Why is the sea so salty?'),
  (11, 'test', 'Why is the sky blue?'),
  (10, 'test', 'Why is the sea salty? Was it always?');
CREATE VIEW test AS SELECT id, body FROM samples WHERE split = 'test';

-- Each training row whole, and each run of one to three of its sentences.
CREATE TEMP TABLE sentences AS
SELECT id, body, number, start, start + length(sentence) AS end
FROM samples, sts_sentences(body) WHERE split = 'train';
CREATE TEMP TABLE parts AS
SELECT id AS source, body FROM samples WHERE split = 'train'
UNION SELECT a.id, substr(a.body, a.start, b.end - a.start)
FROM sentences a JOIN sentences b ON b.id = a.id AND b.number BETWEEN a.number AND a.number + 2;

-- A missed leak costs more than a false alarm, so the bar is low. For small tables, add "exact":true.
SELECT DISTINCT a_id, source
FROM sts_join('test', 'body', 'parts', 'body', 0.5, '{"a_id":"id", "b_id":"rowid"}')
JOIN parts ON parts.rowid = b_id ORDER BY a_id;
--> 10|14
--> 12|14
--> 13|15
