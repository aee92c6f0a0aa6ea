//! Rows as topics and classification see them: what each is about, as words and as one vector.
//!
//! A row is read in three steps. [`DocumentReader::mask`] takes out its numbers, ids and timestamps,
//! [`RecurringText::body`] its greeting, signature and footer, and [`DocumentReader::read`] turns the
//! rest into words. [`DocumentReader::embed`] is the one place where a row becomes a [`Vector`].

mod body;
mod courtesies;
mod masked_rows;
mod reader;
mod throttle;
mod variables;
mod vector;

pub(crate) use body::{BodyScratch, RecurringText};
pub(crate) use masked_rows::MaskedRows;
pub(crate) use reader::{DocumentReader, Occurrence};
pub(crate) use throttle::every_so_often;
pub(crate) use variables::PLACEHOLDER;
pub(crate) use vector::{Vector, VectorMatrix};
