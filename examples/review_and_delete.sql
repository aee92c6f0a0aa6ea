-- Review the duplicates in a table, then delete them.
.load dist/sts
.read examples/data/tickets.sql

-- Keep the result, so that what you delete is what you reviewed. Name the key that you delete by.
CREATE TABLE review AS
SELECT * FROM sts_groups('tickets', 'body', NULL, '{"id":"id"}') WHERE id <> kept_id;

-- In a large table, ORDER BY score puts the doubtful matches first.
-- Delete from `review` any match that is wrong.
SELECT text, kept_text FROM review ORDER BY id;
--> I cannot log in|I can't log in.
--> The box was damaged by the courier.|The courier damaged the box.

DELETE FROM tickets WHERE id IN (SELECT review.id FROM review);
SELECT id, body FROM tickets ORDER BY id;
--> 1|I can't log in.
--> 2|Refund order 1042 today.
--> 4|Refund order 1043 today.
--> 5|The courier damaged the box.
--> 7|Book a van from Leeds to York.
--> 8|Book a van from York to Leeds.
