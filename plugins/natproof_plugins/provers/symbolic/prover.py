"""The prover: each reasoner offers its derivations, and the core's search chooses one."""

from __future__ import annotations

from collections.abc import Iterator

from natproof import Context, Mutation, NatOp, Problem, Proof, Sentence, State
from natproof_plugins.provers.derivations import Derivation, choose
from natproof_plugins.provers.reasoning import reasoned
from natproof_plugins.provers.reasoning.arithmetic import misreads
from natproof_plugins.provers.symbolic.context import terms_in_context, withholding_label
from natproof_plugins.provers.symbolic.edit import SUPPORTING
from natproof_plugins.provers.symbolic.finality import cited_units, stands_alone
from natproof_plugins.provers.symbolic.quotation import quoted
from natproof_plugins.provers.symbolic.rewriting import rewritten

# How often each kind of proof is right, roughly. These are reported, and decide nothing.
_SOUND, _LIKELY, _OPEN = 0.98, 0.87, 0.55
_LONGEST_LABEL = 4


class Symbolic:
    """Rules of natural logic over a parse, with facts from the sources. Fast, and needs no download."""

    def prove(self, problem: Problem) -> Proof:
        derivation = _derived(problem)
        if derivation.state is not State.N and (scope := _unmet_scope(problem, derivation)):
            derivation = _left_open(problem, f"the evidence does not say it of “{scope.wording.rstrip(':')}”")
        return _proof(derivation)

    def final(self, problem: Problem) -> Proof | None:
        """A proof that holds by construction, and that nothing round the claim or its evidence may undo."""
        derivation = _derived(problem)
        return _proof(derivation) if derivation.sound else None


def _proof(derivation: Derivation) -> Proof:
    understood = derivation.state is not State.N or all(
        step.op in SUPPORTING for step in derivation.mutations if step.claim
    )
    confidence = _SOUND if derivation.sound else _LIKELY if understood else _OPEN
    return Proof(derivation.mutations, confidence, facts=derivation.facts)


def _derived(problem: Problem) -> Derivation:
    best = choose(_derivations(problem)) or _left_open(problem, "could not relate it to the evidence")
    return best._replace(sound=best.sound and stands_alone(problem, best))


def _left_open(problem: Problem, reason: str) -> Derivation:
    return Derivation([Mutation(problem.claim.span(), None, NatOp.INDEPENDENT, reason=reason)], sound=False)


def _unmet_scope(problem: Problem, derivation: Derivation) -> Sentence | None:
    """A heading or label over the claim with a word that the cited evidence lacks, as does its context."""
    read = problem.claim.terms.union(*map(terms_in_context, cited_units(problem, derivation)))
    scopes = (each.sentence for each in problem.claim.context if _is_label(each))
    return next((scope for scope in scopes if not scope.terms <= read), None)


def _is_label(scope: Context) -> bool:
    """On a line of its own, "Children:" is a lead-in."""
    is_short = len(scope.sentence.text.split()) <= _LONGEST_LABEL
    return scope.kind in ("heading", "key") or (scope.kind == "lead-in" and is_short)


def _derivations(problem: Problem) -> Iterator[Derivation]:
    if same := list(quoted(problem)):
        yield from same
        return
    yield from (each for each in reasoned(problem, _link, _is_stated) if not _is_withheld(problem, each))
    yield from (each for each in rewritten(problem) if not misreads(problem, each))


def _is_withheld(problem: Problem, derivation: Derivation) -> bool:
    """Whether it rests on what stands under a label such as "predictions", which the claim leaves out."""
    labels = map(withholding_label, cited_units(problem, derivation))
    return any(label and not label.terms <= problem.claim.terms for label in labels)


def _link(problem: Problem) -> Derivation | None:
    return choose(rewritten(problem))


def _is_stated(unit: Sentence) -> bool:
    """Whether it can be read alone: no lead-in or question completes it, and no heading calls it a myth."""
    completed = any(each.kind in ("lead-in", "question") for each in unit.context)
    return not completed and unit.kind not in ("heading", "code") and not withholding_label(unit)
