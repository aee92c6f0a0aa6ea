"""Rebuilds resources/reading/thesaurus.tsv from WordNet 3.0 (Debian's wordnet-base).

Usage, in resources/build: python3 -m same.thesaurus

A row is a word, its commonest class, its synonyms and its antonyms. Besides WordNet's classes
there are `p` for a proper name and `k` for a natural kind.
Only common senses count: `sts_align` can afford loose synonyms, but a merge cannot.
"""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from wordnet_files import Sense, lemmas, records, synsets

OUTPUT = Path(__file__).resolve().parents[2] / "reading" / "thesaurus.tsv"
COMMON_SENSES = 2
#: WordNet splits the senses of phrasal verbs finely, and seldom knows which is commonest.
PHRASAL_SENSES = 4

#: Animals, parts of the body, foods, phenomena, plants and substances. Two artefacts with close
#: vectors, such as `jail` and `prison`, are as often one thing.
NATURAL_KINDS = {5, 8, 13, 19, 20, 27}

Relation = dict[str, set[str]]


@cache
def senses() -> dict[str, dict[str, list[Sense]]]:
    """The senses of each word and two-word phrase by class, the commonest first."""
    found: dict[str, dict[str, list[Sense]]] = defaultdict(dict)
    for word, each, _ in lemmas():
        if word.replace("_", "", 1).isalpha():
            found[word][each[0][0]] = each
    return dict(found)


@cache
def uses() -> Counter[tuple[str, str]]:
    """How often WordNet's tagged texts use each word in each class."""
    counts: Counter[tuple[str, str]] = Counter()
    for key, _, count in map(str.split, records("cntlist.rev")):
        word, _, kind = key.partition("%")
        counts[word, "nvara"[int(kind[0]) - 1]] += int(count)
    return counts


def word_class(word: str) -> str:
    by_class = senses()[word]
    if not any(word in synsets()[sense].words for each in by_class.values() for sense in each):
        return "p"
    return max(by_class, key=lambda letter: (uses()[word, letter], len(by_class[letter])))


def is_natural_kind(word: str) -> bool:
    """Whether it is a noun whose first sense is a natural kind."""
    return (
        "_" not in word
        and word_class(word) == "n"
        and synsets()[senses()[word]["n"][0]].category in NATURAL_KINDS
    )


@cache
def common(word: str, depth: int = COMMON_SENSES) -> list[Sense]:
    """The first senses of each class that has a fair share of the word's uses."""
    by_class = senses().get(word, {})
    most = max((uses()[word, letter] for letter in by_class), default=0)
    kept = (each for letter, each in by_class.items() if 8 * uses()[word, letter] >= most)
    return [sense for each in kept for sense in each[:depth]]


def members(sense: Sense, depth: int = COMMON_SENSES) -> set[str]:
    """The words for which this is a common sense."""
    words = (word.lower() for word in synsets()[sense].words)
    return {word for word in words if sense in common(word, depth)}


def targets(sense: Sense, symbol: str) -> list[Sense]:
    return [target for kind, target, _, _ in synsets()[sense].pointers if kind == symbol]


def is_phrasal_verb(word: str) -> bool:
    return "_" in word and "v" in senses()[word]


def relations() -> tuple[Relation, Relation]:
    """Synonyms and antonyms. An adjective is also opposed to what resembles its antonym.

    An adverb takes after its adjective.
    """
    synonyms: Relation = defaultdict(set)
    antonyms: Relation = defaultdict(set)
    for sense, synset in synsets().items():
        for word in members(sense, 1):
            synonyms[word] |= members(sense) - {word}
        # A phrase leaves little doubt about which sense of a word is meant.
        phrases = {word for word in members(sense, 1) if "_" in word}
        for phrase in phrases | set(filter(is_phrasal_verb, members(sense, PHRASAL_SENSES))):
            synonyms[phrase] |= members(sense, PHRASAL_SENSES) - {phrase}
        for symbol, target, start, end in synset.pointers:
            if symbol == "\\" and sense[0] == "a" and synset.words[0][0].isupper():
                # `Danish` may stand for `Denmark`.
                for word in members(sense):
                    synonyms[word] |= members(target) - {word}
            if symbol == "!":
                word, other = synset.words[start - 1], synsets()[target].words[end - 1]
                antonyms[word.lower()].add(other.lower())
                similar = (members(each, 1) for each in targets(target, "&"))
                familiar = {w for each in similar for w in each if uses()[w, "a"] > 1}
                for member in members(sense, 1):
                    antonyms[member] |= members(target, 1) | familiar
    for adjective, opposites in list(antonyms.items()):
        if f"{adjective}ly" in senses():
            antonyms[f"{adjective}ly"] |= {f"{w}ly" for w in opposites if f"{w}ly" in senses()}
    return synonyms, antonyms


def is_familiar(word: str) -> bool:
    """Whether it is a word of the tagged texts, or a short one such as `atm`."""
    return len(word) <= 4 or any(uses()[word, letter] for letter in "nvar")


def main() -> None:
    synonyms, antonyms = relations()
    with OUTPUT.open("w") as out:
        for word in sorted(senses()):
            opposite = {other for other in antonyms[word] if other.isalpha()} - {word}
            # The row of a phrase pairs it with words both ways round.
            alike = {other for other in synonyms[word] if "_" in word or "_" not in other}
            letter = "k" if is_natural_kind(word) else word_class(word)
            row = [letter, *(" ".join(sorted(s)) for s in (alike, opposite))]
            if "_" in word:
                is_of_use = (
                    is_phrasal_verb(word) or row[0] != "p" and any(map(is_familiar, synonyms[word]))
                )
            else:
                is_of_use = row != ["n", "", ""]
            if is_of_use:
                print("\t".join([word, *row]).rstrip(), file=out)


if __name__ == "__main__":
    main()
