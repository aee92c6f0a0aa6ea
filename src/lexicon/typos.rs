//! Slips of the keyboard, and words written apart or together.

/// The letters of a short ASCII word. Any other word has none, and resembles nothing.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ShortWord {
    bytes: [u8; 23],
    length: u8,
    /// A bit for each letter that occurs, to dismiss most pairs at once.
    letters: u32,
}

impl ShortWord {
    pub fn of(form: &str) -> Self {
        let mut spelling = Self::default();
        if form.is_ascii()
            && let Some(bytes) = spelling.bytes.get_mut(..form.len())
        {
            bytes.copy_from_slice(form.as_bytes());
            spelling.length = form.len() as u8;
            spelling.letters = form.bytes().fold(0, |set, byte| set | 1 << (byte % 32));
        }
        spelling
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len()]
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(self.bytes()).unwrap_or_default()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length.into()
    }

    #[inline]
    pub fn initial(&self) -> u8 {
        self.bytes[0]
    }

    /// Unlike the comparisons of slices, this and the next take no branch.
    #[inline]
    pub fn ends_with<const N: usize>(&self, ending: [u8; N]) -> bool {
        let last = self.bytes[self.len().saturating_sub(N)..].first_chunk();
        (self.len() >= N) & (last == Some(&ending))
    }

    /// Whether both have `N` letters at least, and the first `N` are the same.
    #[inline]
    pub fn starts_like<const N: usize>(&self, other: &Self) -> bool {
        (self.len() >= N) & (self.bytes.first_chunk::<N>() == other.bytes.first_chunk())
    }

    /// Whether it is `first` and `second` written together.
    #[inline]
    pub fn joins(&self, first: &Self, second: &Self) -> bool {
        self.letters == first.letters | second.letters
            && first.length.min(second.length) > 0
            && self.bytes().strip_prefix(first.bytes()) == Some(second.bytes())
    }

    /// Whether it is `other` after a prefix such as `un`, or has `less` for its `ful`.
    #[inline]
    pub fn negates(&self, other: &Self) -> bool {
        const PREFIXES: [&[u8]; 9] = [
            b"un", b"in", b"im", b"il", b"ir", b"dis", b"non", b"de", b"anti",
        ];
        if other.length < 4 || self.length <= other.length {
            return false;
        }
        let (word, base) = (self.bytes(), other.bytes());
        match word.strip_suffix(b"less") {
            Some(stem) => base.strip_suffix(b"ful") == Some(stem),
            None => {
                other.letters & !self.letters == 0
                    && (word.strip_suffix(base)).is_some_and(|prefix| PREFIXES.contains(&prefix))
            }
        }
    }

    /// Whether one slip, or two in a long word, turns one into the other. A slip is an edit of
    /// the restricted Damerau-Levenshtein distance.
    #[inline]
    pub fn is_near(&self, other: &Self) -> bool {
        let shorter = self.length.min(other.length);
        let slips = if shorter >= 8 { 2 } else { 1 };
        (self.letters ^ other.letters).count_ones() <= 2 * slips
            && u32::from(self.length.abs_diff(other.length)) <= slips
            && shorter >= 2
            && strsim::osa_distance(self.as_str(), other.as_str()) <= slips as usize
    }

    /// Whether the two use the same letters, as after a swap or a doubling.
    pub fn has_letters_of(&self, other: &Self) -> bool {
        self.letters == other.letters
    }

    /// A bit for each letter that occurs in it.
    #[inline]
    pub fn letters(&self) -> u32 {
        self.letters
    }
}

#[cfg(test)]
mod tests {
    use super::ShortWord;

    #[test]
    fn a_short_word_may_have_one_slip_and_a_long_word_two() {
        let near = |a, b| ShortWord::of(a).is_near(&ShortWord::of(b));
        assert!(near("ticket", "tikcet") && near("ticket", "tiket") && near("ticket", "ticker"));
        assert!(near("accommodation", "acomodation"));
        assert!(!near("ticket", "tikat") && !near("accommodation", "acomodasion"));
        assert!(!near("да", "до"));
    }
}
