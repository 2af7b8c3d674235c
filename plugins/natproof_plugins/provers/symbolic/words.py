"""Relates the heads of two phrases: by its form, as a name, or by the sources."""

from __future__ import annotations

from collections.abc import Iterator

from natproof import Answer, NatOp, Sources
from natproof_plugins.lexicon import lexicon, same_text, signs, word_list
from natproof_plugins.provers.symbolic.edit import REFUTING, SUPPORTING, Edit, Ground
from natproof_plugins.provers.symbolic.names import is_short_for, name_of, names_of
from natproof_plugins.provers.symbolic.tree import GAP, THINGS, Node
from natproof_plugins.provers.terms import Term

LEXICAL = "lexical"
# An answer no surer than this is a guess, and proves nothing.
_GUESS = 0.5
_COMMON_SENSE = 0.9
# A comic book is a book, though a source may be fairly sure that it is a magazine instead.
_SURELY_APART = 0.82
_QUANTITIES = ("amount", "date")


def relate_words(evidence: Node, claim: Node, sources: Sources) -> Edit:
    return (
        _by_form(evidence, claim, LEXICAL if LEXICAL in sources else "")
        or _by_sources(evidence, claim, sources)
        or _by_name(evidence, claim)
        or _by_signs(evidence, claim)
        or _unrelated(evidence, claim)
    )


def _unrelated(evidence: Node, claim: Node) -> Edit:
    reason = f"could not relate “{claim.text}” to “{evidence.text}”"
    if claim.kind == evidence.kind == "name":
        reason = f"the evidence says this of “{evidence.text}”, not of “{claim.text}”"
    return Edit(claim, evidence, NatOp.INDEPENDENT, reason, Ground.UNKNOWN)


def _by_signs(evidence: Node, claim: Node) -> Edit | None:
    """Where a sign or a capital is all that differs, it is meant: "C#" and "C++", "5 mg/kg" and "5 mg"."""
    if claim.kind != evidence.kind or claim.kind not in ("amount", "name"):
        return None
    short, long = sorted((evidence.text, claim.text), key=len)
    respelt = name_of(short.lower()) == name_of(long.lower()) and bool(signs(short)) == bool(signs(long))
    rate = claim.kind == "amount" and same_text(short, long.partition("/")[0])
    reason = f"“{evidence.text}” is not “{claim.text}”"
    return Edit(claim, evidence, NatOp.INDEPENDENT, reason) if respelt or rate else None


def _by_form(evidence: Node, claim: Node, source: str) -> Edit | None:
    if GAP in (evidence.key, claim.key):
        same = evidence.key == claim.key
        return Edit(None, None, NatOp.EQUIVALENT, "") if same else _unrelated(evidence, claim)
    if same_text(evidence.text, claim.text) and (evidence.kind == "clause") == (claim.kind == "clause"):
        return Edit(claim, evidence, NatOp.EQUIVALENT, "same words", source=source)
    if (
        evidence.text.lower() == claim.text.lower()
        and not same_text(evidence.text, claim.text)
        and claim.kind != "amount"
    ):
        return Edit(
            claim, evidence, NatOp.INDEPENDENT, f"“{evidence.text}” is not “{claim.text}”"
        )  # Gb and GB.
    parts = evidence.key.split()
    if "-" in evidence.text and claim.kind == "noun" and claim.key in parts:
        # A singer-songwriter is a singer, but a half-brother is no brother.
        both = Edit(claim, evidence, NatOp.SPECIFIC, f"“{evidence.text}” is both", Ground.USUAL)
        plain = lexicon().persons.issuperset(parts) and word_list("privative_prefixes").isdisjoint(parts)
        return both if plain else _unrelated(evidence, claim)
    if evidence.key.replace(" ", "") != claim.key.replace(" ", "") or evidence.kind in _QUANTITIES:
        return None
    # "A child" is not "children", but "every child" is "all children".
    counted = any(
        node.quantifier and node.quantifier.word in ("a", "the", "bare") for node in (evidence, claim)
    )
    ground = Ground.USUAL if counted and claim.kind != "pronoun" else Ground.SOUND
    return Edit(claim, evidence, NatOp.EQUIVALENT, f"forms of “{claim.key}”", ground, source)


def _by_name(evidence: Node, claim: Node) -> Edit | None:
    if _is_any(claim, "thing") and evidence.kind in THINGS:
        return Edit(claim, evidence, NatOp.SPECIFIC, f"“{evidence.text}” is something")
    if _is_any(evidence, "thing") and claim.kind in THINGS:
        return Edit(claim, evidence, NatOp.GENERAL, f"“{claim.text}” is something")
    if _is_any(claim, "person") and _is_somebody(evidence):
        return Edit(claim, evidence, NatOp.SPECIFIC, f"“{evidence.text}” is somebody", Ground.USUAL)
    if _is_any(evidence, "person") and _is_somebody(claim):
        return Edit(claim, evidence, NatOp.GENERAL, f"“{claim.text}” is somebody", Ground.USUAL)
    own, theirs = tuple(claim.key.split()), tuple(evidence.key.split())
    if evidence.alias and claim.kind in THINGS:
        names = names_of(evidence)
        short = claim.kind == "name" and any(
            is_short_for(own, n) or is_short_for(n, own) for n in names[-1:] if n[1:]
        )
        if short or own in names or ("the", *own) in names:
            reason = f"“{evidence.text}” stands for “{evidence.alias.text}”"
            return Edit(claim, evidence, NatOp.EQUIVALENT, reason, Ground.USUAL, cite=evidence.alias)
    if claim.kind == evidence.kind == "name" and is_short_for(own, theirs):
        return Edit(
            claim, evidence, NatOp.SPECIFIC, f"“{claim.text}” is short for “{evidence.text}”", Ground.USUAL
        )
    described = evidence.kind == "name" and evidence.quantifier and evidence.quantifier.phrase
    if described and claim.kind == "noun" and own == theirs[-1:] and "of" not in theirs:
        return Edit(claim, evidence, NatOp.SPECIFIC, f"“{evidence.text}” names a {claim.key}", Ground.USUAL)
    return None


