//! Greetings and sign-offs, which are known by their words even in a single row.

use crate::text;
use smallvec::SmallVec;

const GREETINGS: &str = "hi hello hey dear greetings";
/// A sign-off has one of these, and otherwise only its trimmings and then perhaps a name.
const SIGN_OFFS: &str = "regards sincerely faithfully cheers wishes thanks thank";
const TRIMMINGS: &str =
    "best kind kindest warm warmest many yours with and you very so much again in advance all the";
/// The most words of a greeting, of a sign-off, and of the name after it.
const GREETING_WORDS: usize = 5;
const SIGN_OFF_WORDS: usize = 8;
const NAME_WORDS: usize = 3;

fn is_listed(list: &str, word: &str) -> bool {
    text::is_listed(list, word.trim_matches(|c: char| !c.is_alphabetic()))
}

fn is_capitalised(word: &str) -> bool {
    !word.starts_with(char::is_lowercase)
}

/// A text without its opening `Hi team,` or `Dear Ms Okafor:`.
pub(super) fn after_greeting(text: &str) -> &str {
    let first = text.split_whitespace().next().unwrap_or("");
    let end = text
        .find([',', ':', '!', '\n'])
        .filter(|_| is_listed(GREETINGS, first));
    let is_address = |&end: &usize| {
        let words: SmallVec<[_; 8]> = text[..end].split_whitespace().take(8).collect();
        let is_named = || words[1..].iter().all(|word| is_capitalised(word));
        words.len() <= 2
            || words.len() <= GREETING_WORDS && (is_named() || is_listed("dear", first))
    };
    end.filter(is_address).map_or(text, |end| &text[end + 1..])
}

/// Whether a sentence or line opens a signature: `Kind regards, Ana`, `--` or `Sent from my phone`.
pub(super) fn opens_signature(segment: &str) -> bool {
    let is_device = |start: &str| {
        let head = segment.get(..start.len());
        head.is_some_and(|head| head.eq_ignore_ascii_case(start))
    };
    if is_device("sent from my ") || is_device("get outlook for ") || segment.starts_with("--") {
        return true;
    }
    let words = segment.split_whitespace().take(SIGN_OFF_WORDS + NAME_WORDS);
    let is_courtesy = |word: &&str| is_listed(SIGN_OFFS, word) || is_listed(TRIMMINGS, word);
    let opening = words.clone().take_while(is_courtesy);
    let mut name = words.skip(opening.clone().count()).take(NAME_WORDS);
    let signs_off = |word| is_listed(SIGN_OFFS, word) || word.eq_ignore_ascii_case("best,");
    opening.clone().any(signs_off)
        && name.all(|word| is_capitalised(word) && !is_listed("i i'm", word))
}

/// Where a sign-off starts within a sentence, as in a text that has lost its line breaks.
pub(super) fn inner_sign_off(segment: &str) -> Option<usize> {
    let starts = segment.match_indices(' ').map(|space| space.0 + 1);
    let mut capitals = starts
        .filter(|&at| segment[at..].starts_with(['B', 'C', 'K', 'M', 'R', 'S', 'T', 'W', '-']));
    capitals.find(|&at| opens_signature(&segment[at..]))
}
