//! What the head is told about a pair, each thing under its name.
//!
//! Only `+ - * /` and roots are used, so every CPU gets the same bits.

/// Declares a struct of named features, with their names and values in the order of its fields.
macro_rules! features {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Default, Clone, Copy)]
        pub(crate) struct $name {
            $($(#[$about])* pub $field: f32),*
        }

        impl $name {
            const NAMES: &[&str] = &[$(stringify!($field)),*];

            #[inline]
            fn values(&self) -> [f32; Self::NAMES.len()] {
                [$(self.$field),*]
            }
        }
    };
}

features! {
    /// What one text has that the other lacks. A word counts by how far its partner, if any, is from it.
    Surplus {
        /// The weight of all its words, and how many have content.
        weight, content,
        /// The weight that is missing by link, by best cosine, and by the cosine with the other text.
        missing, uncovered, novel,
        /// The first two as shares of the text.
        missing_share, uncovered_share,
        /// The most and the second most that one word adds to `missing`, and the most to `uncovered`.
        worst, second_worst, worst_uncovered,
        /// The weight of plain words with no partner at all, by part of speech.
        nouns, verbs, adjectives, adverbs,
        /// Words with no sure partner, by kind.
        light, narrowing, intentions, names, literals, unknown, numbers, times, signs, negators,
        modals, questions, conjunctions, prepositions, persons, pronouns, fillers, helpers,
        /// Words that the other text has too, but less often.
        echoes,
        /// Left-over weight before a matched noun, after a preposition, and in clauses of its own.
        qualifiers, adjuncts, clauses,
        /// Such clauses that ask something.
        requests,
        /// Further things that it joins on with `and`, `or` or `then`.
        joined,
        /// Separate places at which it has content that the other lacks.
        places,
        /// The longest run of left-over content words.
        run,
        /// Whether its first and its last content word are left over.
        opener, closer,
    }
}

features! {
    /// What is true of the two texts together.
    Pair {
        /// 1 less the cosine of the summed vectors, and of those of the words with no equal.
        apart, rest_apart,
        /// The weight of the equal words, and the greatest of one.
        shared, heaviest_shared,
        /// Equal names, figures and past forms, which mark a report of facts; and names that moved.
        shared_names, shared_figures, shared_past, moved_names,
        /// Links, by relation.
        typos, synonyms, similar, opposed,
        /// The farthest of the synonyms and of the merely similar words.
        farthest_synonym, farthest_similar,
        /// The heaviest different words that fill one slot: any, nouns, verbs and the rest.
        replaced, replaced_noun, replaced_verb, replaced_other,
        /// The same, of words whose neighbours on both sides are partners; and where either is
        /// a word that both texts have elsewhere.
        replaced_exactly, replaced_by_echo,
        /// Prepositions, pronouns, modal verbs and conjunctions that fill one slot and differ.
        replaced_preposition, replaced_pronoun, replaced_modal, replaced_conjunction,
        /// Equal words that differ in number, and in tense.
        renumbered, retensed,
        /// Content words whose neighbours are all new, and the share of links that break a run.
        strays, broken,
        /// See [`Order`](super::rules::findings::Order).
        blocks, crossings, exchanged, alike, crossed_cosine, carried, remarked, least_moved, most_moved,
        /// See [`Swap`](super::rules::findings::Swap).
        swaps_in_list, swaps_carried, swaps_mutual, swaps_in_compound, swaps_in_apposition,
        swaps_of_voice, swaps_reworded, swaps_loose, swaps_of_roles,
        /// Conflicts, by kind.
        negation, number, time, name, antonym, roles,
        /// Only one asks `why`; each has another question word; only one has any.
        one_asks_why, other_question, one_has_question,
        /// One asks `whether` where the other has a question word; only one asks at all; both do.
        whether_against_what, one_states, both_ask,
        /// Only one asks how to do it, whether it is allowed, or whether it is needed.
        one_asks_method, one_asks_leave, one_asks_need,
        /// How many more things one asks for, and how many of `when`, `where` and the like only one asks.
        more_asks, more_wanted,
        /// Whether the one that does not ask denies something, as a complaint does.
        complaint,
        /// Whether one side is empty, since the rest of the texts is shared.
        one_sided,
        /// Only one asks `who`, asks for a figure, has an `or`, or leaves something out.
        one_asks_who, one_tallies, one_has_or, one_excludes,
        /// The weight of the verbs that open a command, as far as they have no partner.
        commands,
    }
}

/// How many features a pair has.
pub const INPUTS: usize = 2 * Surplus::NAMES.len() + Pair::NAMES.len();

/// How many of them the first release's API gives.
pub const FEATURES: usize = 132;

/// The features of a pair. None is negative.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Features {
    /// The text with more missing comes first.
    pub sides: [Surplus; 2],
    pub pair: Pair,
}

impl Features {
    /// The head is given their roots, since the first of anything matters most.
    #[inline]
    pub fn roots(&self) -> [f32; INPUTS] {
        let mut roots = [0.0; INPUTS];
        let (sides, pair) = roots.split_at_mut(2 * Surplus::NAMES.len());
        sides.copy_from_slice(self.sides.each_ref().map(Surplus::values).as_flattened());
        pair.copy_from_slice(&self.pair.values());
        roots.map(|value| value.max(0.0).sqrt())
    }
}

/// The name of each feature, in order.
pub fn feature_names() -> impl Iterator<Item = String> {
    let side = |side| {
        Surplus::NAMES
            .iter()
            .map(move |name| format!("{side}.{name}"))
    };
    side("more")
        .chain(side("less"))
        .chain(Pair::NAMES.iter().map(|&name| name.into()))
}
