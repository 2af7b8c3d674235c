"""Two values refute each other only where there is just one: Ada was born once, but may visit Rome twice."""

from __future__ import annotations

from natproof import NatOp, Sources
from natproof_plugins.lexicon import word_list
from natproof_plugins.provers.symbolic.edit import Edit, Ground
from natproof_plugins.provers.symbolic.tree import Node


def holds_one_value(clause: Node, argument: Node) -> bool:
    subject = clause.subject
    if argument.kind == "amount":
        return argument.label not in ("over", "under")  # A bound that is no part of it: "above the 150th".
    if subject is None or not subject.refers or argument is subject:
        return False
    if argument.kind == "date" or argument.key in word_list("weekdays"):
        return _happens_once(clause, subject)
    return argument.label == "in" and (
        clause.key in word_list("one_place_verbs") or (clause.key == "be" and not clause.child("is"))
    )


def _happens_once(clause: Node, subject: Node) -> bool:
    if clause.key in word_list("one_time_verbs") or subject.key in word_list("events"):
        return True
    if any(child.key in word_list("first_or_last") for child in clause.children):
        return True
    # What befell a thing is taken to have befallen it once.
    thing = clause.child("obj")
    befell = clause.passive or (clause.tense == "past" and not (thing and thing.kind != "quality"))
    return befell and subject.kind == "noun" and clause.key not in word_list("repeatable_verbs")


def is_unique(noun: Node) -> bool:
    """ "The capital of Peru", "her first novel"."""
    ranked = any(each.kind == "superlative" for each in noun.operators)
    return noun.refers and noun.token.tag == "NN" and (ranked or noun.key in word_list("single_valued_nouns"))


def rivals(evidence: Node, claim: Node, sources: Sources, *, places: bool) -> Edit | None:
    """Two names that share no word are of two things. Two places are only if neither can hold the other."""
    if not evidence.kind == claim.kind == "name" or not set(evidence.key.split()).isdisjoint(
        claim.key.split()
    ):
        return None
    if evidence.members or claim.members:
        return None
    reason = f"there is only one, and it is “{evidence.text}”"
    if places:
        kinds = (
            kind
            for kind in sorted(word_list("place_kinds"))
            if all(_is_a(kind, each, sources) for each in (evidence, claim))
        )
        if not (kind := next(kinds, None)):
            return None
        reason = f"“{claim.text}” is one {kind}, and “{evidence.text}” another"
    return Edit(claim, evidence, NatOp.ALTERNATION, reason, Ground.USUAL)


def _is_a(kind: str, node: Node, sources: Sources) -> bool:
    answer = sources.relate(kind, node.text)
    return answer is not None and answer.op is NatOp.SPECIFIC
