"""The checker's logic: it draws a step's conclusion from its premises again.

It reads no language. That a premise says what its span does is the word of the step's source.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from natproof.logic.natop import NatOp
from natproof.logic.proof import Bound, Formula, Implication, Inference


def check_inference(op: NatOp, inference: Inference) -> None:
    """Raise `ValueError` unless the premises give what is claimed or, for `|` and `!`, rule it out."""
    premises = [premise.says for premise in inference.premises]
    if not inference.claimed or not any(premise.span for premise in inference.premises):
        raise ValueError("its inference claims nothing, or has no premise from the evidence")
    if not consistent(premises):
        raise ValueError("its premises contradict each other")
    if op in (NatOp.ALTERNATION, NatOp.NEGATION):
        if consistent([*premises, *inference.claimed]):
            raise ValueError(f"its premises do not rule out what is claimed, so {op} is wrong")
    elif op != NatOp.INDEPENDENT and not follows(inference.claimed, premises):
        raise ValueError(f"what is claimed does not follow from its premises, so {op} is wrong")


def follows(claimed: Sequence[Formula], premises: Sequence[Formula]) -> bool:
    """Whether to deny any of what is claimed would contradict the premises."""
    return not any(consistent([*premises, *formula.denial()]) for formula in claimed)


def consistent(formulas: Sequence[Formula]) -> bool:
    """False only if they cannot all hold."""
    bounds = [each for each in formulas if isinstance(each, Bound)]
    return _bounds_hold(bounds) and _implications_hold([f for f in formulas if isinstance(f, Implication)])


def _bounds_hold(bounds: Sequence[Bound]) -> bool:
    """Push each term up as far as the bounds ask. That ends unless one must exceed itself (Bellman-Ford)."""
    height = {term: (Fraction(0), 0) for bound in bounds for term in (bound.upper, bound.lower)}
    for _ in range(len(height) + 1):
        before = dict(height)
        for upper, lower, gap, strict in bounds:
            height[upper] = max(height[upper], (height[lower][0] + gap, height[lower][1] + strict))
        if height == before:
            return True
    return False


def _implications_hold(implications: Sequence[Implication]) -> bool:
    """Where an implication has one way left to hold, take it. It fails if it has none (unit propagation)."""
    known: dict[str, bool] = {}
    while True:
        size = len(known)
        for given, then in implications:
            ways = {*((name, False) for name in given), *((name, True) for name in then)}
            left = [(name, truth) for name, truth in ways if known.get(name, truth) == truth]
            if not left:
                return False
            if len(left) == 1:
                known.update(left)
        if len(known) == size:
            return True
