"""Rows for the phrases that do not mean what their words do: `passed away`, `top up`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from heapq import nlargest
from itertools import chain, pairwise
from math import prod
from pathlib import Path

import numpy as np

import wordnet_files as wordnet

from . import reading, teacher
from .regress import Floats, unit
from .retrofit import COMMON_SENSES, SYNONYM_PULL

#: How many phrases are chosen besides those of expressions.tsv, each with all its inflections.
CHOSEN = 1_500
#: A run of words is a candidate if it occurs this often, and this many times more than by chance.
RECURRENCE, COHESION = 6, 100
#: The words of a phrase share its importance, which counts for less in parts than whole.
EMPHASIS = 1.2
#: How many of the commonest words show how a teacher's vectors map to the table's.
EXAMPLES = 20_000
#: A phrase would hide a negation or a count, and one with a pronoun is mostly met by chance.
BARRED = {"no", "not", "never", "nothing", "without", "one", "it", "you", "be"}
ARTICLES = {"a", "an", "the"}
STOPWORDS = set((reading.ROOT / "resources/stopwords/english.txt").read_text().split())


@dataclass
class Phrase:
    """What is known of a base form: its parts of speech, and what means the same."""

    parts: set[str] = field(default_factory=set)
    synonyms: set[str] = field(default_factory=set)
    is_attested: bool = False


@cache
def irregular_verbs() -> dict[str, list[str]]:
    """Return the irregular forms of each verb that has any."""
    found = defaultdict(list)
    for form, base, *_ in map(str.split, wordnet.records("verb.exc")):
        found[base].append(form)
    return found


def forms(base: str, phrase: Phrase, rows: Mapping[str, int]) -> Iterator[str]:
    """Yield a phrase and its inflections. Misspelt ones drop out, since they have no rows."""
    words = base.split()
    yield base
    for part, at in ("v", 0), ("n", len(words) - 1):
        word = words[at]
        heads = [word + "s", re.sub("y$", "i", word) + "es"]
        if part == "v":
            heads += [word.removesuffix("e") + end for end in ("ed", "ing")] + [word + "ing"]
            heads += irregular_verbs().get(word, [])
        for head in heads:
            if part in phrase.parts and head in rows:
                yield " ".join([*words[:at], head, *words[at + 1 :]])


def expressions() -> Iterator[tuple[str, list[str]]]:
    """Yield each line of expressions.tsv: a part of speech, and everyday ways to say one thing."""
    for line in Path(__file__).with_name("expressions.tsv").read_text().splitlines():
        part, members = line.split("\t")
        yield part, members.split(", ")


def is_spelt(words: Sequence[str], rows: Mapping[str, int]) -> bool:
    """Tell whether these are two or three words that have rows, and may stand in a phrase."""
    is_usable = all(word.isalpha() and word in rows and word not in BARRED for word in words)
    return len(words) in (2, 3) and is_usable


def listed(rows: Mapping[str, int]) -> dict[str, Phrase]:
    """Return the phrases of WordNet and expressions.tsv."""
    found: dict[str, Phrase] = defaultdict(Phrase)
    for lemma, senses, attested in wordnet.lemmas():
        words = lemma.split("_")
        # `a battery` and `go to` are nearly always met in their plain sense.
        is_plain = words[0] in ARTICLES or words[-1] == "to" or STOPWORDS.issuperset(words)
        if len(words) > 1 and not is_plain:
            phrase = found[" ".join(words)]
            phrase.parts.add(senses[0][0])
            phrase.is_attested |= attested > 0
            for sense in senses[:COMMON_SENSES]:
                phrase.synonyms.update(word.lower() for word in wordnet.synsets()[sense].words)
    # WordNet's first senses are often not today's, so ours replace them.
    ours: dict[str, Phrase] = defaultdict(lambda: Phrase(is_attested=True))
    for part, members in expressions():
        for member in members:
            ours[member].parts.add(part)
            ours[member].synonyms.update(members)
    return {base: it for base, it in (found | ours).items() if is_spelt(base.split(), rows)}


def runs(sentences: Sequence[list[str]]) -> Counter[str]:
    """Count every run of two or three words."""
    found: Counter[str] = Counter()
    for words in sentences:
        found.update(map(" ".join, pairwise(words)))
        found.update(map(" ".join, zip(words, words[1:], words[2:], strict=False)))
    return found


def collocations(
    seen: Counter[str], sentences: Sequence[list[str]], rows: Mapping[str, int]
) -> Iterator[str]:
    """Yield the runs that start and end with content words, and hold together wherever cut."""
    singles = Counter(chain.from_iterable(sentences))
    total = singles.total()
    for run, count in seen.items():
        words = run.split() if count >= RECURRENCE else []
        if is_spelt(words, rows) and STOPWORDS.isdisjoint((words[0], words[-1])):
            cuts = (run.partition(" ")[::2], run.rpartition(" ")[::2])
            chance = max(prod(singles[part] + seen[part] for part in cut) for cut in cuts) / total
            if count > COHESION * chance:
                yield run


def phrase_rows(
    table: Floats, rows: Mapping[str, int], sentences: Sequence[list[str]], work: Path
) -> dict[str, Floats]:
    """Turn the sum of each phrase's words towards the teachers' vector for it, and its synonyms.

    Those are chosen that this turns furthest, common ones first.
    """

    def taught(texts: Sequence[str]) -> Floats:
        parts = [teacher.embed(name, texts, work) for name in teacher.TEACHERS]
        return np.hstack([*parts, np.ones((len(texts), 1), np.float32)])

    words = [word for word in rows if word.isalpha()][:EXAMPLES]
    known, wanted = taught(words), unit(table[[rows[word] for word in words]])
    ridge = known.T @ known + np.eye(known.shape[1], dtype=np.float32)
    mapping = np.linalg.solve(ridge, known.T @ wanted)

    def meanings(texts: Sequence[str]) -> tuple[Floats, Floats]:
        sums = np.array([table[[rows[word] for word in text.split()]].sum(0) for text in texts])
        return sums, unit(taught(texts) @ mapping)

    phrases, seen = listed(rows), runs(sentences)
    spelt = {base: set(forms(base, phrase, rows)) for base, phrase in phrases.items()}
    inflected = set(chain.from_iterable(spelt.values()))
    for run in collocations(seen, sentences, rows):
        if run not in inflected:
            phrases[run], spelt[run] = Phrase(), {run}
    counts = {base: sum(seen[form] for form in spelt[base]) for base in phrases}
    used = [base for base, phrase in phrases.items() if phrase.is_attested or counts[base]]
    # The reading has words of its own for some, such as `log in`.
    read = zip(used, reading.words(used), strict=True)
    used = [base for base, words in read if words == base.split()]
    sums, wholes = meanings(used)
    vectors = dict(zip([*rows, *used], [*unit(table), *unit(unit(sums) + wholes)], strict=True))

    def pull(base: str) -> Floats:
        others = sorted(phrases[base].synonyms - {base, *base.split()})
        found = [vectors[other] for other in others if other in vectors]
        return SYNONYM_PULL * sum(found, np.zeros_like(table[0])) / (len(found) + 1)

    turned = unit(np.array([vectors[base] + pull(base) for base in used]))
    distance = dict(zip(used, 1 - (unit(sums) * turned).sum(1), strict=True))
    kept = nlargest(CHOSEN, used, lambda base: distance[base] * np.log(2 + counts[base]))
    kept += [member for _, members in expressions() for member in members if member in distance]
    pulls = {form: pull(base) for base in kept for form in sorted(spelt[base])}
    sums, wholes = meanings(list(pulls))
    directions = unit(unit(unit(sums) + wholes) + np.array(list(pulls.values())))
    lengths = EMPHASIS * np.linalg.norm(sums, axis=1, keepdims=True)
    return dict(zip(pulls, directions * lengths, strict=True))
