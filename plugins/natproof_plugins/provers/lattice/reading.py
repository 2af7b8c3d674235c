"""One pass of the encoder over a claim and its packed evidence, up to what the head reads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from natproof import Problem, Proof, Sentence, Verdict
from natproof_plugins.models.encoder import Encoded, Encoder
from natproof_plugins.provers.lattice.alignment import Aligner, Counterparts
from natproof_plugins.provers.lattice.facts import TermFact, find_facts, swaps_for
from natproof_plugins.provers.lattice.features import Classified, Inputs, inputs_of
from natproof_plugins.provers.lattice.links import Links
from natproof_plugins.provers.lattice.vectors import Side
from natproof_plugins.provers.lattice.wording import Wording, word_claim, word_evidence


class Request(NamedTuple):
    """What the encoder is asked to read."""

    problem: Problem
    units: Sequence[Sentence]
    facts: Sequence[TermFact]
    evidence: Wording
    claim: Wording

    @classmethod
    def of(cls, problem: Problem, units: Sequence[Sentence]) -> Request:
        facts = find_facts(problem, units)
        evidence = word_evidence(units, {unit: swaps_for(facts, unit) for unit in units})
        return cls(problem, units, facts, evidence, word_claim(problem.claim))

    def cited_by(self, proof: Proof) -> Request | None:
        """The same with only the units that a proof cites, if those are some and not all."""
        spans = [step.evidence for step in proof.mutations if step.evidence]
        spans += (each.span for step in proof.mutations if step.computed for each in step.computed.operands)
        cited = [unit for unit in self.units if any(map(unit.holds, spans))]
        return Request.of(self.problem, cited) if 0 < len(cited) < len(self.units) else None

    @property
    def texts(self) -> tuple[str, str]:
        return self.evidence.text, self.claim.text


@dataclass
class Reading:
    """The claim's phrases with their counterparts in the evidence, and the head's input."""

    request: Request
    aligner: Aligner
    counterparts: list[Counterparts]
    inputs: Inputs

    @classmethod
    def of(cls, request: Request, encoded: Encoded, encoder: Encoder) -> Reading:
        claim, evidence = Side.of(request.claim, encoded, 1), Side.of(request.evidence, encoded, 0)
        summary = encoded.states[0, -1]
        logits = Classified(
            encoder.classify(summary[None])[0],
            *(encoder.classify(side.vectors[:, -1]) for side in (claim, evidence)),
        )
        contradiction_logits = logits.evidence[
            :, list(Verdict).index(Verdict.REFUTES)
        ] - logits.evidence.mean(1)
        links = Links(claim, evidence, request.facts)
        aligner = Aligner(links, request.problem.sources, request.facts, contradiction_logits)
        found = [aligner.counterparts(phrase) for phrase in aligner.phrases]
        return cls(request, aligner, found, inputs_of(request.problem, aligner, found, logits, summary))
