"""A text supports itself, even where its structure is more than a prover follows in a claim."""

from __future__ import annotations

from natproof.api.analysis import Analyzer
from natproof.engine.conjunction import end_state
from natproof.evidence.blocks import trimmed
from natproof.evidence.layout import layout_of
from natproof.evidence.units import units_of
from natproof.inputs.rows import Row
from natproof.logic.automaton import State
from natproof.logic.natop import NatOp
from natproof.logic.proof import Mutation, Proof, Span
from natproof.logic.words import has_words


def copied(row: Row, proposed: Proof, analyzer: Analyzer) -> Proof | None:
    """The proof for a claim that is a whole passage with a table, data, a list or talk in it.

    A refutation stands where another passage may have given it.
    """
    state = end_state(proposed)
    if state is State.S or (state is State.R and len(row.evidence) > 1):
        return None
    for number, passage in enumerate(row.evidence):
        if len(passage.text) > 2 * len(row.claim) or passage.text.split() != row.claim.split():
            continue
        units = units_of(passage, number, analyzer)
        is_prose = units and not any(unit.context or unit.kind != "sentence" for unit in units)
        # A heading in the title, such as "Myths", is no part of what the claim copies.
        is_headed = any(context.sentence.field == "title" for unit in units for context in unit.context)
        if not is_prose and not is_headed and has_words(layout_of(passage.text).text):
            step = Mutation(
                _whole(row.claim), _whole(passage.text, number), NatOp.EQUIVALENT, "engine", "same text"
            )
            return Proof([step])
    return None


def _whole(text: str, passage: int | None = None) -> Span:
    start, end = trimmed(text, 0, len(text))
    return Span(start, end, text[start:end], passage)
