-- A small help desk, shared by the examples. As in most imported tables, `id` is not the rowid.
CREATE TABLE tickets(id INT PRIMARY KEY, customer TEXT, opened TEXT, body TEXT);
INSERT INTO tickets VALUES
  (8, 'school', '2025-03-09', 'Book a van from York to Leeds.'),
  (7, 'school', '2025-03-08', 'Book a van from Leeds to York.'),
  (4, 'garage', '2025-03-04', 'Refund order 1043 today.'),
  (6, 'garage', '2025-03-05', 'The box was damaged by the courier.'),
  (2, 'bakery', '2025-03-02', 'Refund order 1042 today.'),
  (5, 'garage', '2025-03-07', 'The courier damaged the box.'),
  (3, 'garage', '2025-03-03', 'I cannot log in'),
  (1, 'bakery', '2025-03-01', 'I can''t log in.');
