//! The one sentence type. Plain text and every annotation format end in it.

use super::any_bits;
use super::fold::{Fingerprint, Key, push_folded};
use super::tokenise::{Hyphens, repair_auxiliary, scan};
use crate::error::{Result, invalid};
use std::mem::take;
use std::ops::{ControlFlow, Range};

/// The most tokens in one text, for a measure whose cost is the product of two lengths.
pub const MAX_TOKENS: usize = 2000;
/// The most tokens in one text, for a measure that lines long texts up sentence by sentence.
pub(crate) const MAX_DOCUMENT_TOKENS: usize = 50_000;
/// The most bytes in one text, annotations included.
pub const MAX_BYTES: usize = 4 << 20;

/// Refuses a text of more than [`MAX_BYTES`].
pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(invalid!("text of {bytes} bytes is over the limit of 4 MB"));
    }
    Ok(())
}

/// The error for a text of more than [`MAX_TOKENS`].
pub fn too_many_tokens() -> crate::Error {
    over_limit(MAX_TOKENS)
}

/// The error for a text of more than `limit` tokens, a whole number of thousands.
pub(crate) fn over_limit(limit: usize) -> crate::Error {
    let thousands = limit / 1000;
    invalid!("text is over the limit of {thousands},000 tokens; split it into sentences")
}

/// A stretch of [`Sentence::strings`].
#[derive(Debug, Clone, Copy, Default)]
struct Span(u32, u32);

impl Span {
    #[inline]
    fn new(range: Range<usize>) -> Self {
        Self(range.start as u32, range.end as u32)
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// One token of a [`Sentence`], which holds its spellings.
#[derive(Debug, Clone, Copy, Default)]
pub struct Token {
    /// The key of its form.
    pub key: Key,
    /// Whether it starts with a capital letter.
    pub capitalised: bool,
    /// Whether no space parts it from the token before.
    pub(crate) touches_last: bool,
    source: Span,
    word: Span,
    form: Span,
}

impl Token {
    /// The token at these bytes of a text, which its copy in lower case follows. It has no key yet.
    #[inline(always)]
    fn ascii(text: &[u8], source: Range<usize>, touches_last: bool) -> Self {
        Self {
            key: Key::default(),
            capitalised: text[source.start].is_ascii_uppercase(),
            touches_last,
            form: Span::new(source.start + text.len()..source.end + text.len()),
            source: Span::new(source.clone()),
            word: Span::new(source),
        }
    }

    /// Where it stands in [`Sentence::text`], in bytes.
    #[inline]
    pub fn source(&self) -> Range<usize> {
        self.source.range()
    }
}

/// The family of dependency labels that a parse uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scheme {
    /// Stanford dependencies, basic or collapsed.
    Stanford,
    /// spaCy's English labels, from ClearNLP.
    #[serde(alias = "clearnlp")]
    Spacy,
    /// Universal Dependencies, version 1 or 2.
    #[serde(alias = "ud1", alias = "ud2")]
    Ud,
}

/// What an annotator said of one token. An empty string is a missing annotation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Annotation<S> {
    /// Its lemma, in lower case.
    pub lemma: S,
    /// A Penn or universal tag.
    pub pos: S,
    /// The type of the entity that it is part of, or `O` for none.
    pub entity: S,
    /// Whether it belongs to the same entity as the token before.
    pub continues_entity: bool,
    /// The index of its head; none at a root.
    pub head: Option<u32>,
    /// The label of the arc from its head.
    pub dep: S,
}

/// A text, its tokens and any annotations. Reading into a used sentence reuses its buffers.
#[derive(Debug, Clone, Default)]
pub struct Sentence {
    /// The text, followed by every other string that a span refers to.
    strings: String,
    text_len: usize,
    /// See [`is_tidy_ascii`].
    is_tidy: bool,
    tokens: Vec<Token>,
    /// One for each token, or empty.
    annotations: Vec<Annotation<Span>>,
    scheme: Option<Scheme>,
    fingerprint: Fingerprint,
    limit: Option<usize>,
}

