//! A text with some stretches replaced, which can still tell where each byte came from.

use std::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct EditedText {
    pub text: String,
    /// Each replacement: where it stands in `text`, and what it replaced in the source.
    edits: Vec<[Range<u32>; 2]>,
    /// How much of the source has been dealt with.
    done: usize,
}

impl EditedText {
    /// Replaces a stretch of `source` that lies after all the earlier ones.
    pub fn replace(&mut self, source: &str, range: Range<usize>, with: &str) {
        self.text.push_str(&source[self.done..range.start]);
        let start = self.text.len() as u32;
        self.text.push_str(with);
        self.edits.push([
            start..self.text.len() as u32,
            range.start as u32..range.end as u32,
        ]);
        self.done = range.end;
    }

    /// The whole text, or nothing if it is the source still.
    pub fn finish(mut self, source: &str) -> Option<Self> {
        self.edits.first()?;
        self.text.push_str(&source[self.done..]);
        Some(self)
    }

    /// The bytes of the source that became this stretch, which is not empty.
    pub fn source(&self, range: Range<usize>) -> Range<usize> {
        let origin = |byte: usize| {
            let after = self
                .edits
                .partition_point(|[new, _]| new.start as usize <= byte);
            match after.checked_sub(1).map(|at| &self.edits[at]) {
                None => byte..byte + 1,
                Some([new, old]) if byte < new.end as usize => old.start as usize..old.end as usize,
                Some([new, old]) => {
                    let at = old.end as usize + byte - new.end as usize;
                    at..at + 1
                }
            }
        };
        origin(range.start).start..origin(range.end - 1).end
    }
}
