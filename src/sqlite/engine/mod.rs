//! From the settings of a call to a measure that is ready to use, and its caches.

pub(crate) mod pair;
pub(crate) mod session;
pub(crate) mod settings;
pub(crate) mod statement;
pub(crate) mod table_search;
