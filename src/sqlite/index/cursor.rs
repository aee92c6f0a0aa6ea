//! Goes through the rows of one query on an index.

use super::columns::Column;
use super::plan::{self, PlanTerm};
use super::question::Question;
use super::sketches::query::SketchSearch;
use super::state::Index;
use crate::error::Result;
use crate::sqlite::engine::settings::with_method;
use crate::sqlite::host::in_table;
use crate::sqlite::value::{self, Value};
use rusqlite::types::ToSqlOutput;
use rusqlite::vtab::{Context, Filters, VTabCursor};
use rusqlite::{OptionalExtension, Row, ffi};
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
            return Ok(());
        }
        (self.question, self.answered_at, self.rows) = (question, None, Vec::new());
        let question = &self.question;
        let Some(text) = &question.text else {
            self.scan_from = Some(question.filter.span.0);
            return self.refill();
        };
        let text = value::text(&index.host, text.as_ref()).map_err(|error| error.at("MATCH"))?;
        if let (Some(text), Some(wanted)) = (text.as_deref(), question.wanted()) {
            let filter = &question.filter;
            let search = SketchSearch {
                index,
                text,
                wanted,
                filter,
            };
            self.rows = with_method(index.definition.method, search)?;
            self.rows.retain(|&(_, score)| question.takes(score));
        }
        self.answered_at = Some(state.stamp);
        Ok(())
    }

    fn refill(&mut self) -> Result<()> {
        let Some(from) = self.scan_from.filter(|_| self.eof()) else {
            return Ok(());
        };
        let Index { host, shadow, .. } = &*self.index;
        let _entered = self.index.enter()?;
        let sql = format!(
            "SELECT id FROM {} WHERE id BETWEEN ?1 AND ?2 ORDER BY id LIMIT {PAGE}",
            shadow.content
        );
        self.rows = (shadow.prepare(host, &sql)?)
            .query_map([from, self.question.filter.span.1], |row| {
                Ok((row.get(0)?, 0.0))
            })?
            .collect::<rusqlite::Result<_>>()?;
        let next = self
            .rows
            .get(PAGE - 1)
            .and_then(|last| last.0.checked_add(1));
        (self.at, self.scan_from) = (0, next);
        Ok(())
    }

    /// Gives one column of the content table as the result.
    fn read(&self, column: &str, id: i64, context: &mut Context) -> rusqlite::Result<()> {
        in_table(self.index.label(), || {
            let Index { host, shadow, .. } = &*self.index;
            let _entered = self.index.enter()?;
            let sql = format!("SELECT {column} FROM {} WHERE id = ?1", shadow.content);
            let mut query = shadow.prepare(host, &sql)?;
            let give = |row: &Row<'_>| context.set_result(&ToSqlOutput::Borrowed(row.get_ref(0)?));
            Ok(query.query_row([id], give).optional().map(drop)?)
        })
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
        in_table(self.index.clone().label(), || {
            if self.plan.0.as_deref() != plan {
                self.plan = (plan.map(Into::into), plan::decode(plan));
            }
            self.start(Question::read(&self.index, &self.plan.1, values)?)
        })
    }

    fn next(&mut self) -> rusqlite::Result<()> {
        self.at += 1;
        in_table(self.index.clone().label(), || self.refill())
    }

    fn eof(&self) -> bool {
        self.at >= self.rows.len()
    }

    fn column(&self, context: &mut Context, column: c_int) -> rusqlite::Result<()> {
        let (id, score) = self.rows.get(self.at).copied().unwrap_or_default();
        let value = match self.index.definition.columns.at(column) {
            Column::Rowid => Some(Value::Integer(id)),
            Column::Text => return self.read("text", id, context),
            Column::Stored(column) => return self.read(&format!("c{}", column + 1), id, context),
            Column::Score => self.question.text.as_ref().map(|_| Value::Real(score)),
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
