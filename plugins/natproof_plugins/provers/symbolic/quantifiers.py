"""How "Q A B" stands to "Q' A' B'", given how the restrictors A stand, and how the bodies B do."""

from __future__ import annotations

from enum import IntEnum, auto
from functools import lru_cache
from math import inf
from typing import NamedTuple

from natproof_plugins.provers.symbolic.relations import APART, AROUND, COVERING, NOTHING, SAME, WITHIN, Holds
from natproof_plugins.provers.symbolic.tree import Quantifier


class Force(IntEnum):
    SOME = auto()
    ALL = auto()
    MOST = auto()
    HALF = auto()
    THE = auto()
    KIND = auto()


_DUALS = {Force.SOME: Force.ALL, Force.ALL: Force.SOME, Force.MOST: Force.HALF, Force.HALF: Force.MOST}


class Bound(NamedTuple):
    """SOME: `size` or more of the things have the body. ALL: fewer than `size` lack it.

    A `vague` size is only a floor, as that of "many" is. With `denies`, the body is negated.
    """

    force: Force
    size: float = 1
    vague: bool = False
    denies: bool = False

    @property
    def negation(self) -> Bound:
        """ "Not every dog barks" is "some dog does not bark"."""
        return self._replace(force=_DUALS.get(self.force, self.force), denies=not self.denies)

    def reaches(self, other: Bound) -> bool:
        return self.size >= other.size and (self.vague or not other.vague or other.size < min(self.size, 3))


Bounds = tuple[Bound, ...]
_SOME, _MANY = Bound(Force.SOME), Bound(Force.SOME, 3, vague=True)
MEANINGS = {
    **dict.fromkeys(("a", "some", "bare"), _SOME),
    "several": Bound(Force.SOME, 2, vague=True),
    "many": _MANY,
    "few": _MANY.negation,
    "no": _SOME.negation,
    "all": Bound(Force.ALL),
    "most": Bound(Force.MOST),
    "the": Bound(Force.THE),
    "generic": Bound(Force.KIND),
}


def bounds(quantifier: Quantifier) -> Bounds:
    """Unless the claim changes the number, "three dogs" may be three of more."""
    if quantifier.word != "count":
        return (MEANINGS[quantifier.word],) if quantifier.word in MEANINGS else ()
    low, high = quantifier.low, inf if quantifier.plain and quantifier.low else quantifier.high
    floor = (Bound(Force.SOME, low),) if low >= 1 else ()
    return (*floor, Bound(Force.SOME, high + 1).negation) if high < inf else floor


@lru_cache(maxsize=1 << 14)
def quantified(evidence: Bounds, claim: Bounds, restrictor: Holds, body: Holds, exist: Holds) -> Holds:
    """Each side asserts all its bounds. `exist` has WITHIN if the evidence's restrictor is surely not empty,
    and AROUND if the claim's is not.
    """

    def forward(premise: Bound, conclusion: Bound) -> bool:
        return _implies(premise, conclusion, restrictor, body, exist)

    def backward(premise: Bound, conclusion: Bound) -> bool:
        return _implies(premise, conclusion, *map(_converse, (restrictor, body, exist)))

    if not evidence or not claim:
        return NOTHING
    facts = {
        WITHIN: all(any(forward(given, wanted) for given in evidence) for wanted in claim),
        AROUND: all(any(backward(wanted, given) for wanted in claim) for given in evidence),
        APART: any(forward(e, c.negation) or backward(c, e.negation) for e in evidence for c in claim),
        COVERING: all(forward(given.negation, wanted) for given in evidence for wanted in claim),
    }
    return Holds(sum(fact for fact, holds in facts.items() if holds))


def _converse(holds: Holds) -> Holds:
    return holds if holds & SAME in (SAME, NOTHING) else holds ^ SAME


def _implies(premise: Bound, conclusion: Bound, restrictor: Holds, body: Holds, exist: Holds) -> bool:
    if not body.negated(premise.denies, conclusion.denies) & WITHIN:
        return False
    wider, narrower = bool(restrictor & WITHIN), bool(restrictor & AROUND)
    one_will_do = conclusion.size == 1 or conclusion.vague
    match premise.force, conclusion.force:
        case Force.SOME, Force.SOME:
            return wider and premise.reaches(conclusion)
        case Force.ALL, Force.ALL:
            return narrower and conclusion.reaches(premise)
        case Force.ALL, Force.THE | Force.KIND:
            return narrower and premise.size == 1
        case Force.ALL, _:
            # "Every dog barks" is true where there are no dogs, and "some dog barks" is not.
            upward = wider and conclusion.force is Force.SOME and exist & WITHIN
            downward = narrower and (exist & AROUND or (wider and exist))
            return premise.size == 1 and one_will_do and bool(upward or downward)
        case Force.MOST, Force.SOME:
            return wider and one_will_do
        case Force.THE | Force.KIND, Force.SOME:
            return wider and conclusion.size == 1
        case Force.THE, Force.THE:
            return wider
        case (Force.MOST, Force.MOST | Force.HALF) | (Force.HALF, Force.HALF) | (Force.KIND, Force.KIND):
            return wider and narrower
    return False
