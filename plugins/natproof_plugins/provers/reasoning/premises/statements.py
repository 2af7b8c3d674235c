"""Reads a sentence as what it says of one thing, of all of a kind, or of some.

Every word lands in a predicate.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from natproof import Sentence
from natproof.toolkit import words
from natproof_plugins.lexicon import word_classes, word_list
from natproof_plugins.provers.reasoning.phrases import Clause, Phrase, clause_of, is_short
from natproof_plugins.provers.reasoning.premises.predicates import (
    Predicate,
    conditions_in,
    described_by,
    predicates_of,
)

_AUXILIARY = r"(?P<auxiliary>do|does|did|is|are|was|were|will|can)"
_SUBJECT = r"(?P<subject>[A-Z]\w+(?: [A-Z]\w+)?)"
# Parsers do not know "So did Bob" and "Bob did too", so they are found in the text.
_ELLIPSES = [
    re.compile(rf"(?:So|(?P<no>Neither|Nor)) {_AUXILIARY} {_SUBJECT}\W*"),
    re.compile(rf"{_SUBJECT} {_AUXILIARY}(?:(?P<no> not|n['’]t)|,? too)\W*"),
]


class Statement(NamedTuple):
    """Its `body` holds of `one` thing, or of `all`, `some` or `few` of those that meet its `restrictor`.

    `amount` has the words of a quantifier such as "most". A rule that allows exceptions is not `strict`.
    """

    thing: Phrase
    extent: Literal["one", "all", "some", "few"]
    restrictor: tuple[Predicate, ...]
    body: tuple[Predicate, ...]
    strict: bool = True
    amount: tuple[str, ...] = ()


class Conditional(NamedTuple):
    """ "If A, B", where each is said of one thing. What an ellipsis repeats has no condition."""

    given: Statement | None
    then: Statement


def makes_exception(sentence: Sentence) -> bool:
    said = f" {' '.join(words(sentence.text))} "
    return any(f" {phrase} " in said for phrase in word_list("exceptions"))


def read(sentence: Sentence) -> list[Statement | Conditional]:
    """It may be about its subject, and about the object that ends it."""
    whole = Phrase.of(sentence)
    # "Students are exempt" is a rule like any other.
    marks = [at for at in whole if whole.norm(at) in word_list("exceptions")]
    if not whole or sentence.text.endswith("?") or (makes_exception(sentence) and marks != [whole.head]):
        return []
    if any(g.kind == "condition" for g in whole.governors):
        return list(_conditional(whole))
    return [*_ellipsis(whole)] or [*statements_in(whole)]


def statements_in(whole: Phrase) -> Iterator[Statement]:
    cut, clause = _cut_after_figure(whole), clause_of(whole)
    if any(each and _runs_on(each.predicate) for each in (cut, clause)):
        return
    if cut:
        yield from filter(None, [_quantified(cut.subject, predicates_of(cut.predicate), _generic(cut))])
    if cut or not clause or clause.lead:
        return
    subject, predicate = clause.subject, clause.predicate
    floating = predicate.key()[:2] == ("be", "all")
    body = (
        (Predicate(predicate.since(predicate.start + 2), "be", tense=predicate.tense),)
        if floating
        else predicates_of(predicate)
    )
    statement = _quantified(subject, body, "floating" if floating else _generic(clause))
    if statement and not (statement.extent == "all" and statement.strict and _is_ambiguous(statement)):
        yield statement
    objects = [
        whole.below(at)
        for at in predicate.dependents(whole.head, "obj", "obl")
        if whole.below(at).end == whole.end
    ]
    cases = _provided_for(clause) or next(iter(objects), None)
    if cases and statement and (statement.extent == "one" or _provided_for(clause)):
        cases = cases.since(cases.start + (cases.tokens[0].pos == "ADP"))
        [outcome] = predicates_of(whole.before(cases.start), "object")
        default = "all" if _provided_for(clause) or outcome.negated else "some"
        about = _quantified(cases, (outcome,), default) if cases else None
        universal = word_classes("quantifiers").get(cases.norm(cases.start)) in ("all", "no")
        if about and not (outcome.negated and (universal or about.amount)):
            yield about._replace(strict=about.strict and cases.norm(cases.start) != "all")


def _runs_on(predicate: Phrase) -> bool:
    """Whether another subject may follow, however it was parsed: "swim and more than two dogs bite"."""
    # The "or" of "65 or over" joins nothing.
    free = (at for at in predicate if not any(at in figure for figure, _ in predicate.quantities))
    openers = (predicate.since(at + 1) for at in free if predicate.norm(at) in ("and", "or", "but"))
    return any(
        rest
        and (
            rest.norm(rest.start) in (*word_classes("quantifiers"), "only")
            or any(figure.start == rest.start and each.kind == "number" for figure, each in rest.quantities)
        )
        and any(token.pos in ("VERB", "AUX") for token in rest.tokens)
        for rest in openers
    )


def _cut_after_figure(whole: Phrase) -> Clause | None:
    """A parser often misses the verb of "Orders over $50 ship free", and finds it in "They ship free"."""
    figure = next((phrase for phrase, quantity in whole.quantities if quantity.bounded), None)
    opening = whole.before(figure.start).tokens if figure else []
    if not figure or not 0 < len(opening) < 4 or not any(token.tag == "NNS" for token in opening[-2:]):
        return None
    if any(token.pos in ("VERB", "AUX") and token.norm != "aged" for token in opening):
        return None
    # The figure may have a unit that is not known as one.
    for end in (figure.end, figure.end + 1):
        clause = clause_of(Phrase.parsed(f"They {whole.since(end).text}.", whole.sentence))
        if clause and len(clause.subject) == 1 and clause.predicate.tokens[0].tag in ("VBP", "MD"):
            return Clause(whole.before(0), whole.before(end), clause.predicate)
    return None


def _is_ambiguous(statement: Statement) -> bool:
    """ "All dogs do not bark" may mean that not all do."""
    universal = word_classes("quantifiers").get(statement.thing.norm(statement.thing.start)) == "all"
    return universal and statement.body[0].negated


def _quantified(thing: Phrase, body: tuple[Predicate, ...], default: str) -> Statement | None:
    """`default` takes a bare plural or "a" as "all", "generic" or "some". "Were all" is "floating"."""
    tokens, noun, quantifiers = thing.sentence.tokens, thing.noun, word_classes("quantifiers")
    first = thing.norm(thing.start)
    marks: list[int] = []
    if (pronoun := word_classes("pronoun_quantifiers").get(first)) and not first.endswith("where"):
        start, said = thing.start + 1, "all" if first.startswith("any") else pronoun
        restrictor = conditions_in(thing.since(start))
    else:
        counts = [
            at
            for figure, q in thing.quantities
            if q.kind == "number" and first not in ("a", "an", "your")
            for at in figure
        ]
        marks = [
            at
            for at in thing.before(noun)
            if at in counts or thing.norm(at) in (*quantifiers, "only") or tokens[at].tag in ("POS", "PRP$")
        ]
        start = max(marks, default=thing.start - 1) + 1
        said = " ".join(map(thing.norm, thing.before(start))).removesuffix(" of the")
        restrictor = described_by(thing.since(start))
    quantifier = "all" if said == "any" else quantifiers.get(said, "") if not pronoun else said
    indefinite = (
        said in ("a", "an")
        or (not said and tokens[noun].tag in ("NNS", "NNPS"))
        or (said == "your" and thing.quantities)
    )
    if not restrictor:
        return None
    if said == "only":
        return Statement(thing, "all", body, restrictor) if tokens[noun].tag == "NNS" else None
    if quantifier == "no":
        return Statement(
            thing, "all", (*restrictor, *body[:-1]), (body[-1]._replace(negated=not body[-1].negated),)
        )
    if quantifier == "all" or (default != "some" and indefinite) or (default, said) == ("floating", "the"):
        return Statement(
            thing, "all", restrictor, body, quantifier == "all" or (default != "generic" and said != "your")
        )
    if indefinite or said == "some":
        return Statement(thing, "some", restrictor, body)
    if said in ("", "the", "this", "that") or (
        marks and tokens[start - 1].tag in ("POS", "PRP$") and first not in quantifiers
    ):
        return Statement(thing, "one", restrictor if tokens[noun].pos == "NOUN" else (), body)
    upward = quantifier in ("most", "many", "several") or said.startswith(("at least", "more than"))
    downward = said == "few" or said.startswith(("at most", "fewer than"))
    amount = tuple((quantifier or said).split())
    return (
        Statement(thing, "some" if upward else "few", restrictor, body, amount=amount)
        if upward or downward
        else None
    )


def _generic(clause: Clause) -> str:
    """ "Dogs barked" is of some dogs, "Dogs bark" of most, and "Dogs must wear a lead" of all."""
    predicate, subject = clause.predicate, clause.subject
    head = predicate.sentence.tokens[predicate.head]
    before = [
        (subject.norm(figure.start - 1), each)
        for figure, each in subject.quantities
        if figure.start > subject.noun
    ]
    # No one of the "visitors from over 50 countries" is from them all, and "losses of $5 million" are a sum.
    summed = any(word in word_list("cumulative_words") for word, _ in before) or " of up to " in subject.text
    perfect = head.tag == "VBN" and predicate.tokens[0].lemma == "have"
    if (
        predicate.tense == "past"
        or head.tag == "VBG"
        or perfect
        or summed
        or head.norm in word_list("existential_words")
    ):
        return "some"
    bounded = any(each.bounded and word != "of" for word, each in before)
    obliges = any(
        t.lemma in word_list("rule_words") and (bounded or t.lemma != "may") for t in predicate.tokens[:3]
    )
    if obliges or (bounded and predicate.dependents(predicate.head, "obj")):
        return "all"
    return "generic" if subject.sentence.tokens[subject.noun].tag == "NNS" or subject.quantities else "some"


def _provided_for(clause: Clause) -> Phrase | None:
    """The cases of "Approval is required for claims above $500". "We sell bikes under $500" has none."""
    predicate, tokens = clause.predicate, clause.predicate.sentence.tokens
    head = clause.whole.head
    start = next(
        (at + 1 for at in predicate.since(head) if predicate.norm(at) in ("for", "on", "to")), head + 1
    )
    markers = "provision_words" if start > head + 1 else "provision_verbs"
    cases = predicate.since(start)
    return cases if cases and tokens[head].lemma in word_list(markers) and predicate.tense != "past" else None


def _about_one(phrase: Phrase) -> Statement | None:
    statement = next(statements_in(phrase), None)
    return statement if statement and statement.extent == "one" and len(statement.body) == 1 else None


def _conditional(whole: Phrase) -> Iterator[Statement | Conditional]:
    """ "If it rains, we stay". "If a guest smokes, they pay" is a rule about guests."""
    mark, comma = whole.find(("if", "when", "whenever")), whole.find((",",))
    if (
        mark is None
        or whole.find(("would", "could", "only", "even")) is not None
        or whole.since((comma or 0) + 1).find((",",))
    ):
        return
    condition, consequence = whole.since(mark + 1), whole.before(mark).trimmed()
    if mark == whole.start and comma:
        condition, consequence = (
            condition.before(comma),
            whole.since(comma + 1 + (whole.norm(comma + 1) == "then")),
        )
    given, then = next(statements_in(condition), None), _about_one(consequence)
    if given and then and given.thing.norm(given.thing.start) in ("a", "an", "any"):
        if then.thing.text.lower() in ("they", "he", "she", "it") or then.thing.key() == given.thing.key():
            yield Statement(given.thing, "all", (*given.restrictor, *given.body), then.body)
    elif then and (given := _about_one(condition)):
        yield Conditional(given, then)


def _ellipsis(whole: Phrase) -> Iterator[Conditional]:
    """ "Ann signed the lease. So did Bob." With a pronoun or a second clause, it is open what is repeated."""
    sentence, before = whole.sentence, whole.sentence.previous
    match = next(filter(None, (form.fullmatch(sentence.text) for form in _ELLIPSES)), None)
    if not match or not before or not is_short(before) or not (earlier := _about_one(Phrase.of(before))):
        return
    [said], predicate = earlier.body, Phrase.of(before).since(earlier.thing.end)
    verb = next(token for token in whole.tokens if token.start >= sentence.start + match.start("auxiliary"))
    first = predicate.tokens[0]
    unclear = any(token.role.startswith("nsubj") or token.tag == "PRP$" for token in predicate.tokens)
    same_verb = (
        verb.lemma == (first.lemma if first.pos == "AUX" or first.lemma == "be" else "do")
        and whole.tense == said.tense
    )
    if same_verb and not unclear and (match["no"] or not said.negated):
        named = [at for at in whole if sentence.tokens[at].text in match["subject"].split()]
        if named:
            thing = Phrase(sentence, named[0], named[-1] + 1)
            yield Conditional(None, Statement(thing, "one", (), (said._replace(negated=bool(match["no"])),)))
