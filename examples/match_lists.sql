-- Give each item of one list its closest item in another, if any is close.
.load dist/sts

CREATE TABLE wanted(id INT PRIMARY KEY, name TEXT);
INSERT INTO wanted VALUES (3, 'cordless electric drill'), (1, 'wooden garden bench'), (2, 'coffee grinder');
CREATE TABLE stock(code TEXT PRIMARY KEY, name TEXT);
INSERT INTO stock VALUES
  ('D-1', 'Electric drill, cordless'), ('D-2', 'Drill bits'), ('B-7', 'Garden bench made of wood');

WITH best AS (
  SELECT a_id, b_id, max(score)
  FROM sts_join('wanted', 'name', 'stock', 'name', 0.6, '{"method":"score", "a_id":"id", "b_id":"code"}')
  GROUP BY a_id
)
SELECT name, b_id FROM wanted LEFT JOIN best ON a_id = wanted.id;
--> cordless electric drill|D-1
--> wooden garden bench|B-7
--> coffee grinder|
