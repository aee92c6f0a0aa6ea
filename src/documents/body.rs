//! The body of a text: what is left without greeting, signature and the text that many rows share.
//!
//! Only whole sentences and lines are dropped, since the words that rows share within a sentence
//! are often their very theme.

use super::courtesies::{after_greeting, inner_sign_off, opens_signature};
use crate::Result;
use crate::runtime::memory;
use crate::search::boilerplate::{Boilerplate, ShingleScratch};
use crate::text::{Key, sentences};
use std::ops::Range;

/// The most texts, and about the most bytes, in which recurring text is looked for.
const SAMPLE_TEXTS: usize = 20_000;
const SAMPLE_BYTES: usize = 4 << 20;
/// A sentence recurs if this many texts have it, or half of them and at least `FEW`.
const MANY: u32 = 12;
const FEW: u32 = 4;
/// A sentence of this many words is a formula, wherever it stands.
const LONG: usize = 12;
/// A line of a signature has at most this many words in lower case.
const SIGNATURE_PROSE: usize = 3;

/// A sentence or line.
struct BodySegment {
    bytes: Range<usize>,
    /// Those with a letter; of them, those in lower case, and those that [`Boilerplate`] marks.
    words: usize,
    lower_case: usize,
    marked: usize,
    key: Key,
    /// How many texts have it.
    count: u32,
    is_signature: bool,
    is_kept: bool,
}

/// Buffers for one thread.
#[derive(Default)]
pub(crate) struct BodyScratch {
    segments: Vec<BodySegment>,
    shingles: ShingleScratch,
    body: String,
}

/// What the texts of a table share.
pub(crate) struct RecurringText {
    boilerplate: Boilerplate,
    /// For each sentence, the texts that have it and those that open with it.
    counts: foldhash::HashMap<Key, [u32; 2]>,
    texts: u32,
}

impl RecurringText {
    /// From the first of `texts`, which are distinct and in an order that makes those a fair sample.
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Result<Self> {
        let (mut sample, mut bytes, mut segments) = (Vec::new(), 0, Vec::new());
        let mut counts = foldhash::HashMap::default();
        for text in texts.take(SAMPLE_TEXTS) {
            memory::push(&mut sample, text.as_bytes())?;
            split(after_greeting(text), &mut segments)?;
            let first = segments.first().map(|segment| segment.key);
            segments.sort_unstable_by_key(|segment| segment.key);
            segments.dedup_by_key(|segment| segment.key);
            for segment in &segments {
                memory::reserve_key(&mut counts)?;
                let [all, opening] = counts.entry(segment.key).or_insert([0; 2]);
                *all += 1;
                *opening += u32::from(first == Some(segment.key));
            }
            bytes += text.len();
            if bytes > SAMPLE_BYTES {
                break;
            }
        }
        Ok(Self {
            boilerplate: Boilerplate::of_sample(&sample)?,
            counts,
            texts: sample.len() as u32,
        })
    }

