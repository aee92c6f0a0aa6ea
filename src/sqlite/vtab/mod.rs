//! What every table-valued function shares: plans, cursors and result rows.

pub(crate) mod eponymous;
pub(crate) mod lookup;
pub(crate) mod rows;
pub(crate) mod table_function;
