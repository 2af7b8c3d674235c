"""Puts a node that has just been built into the one form that its paraphrases share."""

from __future__ import annotations

from dataclasses import replace

from natproof import Projection
from natproof_plugins.lexicon import word_list
from natproof_plugins.provers.symbolic.tree import (
    GAP,
    NEGATION,
    OUTERMOST,
    THE,
    THINGS,
    Node,
    Operator,
    Quantifier,
    word_at,
)

_FOCUS_REACH = 3


def simplified(node: Node) -> Node:
    for rule in _CLAUSE_RULES if node.kind == "clause" else _PHRASE_RULES:
        node = rule(node)
    return node


def negation(word: Node, position: float) -> Operator:
    return Operator(word, NEGATION, Projection("=><!u|#"), position)


def _light_verb(clause: Node) -> Node:
    """ "Is located in" is "is in", and "lacks" is "does not have"."""
    subject, thing = clause.subject, clause.child("obj")
    if clause.key in word_list("placing") and clause.child("in") and subject and not clause.in_scene:
        return replace(clause, key="be", passive=False, children=relabelled(clause, subject, "subj"))
    if clause.key == "lack" and thing:
        thing.operators = [each for each in thing.operators if each.word.start != clause.start]
        denied = negation(replace(clause, children=[], operators=[]), clause.start)
        return replace(clause, key="have", operators=[*clause.operators, denied])
    return clause


def as_state(clause: Node, other: Node) -> Node:
    """Beside "is unemployed", the passive "is employed" is a quality too."""
    subject, quality = clause.subject, other.child("is")
    if (
        not (clause.passive and subject and quality and quality.kind == "quality")
        or clause.child("subj")
        or not clause.marks
    ):
        return clause
    state = Node(clause.sentence, clause.start, clause.end, clause.token, "quality", clause.token.norm, "is")
    at, children = max(clause.marks), [*relabelled(clause, subject, "subj"), state]
    return replace(clause, start=at, end=at + 1, key="be", passive=False, children=children)


def relabelled(parent: Node, child: Node, label: str) -> list[Node]:
    members = [replace(member, label=label) for member in child.members]
    return [
        replace(each, label=label, members=members) if each is child else each for each in parent.children
    ]


def _negative_arguments(clause: Node) -> Node:
    """ "No dog barks" is "it is not so that some dog barks"."""
    for child in clause.children:
        quantifier = child.quantifier
        if child.label not in ("subj", "obj") and (clause.key != "be" or clause.child("is")):
            continue
        if quantifier and quantifier.word == "no" and quantifier.phrase:
            child.quantifier = quantifier._replace(word="some", phrase=None)
            clause.operators.append(negation(quantifier.phrase, child.start - 0.5))
        lifted = ("neither", "not") if quantifier and quantifier.word == "a" else ("neither",)
        for each in [each for each in child.operators if each.word.key in lifted]:
            child.operators.remove(each)
            clause.operators.append(each._replace(position=child.start - 0.5))
    return clause


def _existential(clause: Node) -> Node:
    """ "There is a man who sings" and "it was Ana who sang" say who sings."""
    subject = clause.subject
    cleft = clause.child("expl") if not subject else None
    noun = subject if clause.aspect == "existential" else clause.child("is") if cleft else None
    if noun is None or noun.members:
        return clause
    others = [child for child in clause.children if child not in (noun, cleft)]
    said = (each for each in (*noun.children, *others) if each.start > noun.start and _is_said_of_it(each))
    verb = max(said, key=lambda each: each.start, default=None)
    if verb is None or verb.subject is None:
        return clause
    timeless = clause.tense == "present" and verb.label != "aside"
    if not timeless and verb.tense not in ("", clause.tense):
        return clause  # One clause cannot keep both times.
    whole = verb.with_child(verb.subject, _without(noun, verb))
    whole.children += (_without(child, verb) for child in others if child is not verb)
    # Whatever denies that there is such a thing has the widest scope.
    whole.operators = [
        *(each._replace(position=min(each.position, OUTERMOST + 0.25)) for each in clause.operators),
        *verb.operators,
    ]
    whole.label, whole.marks, whole.tense = (
        clause.label,
        clause.marks + verb.marks,
        verb.tense or clause.tense,
    )
    for each in whole.children:
        each.tense, each.aspect = whole.tense, whole.aspect
    return whole


def _is_said_of_it(child: Node) -> bool:
    return child.label in ("relative", "aside") and child.subject is not None and child.subject.key == GAP


def _without(node: Node, part: Node) -> Node:
    return replace(node, children=[_without(child, part) for child in node.children if child is not part])


def _generic_subject(clause: Node) -> Node:
    """ "Black swans are rare" is about a kind, and does not say that swans are rare."""
    subject = clause.subject
    for noun in (subject, *subject.members) if subject and clause.in_rule and not clause.aspect else ():
        if noun.quantifier and noun.quantifier.word == "bare" and not _is_measured(noun):
            noun.quantifier = Quantifier("generic")
    return clause


def _is_measured(noun: Node) -> bool:
    """ "Losses of over $5 million are expected" reports some losses. A figure in a rule has a governor."""
    figures = [
        each
        for each in noun.walk()
        if each.kind == "amount" or (each.quantifier and each.quantifier.word == "count")
    ]
    return any(each.start > noun.start and not each.token.governors for each in figures)


