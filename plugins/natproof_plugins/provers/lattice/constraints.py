"""What no weights can change: a computed step, and a certain fact under its projection."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from natproof import Mutation, NatOp, Polarity
from natproof_plugins.lexicon import word_list
from natproof_plugins.provers.lattice.alignment import Counterparts, Pairing
from natproof_plugins.provers.lattice.reading import Reading


class Stance(IntEnum):
    """What the evidence does to a phrase of the claim."""

    SUPPORTS = 0
    CONTRADICTS = 1
    LEAVES_OPEN = 2


def stance_of(op: NatOp) -> Stance:
    return Stance.SUPPORTS if op in "=<" else Stance.CONTRADICTS if op in "!|" else Stance.LEAVES_OPEN


def computed_stance(steps: Sequence[Mutation]) -> Stance | None:
    """What arithmetic says of a phrase's figures. One that it refutes refutes the phrase."""
    stances = {stance_of(step.op) for step in steps}
    return Stance.CONTRADICTS if Stance.CONTRADICTS in stances else max(stances, default=None)


def can_support(found: Counterparts, reading: Reading) -> bool:
    pairing = found.nearest
    phrase, fact, known = pairing.claim, pairing.fact, pairing.source_natop
    if fact and fact.answer.binding:
        return fact.supports
    if phrase.words == pairing.evidence.words:
        # "<5 mg" and ">5 mg" differ in a sign, and "MW" and "mW" in a letter's case.
        return pairing.exact_match
    if known and known in "|!" and len(phrase.quantities) == 1 and phrase.head.polarity is Polarity.UP:
        return {stance_of(op) for op in reading.aligner.comparisons(phrase)} != {Stance.CONTRADICTS}
    return not (_is_a_kind(pairing) and known is NatOp.GENERAL)


def can_contradict(found: Counterparts) -> bool:
    rival = found.rival
    if rival and rival.fact and rival.fact.answer.binding:
        return rival.fact.refutes
    return not (rival and (_is_a_kind(rival) or _shares_a_class(found)))


def _shares_a_class(found: Counterparts) -> bool:
    """That Ben is a nurse does not stop Ana, whom the evidence also names, from being one."""
    phrase = found.nearest.claim
    tokens, predicate = phrase.sentence.tokens, phrase.head.head
    below = [token for token in tokens if token.head == predicate]
    classed = any(t.role == "cop" for t in below) and any(t.norm in word_list("indefinites") for t in below)
    return classed and phrase.is_subject and found.nearest.restated and not phrase.sentence.cues


def _is_a_kind(pairing: Pairing) -> bool:
    """Whether one phrase is a kind of the other in a downward position, where entailment is reversed."""
    phrase, span = pairing.claim, pairing.evidence
    downward = phrase.head.polarity is span.head.polarity is Polarity.DOWN
    alone = pairing.whole or len(phrase.content) == len(span.content) == 1
    return (
        downward
        and alone
        and not phrase.quantities
        and pairing.source_natop in (NatOp.SPECIFIC, NatOp.GENERAL)
    )
