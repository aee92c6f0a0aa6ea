//! Which constraints of a query the index takes, and what it tells SQLite that they cost.

use super::columns::Column;
use super::definition::Definition;
use super::filter::{Collation, PlannedCondition, Test};
use super::routines;
use rusqlite::vtab::{IndexConstraintOp as Op, IndexInfo};
use serde::{Deserialize, Serialize};

/// What a value that SQLite hands to the cursor is for. A plan is a list of these.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum PlanTerm {
    /// In the column with this number, or else in all that are searched.
    Match(Option<usize>),
    /// `score = x`, which is also how SQLite passes the argument of `name(x)`.
    Score,
    AtLeast,
    K(Test),
    /// On the column with this number, or else on the rowid.
    Filter {
        column: Option<usize>,
        comparison: PlannedCondition,
        /// Whether the value is the whole right side of an `IN`.
        is_list: bool,
    },
}

pub fn decode(plan: Option<&str>) -> Vec<PlanTerm> {
    plan.and_then(|plan| serde_json::from_str(plan).ok())
        .unwrap_or_default()
}

/// Fills in the plan. False if a value that decides the result is not yet known.
pub fn choose(definition: &Definition, info: &mut IndexInfo) -> bool {
    let columns = &definition.columns;
    let (mut terms, mut unknown) = (Vec::new(), Vec::new());
    for (i, constraint) in info.constraints().enumerate() {
        let collation = || Collation::named(info.collation(i).unwrap_or("BINARY"));
        match term(
            columns.at(constraint.column()),
            constraint.operator(),
            collation,
        ) {
            // A sketch method holds no copy of the texts to test.
            Some(PlanTerm::Filter {
                column: Some(0), ..
            }) if !definition.is_search() => {}
            Some(term) if constraint.is_usable() => terms.push((i, term)),
            other => unknown.extend(other),
        }
    }
    let known = |is: fn(&PlanTerm) -> bool| terms.iter().any(|(_, term)| is(term));
    let (is_match, is_k) = (
        |term: &PlanTerm| matches!(term, PlanTerm::Match(_)),
        |term: &PlanTerm| matches!(term, PlanTerm::K(_)),
    );
    let has_match = known(is_match) || known(|term| *term == PlanTerm::Score);
    if unknown
        .iter()
        .any(|term| is_match(term) || is_k(term) || *term == PlanTerm::Score && !known(is_match))
    {
        return false;
    }
    let (has_k, has_bound) = (known(is_k), known(|term| *term == PlanTerm::AtLeast));
    let has_rowid = known(|term| {
        matches!(
            term,
            PlanTerm::Filter {
                column: None,
                comparison: PlannedCondition {
                    test: Test::Equal,
                    ..
                },
                ..
            }
        )
    });
    // A scan has nothing faster for a stored column than SQLite has.
    terms.retain(|(_, term)| {
        has_match
            || !matches!(
                term,
                PlanTerm::Filter {
                    column: Some(_),
                    ..
                }
            )
    });
    for (position, (i, term)) in (1..).zip(&mut terms) {
        if let PlanTerm::Filter {
            is_list,
            comparison,
            ..
        } = term
        {
            *is_list = has_match && routines::take_list(info, *i);
            comparison.may_be_list =
                *is_list || !routines::has_lists() && comparison.test == Test::Equal;
            comparison.is_literal = routines::is_literal(info, *i);
        }
        let mut usage = info.constraint_usage(*i);
        usage.set_argv_index(position);
        // SQLite checks the others again, by its own rules for types.
        usage.set_omit(matches!(
            term,
            PlanTerm::Match(_) | PlanTerm::Score | PlanTerm::K(_)
        ));
    }
    let plan: Vec<_> = terms.iter().map(|(_, term)| term).collect();
    info.set_idx_str(&serde_json::to_string(&plan).unwrap_or_default());

    // Rows come best first, so `ORDER BY rank LIMIT 10` reads no more than `k = 10` does.
    let mut order =
        (info.order_bys()).map(|term| (columns.at(term.column()), term.is_order_by_desc()));
    let is_best_first = matches!(
        (order.next(), order.next()),
        (Some((Column::Rank, false) | (Column::Score, true)), None)
    );
    info.set_order_by_consumed(has_match && is_best_first && definition.is_search());

    let left_out = unknown
        .iter()
        .filter(|term| matches!(term, PlanTerm::Filter { .. }));
    // A condition that waits for another table belongs to a join. Under `k` the plan without it
    // must always win, or the order of the loops would decide the result. An old SQLite offers
    // `IN` in the same way, and there the plan with it must win.
    let steps = match left_out.count().min(4) as i32 {
        count if has_k && routines::has_lists() => 4 - count,
        count => count,
    };
    // Each costs less than two look-ups, so that SQLite never takes an OR apart and loses the MATCH.
    let (cost, rows) = match (has_match, has_rowid) {
        (true, _) if has_k || has_bound => (10.0 * 1.16_f64.powi(steps), 10),
        (true, _) => (
            10.0 * 1.16_f64.powi(steps),
            if has_rowid { 1 } else { 1_000_000 },
        ),
        (false, true) => (10.0, 1),
        (false, false) => (1e8 / (1 + terms.len()) as f64, 1_000_000),
    };
    info.set_estimated_cost(cost * 10.0);
    info.set_estimated_rows(rows);
    true
}