def _focus(clause: Node) -> Node:
    """Gives "only" to the phrase that it stands before: "speaks only Dutch", "only sells tea"."""
    for holder in (clause, *clause.children):
        for word in [child for child in holder.children if child.key in word_list("exclusives")]:
            after = [c for c in clause.children if c.start > word.start and c.kind in THINGS and c.key != GAP]
            focus = min(after, key=lambda child: child.start, default=None)
            between = range(word.end, focus.start) if focus else ()
            if focus is None or (word.token.role != "advmod" and focus.marks):
                continue
            plain = (
                all(at in focus.marks or at == clause.start for at in between)
                and len(between) <= _FOCUS_REACH
            )
            if plain and (focus is not clause.subject or focus.refers):
                focus.only, holder.children = word, [child for child in holder.children if child is not word]
                for each in (clause, focus):
                    each.operators = [other for other in each.operators if other.word.start != word.start]
    return clause


def _adverbs_outside(clause: Node) -> Node:
    """ "Wholly not" is not "not wholly"."""
    denial = max((each.word.start for each in clause.operators if each.word.key == "not"), default=-1)
    for child in clause.children:
        if child.key in word_list("comment_adverbs") and child.start < (clause.subject or child).start:
            child.label = "aside"
        elif (
            child.kind == "quality"
            and child.start < denial
            and child.key not in word_list("sentence_adverbs")
        ):
            child.label = "word before not"
    return clause


def _partly_denied(clause: Node) -> Node:
    """In "is not a cook but a baker", the negation is the cook's alone."""
    for denial in [each for each in clause.operators if each.kind == NEGATION]:
        for listed in (
            child for child in clause.children if child.members and child.start > denial.word.start
        ):
            first, *others = listed.members
            if any(all(g.token != denial.word.start for g in each.token.governors) for each in others):
                if listed.label == "is" and denial in clause.operators:
                    clause.operators.remove(denial)
                    first.operators.append(denial._replace(position=OUTERMOST))
                elif listed.kind != "clause":
                    listed.key = "but"
    return clause


def _measure(clause: Node) -> Node:
    """In "scored between 70% and 75%" the amount is the object, whatever its first word."""
    for child in clause.children:
        if (
            child.kind == "amount"
            and child.label == "adjunct"
            and not clause.child("obj")
            and clause.key != "be"
        ):
            child.label = "obj"
    return clause


def _relative_pronoun(clause: Node) -> Node:
    if clause.label != "relative":
        return clause
    for child in clause.children:
        if child.key in word_list("relatives") and not child.children:
            child.kind, child.key, child.quantifier = "pronoun", GAP, THE
            return clause
    if any(each.position == OUTERMOST and each.kind == "implicative" for each in clause.operators):
        return clause  # "The claim that it closed is false".
    if not clause.passive and not clause.child("obj") and all(child.key != GAP for child in clause.children):
        clause.children.append(clause.gap("obj"))  # "The bridge Orbis built".
    return clause


def _modifiers(noun: Node) -> Node:
    """In a scene, "a ball that is big and green" is a big green ball."""
    children = []
    for child in noun.children:
        said = child.child("is")
        plain = child.key == "be" and not child.operators and len(child.children) == 2
        if noun.in_scene and plain and _is_said_of_it(child) and said and said.kind == "quality":
            child = replace(said, label="mod", members=[replace(each, label="mod") for each in said.members])
        listed = child.label == "mod" and child.key == "and" and not child.operators
        children += child.members if listed else [child]
    noun.children = children
    return noun


def _asides(noun: Node) -> Node:
    """What is set off from a noun, or said of a name, is asserted on its own account."""
    tokens = noun.sentence.tokens
    for child in noun.children:
        start = child.extent[0] if child.start > noun.start else 0
        opening = {token.norm for token in tokens[max(0, start - 2) : start]} if start else set()
        clausal = child.label == "relative" and ("," in opening or noun.kind == "name")
        set_off = clausal or ("(" in opening and child.label != "word")
        links = [at for at in child.marks if tokens[at].role in ("case", "mark") and not clausal]
        placed = child.kind == noun.kind == "name" and "," in opening and noun.label in ("in", "from", "at")
        if placed and not links:
            child.label = "in"  # "In Varno, Estonia".
        elif set_off:
            child.label = "aside"
            # Its label no longer tells "(to Oslo)" from "(from Oslo)", so that must be paired as a word.
            child.children += (word_at(noun.sentence, at) for at in links)
        elif (
            noun.kind == "name" and child.kind == "noun" and child.label == "mod" and child.start < noun.start
        ):
            child.label = "aside"  # "Poet Omar Reza".
    return noun


def _other_head(noun: Node) -> Node:
    """ "The poet Omar" is Omar."""
    plain = not noun.operators and (not noun.quantifier or noun.quantifier.word in ("the", "a", "bare"))
    for child in noun.children if noun.kind == "noun" and plain else ():
        if child.label == "aside" and child.kind == "name" and child.start == noun.end and not child.members:
            before = [each for each in noun.children if each.start < noun.start]
            after = [each for each in noun.children if each.start > child.start]
            old = replace(noun, label="aside", children=before, marks=[], quantifier=None)
            children, marks = [old, *child.children, *after], noun.marks + child.marks
            return replace(child, label=noun.label, children=children, marks=marks, quantifier=THE)
    return noun


_CLAUSE_RULES = (
    _relative_pronoun,
    _light_verb,
    _measure,
    _partly_denied,
    _focus,
    _negative_arguments,
    _adverbs_outside,
    _generic_subject,
    _existential,
)
_PHRASE_RULES = (_asides, _modifiers, _other_head)
