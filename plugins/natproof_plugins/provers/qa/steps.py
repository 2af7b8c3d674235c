"""Turns judged pairs into candidates for the shared search, and picks the proof."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from natproof import (
    Candidate,
    Fact,
    Mutation,
    NatOp,
    Pair,
    Proof,
    Relation,
    Sentence,
    State,
    Verdict,
    best_routes,
)
from natproof.toolkit import OPAQUE, TRANSPARENT
from natproof_plugins.differences import is_word

# The chance that a proof must have to decide a claim.
_ENOUGH = 0.5
_DECIDED = (Verdict.SUPPORTS, Verdict.REFUTES)
# Of two proofs that are about as likely, the one with the shorter steps tells more.
_COST_OF_TOKEN = 0.01
_UNALIGNED = math.log(1e-6)


class Step(NamedTuple):
    """A mutation, the chance that it leads where it does, and the fact that it rests on."""

    mutation: Mutation
    chance: float = 1.0
    fact: Fact | None = None


def projected(claim: Sentence, pair: Pair, relations: Iterable[Relation]) -> list[Step]:
    """A judge's answers, under the negations and quantifiers that stand over the pair from outside it."""
    outside = {
        tuple(each for each in token.governors if not pair.start <= each.token < pair.end)
        for token in claim.tokens[pair.start : pair.end]
        if is_word(token)
    }
    projection = TRANSPARENT if len(outside) <= 1 else OPAQUE
    for governor in outside.pop() if len(outside) == 1 else ():
        projection = governor.projection.over(projection)
    span = claim.span(pair.start, pair.end)
    return [
        Step(
            Mutation(span, pair.evidence, projection(each.op), "", each.reason, each.confidence),
            each.confidence,
        )
        for each in relations
    ]


def best_proof(claim: Sentence, chunks: Sequence[range], steps: Mapping[Pair, Sequence[Step]]) -> Proof:
    """Each evidence sentence is searched alone, since spans of two need not be about the same thing."""
    by_unit: dict[Sentence, list[Candidate[Step]]] = defaultdict(list)
    for pair, options in steps.items():
        # "A cat" excludes "a dog", but "owns a cat" does not exclude "owns a dog".
        if not all(_refutes(wider) for other, wider in steps.items() if other != pair and holds(other, pair)):
            options = [step for step in options if step.mutation.op is not NatOp.ALTERNATION]
        by_unit[pair.unit] += _candidates(pair, options)
    deletions = list(_deletions(claim, chunks))
    searched = [best_routes(len(claim.tokens), [*each, *deletions]) for each in by_unit.values() or [[]]]
    decided = {
        verdict: max(found, key=lambda route: route.score)
        for verdict in _DECIDED
        if (found := [routes[verdict] for routes in searched if verdict in routes])
    }
    chances = {verdict: _chance(route.steps) for verdict, route in decided.items()}
    support, refutation = (chances.get(verdict, 0.0) for verdict in _DECIDED)
    enough = [verdict for verdict in chances if chances[verdict] > _ENOUGH]
    if verdict := max(enough, key=lambda each: chances[each], default=None):
        route, confidence = decided[verdict], chances[verdict]
    else:
        route = searched[0][Verdict.NOT_ENOUGH_INFO]
        confidence = min(_chance(route.steps), 1 - max(support, refutation))
    taken = [candidate.item for candidate in route.steps]
    support = min(support, 1 - refutation) if verdict is Verdict.REFUTES else support
    return Proof(
        [step.mutation for step in taken], confidence, support, facts=[s.fact for s in taken if s.fact]
    )


def holds(outer: Pair, inner: Pair) -> bool:
    return outer.unit is inner.unit and outer.start <= inner.start and inner.end <= outer.end


def _refutes(options: Sequence[Step]) -> bool:
    return sum(step.chance for step in options if State.S.after(step.mutation.op) is State.R) > _ENOUGH


def _chance(steps: Iterable[Candidate[Step]]) -> float:
    return math.prod(candidate.item.chance for candidate in steps)


def _candidates(pair: Pair, options: Sequence[Step]) -> Iterator[Candidate[Step]]:
    """Operators that lead to the same state pool their chances, and the likeliest stands for them."""
    for state in State:
        pools: dict[State, list[Step]] = defaultdict(list)
        for step in options:
            pools[state.after(step.mutation.op)].append(step)
        # A model's two denials in separate spans do not make a claim true.
        if state is State.R:
            pools.pop(State.S, None)
        for pool in pools.values():
            likeliest = max(pool, key=lambda step: step.chance)
            step = likeliest._replace(chance=min(1.0, sum(step.chance for step in pool)))
            score = math.log(max(step.chance, 1e-4)) - _COST_OF_TOKEN * (pair.end - pair.start - 1)
            yield Candidate(pair.start, pair.end, step.mutation.op, score, step, only_in=state)


def _deletions(claim: Sentence, chunks: Sequence[range]) -> Iterator[Candidate[Step]]:
    """Any chunk can be left open, so that there is always a proof."""
    for chunk in chunks:
        span = claim.span(chunk.start, chunk.stop)
        step = Mutation(
            span, None, NatOp.INDEPENDENT, reason="nothing in the evidence was found to answer it"
        )
        yield Candidate(chunk.start, chunk.stop, step.op, _UNALIGNED, Step(step), cites=False)
