//! Where the sentences of a text end.

use super::fold::is_space;
use super::is_listed;
use std::ops::Range;

/// A stop after one of these never ends a sentence.
const TITLES: &str =
    "mr mrs ms dr prof st mt sen gov gen lt col capt sgt rev hon messrs vs cf e.g i.e viz";
/// A stop after one of these ends a sentence only before a capital.
const SHORTENED: &str = "no nos vol ch fig pp approx etc inc ltd co corp dept jr sr rd ave blvd apt ft \
    oz lb hr hrs min max rs tel ext ref al jan feb mar apr jun jul aug sep sept oct nov dec";
/// Words that are likelier to open a sentence than to go on with a name.
const OPENERS: &str = "the a an i it he she we you they this that these those there but and so if \
    what how why when where who please is are do does can";
const CLOSERS: [char; 10] = ['"', '\'', ')', ']', '”', '’', '»', '」', '*', '_'];
/// These need no space after them.
const WIDE_STOPS: [char; 3] = ['。', '！', '？'];

fn is_stop(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '…' | '।' | '؟' | '۔') || WIDE_STOPS.contains(&c)
}

/// Whether the full stop at byte `at` ends a sentence, rather than a shortened word.
pub(crate) fn ends_sentence(text: &str, at: usize) -> bool {
    const LONGEST: usize = 8;
    let is_inner = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'.';
    let before = text.as_bytes()[..at].iter().rev().take(LONGEST);
    let word = &text[at - before.take_while(is_inner).count()..at];
    let rest = text[at + 1..].trim_start_matches(is_space);
    // The `t` of `can't` is no initial.
    let is_tail =
        text[..at - word.len()].ends_with(|c: char| c.is_alphabetic() || "'’".contains(c));
    if word.len() == LONGEST || is_tail || rest.is_empty() {
        return true;
    }
    let next = rest
        .bytes()
        .take(LONGEST)
        .take_while(u8::is_ascii_alphabetic);
    let (next, is_capital) = (&rest[..next.count()], rest.starts_with(char::is_uppercase));
    let is_initial = |part: &str| part.len() == 1 && part.as_bytes()[0].is_ascii_alphabetic();
    if is_listed(TITLES, word) {
        word.eq_ignore_ascii_case("st") && is_capital && is_listed(OPENERS, next)
    } else if word.split('.').all(is_initial) {
        is_capital && is_listed(OPENERS, next) && !rest[next.len()..].starts_with('.')
    } else {
        is_capital || !is_listed(SHORTENED, word)
    }
}

/// Whether a line break parts two sentences, rather than wrapping one.
fn breaks(before: &str, after: &str) -> bool {
    let line = after.trim_start_matches([' ', '\t', '\r']);
    line.starts_with('\n') || !(line.starts_with(char::is_lowercase) || before.ends_with(','))
}

/// The bytes of each sentence, without the white space around it. It takes any text in linear time.
pub(crate) fn sentences(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        start = text.len() - text[start..].trim_start_matches(is_space).len();
        let first = start;
        start = sentence_end(text, first);
        let end = first + text[first..start].trim_end_matches(is_space).len();
        (first < end).then_some(first..end)
    })
}

fn sentence_end(text: &str, start: usize) -> usize {
    let mut at = start;
    while let Some(found) = text[at..].find(|c| c == '\n' || is_stop(c)) {
        let stop = at + found;
        if let Some(after) = text[stop..].strip_prefix('\n') {
            if breaks(text[start..stop].trim_end_matches([' ', '\r']), after) {
                return stop;
            }
            at = stop + 1;
            continue;
        }
        let run = text[stop..].trim_start_matches(is_stop);
        let rest = run.trim_start_matches(CLOSERS);
        let marks = &text[stop..text.len() - run.len()];
        at = text.len() - rest.len();
        let goes_on = || {
            rest.trim_start_matches(is_space)
                .starts_with(char::is_lowercase)
        };
        // The `1.` of a numbered list belongs to what follows it.
        let is_label = stop - start <= 2 && text[start..stop].bytes().all(|b| b.is_ascii_digit());
        let ends = match marks {
            _ if marks.ends_with(WIDE_STOPS) => true,
            _ if !rest.starts_with(is_space) => false,
            "." => !is_label && ends_sentence(text, stop),
            _ if run.len() > rest.len() || marks.ends_with(['.', '…']) => !goes_on(),
            _ => true,
        };
        if ends {
            return at;
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    fn split(text: &str) -> String {
        let parts: Vec<_> = super::sentences(text).map(|range| &text[range]).collect();
        parts.join("|")
    }

    #[test]
    fn shortened_words_numbers_and_wrapped_lines_do_not_end_a_sentence() {
        for text in [
            "Dr. Okoro paid 3.5 euros, e.g. in coins.",
            "J. R. Hale of the U.S. Navy is No. 5 at www.example.org today.",
            "\"Why?\" she asked... and left",
            "1. Open the\nlid",
        ] {
            assert_eq!(split(text), text);
        }
    }

    #[test]
    fn stops_and_lines_end_one() {
        assert_eq!(
            split(" It broke. why?! \"Go.\" So "),
            "It broke.|why?!|\"Go.\"|So"
        );
        assert_eq!(
            split("Plan B. It works\r\n\r\n- a\n- b"),
            "Plan B.|It works|- a|- b"
        );
        assert_eq!(split("雨です。晴れ"), "雨です。|晴れ");
        assert_eq!(split(" \n "), "");
    }
}
