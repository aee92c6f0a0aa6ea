//! The synonym files of Solr and Elasticsearch: `sofa, couch, settee` and `telly, tv => television`.

use super::columns::names_columns;
use super::entries::{ListItem, Place, Sink, emit_pair};
use crate::Result;
use crate::text::fold;

const ARROW: &str = "=>";
/// A line of this many gives 4,950 pairs.
const MAX_ENTRIES: usize = 100;

/// Whether some line has an arrow or a boost, or three entries typed with `, ` as no spreadsheet saves them.
/// Without the spaces it takes a comment and lines of unequal length. A header, or numbers at the
/// start or end of most lines, make it a table.
pub fn matches_format(sample: &[String]) -> bool {
    let rules: Vec<_> = sample.iter().map(|line| uncommented(line)).collect();
    let has_comment = rules.contains(&"");
    let rules: Vec<_> = rules.into_iter().filter(|rule| !rule.is_empty()).collect();
    if rules.iter().any(|rule| is_rule(rule)) {
        return true;
    }
    let rows: Vec<_> = rules.iter().map(|rule| entries(rule)).collect();
    let is_number = |cell: Option<&String>| cell.is_some_and(|cell| cell.parse::<f64>().is_ok());
    let numbered = rows
        .iter()
        .filter(|row| is_number(row.first()) || is_number(row.last()));
    let is_header = |row: &Vec<String>| {
        row.iter()
            .any(|cell| names_columns(std::slice::from_ref(cell)))
    };
    let is_table = 2 * numbered.count() > rows.len()
        || rows.iter().find(|row| row.len() > 1).is_some_and(is_header)
        || rules.iter().any(|rule| rule.contains(['\t', ';', '"']));
    let is_typed = rules.iter().any(|rule| rule.matches(", ").count() >= 2);
    let is_ragged = rows.iter().any(|row| row.len() > 2)
        && rows.windows(2).any(|pair| pair[0].len() != pair[1].len());
    !is_table && (is_typed || has_comment && is_ragged)
}

/// Whether a line can only be Solr's.
pub fn is_rule(line: &str) -> bool {
    // In `1,000|grand|0.8` or `one, two|12`, the bars separate columns.
    let has_boost = |entry: &str| {
        entry.rsplit_once('|').is_none_or(|(word, boost)| {
            !word.contains('|') && boost.contains('.') && is_boost(boost)
        })
    };
    is_mapping(line) || line.contains(',') && line.contains('|') && line.split(',').all(has_boost)
}

/// Whether the text after a bar is a weight for ranking, as in `couch|0.8`.
fn is_boost(text: &str) -> bool {
    let text = text.trim();
    text.bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'.')
        && text.parse::<f32>().is_ok()
}

/// Whether a line has an arrow between words. In `=>,arrow` it is an entry.
fn is_mapping(line: &str) -> bool {
    line.split_once(ARROW).is_some_and(|(from, to)| {
        let is_word = |c: Option<char>| c.is_some_and(|c| !",;|\"".contains(c));
        is_word(from.trim().chars().next_back()) && is_word(to.trim().chars().next())
    })
}

/// Pairs every two entries of a line, or each on the left of an arrow with each on its right.
pub fn read_line(line: &str, place: Place, sink: &mut Sink<'_>) -> Result<bool> {
    let rule = uncommented(line);
    let sides: Vec<_> = rule.splitn(3, ARROW).map(entries).collect();
    let fault = match &sides[..] {
        _ if line.trim().is_empty() => return sink(place, ListItem::Blank),
        _ if rule.is_empty() => Some("a comment"),
        _ if sides.iter().any(|side| side.len() > MAX_ENTRIES) => {
            Some("over the limit of 100 synonyms on a line")
        }
        [all] if all.len() > 1 => None,
        [from, to] if !from.is_empty() && !to.is_empty() => None,
        _ => Some("expected synonyms with commas, or one =>, between them"),
    };
    if let Some(fault) = fault {
        return sink(place, ListItem::Skipped(fault));
    }
    for (i, a) in sides[0].iter().enumerate() {
        for b in sides.get(1).map_or(&sides[0][i + 1..], Vec::as_slice) {
            if !emit_pair(a, b, place, sink)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// A line up to a `#` that opens it, or follows a space and starts no entry. `c#` is a word.
fn uncommented(line: &str) -> &str {
    let line = line.trim();
    let opens_comment = |&(at, _): &(usize, &str)| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let is_tag =
            after.starts_with(char::is_alphanumeric) && before.trim_end().ends_with([',', '>']);
        at == 0 || before.ends_with(char::is_whitespace) && !is_tag
    };
    let comment = line.match_indices('#').find(opens_comment);
    comment.map_or(line, |(at, _)| line[..at].trim_end())
}

/// The folded entries between commas, without their boosts. A backslash makes the next character
/// part of an entry.
fn entries(side: &str) -> Vec<String> {
    let (mut entries, mut entry, mut last_bar) = (Vec::new(), String::new(), None);
    let mut characters = side.chars();
    loop {
        match characters.next() {
            end @ (Some(',') | None) => {
                let bar = last_bar.take().filter(|&bar| is_boost(&entry[bar + 1..]));
                let word = fold(&entry[..bar.unwrap_or(entry.len())]);
                entries.extend(Some(word).filter(|word| !word.is_empty()));
                entry.clear();
                if end.is_none() {
                    return entries;
                }
            }
            Some('\\') => entry.extend(characters.next()),
            Some(other) => {
                last_bar = (other == '|').then_some(entry.len()).or(last_bar);
                entry.push(other);
            }
        }
    }
}
