//! Turns a parse in any label scheme into collapsed Stanford dependencies, which join content
//! words directly: `sat -prep_on-> mat`.

use crate::text::{Key, Scheme, Sentence};
use smallvec::SmallVec;

/// A word's part of speech, as far as dependency evidence cares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CoarseTag {
    Verb,
    Noun,
    Adjective,
    Adverb,
    Other,
}

impl CoarseTag {
    /// The class of a word with a Penn or universal tag.
    pub fn of(tag: &str, form: &str) -> Self {
        match tag {
            "NOUN" | "PROPN" | "PRP" => Self::Noun,
            "PRON" if is_personal_pronoun(form) => Self::Noun,
            "AUX" => Self::Verb,
            "ADJ" => Self::Adjective,
            "ADV" => Self::Adverb,
            "NFP" | "NUM" | "RP" => Self::Other,
            _ => match tag.as_bytes().first() {
                Some(b'N') => Self::Noun,
                Some(b'V') => Self::Verb,
                Some(b'J') => Self::Adjective,
                Some(b'R') => Self::Adverb,
                _ => Self::Other,
            },
        }
    }
}

fn is_personal_pronoun(form: &str) -> bool {
    let plain = [
        "i", "me", "you", "he", "him", "she", "her", "it", "we", "us", "they", "them",
    ];
    plain.contains(&form) || form.ends_with("self") || form.ends_with("selves")
}

/// A collapsed Stanford label. Those that no rule tells apart are kept as keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub enum ArcLabel {
    Nsubj, Nsubjpass, Xsubj, Csubj, Csubjpass, Agent,
    Dobj, Iobj, Ccomp, Xcomp, Acomp, Purpcl, Cop, Rel,
    Rcmod, Partmod, Infmod, Amod, Tmod, Poss, Nn,
    PrepIn, PrepAt, PrepOn, PrepTo, PrepOf, PrepFor,
    ConjAnd, ConjOr, ConjNor,
    /// Any other preposition, by the key of its form.
    Prep(Key),
    Other(Key),
}

impl ArcLabel {
    /// Reads a label whose meaning does not depend on the words around it.
    fn named(name: &str) -> Self {
        match name {
            "nsubj" => Self::Nsubj,
            "nsubjpass" | "nsubj:pass" => Self::Nsubjpass,
            "xsubj" | "nsubj:xsubj" => Self::Xsubj,
            "csubj" => Self::Csubj,
            "csubjpass" | "csubj:pass" => Self::Csubjpass,
            "agent" | "obl:agent" | "nmod:agent" => Self::Agent,
            "dobj" | "obj" => Self::Dobj,
            "iobj" | "dative" => Self::Iobj,
            "ccomp" => Self::Ccomp,
            "xcomp" | "oprd" => Self::Xcomp,
            "acomp" => Self::Acomp,
            "purpcl" => Self::Purpcl,
            "cop" => Self::Cop,
            "rel" => Self::Rel,
            "rcmod" | "relcl" | "acl:relcl" => Self::Rcmod,
            "partmod" => Self::Partmod,
            "infmod" => Self::Infmod,
            "amod" => Self::Amod,
            "tmod" | "obl:tmod" | "nmod:tmod" => Self::Tmod,
            "poss" | "nmod:poss" => Self::Poss,
            "nn" | "compound" | "flat" | "flat:name" | "name" => Self::Nn,
            "nummod" => Self::named("num"),
            "aux:pass" => Self::named("auxpass"),
            "compound:prt" => Self::named("prt"),
            _ => match name.split_once(['_', ':']) {
                Some(("prep", word)) => Self::preposition(word),
                Some(("conj", word)) => Self::conjunction(word),
                _ => Self::Other(Key::of(name)),
            },
        }
    }

