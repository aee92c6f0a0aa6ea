-- Refuse a row that says what another already says.
.load dist/sts

CREATE TABLE ideas(id INT PRIMARY KEY, body TEXT);
CREATE VIRTUAL TABLE known USING sts_index(body, method = 'same');

-- `known = ...` is MATCH in the form that a trigger may use under `trusted_schema = OFF`.
-- IGNORE skips the row. RAISE(ABORT, 'already suggested') would fail the statement instead.
CREATE TRIGGER refuse BEFORE INSERT ON ideas
WHEN EXISTS (SELECT 1 FROM known WHERE known = new.body AND score >= 0.8)
BEGIN SELECT RAISE(IGNORE); END;

CREATE TRIGGER remember AFTER INSERT ON ideas
BEGIN INSERT INTO known(rowid, body) VALUES (new.id, new.body); END;

INSERT INTO ideas VALUES
  (30, 'Buy a bigger kettle.'), (20, 'Purchase a larger kettle'), (10, 'Buy a smaller kettle.');
SELECT body FROM ideas;
--> Buy a bigger kettle.
--> Buy a smaller kettle.
