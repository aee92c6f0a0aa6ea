"""Small edits of a sentence: some keep what it says, and some change it.

An edit returns None where it does not apply.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from random import Random
from string import ascii_lowercase

from wordnet_files import Sense

from . import thesaurus

Edit = Callable[[Random, str], str | None]

RESOURCES = thesaurus.OUTPUT.parent
STOPWORDS = set((RESOURCES.parent / "stopwords" / "english.txt").read_text().split())
STOPWORDS |= {"would", "could", "best", "good", "way", "ways", "get", "one", "really", "ever"}
NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
RESPELLINGS = [
    *[
        (f"{word} not", f"{word}n't")
        for word in ["do", "does", "did", "is", "are", "was", "has", "have", "could"]
    ],
    *[(word, str(value)) for value, word in enumerate(NUMBERS) if value > 1],
    *zip(["I am", "it is", "What is", "we will"], ["I'm", "it's", "What's", "we'll"], strict=True),
    *[("can't", "cant"), ("don't", "dont"), ("and", "&"), ("How do I", "How can I")],
    *[("20", "twenty"), ("100", "a hundred"), ("250", "two hundred and fifty"), ("first", "1st")],
    *[("500", "five hundred"), ("64", "sixty-four"), ("1000", "one thousand")],
]
CONTRASTS = ["Why When Where Who", "How Why Who", "why when where who", "behind near under"]
CONTRASTS += ["during after without", "with against despite", "he we they you", "must may cannot"]
CONTRASTS += ["over beside inside", "his our their", "because if until", "and or"]
OPENINGS = ["Hi, ", "Hello. ", "So ", "Actually, ", "Good morning, ", "Sorry, ", "I think ", "OK, "]
CLOSINGS = [" Thanks", " Thank you!", " Any ideas?", " Please help.", " Cheers"]
GIVING = ["gave", "handed", "offered", "showed", "lent", "sold", "mailed", "promised"]
OWNERS = ["neighbour", "sister", "manager", "client", "partner", "father", "tenant", "child"]
#: The seeds of the edits that take a clause from another sentence.
DONORS: list[str] = []


@cache
def listed(opposed: bool) -> dict[str, list[str]]:
    """The synonyms or antonyms of each word in `related.txt`."""
    found: dict[str, list[str]] = defaultdict(list)
    for line in (RESOURCES / "related.txt").read_text().splitlines():
        if not line.startswith("#") and ("|" in line) == opposed:
            sides = [side.split() for side in line.split("|" if opposed else " ")]
            for side in sides:
                for word in side:
                    found[word] += [w for other in sides if other is not side for w in other]
    return dict(found)


def first_sense(word: str) -> Sense:
    classes = thesaurus.senses()[word]
    return classes.get(thesaurus.word_class(word), next(iter(classes.values())))[0]


def is_familiar(word: str) -> bool:
    return any(thesaurus.uses()[word, letter] for letter in "nvar")


def is_noun(word: str) -> bool:
    return word in thesaurus.senses() and thesaurus.word_class(word) == "n"


@cache
def synonyms(word: str) -> list[str]:
    close = thesaurus.members(first_sense(word), 1) if word in thesaurus.senses() else set()
    familiar = (w for w in close - {word} if is_familiar(w))
    return sorted(w.replace("_", " ") for w in familiar) + listed(opposed=False).get(word, [])


@cache
def siblings(word: str) -> list[str]:
    """Other things of the same kind, such as `cat` for `dog`."""
    if word not in thesaurus.senses() or first_sense(word)[0] != "n":
        return []
    sense = first_sense(word)
    parents = thesaurus.targets(sense, "@") + thesaurus.targets(sense, "@i")
    kin = (s for p in parents for symbol in ("~", "~i") for s in thesaurus.targets(p, symbol))
    words = {w for other in kin if other != sense for w in thesaurus.members(other, 1)}
    return sorted(w for w in words - set(synonyms(word)) - {word} if is_familiar(w) and w.isalpha())


@cache
def familiar(letter: str) -> list[str]:
    uses = thesaurus.uses()
    return [
        w for w in thesaurus.senses() if uses[w, letter] > 3 and w not in STOPWORDS and w.isalpha()
    ]


def replace(rng: Random, text: str, options: Callable[[str], list[str]]) -> str | None:
    """Replaces one content word by one of its options."""
    words = [
        m for m in re.finditer(r"\b[A-Za-z]{3,}\b(?!')", text) if m[0].lower() not in STOPWORDS
    ]
    rng.shuffle(words)
    for word in words:
        if choices := options(word[0].lower()):
            new = rng.choice(choices)
            new = new.capitalize() if word[0][0].isupper() else new
            return text[: word.start()] + new + text[word.end() :]
    return None


def typo(rng: Random, text: str) -> str | None:
    def slips(word: str) -> list[str]:
        at = rng.randrange(1, len(word) - 1)
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        middles = ["", letter * 2, rng.choice(ascii_lowercase)]
        made = [head + middle + tail for middle in middles] + [head + tail[0] + letter + tail[1:]]
        return [slip for slip in made if len(word) > 4 and slip not in thesaurus.senses()]

    return replace(rng, text, slips)


def synonym(rng: Random, text: str) -> str | None:
    return replace(rng, text, synonyms)


def deny_opposite(rng: Random, text: str) -> str | None:
    """Writes `not fair` for `unfair`."""
    found = re.search(r"\b(?:un|in|im|dis)(\w{4,})\b", text)
    if (
        found
        and "a" in thesaurus.senses().get(found[1], {})
        and "a" in thesaurus.senses().get(found[0], {})
    ):
        return text.replace(found[0], f"not {found[1]}", 1)
    return None


def respell(rng: Random, text: str) -> str | None:
    for pair in rng.sample(RESPELLINGS, len(RESPELLINGS)):
        old, new = rng.sample(pair, 2)
        if f" {old} " in f" {text} ":
            return f" {text} ".replace(f" {old} ", f" {new} ", 1).strip()
    return None


def recase(rng: Random, text: str) -> str:
    bare = text.rstrip(".?!") + rng.choice(["", "!", "..."] if text[-1] != "?" else ["", "??"])
    return rng.choice([bare.lower(), bare.upper(), bare.title(), bare])


def pad(rng: Random, text: str) -> str:
    return rng.choice([rng.choice(OPENINGS) + text, text + rng.choice(CLOSINGS)])


def clip(rng: Random, text: str) -> str | None:
    """Leaves out the small words, as headlines and titles do."""
    small = rng.choice([r"the|an?", r"the|an?|is|are", r"the|an?|that|has|have been"])
    clipped = re.sub(rf"\b({small}) (?=\w)", "", text, flags=re.IGNORECASE)
    return clipped if clipped != text else None


def passive(rng: Random, text: str) -> str | None:
    thing = r"(?:the|a|his|her|their|\d+) \w+|[A-Z]\w+"
    parts = re.fullmatch(rf"(The \w+|[A-Z]\w+) (\w+ed) ({thing})( (?:in|at|on) [\w ]+)?\.", text)
    if not parts or parts[1].lower() in STOPWORDS:
        return None
    ends = rng.sample([f" by {parts[1].replace('The ', 'the ')}", parts[4] or ""], 2)
    verb = f"{rng.choice(['was', 'was', 'has been'])} {parts[2]}"
    return f"{parts[3][0].upper()}{parts[3][1:]} {verb}{''.join(ends)}."


def dative(rng: Random, text: str) -> str | None:
    verbs = "|".join(GIVING)
    turned = re.sub(rf"\b({verbs}) (the \w+) to (the \w+|[A-Z]\w+)", r"\1 \3 \2", text, count=1)
    return turned if turned != text else None


def possessive(rng: Random, text: str) -> str | None:
    form = rng.choice([r"the \2's \1", r"the \2 \1"])
    turned = re.sub(r"\bthe (\w+) of (?:the|a|my) (\w+)(?=[.?]?$| is| was)", form, text, count=1)
    return turned if turned != text else None


def front_clause(rng: Random, text: str) -> str | None:
    parts = re.fullmatch(r"([^,.?]{10,}) ((?:when|if|because|after|while) [^,.?]{6,})([.?]?)", text)
    return parts and f"{parts[2].capitalize()}, {text[0].lower()}{parts[1][1:]}{parts[3]}"


def reorder_list(rng: Random, text: str) -> str | None:
    items = rng.choice(
        [r"(\w{4,}) (and|or) (\w{4,})", r"(\w{3,} (?:\w{3,}s)) (and|or) (\w{3,} \w{3,}s)"]
    )
    swapped = re.sub(rf"\b{items}(?=[.?]?$)", r"\3 \2 \1", text)
    return swapped if swapped != text else None


def move_adverbial(rng: Random, text: str) -> str | None:
    parts = re.fullmatch(r"(.{12,}) ((?:in|at|after|during|before) (?:the )?\w+)([.?]?)", text)
    return parts and f"{parts[2].capitalize()}, {text[0].lower()}{parts[1][1:]}{parts[3]}"


def invert(rng: Random, text: str) -> str | None:
    parts = re.fullmatch(r"((?:The )?\w+) (is|was) (the \w+(?: \w+)? of [\w ]+)\.", text)
    return parts and f"T{parts[3][1:]} {parts[2]} {parts[1].replace('The ', 'the ')}."


def sibling(rng: Random, text: str) -> str | None:
    return replace(rng, text, siblings)


def other_word(rng: Random, text: str) -> str | None:
    return replace(
        rng, text, lambda w: familiar(first_sense(w)[0]) if w in thesaurus.senses() else []
    )


def antonym(rng: Random, text: str) -> str | None:
    return replace(rng, text, lambda word: listed(opposed=True).get(word, []))


def unknown_word(rng: Random, text: str) -> str | None:
    made = "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
    return replace(rng, text, lambda word: [made, f"{made} {word}"])


def add_clause(rng: Random, text: str) -> str | None:
    donor, body = rng.choice(DONORS).rstrip(".?! "), text.rstrip(".?! ")
    phrase = re.search(r" (in|at|for|with|on|from|when|if|without) \w+ \w+( \w+)?$", donor)
    joined = (
        f" {rng.choice(['and', 'and', 'but', 'because', 'unless'])} {donor[0].lower()}{donor[1:]}"
    )
    return body + (phrase[0] if phrase else joined) + text[len(body) :]


def add_action(rng: Random, text: str) -> str:
    body, joiner = text.rstrip(".?! "), rng.choice([" and", " and", ", then", " and then"])
    action = f"{rng.choice(familiar('v'))} {rng.choice(['it', 'them', 'the result'])}"
    return f"{body}{joiner} {action}{text[len(body) :]}"


def echo(rng: Random, text: str) -> str | None:
    """Puts one of the text's own nouns in the place of another."""
    nouns = sorted(
        {w for w in re.findall(r"\b[a-z]{4,}\b", text) if w not in STOPWORDS and is_noun(w)}
    )
    return replace(
        rng, text, lambda word: [w for w in nouns if w[:4] != word[:4]] * (word in nouns)
    )


