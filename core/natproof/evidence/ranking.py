"""The one ranking of evidence: which units cover a claim, by what they say and not by where they stand."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from natproof.api.analysis import Sentence, extras_of
from natproof.api.problem import Problem
from natproof.api.sources import Selected
from natproof.evidence.index import Credits, EvidenceIndex
from natproof.evidence.synonyms import related_units

# Evidence this short goes to the prover whole.
FEW_UNITS, FEW_WORDS = 8, 250
# Of longer evidence a prover gets units until they have this many terms.
_MOST_TERMS, _MOST_UNITS = 200, 32
_SHORTLIST = 48
# A term that a chosen unit has keeps this much of its weight, since a second unit may deny the first.
_KEPT_WEIGHT = 0.35
_COVERED = 0.6
# Two terms side by side, as in the claim, count this much beside their own weights.
_PAIR_WEIGHT = 0.25
# A term of the question, heading or label that the claim stands under counts this much of its weight.
_SCOPE_WEIGHT = 0.4
_MOST_SHARERS = 20
_BRIDGE_SHARE = 0.3


def pose(index: EvidenceIndex, claim: Sentence, sources: Sequence[Selected]) -> Problem:
    """The problem of one claim sentence, with the units that bear on it in the document's order."""
    relevance = rank(index, claim, sources)
    units = sorted(relevance, key=lambda unit: (unit.passage or 0, unit.start))
    problem = Problem.pose(claim, units, index.passages, sources)
    return replace(problem, relevance=relevance, vocabulary=index.vocabulary)


def rank(index: EvidenceIndex, claim: Sentence, sources: Sequence[Selected] = ()) -> dict[Sentence, float]:
    """The units for a prover, best first, each with the share of the claim that it adds to those before."""
    terms = list(extras_of(claim.analyzer).terms(claim.text))
    names = (index.terms_of(span.text) for span in claim.referents.values())
    compounds = index.compounds(claim.text) & index.vocabulary
    credits = {term: index.credits(term) for term in sorted(compounds.union(terms, *names))}
    weights = {term: index.weight(term) for term in credits}
    short = _is_short(index)
    if not short and sources:
        _add_synonyms(index, claim, credits, weights, sources)
    for term in sorted({term for each in claim.context for term in each.sentence.terms} - credits.keys()):
        credits[term], weights[term] = index.credits(term), _SCOPE_WEIGHT * index.weight(term)
    shortlist = _shortlist(index, credits, weights)
    features = {at: _features(index, at, credits, terms) for at in shortlist}
    weights |= {f"{a} {b}": _PAIR_WEIGHT * (weights[a] + weights[b]) for a, b in pairwise(terms)}
    ranked = _greedy(index, features, weights)
    if short:
        rest = sorted(set(range(len(index.units))) - ranked.keys(), key=index.identity)
        return {index.units[at]: ranked.get(at, 0.0) for at in (*ranked, *rest)}
    for at, relevance in _linked(index, ranked, credits).items():
        ranked[at] = max(relevance, ranked.get(at, 0.0))
    return {index.units[at]: ranked[at] for at in sorted(ranked, key=lambda at: -ranked[at])}


def _is_short(index: EvidenceIndex) -> bool:
    units = index.units
    return len(units) <= FEW_UNITS or (
        len(units) <= FEW_WORDS and sum(len(u.text.split()) for u in units) <= FEW_WORDS
    )


def _best_first(index: EvidenceIndex, credits: Credits, weights: Mapping[str, float], most: int) -> list[int]:
    scores: dict[int, float] = defaultdict(float)
    for term, having in credits.items():
        for at, credit in having.items():
            scores[at] += weights[term] * credit
    # Among equals the shorter unit is more about the claim.
    return heapq.nsmallest(
        most, scores, key=lambda at: (-round(scores[at], 6), len(index.units[at].terms), index.identity(at))
    )


def _shortlist(index: EvidenceIndex, credits: Credits, weights: Mapping[str, float]) -> list[int]:
    """The best matches, and the best for each term. What is said twice is taken once, to leave room."""
    ordered = _best_first(index, credits, weights, len(index.units))
    distinct: dict[tuple[str, ...], int] = {}
    for at in ordered:
        if len(distinct) >= _SHORTLIST:
            break
        distinct.setdefault(index.identity(at), at)
    place = {at: number for number, at in enumerate(ordered)}
    for having in credits.values():
        holders = [at for at, credit in having.items() if credit >= _COVERED]
        for at in heapq.nsmallest(2, holders, key=place.__getitem__):
            distinct.setdefault(index.identity(at), at)
    return list(distinct.values())


