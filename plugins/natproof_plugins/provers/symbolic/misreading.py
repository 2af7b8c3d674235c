"""Signs that a parse is wrong. A tree that has one proves nothing but its own copy."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, takewhile

from natproof import Token
from natproof_plugins.lexicon import lemmatize, lexicon, word_classes, word_list
from natproof_plugins.provers.symbolic.grammar import has_doubtful_scope
from natproof_plugins.provers.symbolic.tree import GAP, NEGATION, Node, Quantifier

_LINKS = ("and", "or", "but", "if", "unless")
_BEFORE_NO_FINITE = frozenset({"DET", "AUX", "ADP", "PART", "CCONJ", "NUM"})


def is_misjoined(tree: Node) -> bool:
    """Whether two clauses were run together, so that no part of the tree can be read alone."""
    return (
        _has_lost_subject(tree)
        or _has_unclear_only(tree)
        or any(
            (node.key in ("or", "unless") and node.kind != "clause" and not node.members)
            or _has_second_subject(node)
            or _has_lost_verb(node)
            or _is_lost_condition(node)
            for node in tree.walk()
        )
    )


def _has_unclear_only(tree: Node) -> bool:
    """Whether "only" opens a clause of a sentence with "and" or "or", so that its reach is in doubt."""
    norms = [token.norm for token in tree.sentence.tokens]
    opens = any(word == "only" and (at == 0 or norms[at - 1] in _LINKS) for at, word in enumerate(norms))
    return opens and not {"and", "or"}.isdisjoint(norms)


def _has_lost_subject(tree: Node) -> bool:
    """Whether the words after "and" or "if" have a quantifier and a verb, and the tree has no such clause."""
    tokens, nodes = tree.sentence.tokens, list(tree.walk())
    covered = {at for node in nodes for at in (*range(node.start, node.end), *node.marks)}
    subjects = [
        each for node in nodes if node.kind == "clause" and (each := node.subject) and each.key != GAP
    ]
    opening = {each.extent[0] for subject in subjects for each in (subject, *subject.members)}
    return any(
        link.norm in _LINKS
        and at in covered
        and opening.isdisjoint((at, at + 1))
        and _opens_clause(tokens[at:])
        for at, link in enumerate(tokens[:-1], 1)
    )


def _opens_clause(tokens: Sequence[Token]) -> bool:
    """Judged by the words alone: there are more finite verbs than relative pronouns to take them."""
    opener = " ".join(token.norm for token in tokens[:2])
    quantifier = word_classes("quantifiers").get(tokens[0].norm, "the") != "the" or tokens[0].norm == "only"
    counted = any(token.pos == "NUM" for token in tokens[: 1 + (tokens[0].norm == "exactly")])
    if not (quantifier or counted or opener in word_list("counting_openers")):
        return False
    relatives = word_list("relatives")
    run = [*takewhile(lambda t: t.norm in relatives or t.pos not in ("PUNCT", "SCONJ", "PRON"), tokens)]
    verbs = sum(
        before.pos not in _BEFORE_NO_FINITE and (token.pos == "AUX" or _is_verb_form(token))
        for before, token in pairwise(run)
    )
    return verbs > sum(token.norm in relatives for token in run)


def _is_verb_form(token: Token) -> bool:
    """A simple present form of a word that is more often a verb than a noun."""
    lemma, level = lemmatize(token.norm, "VERB", "VBZ"), lexicon().level
    return token.norm in (lemma, f"{lemma}s", f"{lemma}es") and level(lemma, "VERB") > level(lemma, "NOUN")


def _has_second_subject(node: Node) -> bool:
    sharing = (each for member in node.members if node.child("topic") for each in member.members)
    if any(each.subject and each.subject.key != GAP for each in sharing):
        return True
    subjects = [child for child in node.children if child.label == "subj" and child.key != GAP]
    return any(each.start > node.start and each.marks for each in subjects[1:])


def _has_lost_verb(node: Node) -> bool:
    """The main verb may be taken into a relative clause or an object: "birds that sing swim"."""
    if node.is_condition and (subject := node.subject) and subject.key in word_list("relatives"):
        return subject.start > 0 and node.sentence.tokens[subject.start - 1].pos == "NOUN"
    if node.label == "relative":
        inside = (each for child in node.children for each in child.members or [child])
        return any(each.start > node.start and _may_be_finite(each) for each in inside)
    return node.kind != "clause" and any(map(_may_be_finite, node.members[1:]))


def _may_be_finite(node: Node) -> bool:
    """A word with nothing to link it or to determine it, which may be a verb."""
    if node.marks or node.kind not in ("noun", "clause") or node.tense not in ("present", ""):
        return False
    if node.aspect or (node.subject and node.subject.key != GAP):
        return False
    if not node.children and any(t.pos == "NOUN" for t in node.sentence.tokens[node.end : node.end + 1]):
        return False  # "Duck eggs".
    return _is_verb_form(node.token)


def _hides_quantifier(node: Node) -> bool:
    """Whether a quantifier is parted from its noun: "(all spotted) dogs", "(one) spotted (dog)"."""
    if node.label in ("subj", "topic") and node.token.pos == "NUM" and node.key != GAP and not node.children:
        following = node.sentence.tokens[node.end : node.end + 2]
        return any(token.pos == "NOUN" for token in following) and following[0].pos != "AUX"
    for child in node.children:
        if child.label == "adjunct" and child.start < node.start and not node.subject:
            if child.quantifier and not _is_article(child.quantifier):
                return True
        elif child.label == "mod" and child.start < node.start:
            adjective = child.token.pos in ("ADJ", "VERB") and node.quantifier and not node.quantifier.phrase
            if adjective and child.quantifier and not _is_article(child.quantifier):
                return True
            denied = any(each.kind == NEGATION for each in child.operators)
            if child.token.role == "nummod" and (node.kind == "clause" or denied):
                return True
    return False


def is_misread(tree: Node) -> bool:
    """Whether the parse has lost a verb or a conjunct, or has put "only" where it governs nothing."""
    nodes = list(tree.walk())
    if is_misjoined(tree) or any(map(_hides_quantifier, nodes)) or has_doubtful_scope(tree.sentence.tokens):
        return True
    if tree.kind != "clause" and any(node.tense for node in nodes):
        return True
    if (
        tree.kind != "clause"
        and tree.quantifier
        and tree.quantifier.word != "several"
        and not _is_article(tree.quantifier)
    ):
        return True
    if any(node.kind == "word" and node.key == "and" and node.label == "word" for node in nodes):
        return True
    if any(node.kind == "amount" and c.key in ("least", "most") for node in nodes for c in node.children):
        return True
    clausal = (node for node in nodes if node.kind == "clause" and node.label in ("subj", "obj"))
    if any(each.subject and not each.marks and not each.operators for each in clausal):
        return True
    triggers = {each.word.start for node in nodes for each in node.operators}
    idle = (
        node
        for node in nodes
        if node.kind == "word" and node.label != "widener" and node.start not in triggers
    )
    owners = (node.quantifier for node in nodes if node.quantifier and node.token.role == "nmod:poss")
    return any(node.key in word_list("operator_words") for node in idle) or not all(map(_is_article, owners))


def _is_lost_condition(node: Node) -> bool:
    """In "sings if it rains", the parser may take the condition for a question that is sung."""
    asked = {each.word.key for each in node.operators if each.kind == "question"}
    verb = node.sentence.tokens[node.token.head].lemma
    return "unless" in asked or ("if" in asked and verb not in word_list("asking_verbs"))


def _is_article(quantifier: Quantifier) -> bool:
    return quantifier.word in ("a", "the", "bare", "some")
