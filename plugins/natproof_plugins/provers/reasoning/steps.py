"""How a reasoner cites its evidence, and turns steps for some of a claim's words into steps for them all."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from natproof import Candidate, Mutation, NatOp, Quantity, Sentence, Span, State, Token, Verdict, best_routes
from natproof.toolkit import Formula, Inference, Premise, consistent, find_words, follows, words

T = TypeVar("T")
_REFUTING = (NatOp.ALTERNATION, NatOp.NEGATION)


def cite(sentence: Sentence, start: int, end: int) -> Span:
    """The span at these offsets of the sentence's text."""
    return Span(start, end, sentence.whole[start:end], sentence.passage, sentence.field)


def is_within(token: Token, stretches: Iterable[Span | Quantity]) -> bool:
    return any(each.start <= token.start < each.end for each in stretches)


def best_fit(items: Iterable[T], fit: Callable[[T], tuple[int, ...]]) -> T | None:
    """The one item that fits better than all others. The first of its counts must not be 0."""
    fits = [(fit(item), item) for item in items]
    most = max((each for each, _ in fits), default=(0,))
    best = [item for each, item in fits if each == most]
    return best[0] if most[0] and len(best) == 1 else None


def same(claim: Span, cited: Span, source: str, reason: str = "a form of the same words") -> Mutation:
    alike = words(cited.text) == words(claim.text)
    return Mutation(claim, cited, NatOp.EQUIVALENT, source, "same words" if alike else reason)


def cover(claim: Sentence, steps: Iterable[Mutation], premises: Iterable[Span] = ()) -> list[Mutation]:
    """Words between the steps join the next one. Each of the `premises` that no step cites gets its own.

    If a step refutes, the search finds the proof that ends in REFUTES: that step may take in the open words
    before it, and whatever follows it may be deleted.
    """
    pieces = _widened(
        claim, sorted(((step.claim, step) for step in steps if step.claim), key=lambda p: p[0].start)
    )
    candidates = []
    for at, (_, step) in enumerate(pieces):
        deletion = Mutation(None, None, NatOp.GENERAL, step.source, "adds to a claim that is already refuted")
        candidates.append(Candidate(at, at + 1, deletion.op, -1.0, deletion, False, State.R))
        for start in range(at + 1) if step.op in _REFUTING else [at]:
            only_in = State.S if step.op in _REFUTING else None
            candidates.append(Candidate(start, at + 1, step.op, 2.0 * (start - at), step, True, only_in))
    routes = best_routes(len(pieces), candidates)
    route = routes.get(Verdict.REFUTES) or next(iter(routes.values()))
    chosen = [
        replace(each.item, claim=cite(claim, pieces[each.start][0].start, pieces[each.end - 1][0].end))
        for each in route.steps
    ]
    uncited = (span for span in dict.fromkeys(premises) if all(span != step.evidence for step in chosen))
    reason = "the proof also rests on this"
    return [*(Mutation(None, span, NatOp.SPECIFIC, "premise", reason) for span in uncited), *chosen]


def _widened(claim: Sentence, pieces: Sequence[tuple[Span, Mutation]]) -> list[tuple[Span, Mutation]]:
    found = [(claim.start + word.start(), claim.start + word.end()) for word in find_words(claim.text)]
    widened, done = [], claim.start
    for at, (span, step) in enumerate(pieces):
        start = min([span.start, *(left for left, _ in found if left >= done)])
        done = max(span.end, found[-1][1]) if at == len(pieces) - 1 else span.end
        widened.append((cite(claim, start, done), step))
    return widened


def infer(premises: Sequence[Premise], claimed: Sequence[Formula], op: NatOp) -> Inference | None:
    """The fewest premises that give what is claimed or, with `|`, rule it out. The checker does it again."""

    def decide(kept: Sequence[Premise]) -> bool:
        said = [premise.says for premise in kept]
        return not consistent([*said, *claimed]) if op in _REFUTING else follows(claimed, said)

    kept = list(dict.fromkeys(premises))
    if not decide(kept) or not consistent([premise.says for premise in kept]):
        return None
    for premise in kept[::-1]:
        if decide(fewer := [other for other in kept if other != premise]):
            kept = fewer
    return Inference(tuple(kept), tuple(claimed)) if any(premise.span for premise in kept) else None


def inferred_from(inference: Inference, op: NatOp) -> tuple[list[Span], str]:
    """The spans that an inference rests on, and its reason."""
    spans = list(dict.fromkeys(premise.span for premise in inference.premises if premise.span))
    quoted = " and ".join(f"“{span.text}”" for span in spans)
    return spans, f"cannot be so, given {quoted}" if op in _REFUTING else f"follows from {quoted}"