def _features(index: EvidenceIndex, at: int, credits: Credits, terms: Sequence[str]) -> dict[str, float]:
    """The claim's terms, and pairs of neighbouring terms, that a unit has."""
    unit = index.units[at]
    pairs = set(pairwise(extras_of(unit.analyzer).terms(unit.text))).intersection(pairwise(terms))
    own = {term: having[at] for term, having in credits.items() if at in having}
    return own | {f"{a} {b}": 1.0 for a, b in sorted(pairs)}


def _greedy(
    index: EvidenceIndex, features: Mapping[int, Mapping[str, float]], weights: Mapping[str, float]
) -> dict[int, float]:
    """Takes the unit that adds most, again and again. A long unit has more by chance, and counts less."""
    left, total, size = dict(weights), sum(weights.values()), 0
    scale = {at: total * (1 + len(index.units[at].terms) / 20) ** 0.3 for at in features}
    ranked: dict[int, float] = {}
    while scale and len(ranked) < _MOST_UNITS and (size < _MOST_TERMS or len(ranked) < FEW_UNITS):
        gains = {at: sum(left[f] * credit for f, credit in features[at].items()) / scale[at] for at in scale}
        best = max(gains, key=lambda at: round(gains[at], 9))
        ranked[best] = gains[best]
        size += len(index.units[best].terms)
        del scale[best]
        for feature, credit in features[best].items():
            left[feature] *= 1 - (1 - _KEPT_WEIGHT) * credit
    return ranked


def _lacking(credits: Credits, chosen: Iterable[int]) -> list[str]:
    chosen = list(chosen)
    return [term for term, having in credits.items() if all(having.get(at, 0) < _COVERED for at in chosen)]


def _add_synonyms(
    index: EvidenceIndex,
    claim: Sentence,
    credits: Credits,
    weights: Mapping[str, float],
    sources: Sequence[Selected],
) -> None:
    """Credit the units that have in other words what the best match lacks."""
    ordered = _best_first(index, credits, weights, _SHORTLIST)
    if lacking := _lacking(credits, ordered[:1]):
        far = 2 * len(lacking) >= len(credits)
        for term, at, credit in related_units(index, claim, lacking, ordered, sources, far):
            if term in credits:
                credits[term][at] = max(credit, credits[term].get(at, 0))


def _linked(index: EvidenceIndex, ranked: Mapping[int, float], credits: Credits) -> dict[int, float]:
    """Units that the best ones depend on: who "she" is, the sentence after, and more about their names."""
    if not ranked:
        # A question about a whole table need share no term with its cells.
        return dict.fromkeys(index.first_cells(FEW_UNITS), 0.0)
    best, *others = ranked
    linked = {}
    for at in reversed([best, *others[:1]]):
        for span in index.units[at].referents.values():
            if (antecedent := index.holding(span)) is not None:
                linked[antecedent] = ranked[at] * _BRIDGE_SHARE
        # "That is untrue" shares no term with a claim, but follows the sentence that does.
        unit = index.units[at]
        if not unit.record and any(each.passage == unit.passage for each in index.units[at + 1 : at + 2]):
            linked.setdefault(at + 1, ranked[at] * _BRIDGE_SHARE**2)
    # "Varno is in Estonia" shares no term with "born in Latvia", but may refute it.
    if _lacking(credits, [best]) and (bridges := _bridges(index, best, credits)):
        bridge = min(bridges, key=lambda at: (-bridges[at], index.identity(at)))
        linked.setdefault(bridge, ranked[best] * _BRIDGE_SHARE**2)
    return linked


def _bridges(index: EvidenceIndex, best: int, credits: Credits) -> dict[int, float]:
    """The units that share with the best one a rare name that the claim does not have."""
    unit, bridges = index.units[best], dict[int, float]()
    names = " ".join(unit.span(*name).text for name in unit.names)
    for term in index.terms_of(names) - credits.keys():
        sharers = index.having(term)
        for at in set(sharers) - {best} if len(sharers) <= _MOST_SHARERS else ():
            own = sum(having.get(at, 0) for having in credits.values())
            bridges[at] = max(own - math.log(len(sharers)), bridges.get(at, -math.inf))
    return bridges