    /// The body of a text. One that has nothing else keeps its rarest sentences.
    pub fn body<'a>(&self, whole: &'a str, scratch: &'a mut BodyScratch) -> Result<&'a str> {
        let BodyScratch {
            segments,
            shingles,
            body,
        } = scratch;
        let text = after_greeting(whole);
        split(text, segments)?;
        if segments.len() <= 1 {
            return Ok(if segments.is_empty() { whole } else { text }.trim());
        }
        if let Some(words) = self.boilerplate.marked_words(text.as_bytes(), shingles)? {
            for (word, _) in words.filter(|word| word.1 && has_letter(word.0)) {
                let start = word.as_ptr().addr() - text.as_ptr().addr();
                let at = segments.partition_point(|segment| segment.bytes.end <= start);
                segments
                    .iter_mut()
                    .skip(at)
                    .take(1)
                    .for_each(|it| it.marked += 1);
            }
        }
        let (many, mut is_signed, mut said) = (MANY.min(FEW.max(self.texts / 2)), false, 0);
        for segment in segments.iter_mut() {
            let opens = opens_signature(&text[segment.bytes.clone()]);
            let [count, opening] = self.counts.get(&segment.key).copied().unwrap_or_default();
            segment.count = count;
            segment.is_signature = opens || is_signed && segment.lower_case <= SIGNATURE_PROSE;
            is_signed |= opens && said > 0;
            let recurs = segment.count >= many || 4 * segment.marked >= 3 * segment.words;
            // What many rows open with is their theme, unless it reads like a prompt or a heading.
            let is_heading = segment.words >= LONG || 3 * segment.count > self.texts;
            let is_theme = (said == 0 || 10 * opening > count) && !is_heading;
            segment.is_kept = !segment.is_signature && (!recurs || is_theme);
            said += usize::from(segment.is_kept) * segment.words;
        }
        if said <= 2 {
            let prose = segments
                .iter()
                .filter(|it| !it.is_signature && it.words > 2);
            let least = prose.map(|segment| segment.count).min().unwrap_or(0);
            for segment in segments.iter_mut().filter(|it| !it.is_signature) {
                segment.is_kept |= 2 * segment.count <= 3 * least;
            }
        }
        body.clear();
        body.try_reserve(text.len() + segments.len())
            .map_err(memory::exhausted)?;
        for segment in segments.iter().filter(|segment| segment.is_kept) {
            body.extend([&text[segment.bytes.clone()], "\n"]);
        }
        Ok(if body.is_empty() { whole } else { body }.trim())
    }
}

fn has_letter(word: &[u8]) -> bool {
    word.iter().any(u8::is_ascii_alphabetic)
}

/// Replaces `segments` by the sentences and lines of a text that have a word. Columns are joined
/// by a bar, which therefore parts two as well.
fn split(text: &str, segments: &mut Vec<BodySegment>) -> Result<()> {
    segments.clear();
    for part in sentences(text).flat_map(|sentence| text[sentence].split(" | ")) {
        let (first, second) = part.split_at(
            inner_sign_off(part)
                .filter(|_| !opens_signature(part))
                .unwrap_or(part.len()),
        );
        for part in [first, second] {
            let words = part
                .split_whitespace()
                .map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()));
            let words =
                words.filter(|word| !word.is_empty() && !word.starts_with(super::PLACEHOLDER));
            let start = part.as_ptr().addr() - text.as_ptr().addr();
            let mut segment = BodySegment {
                bytes: start..start + part.len(),
                words: 0,
                lower_case: 0,
                marked: 0,
                key: Key(0),
                count: 0,
                is_signature: false,
                is_kept: true,
            };
            for word in words {
                segment.words += 1;
                segment.lower_case += usize::from(word.starts_with(char::is_lowercase));
                segment.key = segment.key.and(Key::of(word));
            }
            if segment.words > 0 || part.starts_with("--") {
                memory::push(segments, segment)?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body(text: &str, table: &[String]) -> String {
        let recurring = RecurringText::new(table.iter().map(String::as_str)).unwrap();
        recurring
            .body(text, &mut BodyScratch::default())
            .unwrap()
            .into()
    }

    #[test]
    fn greetings_and_signatures_go_from_a_single_text() {
        for text in [
            "Dear Ms Okafor,\nThe boiler leaks.\n\nKind regards,\nAna Ruiz\nHead of Estates",
            "Hi team, The boiler leaks. Thanks, Ana",
            "The boiler leaks.\n--\nAna Ruiz | Estates",
            "The boiler leaks. Sent from my phone",
        ] {
            assert_eq!(body(text, &[]), "The boiler leaks.");
        }
        assert_eq!(body("it leaks Best wishes Ana", &[]), "it leaks");
        for text in [
            "Thanks!",
            "Hello!",
            "Hi my card is lost, help",
            "Thanks to you it works.",
        ] {
            assert_eq!(body(text, &[]), text);
        }
    }

    #[test]
    fn a_recurring_sentence_goes_and_recurring_words_stay() {
        let rows = |form: &str| Vec::from_iter((0..40).map(|n| form.replace('#', &n.to_string())));
        let table = rows("Room # is far too cold. Think before you print.");
        assert_eq!(body(&table[0], &table), "Room 0 is far too cold.");
        let table =
            rows("Would you be so good as to send us a new key for the door of room # today?");
        assert_eq!(body(&table[0], &table), table[0]);
    }
}
