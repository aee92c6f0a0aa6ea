//! Goes through the rows of one query on an index.

use super::columns::Column;
use super::plan::{self, PlanTerm};
use super::postings::Ranking;
use super::question::Question;
use super::shadow::ShadowTable;
use super::sketches::query::SketchSearch;
use super::state::Index;
use crate::error::Result;
use crate::sqlite::engine::settings::with_method;
use crate::sqlite::value::{self, Value};
use rusqlite::ffi;
use rusqlite::types::ToSqlOutput;
use rusqlite::vtab::{Context, Filters, VTabCursor};
use std::ffi::c_int;
use std::rc::Rc;

/// How many ids a scan reads at a time. It keeps no statement open, so the rows may be written to.
const PAGE: usize = 512;

#[repr(C)]
pub struct IndexCursor {
    base: ffi::sqlite3_vtab_cursor,
    index: Rc<Index>,
    /// As SQLite holds it, and decoded.
    plan: (Option<String>, Vec<PlanTerm>),
    question: Question,
    /// The stamp at which `rows` answered a `MATCH`. The inner loop of a join asks again and again.
    answered_at: Option<i64>,
    /// The ids, with their scores if there is a `MATCH`.
    rows: Vec<(i64, f64)>,
    at: usize,
    /// What the method `search` has yet to add to them.
    ranking: Option<Ranking>,
    /// The id from which a scan goes on when the rows run out.
    scan_from: Option<i64>,
}

impl IndexCursor {
    pub(crate) fn new(index: Rc<Index>) -> Self {
        Self {
            base: Default::default(),
            index,
            plan: Default::default(),
            question: Question::default(),
            answered_at: None,
            rows: Vec::new(),
            at: 0,
            ranking: None,
            scan_from: None,
        }
    }

    fn start(&mut self, question: Question) -> Result<()> {
        let index = &*self.index;
        let state = index
            .enter()
            .and_then(|_entered| index.shadow.state(&index.host))?;
        (self.at, self.scan_from) = (0, None);
        if self.answered_at == Some(state.stamp) && self.question == question {
            return self.refill();
        }
        self.ranking = None;
        (self.question, self.answered_at, self.rows) = (question, None, Vec::new());
        let question = &self.question;
        let Some(text) = &question.text else {
            self.scan_from = Some(question.filter.span.0);
            return self.refill();
        };
        let text = value::text(&index.host, text.as_ref()).map_err(|error| error.at("MATCH"))?;
        if let (Some(text), Some(wanted)) = (text.as_deref(), question.wanted()) {
            let filter = &question.filter;
            if index.definition.is_search() {
                self.ranking = Some(Ranking::new(index, text, question.column, wanted, filter)?);
            } else {
                let search = SketchSearch {
                    index,
                    text,
                    wanted,
                    filter,
                };
                self.rows = with_method(index.definition.method, search)?;
                self.rows.retain(|&(_, score)| question.takes(score));
            }
        }
        self.answered_at = Some(state.stamp);
        self.refill()
    }

    /// Finds further rows when those at hand run out.
    fn refill(&mut self) -> Result<()> {
        while self.eof() {
            if let Some(from) = self.scan_from {
                self.scan(from)?;
            } else if let Some(ranking) = self.ranking.as_mut().filter(|ranking| !ranking.is_done())
            {
                let mut more = Vec::new();
                ranking.extend(&self.index, &self.question.filter, &mut more)?;
                more.retain(|&(_, score)| self.question.takes(score));
                crate::runtime::memory::extend(&mut self.rows, &more)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Reads the next ids in order.
    fn scan(&mut self, from: i64) -> Result<()> {
        let Index {
            host,
            shadow,
            content,
            ..
        } = &*self.index;
        let _entered = self.index.enter()?;
        let ids = |table| {
            format!(
                "SELECT id FROM {} WHERE id BETWEEN ?1 AND ?2",
                shadow.table(table)
            )
        };
        let ids = match content.is_external {
            true => format!(
                "{} UNION {}",
                ids(ShadowTable::Rows),
                ids(ShadowTable::Queue)
            ),
            false => ids(ShadowTable::Content),
        };
        let (lowest, highest) = self.question.filter.span;
        self.rows = (shadow.prepare(host, &format!("{ids} ORDER BY 1 LIMIT {PAGE}"))?)
            .query_map([from, highest], |row| Ok((row.get(0)?, 0.0)))?
            .collect::<rusqlite::Result<_>>()?;
        let next = self
            .rows
            .get(PAGE - 1)
            .and_then(|last| last.0.checked_add(1));
        (self.at, self.scan_from) = (0, next);
        // A row that has gone from the user's table is found by its id alone, for a trigger to delete.
        if content.is_external && lowest != highest {
            let mut reader = content.reader(host, shadow, &[])?;
            for row in std::mem::take(&mut self.rows) {
                self.rows.extend(reader.read(row.0, |_| Ok(row))?);
            }
        }
        Ok(())
    }

    /// Gives a declared column as the result.
    fn read(&self, column: usize, id: i64, context: &mut Context) -> Result<()> {
        let Index {
            host,
            shadow,
            content,
            ..
        } = &*self.index;
        let _entered = self.index.enter()?;
        let mut reader = content.reader(host, shadow, &[column])?;
        let given = reader.read(id, |values| {
            Ok(context.set_result(&ToSqlOutput::Borrowed(values[0]))?)
        });
        given.map(drop)
    }
}

// SAFETY: `IndexCursor` is `repr(C)` and starts with the base class.
unsafe impl VTabCursor for IndexCursor {
    fn filter(
        &mut self,
        _: c_int,
        plan: Option<&str>,
        values: &Filters<'_>,
    ) -> rusqlite::Result<()> {
        self.index.clone().call(|| {
            if self.plan.0.as_deref() != plan {
                self.plan = (plan.map(Into::into), plan::decode(plan));
            }
            self.start(Question::read(&self.index, &self.plan.1, values)?)
        })
    }

    fn next(&mut self) -> rusqlite::Result<()> {
        self.at += 1;
        self.index.clone().call(|| self.refill())
    }

    fn eof(&self) -> bool {
        self.at >= self.rows.len()
    }

    fn column(&self, context: &mut Context, column: c_int) -> rusqlite::Result<()> {
        let (id, score) = self.rows.get(self.at).copied().unwrap_or_default();
        let score = self.question.text.as_ref().map(|_| score);
        let value = match self.index.definition.columns.at(column) {
            Column::Rowid => Some(Value::Integer(id)),
            Column::Declared(column) => return self.index.call(|| self.read(column, id, context)),
            Column::Score => score.map(Value::Real),
            // As in FTS5, the lowest is the best.
            Column::Rank => score.map(|score| Value::Real(-score)),
            // An UPDATE reads every column.
            Column::Snippet if context.no_change() => None,
            Column::Snippet => {
                let snippet =
                    |ranking: &Ranking| self.index.call(|| ranking.snippet(&self.index, id));
                return context.set_result(&self.ranking.as_ref().map(snippet).transpose()?);
            }
            // After the terms of an OR, SQLite checks these two against the query.
            Column::K => self.question.k.map(Value::Integer),
            Column::Command => return context.set_result(&self.question.text),
        };
        context.set_result(&value)
    }

    fn rowid(&self) -> rusqlite::Result<i64> {
        Ok(self.rows.get(self.at).map_or(0, |row| row.0))
    }
}
