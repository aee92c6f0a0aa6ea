//! How two unequal words are related, if at all.

use super::links::{Kind, Node, Relation};
use super::swaps::{self, Swappable};
use crate::analysis::mark;
use crate::lexicon::numerals::{clock, roman};
use crate::lexicon::typos::ShortWord;
use crate::lexicon::word::Word;
use crate::lexicon::word_lists::{WordClass, key};
use crate::text::wordnet;

/// Below this cosine, two words are not linked for their vectors alone.
const LEAST_COSINE: f32 = 0.4;
/// Below this, the thesaurus means another sense: `kidding` is not `children`.
const LEAST_SYNONYM: f32 = 0.3;
/// Below this, the table of swaps is not worth a look-up.
const LEAST_SWAP: f32 = 0.1;
const LEAST_KIN: f32 = 0.7;

/// How two unequal words are related, if at all, and how much that link is worth.
#[inline]
pub(crate) fn relate(a: &Node<'_>, b: &Node<'_>, cosine: f32) -> Option<(Relation, f32)> {
    use Relation::{Equal, Opposed, Similar, Synonym, Typo};
    let (x, y) = (a.word, b.word);
    if a.has(mark::DISTINCT) || b.has(mark::DISTINCT) {
        return (a.has(mark::DISTINCT) && b.has(mark::DISTINCT))
            .then_some((Opposed(Kind::Name), 2.0));
    }
    if x.lemma == y.lemma {
        return Some((Equal, 2.0));
    }
    if !(x.is_known && y.is_known) && is_typo(a, b) {
        return Some((Typo, 1.5));
    }
    if (x.class == WordClass::Number || y.class == WordClass::Number)
        && let Some(found) = relate_numbers(a, b)
    {
        return Some(found);
    }
    if x.class == WordClass::Sign && y.class == WordClass::Sign {
        return Some((Opposed(Kind::Antonym), 0.7));
    }
    if a.has(mark::LITERAL) && b.has(mark::LITERAL) {
        return (x.class.is_content() && y.class.is_content())
            .then_some((Opposed(Kind::Name), 0.3 + 0.4 * cosine));
    }
    if x.class.is_content() != y.class.is_content() {
        return relate_across(a, b, cosine);
    }
    if x.class == y.class && x.line == y.line {
        match x.class {
            WordClass::Time => return Some((Opposed(Kind::Time), 0.8)),
            WordClass::Unit | WordClass::Currency => return Some((Opposed(Kind::Number), 0.8)),
            _ => {}
        }
    }
    let opposes = x.opposes(y);
    let swap = (cosine >= LEAST_SWAP).then(|| swaps::of(x, y)).flatten();
    match opposes {
        Some(true) => return Some((Opposed(Kind::Antonym), 0.7)),
        _ if swap == Some(Swappable::NearlyAlways) => return Some((Synonym, 0.9 + 0.3 * cosine)),
        Some(false) if cosine >= LEAST_SYNONYM || !x.class.is_content() => {
            return Some((Synonym, 0.8 + 0.3 * cosine));
        }
        _ if !x.class.is_content() => return None,
        _ => {}
    }
    if x.spelling.negates(&y.spelling) || y.spelling.negates(&x.spelling) {
        return Some((Opposed(Kind::Antonym), 0.9));
    }
    if x.class.max(y.class) >= WordClass::Number {
        return None;
    }
    let may_be_name = |node: &Node| {
        node.item.marks & (mark::CAPITAL | mark::START) == mark::CAPITAL | mark::START
    };
    let names = a.is_name_like() && b.is_name_like()
        || a.has(mark::NAME) && may_be_name(b)
        || b.has(mark::NAME) && may_be_name(a);
    // Two nouns of one root, such as `analog` and `analogy`, are more often two things.
    let least = if x.part == y.part {
        LEAST_KIN
    } else {
        LEAST_SYNONYM
    };
    if cosine >= least && !names && x.shares_a_root_with(y) {
        return Some((Synonym, 0.7 + 0.3 * cosine));
    }
    if names && !share_a_stem(x, y) && !(cosine > 0.7 && is_common(x) && is_common(y)) {
        return Some((Opposed(Kind::Name), 0.3 + 0.4 * cosine));
    }
    if swap.is_some() {
        return Some((Similar, 0.6 + 0.3 * cosine));
    }
    // The vector of a word that no dictionary has is a guess from its letters.
    let is_read = |word: &Word| word.is_known || word.is_mended;
    (cosine >= LEAST_COSINE && is_read(x) && is_read(y)).then_some((Similar, cosine))
}

