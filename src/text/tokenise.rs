//! The one tokeniser.
//!
//! At each position the first rule that fits makes a token: dotted initials (`U.S.`); a run of
//! letters and digits, which continues across `'`, and across `.` `,` `:` between digits; any other
//! character. Combining marks stay with what they follow. One final clitic is then split off.

use super::blocks::places;
use super::fold::{is_space, push_folded, straighten};
use std::ops::{ControlFlow, Range};
use unicode_normalization::char::is_combining_mark;

/// Whether a hyphen between two words joins them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hyphens {
    /// `co-op` is one token.
    Keep,
    /// `co-op` is three.
    Split,
}

const CLITICS: [&str; 6] = ["'s", "'d", "'ll", "'re", "'ve", "'m"];

/// Whether a form is one of `'s 'd 'll 're 've 'm`.
pub fn is_clitic(form: &str) -> bool {
    form.starts_with('\'') && CLITICS.contains(&form)
}

/// The auxiliary that is left, whole, when `n't` is taken from `can't`, `won't` or `shan't`.
pub(super) fn repair_auxiliary(remainder: &str) -> Option<&'static str> {
    [("ca", "can"), ("wo", "will"), ("sha", "shall")]
        .into_iter()
        .find_map(|(cut, whole)| remainder.eq_ignore_ascii_case(cut).then_some(whole))
}

/// Calls `emit` with each token's byte range and, where it is not as written, its spelling.
#[inline]
pub(super) fn scan<B>(
    text: &str,
    hyphens: Hyphens,
    mut emit: impl FnMut(Range<usize>, Option<&'static str>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    while let Some(first) = bytes.get(start) {
        if first.is_ascii() {
            let (mut firsts, mut lasts, doubt) = plain_tokens(&bytes[start..]);
            while lasts != 0 {
                let [first, last] = [firsts, lasts].map(|set| set.trailing_zeros() as usize);
                let token = start + first..start + last + 1;
                if is_cannot(bytes, token.clone()) {
                    break;
                }
                emit(token, None)?;
                (firsts, lasts) = (firsts & (firsts - 1), lasts & (lasts - 1));
            }
            start += (firsts | doubt).trailing_zeros() as usize;
        }
        if start < bytes.len() {
            start = by_rule(text, start, hyphens, &mut emit)?;
        }
    }
    ControlFlow::Continue(())
}

/// Most tokens are ASCII letters before a space or a closing mark, or are one ASCII mark, and no rule
/// can change those. This finds them in the next 64 bytes without a branch, as sets of places: where
/// tokens start, where those before any doubt end, and the first byte that needs the rules, if any.
#[inline(always)]
fn plain_tokens(bytes: &[u8]) -> (u64, u64, u64) {
    let (mut window, length) = ([b' '; 64], bytes.len().min(64));
    window[..length].copy_from_slice(&bytes[..length]);
    let letters = places(&window, |it| {
        (it.wrapping_sub(b'0') < 10) | ((it | 0x20).wrapping_sub(b'a') < 26)
    });
    let (spaces, visible) = (
        places(&window, |byte| byte == b' '),
        places(&window, |byte| byte.is_ascii_graphic()),
    );
    let (marks, others) = (visible & !letters, !(visible | spaces));
    // The last two bytes may depend on those after them.
    let edge = u64::from(bytes.len() > 62) << 62;
    let doubts = letters & marks >> 1 & !(spaces >> 2) | others | visible & others >> 1 | edge;
    let first_doubt = doubts & doubts.wrapping_neg();
    let (firsts, lasts) = (letters & !(letters << 1), letters & !(letters >> 1));
    let sure = first_doubt.wrapping_sub(1);
    (firsts | marks, (lasts | marks) & sure, first_doubt)
}

