//! Columns that have a kind, each read and compared as its kind needs.
//!
//! A [`Field`] is one or more columns that state one fact, such as a name or an address. Comparing
//! two rows in a field gives an [`Outcome`] for each of its aspects. The outcomes of all fields are
//! the pair's comparison vector.

mod address;
mod amount;
mod contact;
mod date;
mod given_names;
mod inference;
mod kind;
mod level;
mod memo;
mod organisation;
mod person;
mod terms;
mod words;

pub(super) use amount::Number;
pub(super) use given_names::are_two_people;
pub(crate) use kind::ColumnKind;
pub(super) use kind::{Schema, Subject};
pub(super) use level::{Aspect, BlockingKeys, ComparisonVector, Field, FieldRole, Outcome, Sense};
pub(super) use terms::edits;

use super::cells::Cells;
use crate::error::Result;
use crate::runtime::threads;
use level::Source;

type Reader = fn(&mut Source<'_, '_>) -> Result<Box<dyn Field>>;

/// Reads every column into a field.
pub(super) fn read(
    cells: &Cells,
    schema: &Schema,
    threads: usize,
    tick: &mut dyn FnMut() -> Result<()>,
) -> Result<Vec<Box<dyn Field>>> {
    let mut jobs: Vec<_> = plan(schema).into_iter().map(|job| (job, None)).collect();
    let states = &mut vec![(); threads];
    threads::for_each(states, &mut jobs, tick, |(), _, (job, field), stop| {
        let (read, columns) = job;
        *field = Some(read(&mut Source {
            cells,
            kinds: &schema.kinds,
            columns,
            stop,
        })?);
        Ok(())
    })?;
    Ok(jobs.into_iter().filter_map(|job| job.1).collect())
}

/// Which columns make each field, and what reads them.
fn plan(schema: &Schema) -> Vec<(Reader, Vec<usize>)> {
    use ColumnKind::*;
    let is_payment = schema.subject == Subject::Payments;
    let mut fields: Vec<(Option<ColumnKind>, Reader, Vec<usize>)> = Vec::new();
    for (column, &kind) in schema.kinds.iter().enumerate() {
        let is_first = !schema.kinds[..column].contains(&kind);
        // Columns with one `joint` kind go together, and are one piece of evidence.
        let (joint, read): (_, Reader) = match kind {
            Person | GivenName | Surname | Organisation if is_payment => (None, memo::read),
            Person | GivenName | Surname | Sex if is_first => (Some(Person), person::read),
            MiddleName => (Some(Person), person::read),
            Organisation if is_first => (None, organisation::read),
            Address | Town | Postcode => (Some(Address), address::read),
            Phone => (Some(Phone), contact::read_phones),
            Email => (Some(Email), contact::read_emails),
            Code | Identifier => (None, contact::read_codes),
            BirthDate if is_first => (None, date::read_births),
            Date if is_payment && is_first => (None, date::read_days),
            Amount if is_payment => (Some(Amount), amount::read),
            Text => (None, memo::read),
            _ => (None, contact::read_categories),
        };
        match (fields.iter_mut()).find(|field| joint.is_some() && field.0 == joint) {
            Some(field) => field.2.push(column),
            None => fields.push((joint, read, vec![column])),
        }
    }
    let fields = fields.into_iter();
    fields.map(|(_, read, columns)| (read, columns)).collect()
}