def _is_any(node: Node, kind: str) -> bool:
    return node.key == kind and node.token.norm != kind and not node.token.norm.endswith(("s", "people"))


def _is_somebody(node: Node) -> bool:
    return node.kind == "name" or node.key in ("i", "you", "he", "she", "we")


def _by_sources(evidence: Node, claim: Node, sources: Sources) -> Edit | None:
    pair = claim, evidence
    if (claim.kind == "clause") != (evidence.kind == "clause") or "word" in (claim.kind, evidence.kind):
        return None
    places = claim.kind in THINGS and all(Term(node.sentence, node.start, node.end).is_place for node in pair)
    # A default source would take a name for the common word: Chile for a food.
    misread = evidence.kind == "name" and claim.kind != "name" and evidence.label != "is" and evidence.refers
    asked = [
        (phrases, answer)
        for phrases in _questions(evidence, claim, places)
        for answer in sources.ask(*phrases, places=places)
    ]
    for phrases, answer in sorted(asked, key=lambda each: not each[1].binding):
        loose = (answer.source == LEXICAL and answer.op is not NatOp.NEGATION) or (
            misread and not evidence.marks and not answer.named
        )
        if answer.confidence > _GUESS and not loose and not _misreads_nationality(pair, answer):
            return limited(vouched(evidence, claim, answer, *phrases))
    return None


def _misreads_nationality(pair: tuple[Node, Node], answer: Answer) -> bool:
    """As languages, American is a kind of English, but the adjectives are about countries."""
    proper = all(node.token.tag == "JJ" and node.start > 0 and node.text.istitle() for node in pair)
    return proper and not answer.named and answer.op not in REFUTING and answer.confidence < _COMMON_SENSE


def _questions(evidence: Node, claim: Node, places: bool) -> Iterator[tuple[str, str]]:
    if places and claim.kind == "name":
        yield f"in {claim.text}", f"in {evidence.text}"
    if claim.kind == evidence.kind == "amount" and claim.start and evidence.start:
        # The word before tells a source that 3.10 is a version.
        ours, theirs = (node.sentence.tokens[node.start - 1] for node in (claim, evidence))
        if ours.norm == theirs.norm and ours.pos in ("NOUN", "PROPN"):
            yield f"{ours.text} {claim.text}", f"{ours.text} {evidence.text}"
    yield _said(claim), _said(evidence)
    if claim.kind in ("clause", "noun") and evidence.kind == claim.kind:
        yield claim.key, evidence.key


def _said(node: Node) -> str:
    return node.key if _is_any(node, "person") else node.text


def vouched(evidence: Node, claim: Node, answer: Answer, ours: str, theirs: str) -> Edit:
    """A kind of a noun is one in any likely sense. Other answers are sound only for a word's common sense."""
    kinds = (
        claim.kind != "clause"
        and answer.op in (NatOp.SPECIFIC, NatOp.GENERAL)
        and claim.kind not in _QUANTITIES
    )
    sure = answer.confidence >= _COMMON_SENSE and (claim.kind != "clause" or answer.op in SUPPORTING)
    ground = Ground.SOUND if answer.binding or (not answer.named and (kinds or sure)) else Ground.USUAL
    return Edit(claim, evidence, answer.op, answer.reason, ground, answer.source, answer.fact(ours, theirs))


def limited(edit: Edit) -> Edit:
    """A limit that a rule sets is exact: "you can claim up to $300" does not let you claim up to $500."""
    ours, theirs = edit.claim, edit.evidence
    if not (ours and theirs and ours.kind == "amount" and edit.op in (NatOp.SPECIFIC, NatOp.GENERAL)):
        return edit
    sentence = theirs.sentence
    starts = (node.sentence.tokens[node.start].start for node in (ours, theirs))
    bounds = [
        any(q.bounded and q.start == at for q in n.sentence.quantities)
        for n, at in zip((ours, theirs), starts, strict=True)
    ]
    ruled = theirs.tense == "modal" or any(
        token.lemma in word_list("limit_words") for token in sentence.tokens
    )
    if all(bounds) and (ruled or (theirs.tense != "past" and theirs.text.lower().startswith("up to"))):
        reason = f"the limit is “{theirs.text}”, not “{ours.text}”"
        return Edit(ours, theirs, NatOp.ALTERNATION, reason, Ground.USUAL)
    return edit


def compound(noun: Node) -> Node | None:
    """The modifier that stands right before a noun, with which it may make a term."""
    before = (child for child in noun.children if child.end == noun.start and child.label == "mod")
    return next(
        (child for child in before if not (child.children or child.operators) and noun.kind == "noun"), None
    )


def _term(noun: Node) -> str:
    tokens = noun.sentence.tokens
    return noun.sentence.whole[tokens[noun.start - 1].start : tokens[noun.end - 1].end]


def is_term(noun: Node, sources: Sources) -> bool:
    """Whether a source knows it with the word before it."""
    return any(answer.source != LEXICAL for answer in sources.ask(_term(noun), _term(noun)))


def is_fixed_term(noun: Node, sources: Sources) -> bool:
    """Whether that term is for something else: a hot dog is no dog."""
    if not is_term(noun, sources):
        return False
    answers = [answer for answer in sources.ask(noun.text, _term(noun)) if answer.source != LEXICAL]
    return all(answer.op not in SUPPORTING and answer.confidence > _SURELY_APART for answer in answers)
