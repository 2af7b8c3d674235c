"""Reasoners for claims that rest on a table, a sum, a comparison or a rule. See docs/reasoning.md."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from natproof import Problem, Sentence
from natproof_plugins.provers.derivations import Derivation
from natproof_plugins.provers.reasoning.arithmetic import calculated
from natproof_plugins.provers.reasoning.comparatives import compared
from natproof_plugins.provers.reasoning.premises import Align, inferred


def reasoned(problem: Problem, align: Align, is_stated: Callable[[Sentence], bool]) -> Iterator[Derivation]:
    """All their derivations. `align` relates two sentences, and `is_stated` says if one stands alone."""
    yield from calculated(problem)
    yield from filter(None, [compared(problem, is_stated)])
    yield from inferred(problem, align, is_stated)
