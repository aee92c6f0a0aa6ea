//! What every table-valued function shares: plans, cursors and result rows.

pub(crate) mod eponymous;
pub(crate) mod lookup;
mod outer_names;
mod plan;
pub(crate) mod rows;
pub(crate) mod table_function;
