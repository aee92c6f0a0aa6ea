//! Removes what forwarding and news feeds put around a text: `Re:`, `RT @name:`, `LONDON (AP) -`.

use super::edits::EditedText;
use crate::analysis::details::Detail;
use crate::text::{self, Key};

const LABELS: &str =
    "re fw fwd aw wg sv rt breaking breaking_news just_in exclusive developing update updated fyi";
const TAGS: &str = "external ext fwd breaking repost x-post";
const AGENCIES: &str = "ap afp upi reuters bloomberg cnn bbc bbc_news cbs cnbc npr pti ani ians aap dpa xinhua \
    associated_press canadian_press business_wire prnewswire globe_newswire marketwatch";
/// A prefix ends within so many bytes.
const LONGEST: usize = 64;
const MOST_PREFIXES: usize = 20;

fn is_listed(list: &str, name: &str) -> bool {
    text::is_listed(list, name.trim())
}

fn after_dash(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix(['-', '–', '—', ':', '|'])?;
    Some(rest.trim_start_matches('-'))
}

/// What follows one prefix.
fn after_prefix(text: &str) -> Option<&str> {
    let is_end = |c: char| matches!(c, ':' | '-' | '–' | '—' | '(' | ']' | '|');
    let mut places = text.char_indices().take_while(|it| it.0 < LONGEST);
    let (end, _) = places.find(|it| is_end(it.1))?;
    let (head, rest) = text.split_at(end);
    if let Some(rest) = rest.strip_prefix(']') {
        // `[External]`, or `Re[2]:`.
        let (label, tag) = head.split_once('[')?;
        return match label {
            "" => is_listed(TAGS, tag).then_some(rest),
            _ => rest.strip_prefix(':').filter(|_| is_listed(LABELS, label)),
        };
    }
    if let Some(rest) = rest.strip_prefix('(') {
        // A place in capitals, perhaps with its state, and an agency.
        let (agency, rest) = rest.split_at(rest.bytes().take(LONGEST).position(|b| b == b')')?);
        let is_place = head.split_whitespace().count() <= 4
            && head
                .split_whitespace()
                .all(|word| word.starts_with(char::is_uppercase));
        return after_dash(&rest[1..]).filter(|_| {
            is_listed(AGENCIES, agency) && (is_place || head.split_whitespace().count() <= 2)
        });
    }
    let after = after_dash(rest)?;
    let is_retweet = head
        .split_once(" @")
        .is_some_and(|(verb, name)| is_listed("rt mt", verb) && !name.trim().contains(' '));
    let is_label = || is_listed(LABELS, head.trim_end_matches(|c: char| c.is_ascii_digit()));
    // `Re-open` and `Update - tray` have no label, but `UPDATE 2-Oil rises` and `BREAKING - ` do.
    let is_parted = rest.starts_with(':')
        || head.ends_with(|c: char| c.is_ascii_digit())
        || head.ends_with(' ') && !head.contains(char::is_lowercase);
    let is_agency = || (head.ends_with(' ') || !rest.starts_with('-')) && is_listed(AGENCIES, head);
    (is_parted && (is_retweet || is_label()) || is_agency()).then_some(after)
}

/// What stands before a closing ` - Reuters` or `(AP)`.
fn before_credit(text: &str) -> Option<&str> {
    let text = text.trim_end();
    let (rest, agency) = match text.strip_suffix(')') {
        Some(open) => open.rsplit_once(" (")?,
        None => text.rsplit_once(" - ")?,
    };
    // `Sport - BBC` may name its subject, where a whole headline does not.
    (is_listed(AGENCIES, agency) && rest.split(' ').nth(3).is_some()).then_some(rest)
}

/// A prefix may hold the only mention of a place or a number: `PARIS (AP) -`, `Update 2:`.
fn note(prefixes: &str, details: &mut Vec<Detail>) {
    let place = prefixes.split_once('(').map_or("", |(place, _)| place);
    let words = prefixes.split(' ').filter(|word| !word.starts_with('@'));
    let digits: String = words.flat_map(|it| it.matches(char::is_numeric)).collect();
    let place = place
        .rsplit(':')
        .next()
        .unwrap_or(place)
        .trim()
        .to_lowercase();
    for (subject, value) in [("dateline", place), ("prefix", digits)] {
        let detail = Detail::new(Key::of(subject), Key::of(&value), 0..prefixes.len());
        details.extend((!value.is_empty()).then_some(detail));
    }
}

pub(super) fn forwarding(text: &str, details: &mut Vec<Detail>) -> Option<EditedText> {
    let is_text = |rest: &&str| rest.contains(char::is_alphanumeric);
    let rests = std::iter::successors(Some(text), |rest| {
        after_prefix(rest.trim_start()).filter(is_text)
    });
    let rest = rests.take(MOST_PREFIXES).last()?;
    let (mut out, start) = (EditedText::default(), text.len() - rest.len());
    if start > 0 {
        note(&text[..start], details);
        out.replace(text, 0..start, "");
    }
    if let Some(kept) = before_credit(rest) {
        out.replace(text, start + kept.len()..text.len(), "");
    }
    out.finish(text)
}
