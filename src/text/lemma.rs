//! Lemmas without a tagger: WordNet's exception lists and suffix rules, verbs first.

use super::wordnet::{WordNetEntry, WordNetIndex, irregular_base};
use super::{Key, stopwords};
use std::borrow::Cow;

type Swaps = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const RULES: [(WordNetIndex, Swaps); 3] = [
    (WordNetIndex::Verb, &[
        ("s", ""), ("ies", "y"), ("es", "e"), ("es", ""),
        ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""),
    ]),
    (WordNetIndex::Noun, &[
        ("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"),
        ("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y"),
    ]),
    (WordNetIndex::Adjective, &[("er", ""), ("est", ""), ("er", "e"), ("est", "e")]),
];

/// The lemma of a lower-case form. English stop words are their own lemmas.
pub fn lemma(form: &str) -> Cow<'_, str> {
    if stopwords::is_english(Key::of(form)) {
        return Cow::Borrowed(form);
    }
    lemma_of_content_word(form)
}

/// The lemma of a form, for callers that have their own stop words.
pub fn lemma_of_content_word(form: &str) -> Cow<'_, str> {
    if form.len() < 3 || form.ends_with("ss") {
        return Cow::Borrowed(form);
    }
    let entry = WordNetEntry::of(form);
    RULES
        .into_iter()
        .filter(|&(class, _)| class != WordNetIndex::Adjective || !entry.is_listed())
        .find_map(|(class, swaps)| {
            if entry.is_irregular(class) {
                return irregular_base(form, class).map(Cow::Borrowed);
            }
            swaps.iter().find_map(|&(suffix, ending)| {
                (suffix.as_bytes().last() == form.as_bytes().last()).then_some(())?;
                let base = match (form.strip_suffix(suffix)?, ending) {
                    (stem, "") => Cow::Borrowed(stem),
                    (stem, ending) => Cow::Owned([stem, ending].concat()),
                };
                WordNetEntry::of(&base).is(class).then_some(base)
            })
        })
        .unwrap_or(Cow::Borrowed(form))
}

#[cfg(test)]
mod tests {
    use super::lemma;

    #[test]
    fn verbs_come_before_nouns_and_adjectives_last() {
        let forms = "men died sat leaves building glasses news bigger was tidiest boxes";
        let lemmas: Vec<_> = forms.split(' ').map(lemma).collect();
        assert_eq!(
            lemmas.join(" "),
            "man die sit leave build glass news bigger was tidy box"
        );
    }
}
