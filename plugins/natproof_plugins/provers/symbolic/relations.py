"""A NatOp as the facts about two sets that make it up. Negation, "and" and "or" then each have one rule."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntFlag
from functools import cache

from natproof import NatOp, Projection


class Holds(IntFlag):
    """What is sure of the evidence's set and the claim's."""

    NOTHING = 0
    WITHIN = 1
    AROUND = 2
    APART = 4
    COVERING = 8
    SAME = WITHIN | AROUND

    @classmethod
    def of(cls, op: NatOp) -> Holds:
        return _PARTS[op]

    @property
    def op(self) -> NatOp:
        return _OPS.get(self, NatOp.INDEPENDENT)

    def under(self, projection: Projection) -> Holds:
        return Holds.of(projection(self.op))

    @cache
    def negated(self, evidence: bool, claim: bool) -> Holds:
        """What holds once the evidence's set, the claim's or both are replaced by their complements."""
        images = _COMPLEMENTS[evidence, claim]
        return Holds(sum(image for part, image in zip(_EACH, images, strict=True) if self & part))


NOTHING, SAME = Holds.NOTHING, Holds.SAME
_EACH = WITHIN, AROUND, APART, COVERING = Holds.WITHIN, Holds.AROUND, Holds.APART, Holds.COVERING
_PARTS = dict(zip(NatOp, (SAME, WITHIN, AROUND, APART | COVERING, APART, COVERING, NOTHING), strict=True))
_OPS = {parts: op for op, parts in _PARTS.items()}
_COMPLEMENTS = {
    (False, False): _EACH,
    (True, False): (COVERING, APART, AROUND, WITHIN),
    (False, True): (APART, COVERING, WITHIN, AROUND),
    (True, True): (AROUND, WITHIN, COVERING, APART),
}


@cache
def intersected(one: Holds, other: Holds) -> Holds:
    """For "A and B" on each side. One pair that is apart keeps the wholes apart."""
    return (one & other & SAME) | ((one | other) & APART)


def coordinated(pairs: Sequence[Sequence[Holds]], evidence_and: bool, claim_and: bool) -> Holds:
    """For two lists, each joined by "and" or by "or". `pairs` has a row for each member of the claim."""
    # Each fact is an inclusion, once one side or both are negated, and negation swaps "and" with "or".
    sides = {WITHIN: (False, False), APART: (False, True), COVERING: (True, False), AROUND: (True, True)}
    found = NOTHING
    for fact, (evidence_negated, claim_negated) in sides.items():
        rows = [[bool(holds & fact) for holds in row] for row in pairs]
        if _includes(rows, evidence_and != evidence_negated, claim_and != claim_negated):
            found |= fact
    return found


def _includes(rows: list[list[bool]], premise_and: bool, conclusion_and: bool) -> bool:
    if conclusion_and:
        return all(map(any if premise_and else all, rows))
    return (any if premise_and else all)(map(any, zip(*rows, strict=True)))
