-- The shadow tables of an sts_index. Each is named for the index, then `_`, then the word in braces.
-- Format 1 has sketches, format 2 has stored columns too, and format 3 is that of the method `search`.

-- The texts and the further columns, c1, c2 and so on, are the truth. All else is derived from them.
-- A sketch is NULL for a NULL or blank text, and in format 3. An index with `content=` has no such table.
-- The text is last, so that reading the rest skips its overflow pages.
CREATE TABLE IF NOT EXISTS {content} (id INTEGER PRIMARY KEY, sketch BLOB, {stored}text);

-- One row. Sketches, or in format 3 postings, are used only by a release that has the same version of them.
-- Only format 3 has the column analysis_version, which tells that an index is `search` even if its postings are lost.
-- Every write sets a new random stamp, by which connections know that their copies are out of date.
CREATE TABLE IF NOT EXISTS {config} (format_version INTEGER, sketch_version INTEGER, stamp INTEGER{analysis});

-- Formats 1 and 2. The latest writes, from which connections bring their copies up to date. It is only a short cut:
-- if it is missing, or its stamps do not chain because a writer did not keep it, they read the sketches afresh.
CREATE TABLE IF NOT EXISTS {stslog} (number INTEGER PRIMARY KEY, old_stamp, new_stamp, old_id, new_id);

-- The next five are format 3. src/retrieval describes the bytes of a document, of lengths and of entries.
-- A written row waits here until its transaction commits or many wait. They then become one batch, in a new segment.
CREATE TABLE IF NOT EXISTS {stsqueue} (id INTEGER PRIMARY KEY, document BLOB);

-- Every other row, with the number of its batch and the lengths of its columns.
CREATE TABLE IF NOT EXISTS {stsrows} (id INTEGER PRIMARY KEY, batch INTEGER, lengths BLOB);

-- A segment holds the batches from its first up to that of the next segment. `words` is a JSON array of the
-- words in each column. It and row_count include the dead rows.
CREATE TABLE IF NOT EXISTS {stssegments} (first_batch INTEGER PRIMARY KEY, number, bytes, row_count, dead_count, words);

-- The terms and postings of the segment with this number.
CREATE TABLE IF NOT EXISTS {stsblocks} (segment INTEGER, last_term BLOB, entries BLOB, UNIQUE (segment, last_term));

-- Rows that were deleted or replaced, and whose postings are still in a segment.
CREATE TABLE IF NOT EXISTS {stsdead} (batch INTEGER, id INTEGER, lengths BLOB, PRIMARY KEY (batch, id)) WITHOUT ROWID;

-- In any format, if the options name an encoder. `encoder` is the identity of the one that made `data`, which is then
-- the row's vectors. It is NULL while the row waits to be encoded, and `data` is then its document.
CREATE TABLE IF NOT EXISTS {stsvectors} (id INTEGER PRIMARY KEY, encoder INTEGER, checksum INTEGER, data BLOB);