impl Sentence {
    /// An empty sentence that takes up to `limit` tokens, in place of [`MAX_TOKENS`].
    pub(crate) fn with_limit(limit: usize) -> Self {
        Self {
            limit: Some(limit),
            ..Self::default()
        }
    }

    /// The most tokens that it takes.
    #[inline]
    pub(crate) fn limit(&self) -> usize {
        self.limit.unwrap_or(MAX_TOKENS)
    }

    /// Tokenises plain text.
    pub fn plain(text: &str, hyphens: Hyphens) -> Result<Self> {
        let mut sentence = Self::default();
        sentence.read_plain(text, hyphens)?;
        Ok(sentence)
    }

    /// Replaces the contents by the tokens of plain text.
    pub fn read_plain(&mut self, text: &str, hyphens: Hyphens) -> Result<()> {
        self.begin(text, None)?;
        let (is_ascii, limit) = (self.is_tidy || text.is_ascii(), self.limit());
        let (lower, mut tokens) = (
            &self.strings.as_bytes()[text.len()..],
            take(&mut self.tokens),
        );
        // Tokens that are not spelt as in the lower-case copy are put right afterwards.
        let (mut spelt, mut last_end) = (Vec::new(), usize::MAX);
        let scanned = scan(
            text,
            hyphens,
            #[inline(always)]
            |range, spelling| {
                if tokens.len() == limit {
                    return ControlFlow::Break(());
                }
                if spelling.is_some() || !is_ascii && !lower[range.clone()].is_ascii() {
                    spelt.push((tokens.len(), spelling));
                }
                let touches_last = std::mem::replace(&mut last_end, range.end) == range.start;
                tokens.push(Token::ascii(text.as_bytes(), range, touches_last));
                ControlFlow::Continue(())
            },
        );
        for token in &mut tokens {
            token.key = Key::of_part(lower, token.source());
        }
        for (at, spelling) in spelt {
            let source = tokens[at].source();
            self.respell(&mut tokens[at], spelling.unwrap_or(&text[source]));
        }
        self.tokens = tokens;
        scanned.continue_value().ok_or_else(|| over_limit(limit))
    }

    /// Replaces the contents by `text` with no tokens yet; [`push`](Self::push) adds them.
    /// `scheme` is that of the parse, if there is one.
    pub fn begin(&mut self, text: &str, scheme: Option<Scheme>) -> Result<()> {
        check_size(text.len())?;
        self.tokens.clear();
        self.annotations.clear();
        self.scheme = scheme;
        self.text_len = text.len();
        self.strings.clear();
        self.strings.push_str(text);
        // A lower-case copy follows the text, and holds the form of every ASCII token.
        self.strings.push_str(text);
        // Padding lets the case be changed in whole blocks, and a key be read past its token.
        self.strings.push_str("                                ");
        self.strings[text.len()..][..text.len().next_multiple_of(32)].make_ascii_lowercase();
        let lower = &self.strings[text.len()..][..text.len()];
        self.is_tidy = is_tidy_ascii(lower.as_bytes());
        self.fingerprint = match self.is_tidy {
            true => Fingerprint::of_folded(lower.as_bytes()),
            false => Fingerprint::of(text),
        };
        Ok(())
    }

    /// Adds an annotated token that stands at the bytes `source` of the text.
    pub fn push(&mut self, source: Range<usize>, word: &str, note: Annotation<&str>) -> Result<()> {
        if self.tokens.len() == self.limit() {
            return Err(over_limit(self.limit()));
        }
        if ["n't", "n’t"].iter().any(|n| word.eq_ignore_ascii_case(n)) {
            if let Some(last) = self.tokens.len().checked_sub(1)
                && let Some(whole) = repair_auxiliary(self.form(last))
            {
                let cut = self.tokens.remove(last);
                self.push_spelt(cut.source(), whole);
            }
            self.push_spelt(source, "not");
        } else {
            self.push_spelt(source, word);
        }
        self.annotate(note);
        // Tokens may overlap, so a small input could otherwise spell out a huge sentence.
        if self.strings.len() > 8 * MAX_BYTES {
            return Err(invalid!("the tokens are over the limit of 4 MB"));
        }
        Ok(())
    }

