"""The reasoner for a claim that repeats a whole sentence, which follows whatever a parser makes of it."""

from __future__ import annotations

from collections.abc import Iterator

from natproof import Mutation, NatOp, Polarity, Problem, Sentence
from natproof.toolkit import words
from natproof_plugins.lexicon import same_text, text_key
from natproof_plugins.provers.derivations import Derivation
from natproof_plugins.provers.reasoning.notation import unit_above
from natproof_plugins.provers.symbolic.context import in_context
from natproof_plugins.provers.symbolic.steps import RULES
from natproof_plugins.provers.symbolic.words import LEXICAL


def quoted(problem: Problem) -> Iterator[Derivation]:
    claim, wanted = problem.claim, text_key(problem.claim.text)
    source = LEXICAL if LEXICAL in problem.sources else RULES
    for unit in problem.ranked:
        if text_key(unit.text) == wanted and _is_stated(unit):
            chunks = [(start, end) for start, end, _ in claim.chunks if words(claim.span(start, end).text)]
            pairs = [(claim.span(*each), unit.span(*each)) for each in chunks if each[1] <= len(unit.tokens)]
            if not pairs or len(pairs) < len(chunks) or not all(same_text(a.text, b.text) for a, b in pairs):
                pairs = [(claim.span(), unit.span())]
            steps = [Mutation(ours, theirs, NatOp.EQUIVALENT, source, "same words") for ours, theirs in pairs]
            yield Derivation(steps, sound=True)


def _is_stated(unit: Sentence) -> bool:
    """Whether no lead-in reports, supposes or denies it, and no note scales its figures."""
    stated = in_context(unit)[-1]
    if unit.quantities and unit_above(unit):
        return False
    return stated is unit or all(
        governor.asserts and governor.projection.polarity is not Polarity.DOWN
        for governor in stated.tokens[-2].governors[len(unit.tokens[-1].governors) :]
    )
