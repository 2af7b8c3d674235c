"""From a judgement to its proof, through the core's search."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from natproof import Candidate, Mutation, NatOp, Polarity, Proof, State, Verdict, best_routes
from natproof_plugins.provers.lattice.citations import also_cited, denial_of, supporting
from natproof_plugins.provers.lattice.constraints import Stance, stance_of
from natproof_plugins.provers.lattice.facts import credited, facts_used
from natproof_plugins.provers.lattice.judgement import Judgement
from natproof_plugins.provers.lattice.steps import SOURCE, modelled, open_step, step

_TINY = 1e-300
# Of two routes that say the same, the more exact one is written.
_TIE = 1e-6
# In a claim that lacks support, a phrase is shown as supported only at odds of ten to one.
_CAUTION = math.log(10)


def proof_of(judgement: Judgement) -> Proof:
    """The likeliest proof of the judgement's verdict, by the same probabilities."""
    routes = best_routes(len(judgement.first), _Steps(judgement).candidates())
    verdict = judgement.verdict if judgement.verdict in routes else Verdict.NOT_ENOUGH_INFO
    steps = [each.item for each in routes[verdict].steps]
    if verdict is Verdict.SUPPORTS:
        steps += also_cited(judgement.reading.aligner, steps)
    request = judgement.reading.request
    steps = [credited(each, request.facts, verdict) if each.source == SOURCE else each for each in steps]
    facts = facts_used(request.facts, request.problem.sources, steps)
    return Proof(steps, judgement.verdicts[verdict], judgement.support, facts=facts)


class _Steps:
    def __init__(self, judgement: Judgement) -> None:
        self._judgement, self._found = judgement, judgement.reading.counterparts
        self._phrases = [found.nearest.claim for found in self._found]

    def candidates(self) -> Iterator[Candidate[Mutation]]:
        first, further = self._judgement.first, self._judgement.further
        caution = _CAUTION * (self._judgement.verdict is Verdict.NOT_ENOUGH_INFO)
        supports = [self._computed(at, Stance.SUPPORTS) for at in range(len(first))]
        nearest = [found.nearest for found in self._found]
        for start, end, made, vagueness in supporting(self._judgement.reading.aligner, nearest, supports):
            for state, table in ((State.S, first), (State.N, further)):
                probability = float(table[start:end, Stance.SUPPORTS].prod())
                cost = caution * (end - start) + _TIE * vagueness
                yield from _taken(start, end, made, probability, state, cost)
            if made.op is NatOp.EQUIVALENT and probability >= 0.5:
                yield Candidate(
                    start, end, made.op, 0.0, replace(made, probability=probability), True, State.R
                )
        # The search would favour an early phrase, since a later one's odds are split among the ways to it.
        refuted = first[:, Stance.CONTRADICTS].argmax()
        for at, found in enumerate(self._found):
            unsettled = self._computed(at, Stance.LEAVES_OPEN) or open_step(found, 0.0)
            yield from _taken(at, at + 1, unsettled, first[at, Stance.LEAVES_OPEN], State.S)
            yield from _taken(at, at + 1, unsettled, 1 - further[at, Stance.SUPPORTS], State.N)
            if at == refuted and self._judgement.verdict is Verdict.REFUTES:
                yield from self._refutations(at)
            # A refuted claim stays refuted whatever it adds. Under a negation, to add is to say less.
            if self._phrases[at].head.polarity is not Polarity.DOWN:
                reason = "adds to a claim that is already refuted"
                added = Mutation(self._phrases[at].span, None, NatOp.GENERAL, SOURCE, reason, 1.0)
                yield Candidate(at, at + 1, added.op, -_TIE, added, False, State.R)

    def _computed(self, at: int, stance: Stance) -> Mutation | None:
        steps = (each for each in self._judgement.computed[at] if stance_of(each.op) is stance)
        return replace(made, claim=self._phrases[at].span) if (made := next(steps, None)) else None

    def _refutations(self, at: int) -> Iterator[Candidate[Mutation]]:
        """The step alone, or merged with phrases that would take the automaton to N for good."""
        table, phrases = self._judgement.first, self._phrases
        rival = self._found[at].rival or denial_of(self._judgement.reading.aligner, phrases[at])
        probability = float(table[at, Stance.CONTRADICTS])
        doubt = self._computed(at, Stance.LEAVES_OPEN)
        alone = (
            self._computed(at, Stance.CONTRADICTS)
            or (doubt and replace(doubt, op=NatOp.ALTERNATION))
            or (rival and step(rival, Stance.CONTRADICTS, probability))
        )
        if not alone:
            return
        lasts = [
            at,
            *(last for last in range(at + 1, len(phrases)) if phrases[last].head.polarity is Polarity.DOWN),
        ]
        for last in lasts:
            onward = alone
            if last > at and rival and not alone.computed:
                onward = modelled(
                    phrases[at].through(phrases[last]), rival.evidence, NatOp.ALTERNATION, probability
                )
            for start in range(at, -1, -1):
                # Reaching back is for a phrase that is left open, and no way round one that is contradicted.
                passed = (1 - table[start + 1 : at, Stance.CONTRADICTS]).prod()
                weight = probability * (table[start, Stance.LEAVES_OPEN] * passed if start < at else 1)
                made = replace(
                    onward, claim=phrases[start].through(phrases[last]).span, probability=probability
                )
                if start < at:
                    whatever = phrases[start].through(phrases[at - 1]).span.text
                    made = replace(
                        made, op=NatOp.ALTERNATION, reason=f"{made.reason}, whatever holds of “{whatever}”"
                    )
                score = math.log(max(weight, _TINY)) - 4 * _TIE * (last + 1 - start) ** 2
                yield Candidate(start, last + 1, made.op, score, made, True, State.S)


def _taken(
    start: int, end: int, made: Mutation, probability: float, state: State, cost: float = 0.0
) -> Iterator[Candidate[Mutation]]:
    if probability > 0:
        made = replace(made, probability=min(1.0, float(probability)))
        yield Candidate(
            start, end, made.op, math.log(probability) - cost, made, made.evidence is not None, state
        )