/// Emits the tokens of the run or character at `start`, and tells where that ends.
#[inline(never)]
fn by_rule<B>(
    text: &str,
    start: usize,
    hyphens: Hyphens,
    emit: &mut impl FnMut(Range<usize>, Option<&'static str>) -> ControlFlow<B>,
) -> ControlFlow<B, usize> {
    let first = char_at(text, start).unwrap_or(' ');
    let next = start + first.len_utf8();
    let (end, apostrophe) = if is_space(first) {
        return ControlFlow::Continue(next);
    } else if !first.is_alphanumeric() {
        (skip_marks(text, next), None)
    } else if let Some(end) = initials_end(text, first, next) {
        (end, None)
    } else {
        run_end(text, next, hyphens)
    };
    match ending(text, start..end, apostrophe) {
        None => emit(start..end, None)?,
        Some(Ending::Clitic(at)) => {
            emit(start..at, None)?;
            emit(at..end, None)?;
        }
        Some(Ending::Not(at)) => {
            if at > start {
                emit(start..at, repair_auxiliary(&text[start..at]))?;
            }
            emit(at..end, Some("not"))?;
        }
    }
    ControlFlow::Continue(end)
}

/// Calls `visit` with the form of each token of a text of any length, until it breaks.
pub fn for_each_form<B>(
    text: &str,
    hyphens: Hyphens,
    mut visit: impl FnMut(&str) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut form = String::new();
    scan(text, hyphens, |range, spelling| {
        form.clear();
        push_folded(spelling.unwrap_or(&text[range]), &mut form);
        visit(&form)
    })
}

#[inline]
fn char_at(text: &str, at: usize) -> Option<char> {
    match *text.as_bytes().get(at)? {
        byte @ ..0x80 => Some(byte.into()),
        _ => text[at..].chars().next(),
    }
}

#[inline]
fn is_mark(c: char) -> bool {
    !c.is_ascii() && is_combining_mark(c)
}

#[inline]
fn skip_marks(text: &str, mut at: usize) -> usize {
    while let Some(mark) = char_at(text, at).filter(|&c| is_mark(c)) {
        at += mark.len_utf8();
    }
    at
}

/// Where the dotted initials that open with `first` end, if that is what they are.
#[inline]
fn initials_end(text: &str, first: char, next: usize) -> Option<usize> {
    let is_dot = |at| text.as_bytes().get(at) == Some(&b'.');
    if !is_dot(next) || !first.is_alphabetic() {
        return None;
    }
    let mut end = next;
    while is_dot(end)
        && let Some(letter) = char_at(text, end + 1).filter(|c| c.is_alphabetic())
        && let after = end + 1 + letter.len_utf8()
        && !char_at(text, after).is_some_and(|c| c.is_alphanumeric() || is_mark(c))
    {
        end = after;
    }
    (end > next).then(|| end + usize::from(is_dot(end)))
}

#[inline(always)]
fn is_cannot(bytes: &[u8], run: Range<usize>) -> bool {
    (run.len() == 6) & (bytes[run.start] | 0x20 == b'c')
        && bytes[run].eq_ignore_ascii_case(b"cannot")
}

/// Where a run of letters and digits ends, and where its last apostrophe is.
#[inline]
fn run_end(text: &str, mut end: usize, hyphens: Hyphens) -> (usize, Option<usize>) {
    let bytes = text.as_bytes();
    let mut apostrophe = None;
    loop {
        end += (bytes[end..]
            .iter()
            .take_while(|it| it.is_ascii_alphanumeric()))
        .count();
        let Some(c) = char_at(text, end).filter(|&c| c != ' ') else {
            return (end, apostrophe);
        };
        let after = end + c.len_utf8();
        let word_follows = || char_at(text, after).is_some_and(char::is_alphanumeric);
        match straighten(c) {
            '\'' if word_follows() => apostrophe = Some(end),
            '-' if hyphens == Hyphens::Keep && word_follows() => {}
            '.' | ',' | ':'
                if bytes[end - 1].is_ascii_digit()
                    && bytes.get(after).is_some_and(u8::is_ascii_digit) => {}
            _ if c.is_alphanumeric() || is_mark(c) => {}
            _ => return (end, apostrophe),
        }
        end = after;
    }
}

/// What is split off the end of a run, and the byte at which it starts.
enum Ending {
    Clitic(usize),
    Not(usize),
}

#[inline]
fn ending(text: &str, run: Range<usize>, apostrophe: Option<usize>) -> Option<Ending> {
    let Some(at) = apostrophe else {
        return is_cannot(text.as_bytes(), run.clone())
            .then(|| Ending::Not(run.start + "can".len()));
    };
    let mut rest = text[at..run.end].chars();
    rest.next();
    let follows = |ending: &str| rest.as_str().eq_ignore_ascii_case(ending);
    if follows("t") && text[..at].ends_with(['n', 'N']) {
        return Some(Ending::Not(at - 1));
    }
    let is_clitic = CLITICS.iter().any(|clitic| follows(&clitic[1..]));
    is_clitic.then_some(Ending::Clitic(at))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Sentence;

    fn words(text: &str, hyphens: Hyphens) -> String {
        let sentence = Sentence::plain(text, hyphens).unwrap();
        let words: Vec<_> = (0..sentence.len()).map(|i| sentence.word(i)).collect();
        words.join("|")
    }

    #[test]
    fn initials_numbers_and_clitics_follow_the_rules() {
        let text = "Don't #tag U.S. co-op's 1,000.5 at 9:30";
        assert_eq!(
            words(text, Hyphens::Keep),
            "Do|not|#|tag|U.S.|co-op|'s|1,000.5|at|9:30"
        );
        assert_eq!(
            words(text, Hyphens::Split),
            "Do|not|#|tag|U.S.|co|-|op|'s|1,000.5|at|9:30"
        );
    }

    #[test]
    fn the_fast_path_gives_the_tokens_of_the_rules() {
        let parts = "a|U|word|cannot|7|n't|'s|.|,|:|-|?|'| | | | |\n|é|\u{301}|’|\u{7F}";
        let (parts, mut rng): (Vec<_>, _) =
            (parts.split('|').collect(), fastrand::Rng::with_seed(3));
        for round in 0..4000 {
            // Texts of common parts alone have long stretches without a doubt.
            let choices = if round % 2 == 0 {
                &parts[..]
            } else {
                &["word", "a", " ", ", "]
            };
            let text: String = (0..rng.usize(..60))
                .filter_map(|_| rng.choice(choices).copied())
                .collect();
            let hyphens = [Hyphens::Keep, Hyphens::Split][rng.usize(..2)];
            let (mut fast, mut slow, mut start) = (Vec::new(), Vec::new(), 0);
            _ = scan(&text, hyphens, |range, spelling| {
                fast.push((range, spelling));
                ControlFlow::<()>::Continue(())
            });
            let mut emit = |range, spelling| {
                slow.push((range, spelling));
                ControlFlow::<()>::Continue(())
            };
            while start < text.len() {
                start = by_rule(&text, start, hyphens, &mut emit)
                    .continue_value()
                    .unwrap();
            }
            assert_eq!(fast, slow, "{text:?}");
        }
    }

    #[test]
    fn negated_auxiliaries_are_repaired() {
        assert_eq!(
            words("can’t WON'T shan't Cannot n't o'clock", Hyphens::Keep),
            "can|not|will|not|shall|not|Can|not|not|o'clock"
        );
    }

    #[test]
    fn marks_stay_with_their_letters_and_emoji_stand_alone() {
        assert_eq!(
            words("cafe\u{301}s🌧🌧 a.bc", Hyphens::Keep),
            "cafe\u{301}s|🌧|🌧|a|.|bc"
        );
    }
}
