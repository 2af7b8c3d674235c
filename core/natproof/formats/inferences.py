"""Reads the `inference` part of a saved step."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from natproof.formats.computed import read_number
from natproof.logic.checker import ProofError
from natproof.logic.proof import Bound, Formula, Implication, Inference, Premise, Span

# The checker's work grows faster than the number of formulas.
_MOST_FORMULAS = 200


def read_inference(saved: object, read_span: Callable[[Any], Span | None]) -> Inference | None:
    match saved:
        case None:
            return None
        case {"premises": list(listed), "claimed": list(claimed)} if len(listed + claimed) <= _MOST_FORMULAS:
            said = list(map(_formula, listed))
            premises = map(Premise, (read_span(each.get("evidence")) for each in listed), said)
            return Inference(tuple(premises), tuple(map(_formula, claimed)))
    raise ProofError(f'its "inference" must list premises and what is claimed, {_MOST_FORMULAS} at most')


def _formula(saved: object) -> Formula:
    match saved:
        case {"upper": str(upper), "lower": str(lower), "gap": gap, "strict": bool(strict)}:
            return Bound(upper, lower, read_number(gap), strict)
        case {"given": list(given), "then": list(then)} if all(isinstance(n, str) for n in given + then):
            return Implication(tuple(given), tuple(then))
    raise ProofError("a formula must have upper, lower, gap and strict, or the lists given and then")
