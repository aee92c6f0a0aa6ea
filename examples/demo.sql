-- A tour. Run it with `make demo`.
.load dist/sts
.mode column
.headers on

CREATE TABLE pairs(a, b);
INSERT INTO pairs VALUES
  ('A doctor bought a car.', 'A physician purchased an auto.'),
  ('The BBC interviewed Smith.', 'Smith spoke to the BBC.'),
  ('Book Leeds to York.', 'Book York to Leeds.'),
  ('The cat is asleep.', 'Shares fell on Monday.');

.print Scores from 0 to 1:
.print
SELECT a, b, round(sts_score(a, b), 2) AS score, round(sts_same(a, b), 2) AS same,
       round(sts_align(a, b), 2) AS align
FROM pairs;

.print
.print The links behind sts_align:
.print
SELECT a_word, b_word, stage, similarity
FROM sts_alignment('The BBC interviewed Smith about his car.',
                   'John Smith told the British Broadcasting Corporation about his automobile.');

.read examples/data/tickets.sql
.print
.print A table, and the rows that repeat another:
.print
SELECT id, text, nullif(kept_id, id) AS repeats FROM sts_groups('tickets', 'body', NULL, '{"id":"id"}');

.mode list
.headers off
.print
.print Why 6 can go, and 8 must stay:
SELECT char(10) || sts_explain(a.body, b.body)
FROM tickets a JOIN tickets b ON b.id = a.id + 1 WHERE a.id IN (5, 7);

.read examples/data/feedback.sql
.mode column
.headers on
.print
.print What 30 customers wrote about:
.print
SELECT size, name, text AS "most typical"
FROM (SELECT *, max(score) FROM sts_topics('feedback', 'body') WHERE topic NOT NULL GROUP BY topic);