    fn push_spelt(&mut self, source: Range<usize>, spelling: &str) {
        let mut token = Token {
            touches_last: (self.tokens.last())
                .is_some_and(|last| last.source().end == source.start),
            source: Span::new(source),
            ..Token::default()
        };
        self.respell(&mut token, spelling);
        self.tokens.push(token);
    }

    fn respell(&mut self, token: &mut Token, spelling: &str) {
        (token.word, token.form) = (self.store(spelling), self.store_folded(spelling));
        token.key = Key::of(&self.strings[token.form.range()]);
        token.capitalised = spelling.starts_with(char::is_uppercase);
    }

    fn annotate(&mut self, note: Annotation<&str>) {
        let stored = Annotation {
            lemma: self.store_folded(note.lemma),
            pos: self.store(note.pos),
            entity: self.store(note.entity),
            continues_entity: note.continues_entity,
            head: note.head,
            dep: self.store(note.dep),
        };
        self.annotations.push(stored);
    }

    fn store(&mut self, string: &str) -> Span {
        let start = self.strings.len();
        self.strings.push_str(string);
        Span::new(start..self.strings.len())
    }

    fn store_folded(&mut self, string: &str) -> Span {
        let start = self.strings.len();
        push_folded(string, &mut self.strings);
        Span::new(start..self.strings.len())
    }

    /// Tokenises the text afresh, and moves the annotations to the new tokens.
    ///
    /// A new token takes the tag and entity of the old one that it starts in, and the lemma too if
    /// they coincide. The last piece of an old token takes its arcs, as the head of a compound does.
    pub fn retokenise(&mut self, hyphens: Hyphens) -> Result<()> {
        let mut fresh = Self::with_limit(self.limit());
        fresh.read_plain(self.text(), hyphens)?;
        let (old_tokens, new_tokens) = (&self.tokens, &fresh.tokens);
        let containing = |tokens: &[Token], byte: u32| {
            let after = tokens.partition_point(|token| token.source.0 <= byte);
            after.checked_sub(1)
        };
        let successor = |old: &Token| containing(new_tokens, old.source.1.saturating_sub(1));
        let origin = |new: &Token| containing(old_tokens, new.source.0);

        let mut notes = vec![Annotation::<Span>::default(); new_tokens.len()];
        for (at, (new, note)) in new_tokens.iter().zip(&mut notes).enumerate() {
            let Some(old) = origin(new) else { continue };
            let from = self.annotations.get(old).copied().unwrap_or_default();
            let same_origin = at > 0 && origin(&new_tokens[at - 1]) == Some(old);
            (note.pos, note.entity) = (from.pos, from.entity);
            note.continues_entity = from.continues_entity || same_origin;
            if old_tokens[old].source() == new.source() {
                note.lemma = from.lemma;
            }
        }
        for (old, from) in old_tokens.iter().zip(&self.annotations) {
            let head = from
                .head
                .and_then(|h| successor(old_tokens.get(h as usize)?));
            if let Some(at) = successor(old).filter(|&at| Some(at) != head) {
                (notes[at].head, notes[at].dep) = (head.map(|h| h as u32), from.dep);
            }
        }

        // The old strings go behind the new ones, so the old spans only need moving along.
        let shift = fresh.store(&self.strings).0;
        for note in &mut notes {
            for span in [
                &mut note.lemma,
                &mut note.pos,
                &mut note.entity,
                &mut note.dep,
            ] {
                *span = Span(span.0 + shift, span.1 + shift);
            }
        }
        (fresh.annotations, fresh.scheme) = (notes, self.scheme);
        *self = fresh;
        Ok(())
    }

    /// The text as it was given.
    pub fn text(&self) -> &str {
        &self.strings[..self.text_len]
    }