/// Relates a number or code to another, or to letters that are a Roman numeral.
fn relate_numbers(a: &Node<'_>, b: &Node<'_>) -> Option<(Relation, f32)> {
    let (number, other) = if a.class == WordClass::Number {
        (a, b)
    } else {
        (b, a)
    };
    let (x, y) = (number.word, other.word);
    if other.class != WordClass::Number {
        let is_numeral =
            other.has(mark::CAPITAL) && !other.has(mark::START) || other.class == WordClass::Word;
        let value = roman(y.spelling.as_str()).filter(|_| is_numeral)?;
        return (x.value == Some(value.into())).then_some((Relation::Synonym, 0.9));
    }
    let is_clock = [x, y].map(|word| clock(word.spelling.as_str()).is_some());
    let is_count = [x, y].map(|word| word.value.is_some());
    let is_roman = [x, y]
        .iter()
        .any(|word| roman(word.spelling.as_str()).is_some());
    Some(match is_clock {
        [true, true] => (Relation::Opposed(Kind::Time), 0.8),
        _ if x.figure != y.figure => (Relation::Opposed(Kind::Number), 0.6),
        // `at 3` may be `at 3 pm`, and `item 3` the `third item`.
        [true, _] | [_, true] if is_count.contains(&true) => (Relation::Similar, 0.9),
        _ if is_count != [true; 2] || x.value != y.value || x.is_ordinal() == y.is_ordinal() => {
            (Relation::Opposed(Kind::Number), 0.6)
        }
        _ if is_roman => (Relation::Synonym, 0.9),
        _ => (Relation::Similar, 0.9),
    })
}

/// Relates a function word and a content word.
#[inline]
fn relate_across(a: &Node<'_>, b: &Node<'_>, cosine: f32) -> Option<(Relation, f32)> {
    let (small, full) = if a.class < b.class { (a, b) } else { (b, a) };
    let is_label = small.word.spelling.len() == 1
        && small.item.marks & (mark::CAPITAL | mark::START) == mark::CAPITAL;
    match small.word.key {
        key::A | key::I
            if is_label && full.word.spelling.len() == 1 && full.class == WordClass::Word =>
        {
            Some((Relation::Opposed(Kind::Name), 0.4))
        }
        key::I
            if is_label
                && full.word.spelling.initial() == b'i'
                && full.class == WordClass::Number =>
        {
            Some((Relation::Opposed(Kind::Number), 0.4))
        }
        key::A if full.word.form == key::ONE => Some((Relation::Synonym, 0.4)),
        key::A if full.class == WordClass::Number => Some((Relation::Opposed(Kind::Number), 0.1)),
        key::THIS if [key::NEXT, key::LAST].contains(&full.word.key) => {
            Some((Relation::Opposed(Kind::Time), 0.4))
        }
        _ if full.class == WordClass::Quantifier && small.word.opposes(full.word) == Some(true) => {
            Some((Relation::Opposed(Kind::Antonym), 0.4))
        }
        _ => (cosine >= 0.6 && small.class != WordClass::Negator && full.class < WordClass::Number)
            .then_some((Relation::Similar, cosine - 0.2)),
    }
}

fn is_common(word: &Word) -> bool {
    word.is_known && !word.is_name() && word.spelling.len() > 1
}

fn is_word(letters: &[u8]) -> bool {
    letters.len() > 3
        && str::from_utf8(letters).is_ok_and(|word| wordnet::WordNetEntry::of(word).is_listed())
}

/// `India` and `Indian`, or `Chris` and `Christopher`, do not exclude each other.
fn share_a_stem(x: &Word, y: &Word) -> bool {
    let (x, y) = (x.spelling.bytes(), y.spelling.bytes());
    let (short, long) = if x.len() < y.len() { (x, y) } else { (y, x) };
    let ending = long.strip_prefix(short).filter(|_| short.len() >= 3);
    // `JavaScript` and `Yorkshire` add a word of their own.
    ending.is_some_and(|ending| !matches!(ending, b"a" | b"e" | b"ia") && !is_word(ending))
}

/// Whether the two differ only in how often a letter is repeated.
fn is_doubled(x: &ShortWord, y: &ShortWord) -> bool {
    let [p, q] = [x, y].map(|word| word.bytes().chunk_by(u8::eq).map(|run| run[0]));
    p.eq(q)
}

