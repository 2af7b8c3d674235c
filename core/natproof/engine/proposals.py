"""Calls a prover, and keeps its faults to the problems that caused them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from numbers import Rational, Real

from natproof.api.errors import InputError, PluginError, RefusedInput, blame
from natproof.api.problem import Problem, Prover
from natproof.api.stopping import checkpoint
from natproof.logic.natop import NatOp
from natproof.logic.proof import Computed, Fact, Inference, Mutation, Operand, Proof, Span, Usage


class Proposer:
    def __init__(self, name: str, prover: Prover) -> None:
        self._name = name
        self._prover = prover

    def propose(self, problems: Sequence[Problem]) -> list[Proof | PluginError]:
        prove_batch = getattr(self._prover, "prove_batch", None)
        if prove_batch and len(problems) > 1:
            try:
                return [self._vet(proof) for proof, _ in zip(prove_batch(problems), problems, strict=True)]
            except Exception:
                pass  # Proving them one at a time finds which problem is at fault, and spares the others.
        return [self._propose_one(problem) for problem in problems]

    def _propose_one(self, problem: Problem) -> Proof | PluginError:
        checkpoint()
        try:
            return self._vet(self._prover.prove(problem))
        except Exception as error:
            failure = blame(f"prover {self._name!r}", error)
            failure = RefusedInput(str(failure)) if isinstance(error, InputError) else failure
            failure.__cause__ = error
            return failure

    def _vet(self, proof: object) -> Proof:
        """Only the types are looked at here. The rest is the checker's."""
        who = f"prover {self._name!r}"
        if not isinstance(proof, Proof):
            raise PluginError(f"{who} returned {proof!r:.80}, not a natproof.Proof")
        if not _is_probability(proof.confidence):
            raise PluginError(f"{who} gave the confidence {proof.confidence!r}; it must be from 0 to 1")
        if proof.support is not None and not _is_probability(proof.support):
            raise PluginError(f"{who} gave the support {proof.support!r}; it must be from 0 to 1")
        if proof.usage is not None and not _is_usage(proof.usage):
            raise PluginError(f"{who} gave the usage {proof.usage!r:.80}, not a natproof.Usage of counts")
        mutations = []
        for mutation in proof.mutations:
            if not _is_mutation(mutation):
                raise PluginError(
                    f"{who} gave the step {mutation!r:.200}, not a well-formed natproof.Mutation"
                )
            mutations.append(mutation if mutation.source else replace(mutation, source=self._name))
        facts = [_vet_fact(fact, who) for fact in proof.facts]
        return Proof(mutations, float(proof.confidence), proof.support, facts=facts, usage=proof.usage)


def _vet_fact(fact: object, who: str) -> Fact:
    if not (isinstance(fact, Fact) and all(isinstance(part, str) for part in fact) and fact.op in set(NatOp)):
        raise PluginError(f"{who} gave the fact {fact!r:.200}, not a well-formed natproof.Fact")
    return fact._replace(op=NatOp(fact.op))


def _is_mutation(mutation: object) -> bool:
    return (
        isinstance(mutation, Mutation)
        and all(isinstance(span, Span | None) for span in (mutation.claim, mutation.evidence))
        and all(isinstance(text, str) for text in (mutation.op, mutation.source, mutation.reason))
        and (mutation.probability is None or _is_probability(mutation.probability))
        and (mutation.computed is None or _is_computed(mutation.computed))
        and isinstance(mutation.inference, Inference | None)
    )


def _is_computed(computed: object) -> bool:
    return (
        isinstance(computed, Computed)
        and isinstance(computed.value, Rational)
        and all(
            isinstance(each, Operand) and isinstance(each.span, Span) and isinstance(each.value, Rational)
            for each in computed.operands
        )
    )


def _is_usage(usage: object) -> bool:
    return isinstance(usage, Usage) and all(isinstance(count, int) and count >= 0 for count in usage)


def _is_probability(value: object) -> bool:
    return isinstance(value, Real) and 0 <= float(value) <= 1