def add_sentence(rng: Random, text: str) -> str:
    question = f"{rng.choice(['Where', 'When', 'How much', 'Who'])} {rng.choice(['is', 'was'])} {rng.choice(['that', 'the ' + rng.choice(familiar('n'))])}?"
    body = text if text[-1] in ".?!" else text + "."
    return " ".join([body, rng.choice([rng.choice(DONORS), question])])


def ask_why(rng: Random, text: str) -> str | None:
    is_closed = re.match(r"(Is|Are|Was|Do|Does|Did|Has|Have) (?!you)", text)
    word = rng.choice(["Why", "Why", "When", "Where"])
    return is_closed and f"{word} {text[0].lower()}{text[1:]}"


def negate(rng: Random, text: str) -> str | None:
    negated = re.sub(r"\b(is|are|was|were|has|can|will|should) (?!not)", r"\1 not ", text, count=1)
    return negated if negated != text else None


def renumber(rng: Random, text: str) -> str | None:
    changed = re.sub(r"\d+", lambda old: str(int(old[0]) + rng.randint(1, 9)), text, count=1)
    return changed if changed != text else None


def small_word(rng: Random, text: str) -> str | None:
    """Asks another question, or changes a preposition for one that means something else."""
    group = rng.choice(CONTRASTS).split()
    found = re.search(rf"\b({'|'.join(group)})\b", text)
    return found and text.replace(found[0], rng.choice([w for w in group if w != found[0]]), 1)


