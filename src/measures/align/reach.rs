//! Keys for an inverted index that loses no pair.
//!
//! The promise: if a content word gets a link, then one of the keys that it seeks is among those
//! that the other text offers. A new way for words to link needs new keys here.

use super::Aligner;
use super::text::AlignText;
use crate::text::Key;

/// Offered by a text that may borrow a name of several words, whose initials cannot be foreseen.
const ANY_INITIALS: Key = Key(0x5A17_C0DE_5A17_C0DE);

impl Aligner {
    /// Adds the keys by which words of another text may link to this one.
    pub fn offer(&self, text: &AlignText, keys: &mut Vec<Key>) {
        for token in &text.tokens {
            let (word, own) = (self.words.get(token.word), self.words.keys_of(token.word));
            // Stop words too: they can be a piece of a compound or a part of a name.
            keys.push(token.form);
            if token.all_capitals {
                keys.push(Key(own.dotless));
            }
            if token.content {
                keys.extend(
                    own.identities
                        .iter()
                        .chain(&own.spellings)
                        .chain(self.words.keys(own.pieces)),
                );
                keys.extend([word.spelling.hash, word.lemma_spelling].map(as_whole));
            }
        }
        keys.extend(text.content.iter().map(|word| Key(word.joined)));
        keys.extend(
            text.names
                .iter()
                .filter(|name| name.places().count() > 1)
                .map(|name| as_whole(name.initials.hash)),
        );
        let capitals = |pair: &[super::token::AlignToken]| {
            pair.iter().all(|token| token.content && token.capitalised)
        };
        if text.recognised_names && text.tokens.windows(2).any(capitals) {
            keys.push(ANY_INITIALS);
        }
    }

    /// Calls `visit` for each content word, with the keys by which it may link.
    pub fn seek(&self, text: &AlignText, visit: &mut dyn FnMut(&[Key])) {
        let mut keys = Vec::new();
        let mut names = text
            .names
            .iter()
            .filter(|name| name.places().count() > 1)
            .peekable();
        for (i, content) in text.content.iter().enumerate() {
            let token = text.tokens[content.at];
            let (word, own) = (self.words.get(token.word), self.words.keys_of(token.word));
            keys.clear();
            keys.push(token.form);
            keys.extend(own.identities);
            keys.extend(self.words.keys(own.pieces));
            keys.extend(self.words.paraphrases(own));
            // As the whole of two joined words, then as the first or the second of them.
            keys.extend([word.spelling.hash, word.lemma_spelling].map(Key));
            let previous = text.content[..i]
                .last()
                .filter(|previous| previous.at + 1 == content.at);
            keys.extend(
                [content]
                    .into_iter()
                    .chain(previous)
                    .map(|first| as_whole(first.joined)),
            );
            if token.all_capitals {
                keys.extend([as_whole(own.dotless), ANY_INITIALS]);
            }
            // A word of a name links with no partner of its own if the name is abbreviated, or if
            // another of its words has one.
            while names
                .next_if(|name| name.places().all(|at| at < content.at))
                .is_some()
            {}
            if let Some(name) = names
                .peek()
                .filter(|name| name.places().any(|at| at == content.at))
            {
                keys.push(Key(name.initials.hash));
                keys.extend(name.places().map(|at| text.tokens[at].form));
            }
            keys.sort_unstable();
            keys.dedup();
            visit(&keys);
        }
    }
}

/// Marks a spelling as the other kind, so that a join meets only words, and initials only acronyms.
fn as_whole(spelling: u64) -> Key {
    Key(!spelling)
}
