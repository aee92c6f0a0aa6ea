//! Filters on the stored columns and the rowid of an index.