    /// The fingerprint of the text.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// The tokens.
    #[inline]
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The number of tokens.
    #[inline]
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Whether there are no tokens.
    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// Token `i` as written, except that `n't` is `not` and the auxiliary before it is whole.
    #[inline]
    pub fn word(&self, i: usize) -> &str {
        &self.strings[self.tokens[i].word.range()]
    }

    /// Whether the word of token `i` starts with a capital, has more after it, and has no small letter.
    #[inline]
    pub(crate) fn is_all_capitals(&self, i: usize) -> bool {
        // Nearly every token is settled by this, which takes no branch.
        let (token, bytes) = (&self.tokens[i], self.strings.as_bytes());
        let second = bytes[(token.word.0 as usize + 1).min(bytes.len() - 1)];
        let may_be =
            token.capitalised & (token.word.range().len() > 1) & !second.is_ascii_lowercase();
        may_be && {
            let word = self.word(i);
            !word.chars().any(char::is_lowercase) && word.chars().nth(1).is_some()
        }
    }

    /// The word of token `i` in lower case, composed, with straight quotes.
    #[inline]
    pub fn form(&self, i: usize) -> &str {
        &self.strings[self.tokens[i].form.range()]
    }

    /// The lemma that an annotator gave token `i`, if any.
    #[inline]
    pub fn lemma(&self, i: usize) -> Option<&str> {
        let lemma = self.annotations.get(i)?.lemma.range();
        (!lemma.is_empty()).then(|| &self.strings[lemma])
    }

    /// Whether the sentence came from annotated input.
    #[inline]
    pub fn is_annotated(&self) -> bool {
        !self.annotations.is_empty()
    }

    /// The annotation of token `i`, which is all empty for plain text.
    #[inline]
    pub fn annotation(&self, i: usize) -> Annotation<&str> {
        let Some(note) = self.annotations.get(i) else {
            return Annotation::default();
        };
        let string = |span: Span| &self.strings[span.range()];
        Annotation {
            lemma: string(note.lemma),
            pos: string(note.pos),
            entity: string(note.entity),
            continues_entity: note.continues_entity,
            head: note.head,
            dep: string(note.dep),
        }
    }

    /// The label scheme of the dependency parse, if the sentence has one.
    pub fn scheme(&self) -> Option<Scheme> {
        self.scheme
    }

    /// Whether an entity recogniser has seen the sentence, even if it found nothing.
    pub fn has_entities(&self) -> bool {
        let tagged = |note: &Annotation<Span>| !note.entity.range().is_empty();
        self.annotations.iter().any(tagged)
    }
}

/// Whether `bytes` are printable ASCII words with single spaces between them.
fn is_tidy_ascii(bytes: &[u8]) -> bool {
    let is_flaw = |byte: u8, next: u8| {
        u8::from(!(b' '..0x80).contains(&byte) | ((byte == b' ') & (next <= b' ')))
    };
    bytes.first() != Some(&b' ') && any_bits(bytes, is_flaw) == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fingerprint(text: &str) -> Fingerprint {
        Sentence::plain(text, Hyphens::Keep).unwrap().fingerprint()
    }

    #[test]
    fn case_normal_form_quotes_and_spacing_do_not_make_texts_unequal() {
        for (a, b) in [
            (
                "The café isn't \"open\"",
                " THE  CAFE\u{301}\tisn’t “open”\n",
            ),
            ("to be\x0B\r\n or not\t", "To\u{A0}be or not"),
            ("strasse to be", "Straße\u{A0}to be"),
        ] {
            assert_eq!(fingerprint(a), fingerprint(b));
        }
        assert_ne!(fingerprint("now here"), fingerprint("nowhere"));
        assert!(fingerprint(" \u{A0}\r\n").is_blank());
    }

    #[test]
    fn the_token_limit_is_exact() {
        let read = |count| Sentence::plain(&"a ".repeat(count), Hyphens::Keep);
        assert_eq!(read(MAX_TOKENS).unwrap().len(), MAX_TOKENS);
        assert_eq!(read(MAX_TOKENS + 1).unwrap_err(), too_many_tokens());
    }
}
