"""The rules that relate two entries. Each rule scores what it finds, and the best finding is the answer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import permutations
from math import sqrt
from typing import Any, NamedTuple

from natproof import NatOp, Relation
from natproof_kb.wordnet.index import Index, Link, Tie
from natproof_plugins.sources.wordnet.entries import LEAST_TO_EXCLUDE, Lemma, Reading, opposites
from natproof_plugins.sources.wordnet.hierarchy import Family, Hierarchy

# A finding that rests on senses rarer than this is dropped: "dog" is 0.008 as a sausage.
_FLOOR = 0.02
# One that is likelier than this keeps the commoner senses from excluding each other.
_PLAUSIBLE = 0.15
# Two phrases exclude each other only if this share of the ways to read them do, or half of it and
# the likeliest way.
_EXCLUDED_SHARE = 0.6
# Or if a family lists both, and then this is the likelihood of those senses.
_LISTED = 0.5


class SenseRelation(NamedTuple):
    """`likelihood` is that of the senses, and `trust` that of the rule when the senses are right."""

    op: NatOp
    reason: str
    likelihood: float
    trust: float

    @property
    def confidence(self) -> float:
        return round(self.trust * (0.45 + 0.55 * sqrt(self.likelihood)), 3)


class Rules:
    def __init__(self, index: Index, hierarchy: Hierarchy, tables: Mapping[str, Any]) -> None:
        self._index = index
        self._hierarchy = hierarchy
        antonyms = tables["antonyms"]
        self._negations, self._compatible = _pairs(antonyms["negations"]), _pairs(antonyms["compatible"])
        self._everyday = {a: b for pair in _pairs(antonyms["everyday"]) for a, b in permutations(pair)}
        self._negating: list[list[str]] = antonyms["negating"]
        self._compatible_topics = frozenset(antonyms["compatible_topics"])
        self._loose_kinds = _pairs(tables["loose_kinds"])
        self._judge = lru_cache(maxsize=2048)(self._best)

    def relate(self, claim: Lemma, evidence: Lemma) -> Relation | None:
        if (
            evidence.synsets.isdisjoint(claim.reach)
            and claim.synsets.isdisjoint(evidence.reach)
            and not claim.families & evidence.families
        ):
            return None
        return self._judge(claim, evidence)

    def _best(self, claim: Lemma, evidence: Lemma) -> Relation | None:
        if (claim.locative, claim.degree) != (evidence.locative, evidence.degree):
            return None
        # Asking in one order, and turning the answer round, makes converse answers agree in a tie too.
        one, other = sorted((claim, evidence), key=lambda entry: (entry.word, entry.capital))
        findings = [
            *self._synonyms(one, other),
            *self._kinds(one, other),
            *(f._replace(op=f.op.converse) for f in self._kinds(other, one)),
            *self._tied(one, other),
            *self._listed_opposites(one, other),
            *self._indirect_antonyms(one, other),
            *self._indirect_antonyms(other, one),
        ]
        findings = [finding for finding in findings if finding.likelihood >= _FLOOR]
        # A bowler is a person, but is no less a hat. A snake is too seldom a person for that.
        if all(f.likelihood < _PLAUSIBLE for f in findings if f.op is not NatOp.ALTERNATION):
            findings += self._exclusions(one, other)
        if not findings:
            return None
        best = max(findings, key=lambda finding: finding.confidence)
        return Relation(best.op if one is claim else best.op.converse, best.reason, best.confidence)

    def _synonyms(self, one: Lemma, other: Lemma) -> Iterator[SenseRelation]:
        for a, b in _readings(one, other):
            if a.sense.synset == b.sense.synset and frozenset((a.base, b.base)) not in self._compatible:
                same = a.base == b.base
                reason = f"forms of {_shown(a)}" if same else f"{_shown(a)} is a synonym of {_shown(b)}"
                yield SenseRelation(NatOp.EQUIVALENT, reason, a.weight * b.weight, 0.99 if same else 0.97)

    def _kinds(self, general: Lemma, specific: Lemma) -> Iterator[SenseRelation]:
        reached = general.synsets.intersection(specific.reach)
        for wide, narrow in _readings(general, specific) if reached else ():
            top, bottom = wide.sense.synset, narrow.sense.synset
            loose = frozenset((wide.base, narrow.base)) in self._loose_kinds
            if wide.base == narrow.base or top not in reached or loose:
                continue
            links = set(self._index.links(bottom))
            if top in self._hierarchy.above(bottom):
                named = self._hierarchy.is_instance(bottom)
                verb = "is a way to" if narrow.sense.pos == "v" else "is a kind of"
                verb, trust = ("is an instance of", 0.95) if named else (verb, 0.97)
            elif specific.locative and top in self._hierarchy.wholes(bottom):
                verb, trust = "is part of", 0.95
            elif (Link.SATELLITE, top) in links and self._index.name(top) == wide.base:
                verb, trust = "is a way of being", 0.8
            elif (Link.ENTAILS, top) in links:
                verb, trust = "entails", 0.7
            else:
                continue
            reason = f"{_shown(narrow)} {verb} {_shown(wide)}"
            yield SenseRelation(NatOp.SPECIFIC, reason, narrow.weight * wide.breadth, trust)

    def _tied(self, one: Lemma, other: Lemma) -> Iterator[SenseRelation]:
        readings = {reading.sense.number: reading for reading in other.readings}
        for a in one.readings:
            for tie, target in self._index.ties(a.sense.number):
                if (b := readings.get(target)) is None:
                    continue
                if tie == Tie.ANTONYM:
                    yield from self._antonyms(a, b, graded=bool(one.degree))
                # Within one part of speech a derived word means something else: "music", "musician".
                elif a.sense.pos != b.sense.pos and not (a.base.endswith("ee") or b.base.endswith("ee")):
                    reason = f"{_shown(a)} and {_shown(b)} are forms of one root"
                    yield SenseRelation(NatOp.EQUIVALENT, reason, a.weight * b.weight, 0.7)

    def _antonyms(self, a: Reading, b: Reading, *, graded: bool) -> Iterator[SenseRelation]:
        pair, likelihood = frozenset((a.base, b.base)), a.weight * b.weight
        if pair in self._compatible or self._index.topic(a.sense.synset) in self._compatible_topics:
            return
        stem, longer = sorted(pair, key=len) if len(pair) == 2 else (a.base, b.base)
        affixed = a.sense.pos == "a" and any(
            longer == prefix + stem and stem.endswith(ending) for prefix, ending in self._negating
        )
        if (affixed or pair in self._negations) and not graded:
            # The pair itself says that "closed" is the adjective here.
            likelihood = 1.0 if pair in self._negations else likelihood
            yield SenseRelation(
                NatOp.NEGATION, f"{_shown(a)} is the negation of {_shown(b)}", likelihood, 0.97
            )
        else:
            # One can win and lose, or open and close a door, though not at once.
            trust = 0.8 if a.sense.pos in "nv" else 0.95
            yield SenseRelation(
                NatOp.ALTERNATION, f"{_shown(a)} is the opposite of {_shown(b)}", likelihood, trust
            )

    def _listed_opposites(self, one: Lemma, other: Lemma) -> Iterator[SenseRelation]:
        for a in {reading.base for reading in one.readings}.intersection(self._everyday):
            if any(reading.base == self._everyday[a] for reading in other.readings):
                yield SenseRelation(
                    NatOp.ALTERNATION, f"{a} is the opposite of {self._everyday[a]}", 1.0, 0.94
                )

    def _indirect_antonyms(self, one: Lemma, other: Lemma) -> Iterator[SenseRelation]:
        """Whatever excludes "large" excludes its synonym "big", and "huge", which is a way of being large."""
        for a, b in _readings(one, other):
            if a.sense.pos == b.sense.pos == "a" and b.sense.synset in one.reach:
                for head, opposite in opposites(self._index, a.sense.synset):
                    if opposite == b.sense.synset:
                        reason = f"{_shown(a)} implies {self._index.name(head)}, the opposite of {_shown(b)}"
                        trust = 0.9 if head == a.sense.synset else 0.8
                        yield SenseRelation(NatOp.ALTERNATION, reason, a.weight * b.weight, trust)

    def _exclusions(self, one: Lemma, other: Lemma) -> Iterator[SenseRelation]:
        if not one.families & other.families:
            return
        shares: dict[str, float] = defaultdict(float)
        likeliest: dict[str, tuple[float, Family, Reading, Reading]] = {}
        listed = []
        for a, b in _readings(one, other):
            likely = a.sense.pos == b.sense.pos != "v" and min(a.weight, b.weight) >= LEAST_TO_EXCLUDE
            if likely and (family := self._hierarchy.apart(a.sense.synset, b.sense.synset)):
                shares[a.sense.pos] += a.share * b.share
                found = (a.weight * b.weight, family, a, b)
                likeliest[a.sense.pos] = max(likeliest.get(a.sense.pos, found), found)
                # Beside "pine", "oak" is the tree, whatever else it more often is.
                if not (one.capital or other.capital) and self._hierarchy.listed_apart(
                    a.sense.synset, b.sense.synset
                ):
                    listed.append(found)
        for _, family, a, b in listed[:1]:
            reason = f"{_shown(a)} and {_shown(b)} are different {family.name}"
            yield SenseRelation(NatOp.ALTERNATION, reason, _LISTED, 0.95 * family.confidence)
        for pos, (weight, family, a, b) in likeliest.items():
            if shares[pos] >= _EXCLUDED_SHARE or (weight >= 1 and shares[pos] >= _EXCLUDED_SHARE / 2):
                reason = f"{_shown(a)} and {_shown(b)} are different {family.name}"
                # "Jasmine" and "Bullock" are more likely people than a plant and an ox.
                misread = (one.capital and not a.sense.proper) or (other.capital and not b.sense.proper)
                trust = family.confidence * (0.6 if misread else 0.95)
                yield SenseRelation(NatOp.ALTERNATION, reason, shares[pos] * weight, trust)


def _readings(one: Lemma, other: Lemma) -> Iterator[tuple[Reading, Reading]]:
    return ((a, b) for a in one.readings for b in other.readings)


def _shown(reading: Reading) -> str:
    return reading.base.title() if reading.sense.proper else reading.base


def _pairs(table: str) -> frozenset[frozenset[str]]:
    return frozenset(frozenset(pair.split("/")) for pair in table.split())
