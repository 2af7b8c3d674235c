"""The prover: each reasoner offers its derivations, and the core's search chooses one."""

from __future__ import annotations

from collections.abc import Iterator

from natproof import Context, Problem, Proof, Sentence, State
from natproof_plugins.provers.derivations import Derivation, choose, left_open
from natproof_plugins.provers.reasoning import reasoned
from natproof_plugins.provers.reasoning.arithmetic import misreads
from natproof_plugins.provers.symbolic.context import LONGEST_LABEL, withholding_label
from natproof_plugins.provers.symbolic.edit import SUPPORTING
from natproof_plugins.provers.symbolic.finality import stands_alone, unmet_scopes
from natproof_plugins.provers.symbolic.quotation import quoted
from natproof_plugins.provers.symbolic.rewriting import rewritten

# How often each kind of proof is right, roughly. These are reported, and decide nothing.
_SOUND, _LIKELY, _OPEN = 0.98, 0.87, 0.55


class Symbolic:
    """Rules of natural logic over a parse, with facts from the sources. Fast, and needs no download."""

    def prove(self, problem: Problem) -> Proof:
        return _proof(_derived(problem))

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
    best = choose(_derivations(problem)) or left_open(problem.claim, "could not relate it to the evidence")
    if best.state is State.N and not best.sound:
        return best
    cited = best.cited(problem.evidence)
    unmet = unmet_scopes(problem.claim, cited)
    if best.state is not State.N and (label := next(filter(_is_label, unmet), None)):
        reason = f"the evidence does not say it of “{label.sentence.wording.rstrip(':')}”"
        return left_open(problem.claim, reason)
    return best._replace(sound=best.sound and not unmet and stands_alone(problem, best.state, cited))


def _is_label(scope: Context) -> bool:
    """On a line of its own, "Children:" is a lead-in."""
    is_short = len(scope.sentence.text.split()) <= LONGEST_LABEL
    return scope.kind in ("heading", "key") or (scope.kind == "lead-in" and is_short)


def _derivations(problem: Problem) -> Iterator[Derivation]:
    governed = [unit for unit in problem.evidence if unit.context]

    def is_stated(derivation: Derivation) -> bool:
        """For the reasoners that read a unit without its context."""
        return not any(withholding_label(unit, problem.claim) for unit in derivation.cited(governed))

    if same := next(filter(is_stated, quoted(problem)), None):
        yield same
        return
    yield from filter(is_stated, reasoned(problem, _link, _is_complete))
    yield from (each for each in rewritten(problem) if not misreads(problem, each))


def _link(problem: Problem) -> Derivation | None:
    return choose(rewritten(problem))


def _is_complete(unit: Sentence) -> bool:
    """Whether it can be read alone: no lead-in or question completes it."""
    completed = any(each.kind in ("lead-in", "question") for each in unit.context)
    return not completed and unit.kind not in ("heading", "code")
