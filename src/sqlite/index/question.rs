//! What one query asks of an index, from its plan and the values that SQLite has for that.

use super::filter::{Collation, Condition, Filter, Test};
use super::plan::PlanTerm;
use super::routines;
use super::state::Index;
use crate::error::{Result, excerpt, invalid};
use crate::runtime::allowance::Allowance;
use crate::search::Wanted;
use crate::sqlite::value::{Value, numeric};
use rusqlite::vtab::Filters;

#[derive(Debug, Default, PartialEq)]
pub struct Question {
    /// What to match; none for a scan.
    pub text: Option<Value>,
    /// The one column to search, if the query names one.
    pub column: Option<usize>,
    pub k: Option<i64>,
    at_least: f64,
    /// Each is a score that a row must have exactly.
    scores: Vec<Value>,
    pub filter: Filter,
    /// Whether a NULL leaves no row to be wanted.
    is_void: bool,
}

fn as_number(value: &Value) -> Value {
    numeric(value.as_ref()).into()
}

impl Question {
    pub fn read(index: &Index, plan: &[PlanTerm], values: &Filters<'_>) -> Result<Self> {
        let columns = &index.definition.columns;
        let (mut question, mut allowance) = (Self::default(), Allowance::default());
        for (position, (&term, value)) in plan.iter().zip(values.iter()).enumerate() {
            let value = routines::copy(value, &mut allowance)?;
            match term {
                PlanTerm::Match(Some(column)) if !columns.searched.contains(&column) => {
                    return Err(invalid!(
                        "column {} is stored but not searched; the method 'search' searches each column that has neither a type nor UNINDEXED",
                        excerpt(&columns.all[column].name)
                    ));
                }
                PlanTerm::Match(column) => {
                    question.set_text(value)?;
                    if column.is_some()
                        && std::mem::replace(&mut question.column, column)
                            .is_some_and(|first| Some(first) != column)
                    {
                        return Err(invalid!(
                            "a query matches one column, or all by the table's own name"
                        ));
                    }
                }
                PlanTerm::Score => question.scores.push(value),
                PlanTerm::K(test) => question.set_k(test, &value)?,
                PlanTerm::AtLeast => match as_number(&value) {
                    Value::Integer(bound) => {
                        question.at_least = question.at_least.max(bound as f64)
                    }
                    Value::Real(bound) => question.at_least = question.at_least.max(bound),
                    _ => question.is_void = true,
                },
                PlanTerm::Filter {
                    column,
                    comparison,
                    is_list,
                } => {
                    let values = match is_list {
                        true => routines::read_list(values, position)?,
                        false => vec![value],
                    };
                    match column {
                        None => question.filter.test_rowid(comparison.test, &values)?,
                        Some(_) if comparison.collation == Collation::Other => {
                            return Err(invalid!(
                                "beside MATCH, a stored column takes no collation but BINARY, NOCASE and RTRIM"
                            ));
                        }
                        Some(column) => {
                            let column = (column, columns.all[column].affinity);
                            let condition =
                                Condition::new(&index.host, column, comparison, values)?;
                            question.filter.conditions.push(condition);
                        }
                    }
                }
            }
        }
        question.take_argument()?;
        let needs_text = plan.iter().find_map(|term| match term {
            PlanTerm::K(_) => Some(("k", "k = 5")),
            PlanTerm::AtLeast | PlanTerm::Score => Some(("score", "score >= 0.8")),
            _ => None,
        });
        match needs_text.filter(|_| question.text.is_none()) {
            Some((name, example)) => Err(invalid!(
                "{name} needs a MATCH, as in WHERE {} MATCH 'some text' AND {example}",
                columns.all[columns.searched[0]].name
            )),
            None => Ok(question),
        }
    }

    fn set_text(&mut self, text: Value) -> Result<()> {
        if self.text.as_ref().is_some_and(|first| *first != text) {
            return Err(invalid!(
                "a query matches one text; join two conditions with OR"
            ));
        }
        self.text = Some(text);
        Ok(())
    }

    /// `FROM name('text')` arrives as `score = 'text'`, since that is the first hidden column.
    fn take_argument(&mut self) -> Result<()> {
        for value in std::mem::take(&mut self.scores) {
            match (as_number(&value), &value) {
                (_, Value::Null | Value::Text(_) | Value::Blob(_)) if self.text.is_none() => {
                    self.set_text(value)?
                }
                (Value::Text(_) | Value::Blob(_), _) => self.set_text(value)?,
                (number, _) => self.scores.push(number),
            }
        }
        Ok(())
    }

    fn set_k(&mut self, test: Test, value: &Value) -> Result<()> {
        let k = match (as_number(value), test) {
            (Value::Null, _) => return Ok(()),
            (Value::Integer(k @ 0..), Test::Equal | Test::Is | Test::AtMost) => k,
            (Value::Integer(k @ 0..), Test::Below) => (k - 1).max(0),
            (Value::Integer(0..), _) => {
                return Err(invalid!(
                    "k is how many of the best rows are wanted: write k = 5 or k <= 5"
                ));
            }
            _ => {
                return Err(invalid!(
                    "k must be a whole number from 0, not {}",
                    value.describe()
                ));
            }
        };
        self.k = Some(self.k.map_or(k, |other| other.min(k)));
        Ok(())
    }

    /// None if no row can be wanted.
    pub fn wanted(&self) -> Option<Wanted> {
        (!self.is_void && self.k != Some(0)).then(|| Wanted {
            k: self.k.map(|k| usize::try_from(k).unwrap_or(usize::MAX)),
            at_least: self.at_least,
        })
    }

    /// Whether a score is the one that the query names, if it names any.
    pub fn takes(&self, score: f64) -> bool {
        self.scores
            .iter()
            .all(|wanted| *wanted == as_number(&Value::Real(score)))
    }
}
