//! Code between backticks, as Markdown sets it off. It is not cleaned, and its every sign counts.

use crate::analysis::details::Detail;
use std::ops::Range;

/// The most backticks in a fence.
const WIDEST: usize = 5;

/// The bytes inside each pair of equal runs of backticks.
fn spans(text: &str) -> Vec<Range<usize>> {
    let mut runs = Vec::<Range<usize>>::new();
    for at in memchr::memchr_iter(b'`', text.as_bytes()) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs.retain(|run| run.len() <= WIDEST);
    let mut left = [0_usize; WIDEST + 1];
    runs.iter().for_each(|run| left[run.len()] += 1);
    let (mut spans, mut open) = (Vec::new(), None::<Range<usize>>);
    for run in runs {
        left[run.len()] -= 1;
        // A backtick inside a word is an apostrophe.
        let may_open = !text[..run.start].ends_with(char::is_alphanumeric);
        match &open {
            Some(first) if first.len() == run.len() => {
                spans.push(first.end..run.start);
                open = None;
            }
            None if may_open && (left[run.len()] > 0 || run.len() >= 3) => open = Some(run),
            _ => {}
        }
    }
    // A fence that is never closed runs to the end.
    spans.extend(open.map(|first| first.end..text.len()));
    spans
}

/// The stretches of a text that are not code.
pub(super) fn prose(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let spans = spans(text).into_iter();
    let spans = spans.chain(std::iter::once(text.len()..text.len()));
    spans.map(move |span| std::mem::replace(&mut start, span.end)..span.start)
}

pub(super) fn note_spans(text: &str, details: &mut Vec<Detail>) {
    let spans = spans(text).into_iter().filter(|span| !span.is_empty());
    details.extend(spans.map(|span| Detail::code(&text[span.clone()], span)));
}