def qualify(rng: Random, text: str) -> str | None:
    """Puts a word before a noun, which narrows it."""
    return replace(
        rng, text, lambda word: [f"{rng.choice(familiar(rng.choice('na')))} {word}"] * is_noun(word)
    )


def quantify(rng: Random, text: str) -> str | None:
    """Puts a quantifier before a plural that has no determiner, or in the place of `the`."""
    word = rng.choice(["most", "some", "only", "few", "several", "other", "half the", "both"])
    changed = re.sub(r"(?:^|\b[Tt]he )(?=\w{3,}[^s\W]s\b)", f"{word} ", text, count=1)
    return changed if changed != text else None


def lengthen_list(rng: Random, text: str) -> str | None:
    item = f"{rng.choice(['', 'a ', 'the '])}{rng.choice(familiar('n'))}"
    longer = re.sub(r"(?<=\w) (and|or) (?=(?:an? |the )?\w+\W*$)", rf", {item} \1 ", text, count=1)
    return longer if longer != text else None


def add_owner(rng: Random, text: str) -> str | None:
    owned = re.sub(r"\b([Mm]y|[Tt]he|[Oo]ur) ", rf"\1 {rng.choice(OWNERS)}'s ", text, count=1)
    return owned if owned != text else None


def swap_roles(rng: Random, text: str) -> str | None:
    nouns = list(re.finditer(r"(?<=the )\w+", text))
    if len(nouns) != 2 or nouns[0][0] == nouns[1][0] or re.search(r"\b(and|or|is|with)\b", text):
        return None
    words = iter([nouns[1][0], nouns[0][0]])
    return re.sub(r"(?<=the )\w+", lambda _: next(words), text)


