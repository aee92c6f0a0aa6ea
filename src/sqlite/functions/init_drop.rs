//! `sts_init` and `sts_drop`.

use crate::sqlite::resources::{self, check_name};
use crate::sqlite::value::in_argument;
use crate::sqlite::vtab::table_function::{ResultRows, TableFunction};

pub static INIT: TableFunction = TableFunction {
    name: "sts_init",
    columns: &["status TEXT"],
    arguments: &[],
    required: 0,
    direct_only: true,
    run: |call| {
        let (transaction, _, status) = resources::begin(call.host)?;
        transaction.commit()?;
        Ok(ResultRows::one([status.into()]))
    },
};

pub static DROP: TableFunction = TableFunction {
    name: "sts_drop",
    columns: &["removed INTEGER"],
    arguments: &["resource"],
    required: 1,
    direct_only: true,
    run: |call| {
        let name = call.string(0)?;
        check_name(&name).map_err(in_argument(0))?;
        Ok(ResultRows::one([
            resources::remove(call.host, &name)?.into()
        ]))
    },
};
