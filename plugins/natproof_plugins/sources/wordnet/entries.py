"""Finds a phrase in the index, whatever its case and inflection, and weighs its senses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from natproof_kb.wordnet.index import PARTS_OF_SPEECH, Index, Link, Sense, Tie, key
from natproof_plugins.sources.wordnet.hierarchy import Hierarchy
from natproof_plugins.sources.wordnet.inflections import Inflections

CACHED = 8192
# A sense rarer than this excludes nothing.
LEAST_TO_EXCLUDE = 0.1
# A capital makes "Turkey" and "March" likelier as names, but may only begin a sentence.
_CAPITAL = 4
_DEGREES = {"r": "comparative", "t": "superlative"}


class Reading(NamedTuple):
    """A sense of a phrase's base form. Weights run up to 1, which the likeliest sense has.

    `breadth` is its weight as the general term of a pair: "food" has a sense that the corpus never tagged,
    but hundreds of kinds below it. `share` is its part of all the senses with its part of speech.
    """

    base: str
    sense: Sense
    weight: float
    breadth: float
    share: float


class _Weighed(NamedTuple):
    base: str
    sense: Sense
    mass: float
    broad_mass: float


@dataclass(eq=False, slots=True)
class Lemma:
    """A phrase and its readings.

    For a quick refusal, `reach` holds every synset through which it can relate to another, and `families` has
    a bit for each family that it is in.
    """

    word: str
    locative: str
    capital: bool
    degree: str = ""
    readings: list[Reading] = field(default_factory=list)
    synsets: frozenset[int] = frozenset()
    reach: tuple[int, ...] = ()
    families: int = 0


class Entries:
    def __init__(self, index: Index, hierarchy: Hierarchy, tables: Mapping[str, Any]) -> None:
        self._index = index
        self._hierarchy = hierarchy
        self._tables = tables
        self._inflections = Inflections(index.irregular, tables)
        self._function_words = frozenset(tables["function_words"].split())
        self._entry = lru_cache(maxsize=CACHED)(self._read)

    def find(self, phrase: str) -> Lemma | None:
        words = key(phrase).split()
        if not words or (" ".join(words) in self._function_words and not (phrase.isupper() and phrase[1:])):
            return None
        capital = phrase.split()[-1][0].isupper()
        if entry := self._entry(" ".join(words), "", capital):
            return entry
        locative = words.pop(0) if words[0] in self._tables["locatives"] else ""
        if words and words[0] in self._tables["articles"]:
            del words[0]
        return self._entry(" ".join(words), locative, capital) if words else None

    def _read(self, word: str, locative: str, capital: bool) -> Lemma | None:
        senses: dict[str, list[Sense]] = {}
        by_pos: dict[str, list[_Weighed]] = defaultdict(list)
        for pos in "n" if locative else PARTS_OF_SPEECH:
            for base in self._inflections.bases(word, pos):
                if base not in senses:
                    senses[base] = self._index.senses(base)
                for rank, sense in enumerate([s for s in senses[base] if s.pos == pos], 1):
                    # A name has no plural: "Ares" is not two of anything.
                    if base == word or not (sense.proper and self._hierarchy.is_instance(sense.synset)):
                        by_pos[pos].append(self._weigh(base, sense, rank, capital))
        if not by_pos:
            return None
        entry = Lemma(word, locative, capital)
        totals = {pos: sum(weighed.mass for weighed in found) for pos, found in by_pos.items()}
        for pos, total in totals.items():
            # The other phrase says much about the part of speech, so a rare one costs less than a rare sense.
            prior = (total / max(totals.values())) ** 0.45
            top = max(weighed.mass for weighed in by_pos[pos])
            entry.readings += (
                Reading(base, sense, prior * mass / top, prior * min(broad / top, 1), mass / total)
                for base, sense, mass, broad in by_pos[pos]
            )
        self._set_degree(entry)
        self._set_reach(entry)
        return entry

    def _weigh(self, base: str, sense: Sense, rank: int, capital: bool) -> _Weighed:
        """Most senses were never tagged. Then order decides, and whether the synset goes by this word."""
        name = self._index.name(sense.synset)
        heads = name == base or name.endswith(f" {base}")
        mass = sense.tagged + (2.0 if heads else 0.7) / rank**0.5
        if sense.proper:
            mass *= _CAPITAL if capital else 1 / _CAPITAL
        return _Weighed(base, sense, mass, mass + heads * self._index.size(sense.synset) / 4)

    def _set_degree(self, entry: Lemma) -> None:
        """Keep "bigger" from matching "large": it is one word with "big" only to WordNet."""
        best = max(entry.readings, key=lambda reading: reading.weight)
        graded = [r for r in entry.readings if r.sense.pos in "ar" and r.base != entry.word]
        if graded and best.sense.pos in "ar":
            entry.degree = _DEGREES.get(entry.word[-1], _DEGREES["r"])
        else:
            entry.readings = [reading for reading in entry.readings if reading not in graded]

    def _set_reach(self, entry: Lemma) -> None:
        index, hierarchy = self._index, self._hierarchy
        entry.synsets = frozenset(reading.sense.synset for reading in entry.readings)
        reach, classes = set(entry.synsets), set[int]()
        for reading in entry.readings:
            number, synset, pos, *_ = reading.sense
            reach.update(hierarchy.above(synset), index.neighbours(number))
            if pos == "a":
                reach.update(opposite for _, opposite in opposites(index, synset))
            if entry.locative:
                reach.update(hierarchy.wholes(synset))
            if pos in "na" and reading.weight >= LEAST_TO_EXCLUDE:
                classes.update(hierarchy.above(synset), [synset])
        entry.reach = tuple(reach)
        numbers = {family.number for family, _ in hierarchy.memberships(classes)}
        entry.families = sum(1 << number for number in numbers)


def opposites(index: Index, synset: int) -> Iterator[tuple[int, int]]:
    """An adjective's head synset, which may be itself, with each antonym of that head's first word."""
    for head in [target for link, target in index.links(synset) if link == Link.SATELLITE] or [synset]:
        for sense in index.senses(index.name(head)):
            if sense.synset == head:
                antonyms = (other for tie, other in index.ties(sense.number) if tie == Tie.ANTONYM)
                yield from ((head, index.sense(other).synset) for other in antonyms)