KEEPING: list[Edit] = [typo, typo, synonym, synonym, synonym, respell, respell, recase, pad]
KEEPING += [deny_opposite] * 6
KEEPING += [
    clip,
    *[reorder_list, move_adverbial, passive, possessive, front_clause, invert, dative] * 6,
]
CHANGING: list[Edit] = [sibling, sibling, sibling, other_word, other_word, antonym, unknown_word]
CHANGING += [add_clause, add_clause, add_sentence, negate, renumber, swap_roles, swap_roles]
CHANGING += [small_word, small_word, qualify, add_action, echo, *[ask_why] * 3]
CHANGING += [quantify, lengthen_list, lengthen_list, add_owner]


def clause(rng: Random) -> str:
    """A made-up report of who did what, since few real sentences are plain enough to turn round."""

    def thing() -> str:
        name = "".join(rng.choice("bdklmnrst") + rng.choice("aeiou") for _ in range(2)).title()
        nouns = rng.choices(familiar("n"), k=2)
        listed = " and ".join(f"{rng.choice(familiar('a'))} {rng.choice(nouns)}s" for _ in nouns)
        return rng.choice([name, name, f"the {nouns[0]}", f"the {nouns[1]}", listed])

    verb = f"{rng.choice(familiar('v')).removesuffix('e')}ed"
    gift = f"{rng.choice(GIVING)} the {rng.choice(familiar('n'))} to"
    place = rng.choice(["", f" {rng.choice(['in', 'at', 'on'])} {thing()}"])
    text = f"{thing()} {rng.choice([verb, verb, gift])} {thing()}{place}."
    return text[0].upper() + text[1:]


def apply(rng: Random, edits: list[Edit], text: str) -> str:
    """Makes one of the edits that apply."""
    while True:
        if edited := rng.choice(edits)(rng, text):
            return edited


def generate(rng: Random, sentences: list[str], count: int) -> list[tuple[float, str, str]]:
    """Labelled minimal pairs from the sentences.

    Either kind gets harmless edits, so that their presence tells the head nothing.
    """
    DONORS[:] = sentences
    pairs = []
    for _ in range(count):
        is_same, source = rng.random() < 0.45, rng.random()
        if source < 0.01:
            is_same, (a, b) = False, rng.sample(sorted(STOPWORDS), 2)
        else:
            a = rng.choice(sentences)
            if source > 0.92:
                a = " ".join(a.split()[-rng.randint(1, 3) :])
            b = a if is_same else apply(rng, CHANGING, a)
        for _ in range(rng.choice([0, 0, 1]) if a != b else rng.choice([1, 1, 2, 3])):
            a = apply(rng, KEEPING, a)
        pairs.append((float(is_same), a, b))
    return pairs


def spoil(rng: Random, paraphrases: list[tuple[str, str]]) -> list[tuple[float, str, str]]:
    """Changes one of each two paraphrases, so that a real difference hides among harmless ones."""
    DONORS[:] = [text for pair in paraphrases for text in pair]
    pairs = (rng.sample(pair, 2) for pair in paraphrases)
    return [(0.0, a, apply(rng, CHANGING, b)) for a, b in pairs]
