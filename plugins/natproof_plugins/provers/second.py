"""Sends the claims that one prover is unsure of to a second, which is slower or costs money."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from natproof import InputError, Problem, Proof, Usage
from natproof.toolkit import load_plugin, support_of

LOW, HIGH = 0.2, 0.8


class SecondOpinion:
    """`spec` is the second prover, which is asked where the first gave a support from `low` to `high`."""

    def __init__(self, spec: str, low: float, high: float) -> None:
        if not 0 <= low <= high <= 1:
            raise InputError(f"low and high must be from 0 to 1, with low the lesser, not {low} and {high}")
        self._name, self._low, self._high = spec.partition(":")[0], low, high
        self._prover = load_plugin("prover", spec)

    def revise(self, problems: Sequence[Problem], proofs: Sequence[Proof]) -> list[Proof]:
        return [
            self._again(problem, proof) if self._low <= support_of(proof) <= self._high else proof
            for problem, proof in zip(problems, proofs, strict=True)
        ]

    def _again(self, problem: Problem, first: Proof) -> Proof:
        """Its `usage` shows that a claim was sent on, even to a prover that reports none."""
        proof: Proof = self._prover.prove(problem)
        usage = Usage.total([first.usage, proof.usage or Usage(calls=1)])
        # A proof with no confidence at all is no opinion, as after a reply that was malformed or cut off.
        if not proof.confidence:
            return replace(first, usage=usage)
        steps = [replace(step, source=step.source or self._name) for step in proof.mutations]
        return replace(proof, mutations=steps, usage=usage)
