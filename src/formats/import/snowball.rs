//! Snowball's stop lists: words with spaces between, and `|` before a comment.

use super::columns::is_comment;
use super::entries::{ListItem, Place, Sink, emit_words};
use crate::Result;
use crate::text::fold;

/// Whether some line has a bar after a space, or opens with one and a remark. Bars on every line
/// with numbers before them, or several on the only line, part columns instead.
pub fn matches_format(sample: &[String]) -> bool {
    let has_comment = |line: &String| match line.split_once('|') {
        Some(("", remark)) => !remark.trim().is_empty() && !remark.trim_end().ends_with('|'),
        Some((words, _)) => words.ends_with(char::is_whitespace) && !is_comment(line),
        None => false,
    };
    let is_numbered = |line: &String| {
        line.split_once('|')
            .is_some_and(|(first, _)| first.trim().parse::<u64>().is_ok())
    };
    let is_table = 2 * sample.iter().filter(|line| is_numbered(line)).count() >= sample.len();
    let is_one_row = matches!(sample, [only] if only.matches('|').count() > 1);
    !is_table && !is_one_row && sample.iter().any(has_comment)
}

pub fn read_line(line: &str, place: Place, sink: &mut Sink<'_>) -> Result<bool> {
    let words = fold(line.split('|').next().unwrap_or_default());
    if line.trim().is_empty() {
        sink(place, ListItem::Blank)
    } else if words.is_empty() || is_comment(line) {
        sink(place, ListItem::Skipped("a comment"))
    } else {
        emit_words(words.split_whitespace(), place, sink)
    }
}
