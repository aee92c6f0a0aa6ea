//! The stretch of a row that best shows why it matches, as HTML.

use super::bm25::TermWeights;
use super::variants::Variants;
use super::words::{WordSplitter, start_of};
use crate::Result;
use crate::text::{MAX_BYTES, sentences};
use std::ops::Range;

/// About how many bytes of the text are shown, and how many of them may lead up to the first match.
const SHOWN: usize = 240;
const LEAD: usize = 80;
/// The matches in one text among which the best stretch is sought.
const MOST_MATCHES: usize = 5000;

/// A word's bytes, the term that it matches, and what that is worth.
type MarkedWord = (Range<usize>, usize, f32);

/// The best stretch of any of `texts`, escaped, with `<mark>` around the words that match.
pub(crate) fn snippet(
    variants: &Variants,
    weights: &TermWeights,
    texts: &[impl AsRef<str>],
) -> Result<String> {
    let mut best = (0.0, "", 0..0, Vec::new());
    for text in texts.iter().map(AsRef::as_ref) {
        let mut matches = Vec::<MarkedWord>::new();
        WordSplitter::default().split(start_of(text, MAX_BYTES), |word, _, source| {
            let found = variants
                .matches(word)
                .take(MOST_MATCHES.saturating_sub(matches.len()));
            matches.extend(
                found.map(|(term, share)| (source.clone(), term, share * weights.shares[term])),
            );
            Ok(())
        })?;
        matches.sort_by_key(|found| found.0.start);
        let (worth, stretch) = densest(&matches);
        // A title is shown beside its snippet, so of two texts that match alike the longer says more.
        if (worth, text.len()) > (best.0, best.1.len()) {
            best = (worth, text, stretch, matches);
        }
    }
    let (_, text, stretch, matches) = best;
    let shown = widen(text, stretch);
    let (mut html, mut done) = (
        String::from(if shown.start > 0 { "…" } else { "" }),
        shown.start,
    );
    let mut marks = matches
        .into_iter()
        .map(|found| found.0)
        .filter(|at| shown.start <= at.start && at.end <= shown.end)
        .peekable();
    while let Some(mut mark) = marks.next() {
        while let Some(next) = marks.next_if(|next| next.start <= mark.end) {
            mark.end = mark.end.max(next.end);
        }
        escape(&text[done..mark.start], &mut html);
        html += "<mark>";
        escape(&text[mark.clone()], &mut html);
        html += "</mark>";
        done = mark.end;
    }
    escape(&text[done..shown.end], &mut html);
    Ok(html
        + if shown.end < text.trim_end().len() {
            "…"
        } else {
            ""
        })
}

/// The first run of matches that fits and has the most of the query, and its worth.
fn densest(matches: &[MarkedWord]) -> (f32, Range<usize>) {
    let (mut best, mut terms) = ((0.0, 0..0), Vec::<(usize, f32)>::new());
    for (at, (first, ..)) in matches.iter().enumerate() {
        let mut end = first.end;
        terms.clear();
        for (source, term, worth) in matches[at..]
            .iter()
            .take_while(|found| found.0.start < first.start + SHOWN - LEAD)
            .take(SHOWN)
        {
            end = end.max(source.end);
            match terms.iter_mut().find(|known| known.0 == *term) {
                Some(known) => known.1 = known.1.max(*worth),
                None => terms.push((*term, *worth)),
            }
        }
        let worth: f32 = terms.iter().map(|term| term.1).sum();
        if worth > best.0 * 1.001 {
            best = (worth, first.start..end);
        }
    }
    best
}

/// A stretch with its context: from the start of its sentence if that is near, and between words.
fn widen(text: &str, stretch: Range<usize>) -> Range<usize> {
    if text.len() <= SHOWN {
        return 0..text.len();
    }
    let reach = start_of(text, stretch.start.saturating_sub(LEAD)).len();
    let lead = &text[reach..stretch.end];
    let opening = sentences(lead)
        .map(|sentence| reach + sentence.start)
        .take_while(|&start| start <= stretch.start)
        .last();
    let start = match opening.filter(|&start| start > reach + 1) {
        _ if reach == 0 => 0,
        Some(start) => start,
        None => text[reach..stretch.start]
            .split_once(char::is_whitespace)
            .map_or(stretch.start, |(_, rest)| stretch.start - rest.len()),
    };
    let limit = start + start_of(&text[start..], SHOWN).len();
    let least = stretch
        .end
        .min(start + start_of(&text[start..], 2 * SHOWN).len());
    let gap = text
        .get(least..limit)
        .and_then(|tail| tail.rfind(char::is_whitespace));
    start
        ..gap
            .filter(|_| limit < text.len())
            .map_or(limit.max(least), |gap| least + gap)
}

/// Appends a text so that it stays text, in an element or in a quoted attribute.
fn escape(text: &str, html: &mut String) {
    for c in text.chars() {
        match c {
            '&' => *html += "&amp;",
            '<' => *html += "&lt;",
            '>' => *html += "&gt;",
            '"' => *html += "&quot;",
            '\'' => *html += "&#39;",
            '\0' => html.push(' '),
            c => html.push(c),
        }
    }
}
