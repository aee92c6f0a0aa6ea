-- Choose a threshold from your own verdicts: precision and recall at each.
.load dist/sts
.read examples/data/tickets.sql

-- Take candidates well under any threshold that you might use, since recall counts only these.
CREATE TABLE labels AS
SELECT a_id, b_id, NULL AS same
FROM sts_pairs('tickets', 'body', 0.6, '{"id":"id", "method":"align"}');

-- Fill in `same` with 1 or 0, for all the rows or for a random sample.
UPDATE labels SET same = (a_id, b_id) IN (VALUES (1, 3), (5, 6));

WITH scored AS MATERIALIZED (
  SELECT same, sts_same(a.body, b.body) AS score
  FROM labels JOIN tickets a ON a.id = a_id JOIN tickets b ON b.id = b_id
  WHERE same NOT NULL
), bars(threshold) AS (VALUES (0.0), (0.5), (0.8))
SELECT threshold,
       sum(score >= threshold) AS merged,
       round(avg(same) FILTER (WHERE score >= threshold), 2) AS precision,
       round(avg(score >= threshold) FILTER (WHERE same), 2) AS recall
FROM bars, scored GROUP BY threshold;
--> 0.0|4|0.5|1.0
--> 0.5|2|1.0|1.0
--> 0.8|2|1.0|1.0
