//! Masks what varies between the rows of one template: numbers, ids, timestamps and addresses.

use crate::text::{has_digit, is_listed};

/// Stands for what was masked. It is punctuation, so it is read as no word, and ends no sentence.
pub(crate) const PLACEHOLDER: char = '·';

/// Words that belong to a number beside them, as parts of a timestamp or as its unit.
const CALENDAR: &str = "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april \
    june july august september october november december mon tue tues wed thu thur thurs fri sat sun \
    monday tuesday wednesday thursday friday saturday sunday";
const UNITS: &str = "am pm utc gmt est edt cst cdt pst pdt cet cest bst ist ns us ms s sec secs b kb mb gb tb \
    kib mib gib %";
const LOG_LEVELS: &str = "trace debug info notice warn warning error fatal critical";

fn bare(chunk: &str) -> &str {
    chunk.trim_matches(|c: char| c.is_ascii_punctuation() && c != '%')
}

/// A link, an e-mail address or an `@name`.
fn is_address(chunk: &str) -> bool {
    chunk.contains("://")
        || chunk.starts_with("www.")
        || (chunk.split_once('@')).is_some_and(|(_, name)| name.starts_with(char::is_alphanumeric))
}

/// Whether a chunk with a digit is a hash or a UUID, in which a run of letters is chance.
fn is_hexadecimal(chunk: &str) -> bool {
    let is_part = |byte: u8| byte.is_ascii_hexdigit() || byte.is_ascii_punctuation();
    chunk.len() > 3 && chunk.bytes().all(is_part)
}

/// The word in a run of letters and digits: `worker` of `worker07`, and all of `mp3` or `2FA`.
fn word_in(run: &str) -> Option<&str> {
    let letters = run.trim_matches(|c: char| c.is_ascii_digit());
    let digits = run.len() - letters.len();
    let is_suffix = || is_listed(UNITS, letters) || is_listed("st nd rd th", letters);
    match letters.len() {
        _ if has_digit(letters) || is_listed(CALENDAR, letters) || is_suffix() => None,
        2 if digits == 1 && !is_hexadecimal(run) => Some(run),
        0..=2 => None,
        3 if digits > 2 => None,
        _ => Some(letters),
    }
}

fn push_placeholder(out: &mut String) {
    if !out.trim_end_matches(' ').ends_with(PLACEHOLDER) {
        out.extend([' ', PLACEHOLDER]);
    }
}

/// Replaces `out` by `text` with a [`PLACEHOLDER`] for each stretch of variables, which go to
/// `variable`. Lines are kept, and other white space becomes one space.
pub(super) fn mask(text: &str, out: &mut String, mut variable: impl FnMut(&str)) {
    out.clear();
    for line in text.trim().lines() {
        let mut chunks = line.split_whitespace().enumerate().peekable();
        let mut follows_variable = false;
        while let Some((at, chunk)) = chunks.next() {
            let word = bare(chunk);
            let precedes_number = chunks.peek().is_some_and(|next| has_digit(next.1));
            let is_date = || {
                let is_near = follows_variable || precedes_number || at == 0 && has_digit(line);
                is_near && word.starts_with(char::is_uppercase) && is_listed(CALENDAR, word)
            };
            let is_level = || {
                let is_marked = chunk.starts_with('[') || !word.contains(char::is_lowercase);
                at < 8 && (at == 0 || follows_variable) && is_marked && is_listed(LOG_LEVELS, word)
            };
            let is_whole = is_address(chunk)
                || has_digit(chunk) && is_hexadecimal(chunk)
                || follows_variable && is_listed(UNITS, word)
                || is_date()
                || is_level();
            follows_variable = is_whole || has_digit(chunk);
            if !follows_variable {
                out.extend([" ", chunk]);
                continue;
            }
            for run in chunk.split(|c: char| !c.is_alphanumeric() && c != '\'') {
                let word = word_in(run).filter(|_| !is_whole);
                if let Some(word) = word {
                    out.extend([" ", word]);
                }
                if !run.is_empty() && word != Some(run) {
                    push_placeholder(out);
                    variable(run);
                }
            }
            out.extend(chunk.chars().next_back().filter(|&c| ".!?,:".contains(c)));
        }
        out.push('\n');
    }
}

#[cfg(test)]
mod tests {
    fn masked(text: &str) -> String {
        let mut out = String::new();
        super::mask(text, &mut out, |_| ());
        out.trim().into()
    }

    #[test]
    fn numbers_ids_timestamps_and_addresses_are_masked() {
        for (text, rest) in [
            ("Is parcel #88213 lost?", "Is parcel · lost?"),
            (
                "2031-07-04T09:15:00Z WARN pool07 is full",
                "· pool · is full",
            ),
            (
                "Tue Jun  3 09:15:00 UTC 2031 cron[77]: done",
                "· cron ·: done",
            ),
            ("job 3f2a-beef-09 took 1.5 s", "job · took ·"),
            ("GET /orders/991/items in 20ms", "GET orders · items in ·"),
            ("@shop see https://example.org/a.", "· see ·."),
            ("Ticket XKQ40917 and a9Zk3q", "Ticket · and ·"),
        ] {
            assert_eq!(masked(text), rest);
        }
    }

    #[test]
    fn words_stay() {
        for text in [
            "My mp3 and 2FA fail",
            "May I see the error?",
            "Tell us, I am in",
        ] {
            assert_eq!(masked(text), text);
        }
    }
}
