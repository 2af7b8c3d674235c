"""The statements that a sentence's tree commits its writer to, besides the whole."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from natproof import Polarity
from natproof_plugins.lexicon import word_list
from natproof_plugins.provers.symbolic.restating import negation, relabelled
from natproof_plugins.provers.symbolic.tree import (
    GAP,
    NEGATION,
    OUTERMOST,
    THE,
    THINGS,
    Node,
    Quantifier,
    word_at,
)

_CARRYING = frozenset({"implicative", "factive", "without"})
_UPWARD = frozenset({"a", "some", "bare", "the", "several", "many", "most", "all", "generic"})
_LONGEST_BRACKET = 40


class Statement(NamedTuple):
    """It is not `sure` if something that was left behind might limit it, or if it rests on a convention.

    One that stands `under` a word such as "say" is not stated at all, and serves only to explain that.
    """

    clause: Node
    sure: bool = True
    whole: bool = False
    under: Node | None = None


def statements(root: Node) -> Iterator[Statement]:
    if root.kind != "clause":
        yield Statement(root, whole=True)
    for clause, sure, *_ in _asserted(root, True) if root.kind == "clause" else ():
        yield Statement(clause, sure, whole=clause is root)
        yield from (Statement(turned, sure) for turned in _turned_round(clause))
    for noun in root.walk():
        if noun.kind in THINGS and _exists(noun):
            for described in _descriptions(noun):
                yield from _asserted(described, False)
    yield from _life_dates(root)
    for clause in root.walk():
        outer = [each for each in clause.operators if each.position == OUTERMOST]
        if clause.label == "complement" and clause.subject and outer:
            yield Statement(
                replace(clause, operators=[each for each in clause.operators if each not in outer]),
                False,
                under=outer[0].word,
            )


def _asserted(clause: Node, sure: bool) -> Iterator[Statement]:
    yield Statement(clause, sure)
    topic = clause.child("topic")
    if clause.members and not clause.operators and clause.key == "and" and (not topic or _is_upward(topic)):
        shared = [child for child in clause.children if child is not topic]
        for member in clause.members:
            whole = member.with_child(member.subject, topic) if topic and member.subject else member
            yield from _asserted(replace(whole, children=[*shared, *whole.children]), sure)
    for child in clause.children:
        if child.kind == "clause" and (inner := _embedded(clause, child)):
            yield from _asserted(inner, False if child.label != "complement" else sure and not clause.in_rule)
        for inner in child.children if child.label in ("is", "subj") else ():
            content = "complement" if child.label == "is" else "relative"
            if (
                inner.kind == "clause"
                and inner.label == content
                and not any(c.key == GAP for c in inner.children)
                and (said := _embedded(clause, inner))
            ):
                yield from _asserted(said, False)


def _is_upward(noun: Node) -> bool:
    if noun.quantifier is None:
        return all(map(_is_upward, noun.members))
    quantifier = noun.quantifier
    return quantifier.word in _UPWARD or quantifier.plain or (quantifier.low > 0 and quantifier.high > 1e99)


def _embedded(clause: Node, inner: Node) -> Node | None:
    """ "Failed to qualify" states "did not qualify", and "because it rained" that it rained."""
    own = [each for each in inner.operators if each.position != OUTERMOST]
    over = [each for each in inner.token.governors if all(each.token != o.word.start for o in own)]
    over = [each for each in over if each.kind not in ("body", "conjunction") or not inner.subject]
    carried = bool(over) and over[0].kind in _CARRYING
    if not carried and (over or inner.label not in word_list("asserting_links") or clause.in_rule):
        return None
    if not all(each.asserts and each.kind in (*_CARRYING, NEGATION) for each in over):
        return None
    if any(child.quantifier and not _is_upward(child) for child in clause.children):
        return None
    said = replace(inner, operators=own, tense=inner.tense or clause.tense, children=list(inner.children))
    controller = (not clause.passive and clause.child("obj")) or clause.subject
    position = OUTERMOST
    if not inner.subject and controller and inner not in controller.walk() and not inner.members:
        said.children.append(replace(controller, label="obj" if inner.passive else "subj", operators=[]))
        position = inner.start - 0.5
    denials = [each for each in over if each.projection.polarity is Polarity.DOWN]
    if len(denials) % 2:
        word = replace(word_at(inner.sentence, denials[0].token), key="not")
        said.operators = [negation(word, position), *own]
        said.children = [each for each in said.children if each.label != "widener"]
    return said


def _turned_round(clause: Node) -> Iterator[Node]:
    """ "Oslo is the capital" and "Ivo married Marta" can be read both ways, and what opened was opened."""
    subject = clause.subject
    if (
        clause.key in word_list("labile")
        and subject
        and not clause.child("subj" if clause.passive else "obj")
    ):
        children = relabelled(clause, subject, "subj" if clause.passive else "obj")
        yield replace(clause, passive=not clause.passive, children=children)
    one, other = clause.child("subj"), clause.child("is" if clause.key == "be" else "obj")
    if one and other and one.refers and other.refers and clause.key in ("be", *word_list("symmetric")):
        yield clause.with_child(one, other).with_child(other, one)


def _exists(noun: Node) -> bool:
    """Whether the sentence takes it that there is such a thing."""
    governors = noun.token.governors
    if noun.refers:
        return not noun.operators and all(each.asserts or each.kind == "modal" for each in governors)
    return not governors and noun.quantifier is not None and noun.quantifier.word in ("a", "some", "several")


def _descriptions(noun: Node) -> Iterator[Node]:
    """ "Marta, who sings," states that Marta sings, and "Marta, a vet," that she is a vet."""
    for child in noun.children:
        alone = replace(noun, children=[each for each in noun.children if each is not child], operators=[])
        if child.label not in ("aside", "relative"):
            continue
        if child.kind == "clause":
            gap = next((each for each in child.children if each.key == GAP), None)
            if gap and all(each.position != OUTERMOST for each in child.operators):
                yield child.with_child(gap, alone)
        elif child.kind in THINGS and not child.operators:
            for subject, predicate in ((alone, child), (child, alone)):
                parts = [replace(subject, label="subj"), replace(predicate, label="is")]
                if subject.kind == "name":
                    yield Node(child.sentence, child.start, child.end, child.token, "clause", "be", "", parts)


def _life_dates(root: Node) -> Iterator[Statement]:
    """ "Ivo Maron (1902 – 1980)" was born in 1902, and died in 1980."""
    person, sentence = root.subject, root.sentence
    if person is None or person.kind != "name" or person.start > 1:
        return
    norms = [token.norm for token in sentence.tokens[: person.end + _LONGEST_BRACKET]]
    opens = norms.index("(") if "(" in norms else len(norms)
    inside = range(opens, norms.index(")", opens) if ")" in norms[opens:] else opens)
    dates = [node for node in root.walk() if node.kind == "date" and node.start in inside]
    if not dates:
        return
    date = dates[0]
    dash = next((at for at in range(date.start + 1, date.end - 1) if norms[at] in word_list("dashes")), None)
    born = [("bear", date.start, date.end)] if norms[date.start - 1] == "born" else []
    for verb, start, end in [("bear", date.start, dash), ("die", dash + 1, date.end)] if dash else born:
        when = Node(sentence, start, end, date.token, "date", "", "when", quantifier=Quantifier("bare"))
        who = replace(person, label="obj" if verb == "bear" else "subj", children=[], quantifier=THE)
        event = Node(sentence, start, end, date.token, "clause", verb, children=[who, when], tense="past")
        yield Statement(replace(event, passive=verb == "bear"), sure=False)
