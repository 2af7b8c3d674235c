"""The closed list of phrases that only narrow what they modify, so that one side may lack them."""

from __future__ import annotations

from natproof import NatOp, Sources
from natproof_plugins.lexicon import word_list
from natproof_plugins.provers.symbolic.edit import Edit, Ground
from natproof_plugins.provers.symbolic.tree import GAP, THINGS, Node
from natproof_plugins.provers.symbolic.words import compound, is_fixed_term

_WEAK = frozenset({"a", "some", "bare", "several", "many"})


def added(phrase: Node, host: Node, other: Node, sources: Sources) -> Edit:
    """For a phrase of the claim's node `host` that the evidence's node `other` lacks."""
    reason = f"the evidence does not say “{phrase.phrase}”"
    if phrase.label == "widener":
        return Edit(phrase, None, NatOp.SPECIFIC, f"“{phrase.text}” says more than “not”")
    if not _narrows(phrase, host, other, sources):
        return Edit(phrase, None, NatOp.INDEPENDENT, reason, Ground.UNKNOWN)
    return Edit(phrase, None, NatOp.GENERAL, reason, aside=phrase.label == "aside")


def dropped(phrase: Node, host: Node, other: Node, sources: Sources) -> Edit:
    """For a phrase of the evidence's node `host` that the claim's node `other` lacks."""
    if phrase.label == "widener":
        return Edit(None, phrase, NatOp.GENERAL, f"“{phrase.text}” says more than “not”", host=other)
    if _limits(phrase, host):
        reason = f"the evidence says this only with the restriction “{phrase.phrase}”"
        return Edit(None, phrase, NatOp.INDEPENDENT, reason, Ground.USUAL, host=other)
    if not _narrows(phrase, host, other, sources):
        reason = f"the evidence says this only with “{phrase.phrase}”"
        return Edit(None, phrase, NatOp.INDEPENDENT, reason, Ground.UNKNOWN, host=other)
    ground = Ground.SOUND if _is_detail(phrase, host) else Ground.USUAL
    reason = f"the evidence adds “{phrase.phrase}”"
    return Edit(None, phrase, NatOp.SPECIFIC, reason, ground, host=other, aside=phrase.label == "aside")


def _narrows(phrase: Node, host: Node, other: Node, sources: Sources) -> bool:
    label = phrase.label
    if phrase.kind == "word" or phrase.key in word_list("hedging_words"):
        return False
    if label in ("subj", "obj"):
        # "The mill was sold by Ana" says that it was sold.
        quantifier = phrase.quantifier
        upward = not quantifier or quantifier.low > 0 or quantifier.word not in ("count", "few")
        optional = phrase is not host.subject or host.passive != other.passive
        return phrase.key != GAP and upward and optional
    if phrase.kind == "amount" and label in ("mod", "adjunct"):
        bounded = any(each.kind == "limit" for each in phrase.operators)
        return host.kind == "clause" or (host.kind == "noun" and (phrase.start < host.start or bounded))
    if host.kind == "name" and label in ("of", "mod"):
        return phrase.kind == "quality" or phrase.token.role == "nmod:poss"
    if phrase is compound(host) and is_fixed_term(host, sources):
        return False
    return label in word_list("narrowing_labels")


def _is_detail(phrase: Node, host: Node) -> bool:
    """Whether it surely only adds detail. "In Europe" is more than that in "sales in Europe rose"."""
    if phrase.label in ("obj", "complement", "of", "adjunct", "parataxis") or (
        phrase.kind == "clause" != host.kind and phrase.label == "aside"
    ):
        return False
    if host.in_scene or (
        host.label == "is" and host.kind == "noun" and phrase.kind == "quality" and not host.refers
    ):
        return True
    if host.kind == "clause":
        return not host.in_rule and host.key != "be" and phrase.start > host.start
    quantifier = host.quantifier
    return bool(
        quantifier
        and quantifier.word in _WEAK
        and (quantifier.phrase or host.label != "subj")
        and not host.in_rule
    )


def _limits(phrase: Node, host: Node) -> bool:
    """A rule is often stated for some cases alone: delivery that is free for orders over $75 is not free."""
    opening = phrase.sentence.span(phrase.extent[0], min(phrase.extent[0] + 3, phrase.extent[1])).text.lower()
    if opening.startswith(tuple(word_list("conditions"))) or any(each.only for each in phrase.walk()):
        return True
    predicate = host.child("is") or host
    if not host.in_rule or phrase.label not in word_list("limiting_links") or host.token.polarity == "down":
        return False
    for_whom = phrase.label in ("for", "to") and phrase.kind in THINGS
    keys = {each.key for each in (predicate, *predicate.members)}
    if keys & word_list("conditional_states"):
        # "Included in the price" names what includes it.
        return for_whom or not (phrase.label in ("in", "to") and phrase.refers)
    if keys & word_list("offered_states"):
        return for_whom and not phrase.refers
    # A price, a limit or a length of time is often one of several: "$8 for children".
    valued = any(each.kind == "amount" for each in (host, *host.children, *predicate.children))
    return valued and phrase.label == "for" and (phrase.token.tag == "NNS" or phrase.kind == "name")
