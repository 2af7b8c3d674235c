"""Looks for a second sentence that says the opposite of the one that a proof rests on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from natproof.api.analysis import Sentence, extras_of
from natproof.api.errors import PluginError
from natproof.api.problem import Problem
from natproof.engine.conjunction import end_state
from natproof.engine.proposals import Proposer
from natproof.logic.automaton import State
from natproof.logic.proof import Fact, Proof, Usage
from natproof.logic.words import words

_MOST_RIVALS = 4
# A false alarm costs the user's trust in the true ones, so a doubtful second proof is dropped.
_SURE = 0.8
_CONTESTED = 0.5


class Sides(NamedTuple):
    """The proof to report and, if the evidence conflicts, one of the opposite verdict.

    `usage` counts every proof that was tried, reported or not.
    """

    proof: Proof
    opposite: Proof | None = None
    usage: Usage | None = None

    @property
    def facts(self) -> list[Fact]:
        return [*self.proof.facts, *(self.opposite.facts if self.opposite else ())]


def both_sides(proposer: Proposer, problems: Sequence[Problem]) -> list[Sides | PluginError]:
    """Prove each problem, and once more against each rival sentence."""
    proofs = proposer.propose(problems)
    rivals = [_try_rivals(problem, proof) for problem, proof in zip(problems, proofs, strict=True)]
    again = iter(proposer.propose([rival for each in rivals for rival in each]))
    return [_weigh(proof, [next(again) for _ in each]) for proof, each in zip(proofs, rivals, strict=True)]


def _weigh(proof: Proof | PluginError, again: Sequence[Proof | PluginError]) -> Sides | PluginError:
    """The refutation is reported whichever was found first, so the evidence's order decides nothing."""
    if isinstance(proof, PluginError):
        return proof
    usage = Usage.total(each.usage for each in (proof, *again) if isinstance(each, Proof))
    sure: dict[State, Proof] = {}
    for each in (proof, *again):
        if isinstance(each, PluginError):
            return each
        if each.confidence >= _SURE:
            sure.setdefault(end_state(each), each)
    if {State.S, State.R} <= sure.keys():
        return Sides(replace(sure[State.R], confidence=_CONTESTED, support=None), sure[State.S], usage)
    return Sides(proof, usage=usage)


def _try_rivals(problem: Problem, proof: Proof | PluginError) -> list[Problem]:
    try:
        return _rivals(problem, proof) if isinstance(proof, Proof) else []
    except (PluginError, TypeError):
        return []  # The checker will name a malformed span; an analyser's fault here spoils no proof.


def _rivals(problem: Problem, proof: Proof) -> list[Problem]:
    """The claim against each other unit that is about the same thing. Most rows have none."""
    if len(problem.evidence) < 2 or end_state(proof) is State.N:
        return []
    cited: Counter[Sentence] = Counter()
    for span in (mutation.evidence for mutation in proof.mutations if mutation.evidence):
        cited.update({unit: len(span.text) for unit in problem.ranked if unit.holds(span)})
    decisive = max(cited, key=cited.__getitem__, default=None)
    close = [
        unit
        for unit in problem.ranked
        if (decisive is None or _comparable(decisive, unit)) and _speaks_to(problem.claim, unit)
    ]
    # A prover that has read both sides at once is unsure, so it is asked about its own side alone too.
    own = [decisive] if close and decisive and proof.confidence < _SURE else []
    return [replace(problem, evidence=(unit,)) for unit in (*own, *close[:_MOST_RIVALS])]


def _comparable(one: Sentence, other: Sentence) -> bool:
    """Whether two units differ in one place at most, as "60 days in Germany" and "14 in Canada" do not."""
    scopes = [[context.sentence.text for context in unit.context] for unit in (one, other)]
    if one.text == other.text or (one.passage == other.passage and scopes[0] != scopes[1]):
        return False
    terms = extras_of(one.analyzer).terms
    left, right = words(one.text), words(other.text)
    swaps = [
        terms(" ".join(left[a:b])) and terms(" ".join(right[c:d]))
        for _, a, b, c, d in SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
        if left[a:b] != right[c:d]
    ]
    return sum(map(bool, swaps)) <= 1


def _speaks_to(claim: Sentence, unit: Sentence) -> bool:
    """Whether it has all the claim's terms but those of one phrase, and not only the subject's name."""
    terms, wanted = extras_of(claim.analyzer).terms, claim.terms
    allowed = max(1, len(wanted) // 3)
    governing = [*([unit.title] if unit.title else ()), *(context.sentence for context in unit.context)]
    lacking = wanted.difference(unit.terms, *(each.terms for each in governing))
    if len(lacking) > allowed and not unit.title and wanted & unit.terms:
        lacking = lacking.difference(*(terms(span.text) for span in unit.referents.values()))
    if len(lacking) > allowed:
        return False
    common = wanted.difference(*(terms(claim.span(*name).text) for name in claim.names))
    return len(unit.terms - wanted) <= allowed or not unit.terms.isdisjoint(common)
