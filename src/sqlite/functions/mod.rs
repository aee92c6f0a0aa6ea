//! A file for each SQL function or family: decode the arguments, call, encode the result.

pub(crate) mod annotate;
pub(crate) mod classify;
pub(crate) mod correlation;
pub(crate) mod duplicates;
pub(crate) mod embed;
pub(crate) mod explain;
pub(crate) mod fit;
pub(crate) mod import;
pub(crate) mod init_drop;
pub(crate) mod keys;
pub(crate) mod matches;
pub(crate) mod scores;
pub(crate) mod sentences;
pub(crate) mod topics;
