"""The step that a stance comes to: its operator, who vouches for it, and why."""

from __future__ import annotations

from natproof import Mutation, NatOp
from natproof_plugins.provers.lattice.alignment import Counterparts, Pairing
from natproof_plugins.provers.lattice.constraints import Stance, stance_of
from natproof_plugins.provers.lattice.phrases import Phrase, begin_alike

SOURCE = "lattice"
# Words linked as surely as this can be a paraphrase of each other. Below it a reader sees little to connect.
_LINKED = 0.55
_RELATING = ("ADP", "SCONJ")
_REASONS = {
    NatOp.EQUIVALENT: "the model reads “{evidence}” as saying the same",
    NatOp.SPECIFIC: "the model reads “{evidence}” as implying “{claim}” here",
    NatOp.GENERAL: "“{evidence}” says less than “{claim}”",
    NatOp.NEGATION: "one side is negated and the other is not",
    NatOp.ALTERNATION: "the model reads “{evidence}” as ruling out “{claim}” here",
    NatOp.INDEPENDENT: "the model finds that “{evidence}” does not settle “{claim}”",
}


def operator(pairing: Pairing, stance: Stance) -> NatOp:
    """The stance says what the step does to the automaton. The words say which of its operators it is."""
    phrase, span = pairing.claim, pairing.evidence
    if stance is Stance.CONTRADICTS:
        mirrored = pairing.negation_differs and min(pairing.covered, pairing.covering) >= 0.5
        return NatOp.NEGATION if mirrored else NatOp.ALTERNATION
    if pairing.exact_match and stance is Stance.SUPPORTS:
        return NatOp.EQUIVALENT
    if pairing.source_natop and pairing.source_natop is not NatOp.COVER and _vouched(pairing, stance):
        return pairing.source_natop
    if stance is Stance.LEAVES_OPEN:
        same_thing = pairing.covering == 1 or span.head.lemma == phrase.head.lemma
        return NatOp.GENERAL if same_thing and pairing.covered < 1 else NatOp.INDEPENDENT
    alike = len(span.content) <= len(phrase.content) and pairing.weakest >= _LINKED and not phrase.quantities
    same = (alike and not pairing.negation_differs) or (pairing.restated and pairing.covering == 1)
    return NatOp.EQUIVALENT if same or pairing.by_pronoun else NatOp.SPECIFIC


def step(pairing: Pairing, stance: Stance, probability: float) -> Mutation:
    op, answer = operator(pairing, stance), pairing.fact.answer if pairing.fact else pairing.answer
    spans = pairing.claim.span, pairing.evidence.span
    if pairing.exact_match:
        return Mutation(*spans, op, SOURCE, "same words", probability)
    if answer and (_vouched(pairing, stance) or (pairing.fact and pairing.negation_differs)):
        turned = (
            "; turned round in a downward position" if pairing.source_natop not in (None, answer.op) else ""
        )
        return Mutation(*spans, op, answer.source, answer.reason + turned, probability)
    return modelled(pairing.claim, pairing.evidence, op, probability)


def modelled(phrase: Phrase, span: Phrase, op: NatOp, probability: float) -> Mutation:
    reason = _REASONS[op].format(claim=phrase.span.text, evidence=span.span.text)
    return Mutation(phrase.span, span.span, op, SOURCE, reason, probability)


def open_step(found: Counterparts, probability: float) -> Mutation:
    """It cites what comes closest, or what has the phrase's role, if a reader would see why."""
    nearest, phrase = found.nearest, found.nearest.claim
    echoed = nearest.restated or phrase.words == nearest.evidence.words
    if not echoed and (nearest.closeness >= _LINKED or nearest.source_natop):
        return step(nearest, Stance.LEAVES_OPEN, probability)
    if echoed and found.rival and found.rival.evidence.words != phrase.words:
        return modelled(phrase, found.rival.evidence, NatOp.INDEPENDENT, probability)
    reason = "the model finds no support for this in the evidence"
    if echoed:
        reason = "the evidence has these words, but the model does not read it as saying this with them"
    return Mutation(phrase.span, None, NatOp.GENERAL, SOURCE, reason, probability)


def shows_support(pairing: Pairing) -> bool:
    """Whether the span alone lets a reader see that the phrase is supported."""
    if pairing.exact_match or _vouched(pairing, Stance.SUPPORTS) or pairing.by_pronoun:
        return True
    # "The film" and "Penn" take up a name that was given before.
    span = pairing.evidence
    shorter = pairing.covering == 1 or (span.tokens[0].pos == "DET" and len(span.content) == 1)
    if pairing.claim.is_subject and span.is_subject and pairing.claim.head.pos == "PROPN" and shorter:
        return not pairing.negation_differs
    return (
        pairing.weakest >= _LINKED and not names_another_thing(pairing) and not differs_in_substance(pairing)
    )


def differs_in_substance(pairing: Pairing) -> bool:
    """Whether the two differ in a negation, an opposite, a name, a number, or their relation to the rest."""
    mine, theirs = pairing.claim.tokens, pairing.evidence.tokens
    if pairing.negation_differs or pairing.source_natop in tuple("!|"):
        return True
    lacking = (token for token in mine if not any(begin_alike(token, other) for other in theirs))
    related = any(token.pos in _RELATING for token in theirs)
    return any(token.pos in ("PROPN", "NUM") or (related and token.pos in _RELATING) for token in lacking)


def names_another_thing(pairing: Pairing) -> bool:
    """Whether the head is a noun that neither the span nor a source has. A like place is no like meaning."""
    head, said = pairing.claim.head, pairing.source_natop
    had = any(begin_alike(token, head) for token in pairing.evidence.tokens)
    return head.pos in ("NOUN", "PRON") and not (had or pairing.covered == 1 or (said and said in "=<"))


def _vouched(pairing: Pairing, stance: Stance) -> bool:
    """Whether a source takes this stance on all that differs, and not only on the heads."""
    if pairing.source_natop is None or stance_of(pairing.source_natop) is not stance:
        return False
    missing = round(len(pairing.claim.content) * (1 - pairing.covered))
    extra = round(len(pairing.evidence.content) * (1 - pairing.covering))
    return pairing.whole or pairing.fact is not None or max(missing, extra) <= 1
