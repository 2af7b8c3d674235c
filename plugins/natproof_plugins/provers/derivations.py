"""What every reasoner yields, and the one place where the core's search chooses among them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from natproof import Candidate, Fact, Mutation, NatOp, Sentence, Span, State, Verdict, best_routes

NET_EFFECT = {State.S: NatOp.SPECIFIC, State.R: NatOp.ALTERNATION, State.N: NatOp.INDEPENDENT}


class Derivation(NamedTuple):
    """Steps that cover the whole claim. Steps of two reasoners are never mixed: each has its own premises.

    It is `sound` if every word of the claim and of what it cites is accounted for, so that its verdict holds
    by construction. That goes for NOT ENOUGH INFO too: "this is a known fallacy", not "nothing was found".
    """

    mutations: Sequence[Mutation]
    sound: bool
    facts: Sequence[Fact] = ()

    @property
    def state(self) -> State:
        return reduce(State.after, (mutation.op for mutation in self.mutations), State.S)

    def cited(self, units: Iterable[Sentence]) -> list[Sentence]:
        spans = [mutation.evidence for mutation in self.mutations if mutation.evidence]
        return [unit for unit in units if any(map(unit.holds, spans))]


def left_open(claim: Sentence, reason: str, cite: Span | None = None) -> Derivation:
    return Derivation([Mutation(claim.span(), cite, NatOp.INDEPENDENT, reason=reason)], sound=False)


def choose(derivations: Iterable[Derivation]) -> Derivation | None:
    """A sound one before a likely one, and a verdict before none. On a tie, the first.

    Sound derivations of both SUPPORTS and REFUTES show that the evidence disagrees, so neither stays sound.
    """
    routes = best_routes(1, map(_candidate, derivations))
    best = {verdict: route.steps[0].item for verdict, route in routes.items()}
    if not best:
        return None
    winner = best[max((each for each in Verdict if each in routes), key=lambda each: routes[each].score)]
    sound = [each for each in best.values() if each.sound and each.state is not State.N]
    return winner._replace(sound=False) if len(sound) > 1 else winner


def _candidate(derivation: Derivation) -> Candidate[Derivation]:
    state, cites = derivation.state, any(mutation.evidence for mutation in derivation.mutations)
    score = 2.0 * derivation.sound + (state is not State.N)
    return Candidate(0, 1, NET_EFFECT[state], score, derivation, cites)