    fn preposition(form: &str) -> Self {
        match form {
            "in" => Self::PrepIn,
            "at" => Self::PrepAt,
            "on" => Self::PrepOn,
            "to" => Self::PrepTo,
            "of" => Self::PrepOf,
            "for" => Self::PrepFor,
            other => Self::Prep(Key::of(other)),
        }
    }

    fn conjunction(form: &str) -> Self {
        match form {
            "and" | "&" => Self::ConjAnd,
            "or" => Self::ConjOr,
            "nor" => Self::ConjNor,
            other => Self::Other(Key::of("conj").and(Key::of(other))),
        }
    }
}

/// The arc that ends at a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Arc {
    /// The index of the governor.
    pub governor: u32,
    /// The relation.
    pub label: ArcLabel,
}

/// The collapsed arc of each token, if it has one that is evidence. Empty without a parse.
pub fn collapse(sentence: &Sentence) -> Vec<Option<Arc>> {
    let Some(scheme) = sentence.scheme() else {
        return Vec::new();
    };
    let tree = Tree::new(sentence, scheme);
    let mut arcs: Vec<_> = (0..sentence.len()).map(|i| tree.arc(i)).collect();
    for (be, predicate) in (0..sentence.len()).filter_map(|i| Some((i, tree.predicate(i)?))) {
        // The predicate takes the copula's place in the tree, and governs it.
        for arc in arcs
            .iter_mut()
            .flatten()
            .filter(|arc| arc.governor == be as u32)
        {
            arc.governor = predicate as u32;
        }
        arcs[predicate] = arcs[be].replace(Arc {
            governor: predicate as u32,
            label: ArcLabel::Cop,
        });
    }
    arcs
}

struct Tree<'a> {
    sentence: &'a Sentence,
    scheme: Scheme,
    nodes: SmallVec<[TreeNode<'a>; 32]>,
}

#[derive(Clone, Copy)]
struct TreeNode<'a> {
    dep: &'a str,
    head: Option<usize>,
    first_child: Option<usize>,
    next_sibling: Option<usize>,
    /// The first member of the list that it is a conjunct of, or itself.
    first_conjunct: usize,
}

impl<'a> Tree<'a> {
    fn new(sentence: &'a Sentence, scheme: Scheme) -> Self {
        let node = |i| {
            let note = sentence.annotation(i);
            let head = note.head.map(|head| head as usize);
            TreeNode {
                dep: note.dep,
                head,
                first_child: None,
                next_sibling: None,
                first_conjunct: i,
            }
        };
        let mut nodes: SmallVec<[TreeNode; 32]> = (0..sentence.len()).map(node).collect();
        for i in (0..nodes.len()).rev() {
            if let Some(head) = nodes[i].head {
                nodes[i].next_sibling = nodes[head].first_child.replace(i);
            }
            let earlier = |&at: &usize| nodes[at].head.filter(|_| nodes[at].dep == "conj");
            // Bounded, since retokenising can merge two tokens of a tree into a loop.
            let first = std::iter::successors(Some(i), earlier)
                .take(nodes.len())
                .last();
            nodes[i].first_conjunct = first.unwrap_or(i);
        }
        Self {
            sentence,
            scheme,
            nodes,
        }
    }

