//! Runs the tables of cases that stand beside the rules.

use super::judge::Judge;
use super::linker::links::Kind;
use super::verdict::Verdict;
use crate::Measure;
use crate::text::Sentence;
use std::fmt::Debug;
use std::ops::ControlFlow;

/// Checks what `observe` makes of the first passage of each case, which is `a | b`.
#[track_caller]
pub(super) fn check<T: PartialEq + Debug>(
    cases: &[(&str, T)],
    observe: impl Fn(&Verdict<'_, '_>) -> T,
) {
    let (mut judge, mut failures) = (Judge::default(), Vec::new());
    for (case, expected) in cases {
        let texts: [&str; 2] = case.split_once(" | ").unwrap().into();
        let texts = texts.map(|it| judge.analyse(&Sentence::plain(it, Judge::HYPHENS).unwrap()));
        let mut found = None;
        judge.for_each_passage(texts.each_ref(), |passage| {
            found = Some(passage.examine(&judge.words, &observe));
            ControlFlow::Break(())
        });
        if found.as_ref() != Some(expected) {
            failures.push(format!("{case}: {found:?}, not {expected:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Checks that each of `conflicting` has a conflict of this kind, and that none of `agreeing` has any.
#[track_caller]
pub(super) fn check_conflicts(kind: Kind, conflicting: &[&str], agreeing: &[&str]) {
    let kinds = [(conflicting, Some(kind)), (agreeing, None)];
    let cases = kinds.map(|(cases, kind)| cases.iter().map(move |&case| (case, kind)));
    check(
        &cases.into_iter().flatten().collect::<Vec<_>>(),
        |verdict| {
            let kinds = verdict.findings.clashes.iter().map(|clash| clash.kind);
            kinds.min_by_key(|&found| found != kind)
        },
    );
}
