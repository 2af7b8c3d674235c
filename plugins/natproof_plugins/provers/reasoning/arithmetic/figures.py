"""Works out each figure of a claim once, and proves the claim where the figures leave nothing open."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from natproof import Candidate, Mutation, NatOp, Problem, Sentence, Sources, Span, State, Token
from natproof.toolkit import extras_of, words
from natproof_plugins.provers.derivations import Derivation
from natproof_plugins.provers.reasoning.arithmetic.case import Case, Worked
from natproof_plugins.provers.reasoning.arithmetic.changes import change, multiple
from natproof_plugins.provers.reasoning.arithmetic.comparisons import (
    comparison,
    conversion,
    other_limit,
    share,
)
from natproof_plugins.provers.reasoning.arithmetic.dates import WEEKDAY, numeric_date, relative_date, weekday
from natproof_plugins.provers.reasoning.arithmetic.durations import duration
from natproof_plugins.provers.reasoning.arithmetic.mentions import CHANGES, stems
from natproof_plugins.provers.reasoning.arithmetic.rates import product, quotient, travel
from natproof_plugins.provers.reasoning.arithmetic.times import events_in
from natproof_plugins.provers.reasoning.arithmetic.totals import included, total
from natproof_plugins.provers.reasoning.arithmetic.zones import other_zone
from natproof_plugins.provers.reasoning.lists import is_in, keyed
from natproof_plugins.provers.reasoning.numbers import SOURCE
from natproof_plugins.provers.reasoning.phrases import Phrase
from natproof_plugins.provers.reasoning.steps import cover, is_within, same
from natproof_plugins.provers.reasoning.tables.proofs import ask_tables

_MECHANISMS = (change, duration, comparison, share, included, product, quotient, travel, total, conversion)
_MOST_FIGURES = 12
_Found = tuple[list[Mutation], list[Derivation]]
# A problem's sources are made for it alone, so what is found goes when the problem does.
_FOUND: WeakKeyDictionary[Sources, dict[tuple[Sentence, ...], _Found]] = WeakKeyDictionary()


def figures(problem: Problem) -> list[Candidate[Mutation]]:
    """A step for each figure, date or time of the claim on which arithmetic or a table has a word, in order.

    `start` and `end` count the claim's tokens. `item` has the claim's span, the operator and any `computed`.
    `=` and `<` support the figure, and `|` refutes it. After `#`, no other step should support it: it is a
    figure that cannot be worked out, another limit than the rule's, or one that a table seems to deny.
    """
    found = []
    for step in _found(problem)[0]:
        inside = [at for at, token in enumerate(problem.claim.tokens) if _overlap(token, step.claim)]
        found.append(Candidate(inside[0], inside[-1] + 1, step.op, 0.0, step, step.evidence is not None))
    return sorted(found, key=lambda each: each.start)


def calculated(problem: Problem) -> list[Derivation]:
    """What tables and arithmetic make of the whole claim."""
    return _found(problem)[1]


def misreads(problem: Problem, derivation: Derivation) -> bool:
    """Whether it takes at face value a figure that arithmetic reads otherwise, as under "in millions"."""
    for found, step in itertools.product(_found(problem)[0], derivation.mutations):
        agrees = found.op in "=<"
        if derivation.state is State.N and derivation.sound and found.computed:
            return True  # It is sure that nothing follows, and knows of no sum.
        if derivation.state is (State.R if agrees else State.S) and (step.op in "|!") == agrees:
            operands = [each.span for each in found.computed.operands] if found.computed else [found.evidence]
            if _overlap(step.claim, found.claim) and any(_overlap(step.evidence, each) for each in operands):
                return True
    return False


def _found(problem: Problem) -> _Found:
    known, key = _FOUND.setdefault(problem.sources, {}), (problem.claim, *problem.evidence)
    if key not in known:
        steps, derivations = ask_tables(problem)
        case, worked = _worked(problem)
        prose = [each.step for each in worked]
        steps = [step for step in steps if not any(_overlap(each.claim, step.claim) for each in prose)]
        known[key] = [*prose, *steps], [*derivations, *(_derivations(case, worked) if case else ())]
    return known[key]


def _overlap(one: Token | Span | None, other: Span | None) -> bool:
    apart = isinstance(one, Span) and other and (one.passage, one.field) != (other.passage, other.field)
    return bool(one and other and not apart and one.start < other.end and other.start < one.end)


def _worked(problem: Problem) -> tuple[Case | None, list[Worked]]:
    claim, extras = problem.claim, extras_of(problem.claim.analyzer)
    multiplied = not claim.terms.isdisjoint(extras.terms(" ".join(keyed("multiples"))))
    if not (
        multiplied or WEEKDAY.search(claim.text) or 0 < len(extras.quantities(claim.text)) <= _MOST_FIGURES
    ):
        return None, []
    case = Case(problem)
    found = [weekday(case), multiple(case)]
    for event in (each for each in events_in([claim]) if not each.measure.frame):
        ways = (other_zone,) if event.is_time else (numeric_date, relative_date)
        found += (way(case, event) for way in ways)
    for figure in case.figures:
        mechanisms = _MECHANISMS if figure.is_stated else (other_limit,)
        found.append(next(filter(None, (mechanism(case, figure) for mechanism in mechanisms)), None))
    worked: list[Worked] = []
    for each in filter(None, found):
        worked += [] if any(_overlap(each.step.claim, other.step.claim) for other in worked) else [each]
    return case, worked


def _derivations(case: Case, worked: Sequence[Worked]) -> Iterator[Derivation]:
    """It is sound if the claim and the operands' sentence have the same words, but for the cues."""
    if not worked:
        return
    claim, segments = case.claim, [segment for each in worked for segment in each.segments]
    steps = [each.step for each in worked]
    free = [t for t in claim.tokens if not any(_overlap(t, e.step.claim) or t in e.explained for e in worked)]
    counted = [f.noun[-1] for f in case.figures if f.noun and claim.tokens[f.start] not in free]
    places: dict[str, Span] = {}
    for segment in segments:
        sentence = segment.sentence
        over = filter(None, [sentence.title, *(each.sentence for each in sentence.context)])
        for unit in [sentence, *over]:
            for at, token in enumerate(unit.tokens):
                name = unit.referents.get(at) if token.pos == "PRON" else None
                if unit is not sentence or token in segment.words or token.pos in ("NOUN", "ADJ", "PROPN"):
                    said = extras_of(unit.analyzer).terms((name or token).text)
                    places = dict.fromkeys(said, unit.span(at, at + 1)) | places
    operands = [operand.span for step in steps if step.computed for operand in step.computed.operands]
    for figure in (each for each in case.figures if claim.tokens[each.start] in free):
        # "Revenue was $448 million, up 12%" gives an operand itself.
        for mention in [m for m in case.repeats(figure) if m.number.span in operands][:1]:
            if figure.role != "change" and (mention.role == "from") == (figure.role == "from"):
                steps.append(same(case.span(figure), mention.number.span, SOURCE, "the same figure"))
                free = [token for token in free if token not in claim.tokens[figure.start : figure.end]]
    governing = {
        g.token for g in Phrase.of(claim).governors if g.kind not in ("restrictor", "body", "generic")
    }
    for at, token in enumerate(claim.tokens):
        terms, span = stems(claim, [token]), claim.span(at, at + 1)
        if token not in free or not (terms or at in governing):
            continue
        if terms and terms <= places.keys():
            steps.append(same(span, places[min(terms)], SOURCE))
        elif token not in counted and not is_in(token, "ignorable"):
            steps.append(Mutation(span, None, NatOp.GENERAL, SOURCE, "not said of the figures cited"))
    settled = all(step.op in "=<|" for step in steps)
    yield Derivation(cover(claim, steps), settled and _say_the_same(claim, free, worked))


def _say_the_same(claim: Sentence, free: Sequence[Token], worked: Sequence[Worked]) -> bool:
    """Whether both sides have the same lemmas in the same order, but for figures and their cues."""

    def lemmas(tokens: Sequence[Token]) -> list[str]:
        kept = (token for token in tokens if words(token.text) and not is_in(token, "connecting", *CHANGES))
        return list(dict.fromkeys(token.lemma for token in kept))

    sentences = {segment.sentence for each in worked for segment in each.segments}
    theirs = [t for s in sentences for t in s.tokens if not is_within(t, s.quantities)]
    scoped = claim.context or any(each.kind != "heading" for s in sentences for each in s.context)
    return len(sentences) == 1 and not scoped and lemmas(free) == lemmas(theirs)
