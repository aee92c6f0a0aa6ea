-- The shadow tables of an sts_index. Its format is version 1, or 2 if it has stored columns.

-- The texts and the stored columns, c1, c2 and so on, are the truth. A sketch is derived from its text,
-- and is NULL for a NULL or blank one. The text is last, so that reading the rest skips its overflow pages.
CREATE TABLE IF NOT EXISTS {table} (id INTEGER PRIMARY KEY, sketch BLOB, {stored}text);

-- One row. The sketches are used only by a release with the same sketch_version.
-- Every write sets a new random stamp, by which connections know that their copies are out of date.
CREATE TABLE IF NOT EXISTS {table} (format_version INTEGER, sketch_version INTEGER, stamp INTEGER);

-- The latest writes, from which connections bring their copies up to date. It is only a short cut: if it is
-- missing, or its stamps do not chain because a writer did not keep it, they read the sketches afresh.
CREATE TABLE IF NOT EXISTS {table} (number INTEGER PRIMARY KEY, old_stamp, new_stamp, old_id, new_id);