fn term(column: Column, op: Op, collation: impl Fn() -> Collation) -> Option<PlanTerm> {
    let test = match op {
        Op::SQLITE_INDEX_CONSTRAINT_MATCH => {
            return match column {
                Column::Declared(column) => Some(PlanTerm::Match(Some(column))),
                Column::Command => Some(PlanTerm::Match(None)),
                _ => None,
            };
        }
        Op::SQLITE_INDEX_CONSTRAINT_EQ => Test::Equal,
        Op::SQLITE_INDEX_CONSTRAINT_NE => Test::Unequal,
        Op::SQLITE_INDEX_CONSTRAINT_LT => Test::Below,
        Op::SQLITE_INDEX_CONSTRAINT_LE => Test::AtMost,
        Op::SQLITE_INDEX_CONSTRAINT_GT => Test::Above,
        Op::SQLITE_INDEX_CONSTRAINT_GE => Test::AtLeast,
        // SQLite passes NULL as the value of the two that have none.
        Op::SQLITE_INDEX_CONSTRAINT_IS | Op::SQLITE_INDEX_CONSTRAINT_ISNULL => Test::Is,
        Op::SQLITE_INDEX_CONSTRAINT_ISNOT | Op::SQLITE_INDEX_CONSTRAINT_ISNOTNULL => Test::IsNot,
        _ => return None,
    };
    let is_for_null = matches!(
        op,
        Op::SQLITE_INDEX_CONSTRAINT_ISNULL | Op::SQLITE_INDEX_CONSTRAINT_ISNOTNULL
    );
    let filter = |column| PlanTerm::Filter {
        column,
        comparison: PlannedCondition {
            test,
            collation: collation(),
            may_be_list: false,
            is_literal: false,
        },
        is_list: false,
    };
    match (column, test) {
        (Column::Rowid, _) => Some(filter(None)),
        (Column::Declared(column), _) => Some(filter(Some(column))),
        _ if is_for_null => None,
        // As in FTS5. SQLite bars MATCH from views and triggers if the schema is untrusted.
        (Column::Command, Test::Equal | Test::Is) => Some(PlanTerm::Match(None)),
        (Column::Score, Test::Equal) => Some(PlanTerm::Score),
        (Column::Score, Test::AtLeast | Test::Above) => Some(PlanTerm::AtLeast),
        (Column::K, _) => Some(PlanTerm::K(test)),
        _ => None,
    }
}