/// One of the two is in no dictionary. Short words and names differ by a letter too often.
#[inline]
fn is_typo(a: &Node<'_>, b: &Node<'_>) -> bool {
    let (x, y) = (&a.word.spelling, &b.word.spelling);
    if !x.is_near(y) || x.negates(y) || y.negates(x) {
        return false;
    }
    if [a, b]
        .iter()
        .any(|node| node.class == WordClass::Number && !node.word.is_number_word())
    {
        return false;
    }
    let (shorter, longer) = (x.len().min(y.len()), x.len().max(y.len()));
    let has_same_start = x.initial() == y.initial();
    let same_ends = has_same_start && x.bytes().last() == y.bytes().last();
    let (known, strange) = if a.word.is_known { (a, b) } else { (b, a) };
    if !known.word.is_known {
        // Two strange words that differ in a letter are as often two words, in jargon or abroad.
        return shorter >= 5 && x.has_letters_of(y) && (shorter == longer || is_doubled(x, y));
    }
    if is_coined(&strange.word.spelling, &known.word.spelling) {
        return false;
    }
    let is_plain = is_common(known.word) && !known.has(mark::NAME);
    if is_plain && known.class <= WordClass::Quantifier && has_same_start && longer > 2 {
        return true;
    }
    // A capital that opens no sentence marks a name.
    let is_named = strange.item.marks & (mark::NAME | mark::START) == mark::NAME;
    match is_plain && !is_named {
        true => {
            x.has_letters_of(y) || longer > 4 || (strange.word.spelling.len(), longer) == (3, 4)
        }
        false => longer >= 5 && (same_ends || x.has_letters_of(y)),
    }
}

/// Whether a strange word is made from a known one in the way that names and terms are, and slips
/// seldom are: by a letter at either end (`gedit`, `sshd`), by another opening (`flang`,
/// `extracranial`), or by another word after the same prefix (`unaligned` for `unsigned`).
fn is_coined(strange: &ShortWord, known: &ShortWord) -> bool {
    const PREFIXES: [&[u8]; 7] = [b"un", b"re", b"de", b"pre", b"sub", b"non", b"mis"];
    let (typed, meant) = (strange.bytes(), known.bytes());
    let is_turned = typed.len() == meant.len() && strange.has_letters_of(known);
    if is_turned || is_doubled(strange, known) {
        return false;
    }
    let opening = typed.iter().zip(meant).take(3);
    let has_own_opening = typed[0] != meant[0] && typed != &meant[1..]
        || typed.len() == meant.len() && opening.filter(|(p, q)| p != q).count() > 1;
    let has_own_stem = |prefix: &&[u8]| {
        [typed, meant].map(|word| word.strip_prefix(*prefix).is_some_and(is_word)) == [true; 2]
    };
    let has_own_ending = typed.starts_with(meant) && meant.len() < 8;
    has_own_opening || has_own_ending || PREFIXES.iter().any(has_own_stem)
}

#[cfg(test)]
mod tests {
    use super::Kind;
    use super::Relation::{Equal, Opposed, Similar, Synonym, Typo};
    use crate::measures::same::cases::check;

    #[test]
    fn the_last_words_are_related_by_what_is_known_of_them() {
        let cases = [
            ("Feed the mice | Feed the mouse", Some(Equal)),
            ("Fix the ladder | Fix the laddder", Some(Typo)),
            ("Buy a sofa | Buy a couch", Some(Synonym)),
            ("Cross the sea | Cross the ocean", Some(Similar)),
            ("It is fair | It is unfair", Some(Opposed(Kind::Antonym))),
            (
                "Load the subquery | Load the subqueue",
                Some(Opposed(Kind::Name)),
            ),
            ("Fix the ladder | Fix the soup", None),
        ];
        check(&cases, |it| {
            it.links.sides[0].last()?.link.map(|link| link.1)
        });
    }

    #[test]
    fn a_coined_name_is_no_slip() {
        let cases = [
            ("Open the mail | Open the kmail", false),
            ("Start the docker | Start the dockerd", false),
            ("Bindings for Snap | Bindings for Znap", false),
            ("Tools for rig | Tools for RPig", false),
            ("The word is unsigned | The word is unaligned", false),
            ("Read the rate | Read the rxte", false),
            ("Open the mail | Open the mial", true),
            ("Open the account | Open the ccount", true),
            ("Open the mail | Open the maill", true),
            ("Fly to Lisbon | Fly to Lisben", true),
        ];
        check(&cases, |it| {
            let last = it.links.sides[0].last().and_then(|node| node.link);
            last.is_some_and(|link| link.1 == Typo)
        });
    }
}
