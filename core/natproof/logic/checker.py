"""The checker: the only code that makes a verdict.

It guarantees a proof's form. Whether each operator is true is the word of the step's source.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields

from natproof.logic.arithmetic import FindFunction, check_computed
from natproof.logic.automaton import State, Verdict
from natproof.logic.inference import check_inference
from natproof.logic.natop import NatOp
from natproof.logic.operands import splits_operand
from natproof.logic.proof import Mutation, Passage, Span, Step
from natproof.logic.words import find_words, splits_word, words


class ProofError(ValueError):
    """A proof does not stand. The message says where."""


@dataclass(frozen=True, slots=True)
class Checked:
    verdict: Verdict
    steps: tuple[Step, ...]


def check(
    claim: str,
    evidence: Sequence[Passage],
    mutations: Sequence[Mutation],
    functions: FindFunction | None = None,
) -> Checked:
    """Run the automaton over a well-formed proof, or raise `ProofError`.

    `functions` looks up, by name, a function that a computed step uses and that is not built in.
    """
    if not mutations:
        raise ProofError("the proof is empty")
    state, covered, steps = State.S, 0, []
    for number, mutation in enumerate(mutations, 1):
        try:
            op = _operator(mutation)
            if mutation.claim is not None:
                _check_span(mutation.claim, claim, "claim")
                if mutation.claim.start < covered:
                    raise ProofError(
                        f"claim span {mutation.claim.text!r} overlaps or precedes an earlier one"
                    )
                _check_gap(claim, covered, mutation.claim.start)
                covered = mutation.claim.end
            if mutation.evidence is not None:
                _check_span(mutation.evidence, _cited_text(mutation.evidence, evidence), "evidence")
            if mutation.computed is not None:
                for span, _, _ in mutation.computed.operands:
                    _check_span(span, _cited_text(span, evidence), "evidence", splits_operand)
                check_computed(mutation, mutation.computed, claim, functions)
            if mutation.inference is not None:
                for span in filter(None, (premise.span for premise in mutation.inference.premises)):
                    _check_span(span, _cited_text(span, evidence), "evidence")
                check_inference(op, mutation.inference)
        except (ValueError, OverflowError) as fault:
            raise ProofError(f"step {number}: {fault}") from None
        state = state.after(op)
        proposed = {each.name: getattr(mutation, each.name) for each in fields(Mutation)}
        proposed.update(op=op, state=state)
        steps.append(Step(**proposed))
    _check_gap(claim, covered, len(claim))
    if not any(step.claim for step in steps):
        raise ProofError("no step has a claim span")
    if state is not State.N and not any(step.evidence and words(step.evidence.text) for step in steps):
        raise ProofError(f"the proof reaches {state.verdict} without citing any evidence")
    return Checked(state.verdict, tuple(steps))


def _operator(mutation: Mutation) -> NatOp:
    if mutation.claim is None and mutation.evidence is None:
        raise ProofError("it has neither a claim span nor an evidence span")
    try:
        return NatOp(mutation.op)
    except ValueError:
        raise ProofError(f"unknown operator {mutation.op!r}; the operators are {' '.join(NatOp)}") from None


def _cited_text(span: Span, evidence: Sequence[Passage]) -> str:
    if type(span.passage) is not int or not 0 <= span.passage < len(evidence):
        raise ProofError(f"it cites passage {span.passage!r}, but the evidence has {len(evidence)}")
    passage = evidence[span.passage]
    text = {"text": passage.text, "title": passage.title}.get(span.field)
    if text is None:
        raise ProofError(f"passage {span.passage} has no {span.field!r}")
    return text


def _check_span(span: Span, text: str, side: str, splits: Callable[[str, int], bool] = splits_word) -> None:
    inside = type(span.start) is type(span.end) is int and 0 <= span.start < span.end <= len(text)
    if not inside or text[span.start : span.end] != span.text:
        raise ProofError(f"{side} span {span.text!r} is not at {span.start}:{span.end} of the {side}")
    if span.text.isspace():
        raise ProofError(f"its {side} span is blank")
    if splits(text, span.start) or splits(text, span.end):
        raise ProofError(f"{side} span {span.text!r} splits a word")


def _check_gap(claim: str, start: int, end: int) -> None:
    if word := next(find_words(claim[start:end]), None):
        raise ProofError(f"the claim's word {word[0]!r} is not covered")
