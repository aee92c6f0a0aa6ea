//! The result of a table function.

use crate::Result;
use crate::sqlite::host::Host;
use crate::sqlite::source::value_list::ValueList;
use crate::sqlite::value::Value;
use smallvec::SmallVec;
use std::rc::Rc;

/// The most rows that [`ResultRows::hold`] keeps, at 16 bytes a value.
const MAX_HELD: usize = 10_000_000;

pub type ResultRow = SmallVec<[Value; 8]>;

/// Rows with their positions in the whole result.
pub type RowIter = Box<dyn Iterator<Item = Result<(usize, ResultRow)>>>;

/// A result that can be gone through many times, as the inner loop of a join is.
#[derive(Clone)]
pub enum ResultRows {
    Indexed(usize, Rc<dyn Fn(usize) -> ResultRow>),
    Lazy(Rc<dyn Fn() -> RowIter>),
}

impl ResultRows {
    /// Rows that are made as they are read, in any order.
    pub fn indexed(count: usize, row: impl Fn(usize) -> ResultRow + 'static) -> Self {
        Self::Indexed(count, Rc::new(row))
    }

    /// Rows that can be made only in order, and may be too many to count.
    pub fn lazy<I>(start: impl Fn() -> I + 'static) -> Self
    where
        I: Iterator<Item = Result<ResultRow>> + 'static,
    {
        Self::Lazy(Rc::new(move || {
            Box::new(start().enumerate().map(|(i, row)| Ok((i, row?))))
        }))
    }

    pub fn none() -> Self {
        Self::indexed(0, |_| ResultRow::new())
    }

    pub fn one(row: impl IntoIterator<Item = Value>) -> Self {
        Self::from_iter([row])
    }

    pub fn pass(&self) -> RowIter {
        match self.clone() {
            Self::Indexed(count, row) => Box::new((0..count).map(move |i| Ok((i, row(i))))),
            Self::Lazy(start) => start(),
        }
    }

    /// Makes lazy rows indexed, unless they are too many.
    pub fn hold(&mut self, host: &Host, columns: usize) -> Result<()> {
        let Self::Lazy(start) = self else {
            return Ok(());
        };
        let mut values = ValueList::default();
        for next in start() {
            let (position, row) = next?;
            if position == MAX_HELD {
                return Ok(());
            } else if position % 4096 == 0 {
                host.poll()?;
            }
            for column in 0..columns {
                values.push(row.get(column).unwrap_or(&Value::Null).as_ref())?;
            }
        }
        *self = Self::indexed(values.len() / columns, move |i| {
            let cells = (0..columns).map(|column| values.get(i * columns + column));
            cells.map(Value::from).collect()
        });
        Ok(())
    }
}

/// For a result whose size does not grow with a user's table.
impl<R: IntoIterator<Item = Value>> FromIterator<R> for ResultRows {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let rows: Vec<_> = rows.into_iter().map(ResultRow::from_iter).collect();
        Self::indexed(rows.len(), move |i| rows[i].clone())
    }
}
