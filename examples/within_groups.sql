-- Merge a customer's own duplicates only, and keep the newest of each.
.load dist/sts
.read examples/data/tickets.sql

SELECT id, kept_id FROM sts_duplicates('tickets', 'body', NULL,
  '{"id":"id", "group_by":"customer", "keep":"last", "keep_by":"opened"}');
--> 6|5