    fn children(&self, i: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[i].first_child, |&child| {
            self.nodes[child].next_sibling
        })
    }

    fn child(&self, i: usize, labels: &[&str]) -> Option<usize> {
        self.children(i)
            .find(|&child| labels.contains(&self.nodes[child].dep))
    }

    fn arc(&self, i: usize) -> Option<Arc> {
        let TreeNode { dep, head, .. } = self.nodes[i];
        let mut governor = head?;
        let above = self.nodes[governor];
        let label = match dep {
            "" | "punct" | "cc" | "root" | "ROOT" => return None,
            "prep" | "dative" | "agent" if self.child(i, &["pobj", "pcomp"]).is_some() => {
                return None;
            }
            "pobj" | "pcomp" if matches!(above.dep, "prep" | "dative" | "agent") => {
                let preposition = self.sentence.form(governor);
                governor = above.head?;
                match (dep, above.dep) {
                    ("pcomp", _) => ArcLabel::Other(Key::of("prepc").and(Key::of(preposition))),
                    (_, "agent") => ArcLabel::Agent,
                    _ => self.prepositional(preposition, governor),
                }
            }
            "conj" => {
                governor = self.nodes[i].first_conjunct;
                ArcLabel::conjunction(self.coordinator(i, governor))
            }
            _ => self.label_in_place(i, governor),
        };
        Some(Arc {
            governor: governor as u32,
            label,
        })
    }

    /// The label of an arc that stays between the same two words.
    fn label_in_place(&self, i: usize, governor: usize) -> ArcLabel {
        let (dep, note) = (self.nodes[i].dep, self.sentence.annotation(i));
        match dep {
            "nmod" if self.scheme == Scheme::Spacy => ArcLabel::Nn,
            "obl" | "nmod" => match self.child(i, &["case"]) {
                Some(case) => self.prepositional(self.sentence.form(case), governor),
                None => ArcLabel::named(dep),
            },
            "npadvmod" | "obl:unmarked" | "nmod:unmarked"
                if matches!(note.entity, "DATE" | "TIME") =>
            {
                ArcLabel::Tmod
            }
            "acl" | "vmod" if self.is_infinitive(i) => ArcLabel::Infmod,
            "acl" | "vmod" => ArcLabel::Partmod,
            "advcl" if self.is_infinitive(i) => ArcLabel::Purpcl,
            "xcomp"
                if self.scheme == Scheme::Ud
                    && CoarseTag::of(note.pos, "") == CoarseTag::Adjective =>
            {
                ArcLabel::Acomp
            }
            _ => ArcLabel::named(dep),
        }
    }

    fn prepositional(&self, preposition: &str, governor: usize) -> ArcLabel {
        let passive = [
            "nsubjpass",
            "nsubj:pass",
            "csubjpass",
            "csubj:pass",
            "auxpass",
            "aux:pass",
        ];
        // spaCy has a label for agents, so its other by-phrases are not agents.
        if preposition == "by"
            && self.scheme != Scheme::Spacy
            && self.child(governor, &passive).is_some()
        {
            return ArcLabel::Agent;
        }
        ArcLabel::preposition(preposition)
    }

    fn is_infinitive(&self, i: usize) -> bool {
        self.children(i).any(|child| {
            matches!(self.nodes[child].dep, "aux" | "mark") && self.sentence.form(child) == "to"
        })
    }

    /// The word that joins conjunct `i` to its list: the one just before it, else the next.
    /// Position decides, as each scheme hangs that word on a different conjunct.
    fn coordinator(&self, i: usize, first: usize) -> &str {
        let in_list = |at: usize, dep: &str| {
            let node = self.nodes[at];
            node.dep == dep
                && node
                    .head
                    .is_some_and(|h| self.nodes[h].first_conjunct == first)
        };
        let before = (first..i)
            .rev()
            .find(|&at| in_list(at, "cc") || in_list(at, "conj"));
        let after = || (i + 1..self.nodes.len()).find(|&at| in_list(at, "cc"));
        let word = before
            .filter(|&at| self.nodes[at].dep == "cc")
            .or_else(after);
        word.map_or("and", |at| self.sentence.form(at))
    }

    /// The complement of token `i`, if that is a `be` which heads its clause.
    fn predicate(&self, i: usize) -> Option<usize> {
        let predicate = self.child(i, &["attr", "acomp"])?;
        let is_be = self.sentence.annotation(i).lemma == "be"
            || matches!(
                self.sentence.form(i),
                "be" | "am"
                    | "is"
                    | "are"
                    | "was"
                    | "were"
                    | "been"
                    | "being"
                    | "'s"
                    | "'re"
                    | "'m"
            );
        (is_be && self.child(i, &["expl"]).is_none()).then_some(predicate)
    }
}
