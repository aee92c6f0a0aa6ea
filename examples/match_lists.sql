-- Give each item of one list its closest item in another, if any is close.
.load dist/sts

CREATE TABLE wanted(id INT PRIMARY KEY, name TEXT);
INSERT INTO wanted VALUES (3, 'cordless electric drill'), (1, 'wooden garden bench'), (2, 'coffee grinder');
CREATE TABLE stock(code TEXT PRIMARY KEY, name TEXT);
INSERT INTO stock VALUES
  ('D-1', 'Electric drill, cordless'), ('D-2', 'Drill bits'), ('B-7', 'Garden bench made of wood');

-- The method `score` goes by meaning. The default, `record`, goes by rare words and codes.
SELECT a_text, b_id
FROM sts_match('wanted', 'name', 'stock', 'name', 0.6, '{"method":"score", "a_id":"id", "b_id":"code"}')
ORDER BY a_id;
--> wooden garden bench|B-7
--> coffee grinder|
--> cordless electric drill|D-1
