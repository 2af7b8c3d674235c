"""What the engine holds against a statement, whatever a prover makes of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from natproof.api.analysis import extras_of
from natproof.api.result import Result
from natproof.engine.conjunction import end_state
from natproof.engine.exact import inexact, misnamed, originals_of
from natproof.engine.restating import FRAMING
from natproof.engine.statements import CODE, Statement
from natproof.engine.verification import Claim, Finding
from natproof.evidence.blocks import trimmed
from natproof.evidence.citing import written_span
from natproof.evidence.index import EvidenceIndex
from natproof.evidence.layout import layout_of
from natproof.logic.automaton import State
from natproof.logic.checker import check
from natproof.logic.natop import NatOp
from natproof.logic.proof import Mutation, Passage, Proof, Span
from natproof.logic.words import has_words, splits_word

_BLOCK_REACH = 2000


def objections(statement: Statement, text: str, index: EvidenceIndex) -> Iterator[Mutation]:
    """Steps that lose support: for words that are not exact, and for saying that the evidence is silent."""
    unit, (start, end) = statement.unit, statement.extent
    written, whole = text[start:end], Span(start, end, text[start:end])
    originals = originals_of(index.passages)
    if statement.skipped and (told := extras_of(unit.analyzer).told(unit, index.units)):
        cited = written_span(told.span(), told.whole, index.passages[told.passage or 0].text)
        yield Mutation(whole, cited, NatOp.INDEPENDENT, "engine", "the evidence does speak of this")
    if unit.kind == CODE:
        faults = misnamed(written, text[max(0, start - _BLOCK_REACH) : end + _BLOCK_REACH], originals)
    elif statement.reply and not statement.denied:
        asked = statement.context[0].sentence.text
        faults = (
            Span(0, end - start, each.text)
            for each in inexact(asked, layout_of(asked).text, originals, quotations=False)
        )
    elif statement.reply or statement.only_mentions:
        return
    else:
        faults = inexact(written, unit.whole[start:end], originals, quotations=not statement.skipped)
    for fault in faults:
        nearest = originals.nearest(fault.text)
        reason = f"“{fault.text}” must be exact, and the evidence does not have it"
        reason += f"; the nearest is “{nearest.text}”" if nearest else ""
        span = _whole_words(Span(start + fault.start, start + fault.end, ""), text)
        nearest = nearest and _whole_words(nearest, index.passages[nearest.passage or 0].text)
        yield Mutation(span, nearest, NatOp.INDEPENDENT, "engine", reason)


def objected(span: Span, raised: Sequence[Mutation], evidence: tuple[Passage, ...], prover: str) -> Finding:
    """The finding for words of a text that no prover is asked about."""
    whole = Span(0, len(span.text), span.text)
    moved = [
        replace(step, claim=replace(at, start=at.start - span.start, end=at.end - span.start))
        for step in raised
        if (at := step.claim)
    ]
    proof = overruled(
        Proof([Mutation(whole, None, NatOp.EQUIVALENT, FRAMING, "not checked")]), span.text, moved
    )
    checked = check(span.text, evidence, proof.mutations)
    result = Result(1, span.text, evidence, checked.verdict, 1.0, prover, checked.steps, support=0.0)
    return Finding.of(
        Claim(span, span.text, places=[(at, at + 1) for at in range(span.start, span.end)]), result
    )


def _whole_words(span: Span, text: str) -> Span:
    start, end = trimmed(text, span.start, span.end)
    while splits_word(text, start):
        start -= 1
    while splits_word(text, end):
        end += 1
    return replace(span, start=start, end=end, text=text[start:end])


def overruled(proof: Proof, claim: str, raised: Sequence[Mutation]) -> Proof:
    """The proof with these steps cut into it. A refutation stands."""
    state, steps, done = end_state(proof), list(proof.mutations), 0
    if not raised or state is State.R:
        return proof
    for start, end, objection in sorted(
        ((m.claim.start, m.claim.end, m) for m in raised if m.claim), key=lambda m: m[0]
    ):
        if start >= done:
            at = next(
                (at for at, step in enumerate(steps) if step.claim and step.claim.end > start), len(steps)
            )
            before = [*steps[:at], *_within(steps[at : at + 1], claim, 0, start)]
            steps, done = [*before, objection, *_within(steps[at:], claim, end, len(claim))], end
    return replace(
        proof, mutations=steps, confidence=proof.confidence if state is State.N else 1.0, support=0.0
    )


def _within(steps: Sequence[Mutation], claim: str, start: int, end: int) -> Iterator[Mutation]:
    for step in steps:
        if not step.claim or start <= step.claim.start < step.claim.end <= end:
            yield step
        elif has_words(claim[(left := max(start, step.claim.start)) : (right := min(end, step.claim.end))]):
            yield replace(step, claim=_whole_words(Span(left, right, ""), claim), computed=None)
