-- Search a table, and keep the index in step with it.
.load dist/sts
.read examples/data/tickets.sql

CREATE VIRTUAL TABLE search USING sts_index(body, customer UNINDEXED, content = 'tickets', content_rowid = 'id');

-- From now on, only a connection that has the extension can write to `tickets`.
CREATE TRIGGER tickets_insert AFTER INSERT ON tickets
BEGIN INSERT INTO search(rowid, body) VALUES (new.id, new.body); END;
CREATE TRIGGER tickets_update AFTER UPDATE OF id, body ON tickets
BEGIN UPDATE search SET rowid = new.id, body = new.body WHERE rowid = old.id; END;
CREATE TRIGGER tickets_delete AFTER DELETE ON tickets
BEGIN DELETE FROM search WHERE rowid = old.id; END;

UPDATE tickets SET body = 'The printer is out of ink.' WHERE id = 3;

SELECT customer, snippet FROM search('printers need ink') ORDER BY rank LIMIT 1;
--> garage|The <mark>printer</mark> is out of <mark>ink</mark>.
