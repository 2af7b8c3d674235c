"""The prover: tries a quotation, a field, figures and comparisons, then sets of sentences, and last rules."""

from __future__ import annotations

from collections.abc import Sequence

from natproof import Problem, Proof, Sentence, State, Verdict
from natproof_plugins.provers.derivations import Derivation, choose
from natproof_plugins.provers.reasoning import reasoned
from natproof_plugins.provers.symbolic.attempts import Attempts, attempt_next
from natproof_plugins.provers.symbolic.context import withholding_label
from natproof_plugins.provers.symbolic.quotation import quotation

_SOUND, _LIKELY, _OPEN = 0.97, 0.85, 0.6


class Symbolic:
    """Rules of natural logic over a parse, with facts from the sources. Fast, and needs no download."""

    def prove(self, problem: Problem) -> Proof:
        return self.prove_batch([problem])[0]

    def prove_batch(self, problems: Sequence[Problem]) -> list[Proof]:
        proofs = list(map(quotation, problems))
        aligned = iter(_aligned([each for each, proof in zip(problems, proofs, strict=True) if not proof]))
        return [proof or _chosen(each, next(aligned)) for each, proof in zip(problems, proofs, strict=True)]


def _aligned(problems: Sequence[Problem]) -> list[Proof]:
    """Each stage runs over the whole batch, so that its weights stay in the processor's cache."""
    proofs: dict[int, Proof] = {}
    waiting = dict(enumerate(map(Attempts, problems)))
    while waiting:
        for at, (verdict, proof) in zip(list(waiting), attempt_next(list(waiting.values())), strict=True):
            decided = verdict is not Verdict.NOT_ENOUGH_INFO
            if decided or at not in proofs:
                proofs[at] = proof
            if decided or not waiting[at].choices:
                del waiting[at]
    return list(proofs.values())


def _chosen(problem: Problem, aligned: Proof) -> Proof:
    own = Derivation(aligned.mutations, sound=False)
    best = choose([*reasoned(problem, _link, _is_stated), own]) or own
    confidence = _SOUND if best.sound else _OPEN if best.state is State.N else _LIKELY
    return aligned if best is own else Proof(best.mutations, confidence)


def _link(problem: Problem) -> Derivation:
    [proof] = _aligned([problem])
    return Derivation(proof.mutations, proof.confidence >= _LIKELY)


def _is_stated(unit: Sentence) -> bool:
    """Whether it can be read alone: no lead-in or question completes it, and no heading calls it a myth."""
    completed = any(each.kind in ("lead-in", "question") for each in unit.context)
    return not completed and unit.kind not in ("heading", "code") and not withholding_label(unit)
