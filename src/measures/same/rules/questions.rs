//! Texts that are about one thing, but ask for different kinds of answer.

use super::findings::ContentOverlap;
use crate::analysis::mark;
use crate::lexicon::thesaurus::PartOfSpeech;
use crate::lexicon::word_lists::{WordClass, key};
use crate::measures::same::linker::cues::Cue;
use crate::measures::same::linker::links::{Frame, Links, Node, Relation};

/// Whether it asks `when`, `where` or the like, and the other asks something that cannot be that.
pub(crate) fn asks_for_more(links: &Links<'_>, side: usize) -> bool {
    let (own, other) = (&links.framings[side], &links.framings[1 - side]);
    let asks_whether = other.asks_whether || other.cues.has(Cue::Necessity);
    let is_asking =
        other.wanted != 0 || asks_whether && ContentOverlap::of(links).left_over[1 - side] == 0;
    own.wanted & !other.wanted != 0 && is_asking && !other.asks_openly
}

/// Whether an answer to it would be no answer to the other text.
pub(crate) fn asks_otherwise(links: &Links<'_>, side: usize) -> bool {
    asks_whether_needed(links, side)
        || asks_whether_done(links, side)
        || asks_what_is_told(links, side)
        || asks_for_what_is_done(links, side)
        || asks_how_against_what(links, side)
        || asks_of_the_past(links, side)
}

/// The first word that is no greeting or other filler, if the other text lacks it.
fn own_opener<'a, 'w>(side: &'a [Node<'w>]) -> Option<&'a Node<'w>> {
    let opener = side.iter().find(|node| node.class != WordClass::Filler);
    opener.filter(|node| node.link.is_none())
}

/// `Must I` or `Should I` against `May I` or `How do I`.
fn asks_whether_needed(links: &Links<'_>, side: usize) -> bool {
    let (own, other) = (&links.framings[side], links.framings[1 - side].cues);
    let asks_advice = own.asks_whether
        && own_opener(&links.sides[side]).is_some_and(|node| node.word.key == key::SHOULD);
    (own.cues.has(Cue::Necessity) || asks_advice)
        && !other.has(Cue::Necessity)
        && (other.has(Cue::Method) || other.has(Cue::Leave))
}

/// `Did you send it?` against `Send it`.
fn asks_whether_done(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    let other = &links.framings[1 - side];
    own_opener(a).is_some_and(|node| node.word.form == key::DID)
        && links.framings[side].asks_whether
        && !other.asks_whether
        && !other.cues.has(Cue::Inquiry)
        && !b.iter().any(Node::is_past)
}

/// `Is it open?` against `It is open`. A complaint, though, is a question.
fn asks_what_is_told(links: &Links<'_>, side: usize) -> bool {
    let (own, other) = (&links.framings[side], &links.framings[1 - side]);
    let told = &links.sides[1 - side];
    let is_finite = |node: &Node| {
        matches!(
            node.class,
            WordClass::Be | WordClass::Auxiliary | WordClass::Modal
        )
    };
    let opener = told
        .iter()
        .position(|node| node.class != WordClass::Filler && node.class != WordClass::And);
    let has_subject = opener.is_some_and(|at| {
        let (node, next) = (&told[at], told.get(at + 1));
        let is_determined = node.class == WordClass::Article
            || node.has(mark::NAME)
            || node.word.part != PartOfSpeech::Verb;
        node.class == WordClass::Pronoun && node.word.form == node.word.key && next.is_some()
            || is_determined && told[at + 1..].iter().take(3).any(is_finite)
    });
    let is_question = own.asks_whether || own.question.is_some_and(|word| word != key::WHY);
    is_question && other.is_statement() && has_subject && !told.iter().any(Node::denies)
}

/// `Freeze my card` or `I want to freeze my card` against `My card is frozen`.
fn asks_for_what_is_done(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    let Some(verb) = a.iter().find(|node| node.class != WordClass::Filler) else {
        return false;
    };
    let Some((other, Relation::Equal)) = verb.link else {
        return false;
    };
    let other = usize::from(other);
    let is_wanted = |node: &Node| {
        node.class == WordClass::Modal
            || node.denies()
            || node.is(Cue::Intention)
            || [key::HOW, key::GET, key::BE].contains(&node.word.form)
    };
    let is_bare =
        verb.class == WordClass::Word && verb.word.form == verb.word.lemma && !verb.is_past();
    let is_ordered = !links.framings[side].is_statement()
        || a.get(1)
            .is_some_and(|next| matches!(next.class, WordClass::Article | WordClass::Pronoun));
    is_bare
        && is_ordered
        && b[other].is_past()
        && links.framings[1 - side]
            .cues
            .first(Cue::Request..=Cue::Necessity)
            .is_none()
        && !b.iter().any(is_wanted)
        && ContentOverlap::of(links).is_nearly_complete()
}

/// `How do I get a visa?` against `What is a visa?`
fn asks_how_against_what(links: &Links<'_>, side: usize) -> bool {
    let (own, other) = (&links.framings[side], &links.framings[1 - side]);
    let is_spare = |node: &Node| node.class.is_content() && !node.is_matched();
    own.cues.has(Cue::Method)
        && !other.cues.has(Cue::Method)
        && other.question == Some(key::WHAT)
        && links.sides[side].iter().any(is_spare)
        && !links.sides[1 - side].iter().any(is_spare)
}

/// `Who was the mayor?` or `Who won?` against `Who is the mayor?` or `Who will win?` But `Why was it
/// slow?` and `Was it sent?` may ask of the same event as their present forms.
fn asks_of_the_past(links: &Links<'_>, side: usize) -> bool {
    let (a, b) = links.from(side);
    let asks_a_fact = |it: &Frame| it.question.map_or(it.asks_whether, |word| word != key::WHY);
    let is_finite = |node: &&Node| {
        (WordClass::Be..=WordClass::Modal).contains(&node.class) && node.word.key != key::THERE
            || node.class == WordClass::Word && node.is_past()
    };
    let (Some(own), Some(other)) = (a.iter().find(is_finite), b.iter().find(is_finite)) else {
        return false;
    };
    let is_later = other.word.key == key::WILL
        || other.class != WordClass::Modal && !b.iter().any(Node::is_past);
    links.framings.iter().all(asks_a_fact)
        && own.is_past()
        && is_later
        && ContentOverlap::of(links).is_complete()
}

#[cfg(test)]
mod tests {
    use super::{asks_for_more, asks_otherwise};
    use crate::measures::same::cases::check;

    #[test]
    fn a_question_word_asks_for_more() {
        let cases = [
            ("Where is the show? | When is the show?", true),
            ("Why is it late? | Is it late?", true),
            ("When is the show? | What time is the show?", false),
        ];
        check(&cases, |it| asks_for_more(it.links, 0));
    }

    #[test]
    fn an_answer_to_one_is_no_answer_to_the_other() {
        let cases = [
            ("Must I sign it? | Can I sign it?", true),
            ("Did you feed the cat? | Feed the cat", true),
            ("Is the pool heated? | The pool is heated", true),
            ("Freeze my card | My card is frozen", true),
            ("How do I get a visa? | What is a visa?", true),
            ("Who was the mayor? | Who is the mayor?", true),
            ("Can you feed the cat? | Feed the cat", false),
            ("Why was it slow? | Why is it slow?", false),
        ];
        check(&cases, |it| asks_otherwise(it.links, 0));
    }
}
