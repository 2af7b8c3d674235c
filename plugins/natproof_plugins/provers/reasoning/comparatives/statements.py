"""Reads a clause as a statement of degree: a comparative, an equative, a superlative, a measure or "is tall".

Every word of the clause is accounted for. Those that no construction uses are its frame, and only degrees
with the same frame are compared: running fast is not swimming fast.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import inf
from typing import Literal, NamedTuple

from natproof import Sentence, Token
from natproof.toolkit import Interval, Measure, extras_of, words
from natproof_plugins.lexicon import lemmatize, listed, word_classes, word_list
from natproof_plugins.provers.reasoning.comparatives.scales import grammar, listed_scales, scales_of
from natproof_plugins.provers.reasoning.phrases import FINITE, Clause, Phrase

Words = tuple[str, ...]
BE: Words = ("be",)
NONE = Interval.closed(Fraction(0), Fraction(0))
MORE, AT_LEAST = NONE.beyond(">"), NONE.beyond(">=")
# The governors that these constructions bring themselves.
_OWN = frozenset(
    {"comparative", "superlative", "modifier", "restrictor", "body", "generic", "conjunction", "disjunction"}
)
_GRADABLE = frozenset({"ADJ", "ADV"})
_GRADERS = {"more": MORE, "most": MORE, "less": NONE.beyond("<"), "least": NONE.beyond("<")}
_AMOUNTS = ("more", "less", "fewer")


class Term(NamedTuple):
    """Whose degree it is, and in doing what. With a `quantifier`, `name` is a class, less the thing `but`."""

    name: Words
    frame: Words
    quantifier: Literal["", "all", "some"] = ""
    but: Words = ()


@dataclass(frozen=True, slots=True)
class Statement:
    """Each of `subjects` exceeds each of `standards` by `gap`, in the direction of `word`.

    With no standards, they exceed the `measure` or else the norm for their `noun`: at `level` 1 that of
    "tall", and at 2 that of "very tall". `margin` is a gap in figures; a `vague` one is only large or small.
    """

    clause: Clause
    word: str
    frame: Words
    gap: Interval
    subjects: tuple[Term, ...] = ()
    standards: tuple[Term, ...] = ()
    standard: Phrase | None = None
    measure: Measure | None = None
    figure: Phrase | None = None
    margin: Measure | None = None
    vague: bool = False
    level: int = 0
    noun: Words = ()
    negated: bool = False
    tense: str = ""

    @property
    def compares(self) -> bool:
        return bool(self.standards)


def read(clause: Clause) -> Statement | None:
    predicate = clause.predicate
    negation = next((at for at in predicate if _is_negation(predicate, at)), None)
    quantifier = _quantifier(clause.subject)
    if not _is_asserted(clause, negation):
        return None
    rest = [at for at in predicate if at != negation]
    for construction in (_comparative, _equative, _sequence, _superlative, _measured, _positive):
        if statement := construction(clause, rest):
            break
    else:
        return None
    subjects = _terms(clause.subject, statement.frame)
    quantified = any(term.quantifier for term in (*subjects, *statement.standards))
    several = len(subjects) > 1 or len(statement.standards) > 1
    if not subjects or (negation is not None and (quantified or several)):
        return None  # "Not taller than any dog" can be read two ways.
    negated = negation is not None or quantifier == "no"
    if negated and (statement.margin or statement.vague or (quantifier == "no" and several)):
        return None
    return _with_be(replace(statement, subjects=subjects, negated=negated, tense=predicate.tense))


def _is_negation(predicate: Phrase, at: int) -> bool:
    """ "Is not" and "no taller than Bob", but not "no more than 5", which is a quantity."""
    tokens = predicate.sentence.tokens
    if predicate.norm(at) == "no" and at + 1 in predicate:
        return _is_comparative(tokens[at + 1]) and not any(at in each for each, _ in predicate.quantities)
    return predicate.norm(at) == "not" and at - 1 in predicate and tokens[at - 1].pos == "AUX"


def _is_asserted(clause: Clause, negation: int | None) -> bool:
    tokens = clause.subject.sentence.tokens
    return all(
        governor.token == negation
        or (governor.token in clause.whole and governor.kind in _OWN)
        or tokens[governor.token].norm == "can"
        for governor in clause.whole.governors
    )


def _comparative(clause: Clause, rest: list[int]) -> Statement | None:
    """ "Is 5 cm taller than Bob", "won more orders than Orbis did"."""
    predicate, tokens = clause.predicate, clause.predicate.sentence.tokens
    # In "more than 4 feet tall" the comparative is part of the quantity.
    bounds = {at for phrase, _ in predicate.quantities for at in phrase if predicate.norm(at - 1) in _AMOUNTS}
    than = next((at for at in rest if predicate.norm(at) == "than" and at not in bounds), 0)
    marker = next((at for at in reversed(rest) if at < than and _is_comparative(tokens[at])), None)
    if marker is None:
        return None
    after_object = tokens[marker - 1].role == "obj" and predicate.norm(marker) in (*_AMOUNTS, "better")
    if after_object and marker + 1 == than == predicate.end - 2:
        return None  # In "likes Bob more than Carl", Carl may like or be liked.
    word, gap, end = _graded(predicate, marker, _grades(predicate.before(than), marker + 1))
    statement = Statement(clause, word, (), gap)
    start = marker
    if margin := next((found for found in predicate.quantities if found[0].end == marker), None):
        start, measure = margin[0].start, margin[1].measures[0]
        in_figures = measure.kind not in ("percent", "times")
        statement = replace(statement, margin=measure if in_figures else None, vague=not in_figures)
    else:
        start = _skip_back(predicate, marker, "margins")
        statement = replace(statement, vague=start < marker)
    start = _skip_back(predicate, start, "emphasis")
    return _against(statement, rest, range(start, end), than)


def _equative(clause: Clause, rest: list[int]) -> Statement | None:
    """ "Is as tall as Bob", which allows that she is taller."""
    predicate, tokens = clause.predicate, clause.predicate.sentence.tokens
    marks = [at for at in rest if predicate.norm(at) in ("as", "so")]
    if len(marks) != 2 or marks[1] - marks[0] < 2 or predicate.norm(marks[1]) != "as":
        return None
    first, second = marks
    if tokens[first + 1].pos not in _GRADABLE or predicate.norm(first - 1) == ",":
        return None  # After a comma, "as well as" goes on with a list.
    start = _skip_back(predicate, first, "equalizers")
    statement = Statement(clause, _degree(tokens[first + 1]), (), NONE if start < first else AT_LEAST)
    factor = next(((phrase, each) for phrase, each in predicate.quantities if phrase.end == first), None)
    if factor and factor[1].kind == "times" and factor[1].measures[0].core.low > (1, 0):
        start, statement = factor[0].start, replace(statement, gap=MORE, vague=True)
    return _against(statement, rest, range(_skip_back(predicate, start, "emphasis"), first + 2), second)


def _sequence(clause: Clause, rest: list[int]) -> Statement | None:
    """ "Left before Bob did"."""
    predicate = clause.predicate
    at = predicate.find(("before", "after"))
    if at is None or predicate.quantities:
        return None
    if [predicate.sentence.tokens[at - 1].lemma, predicate.norm(at)] in _listed("idioms"):
        return None
    word = _degree(predicate.sentence.tokens[at])
    return _against(Statement(clause, word, (), MORE), rest, range(at, at), at)


def _superlative(clause: Clause, rest: list[int]) -> Statement | None:
    """ "Is the tallest student in the class": taller than every other one."""
    predicate, tokens = clause.predicate, clause.predicate.sentence.tokens
    at = next(
        (at for at in rest if tokens[at].tag in ("JJS", "RBS") and predicate.norm(at - 1) == "the"), None
    )
    if at is None or _frame(clause, (other for other in rest if other < at)) != BE:
        return None
    word, gap, end = _graded(predicate, at, at + 1 in predicate)
    kind = predicate.since(end)
    if not kind or kind.find(("and", "or", ",")) is not None:
        return None
    others = Term(kind.key(), BE, "all", clause.subject.key())
    return Statement(clause, word, BE, gap, standards=(others,), noun=kind.key())


def _measured(clause: Clause, rest: list[int]) -> Statement | None:
    """ "Is more than 4 feet tall", "has 35 employees", "left in 1992"."""
    predicate, tokens = clause.predicate, clause.predicate.sentence.tokens
    # A date beside another figure says when that holds.
    figures = [found for found in predicate.quantities if found[1].kind != "date"] or predicate.quantities
    if len(figures) != 1:
        return None
    [(figure, quantity)] = figures
    measure = quantity.measures[0]
    ranked = measure.kind == "number" and any([t.lemma] in _listed("rankings") for t in predicate.tokens)
    if measure.frame or measure.kind == "ordinal" or ranked:
        return None
    start = figure.start - (predicate.norm(figure.start - 1) in ("of", "at"))
    end, word = figure.end + (predicate.norm(figure.end) == "-"), ""
    if end in predicate and quantity.kind != "number" and scales_of(tokens[end].lemma)[0].less:
        end, word = end + 1, tokens[end].lemma
    elif [predicate.norm(end)] in _listed("rates") and end + 2 == predicate.end:
        end, measure = end + 2, replace(measure, kind=f"{measure.kind}/{tokens[end + 1].lemma}")
    statement = Statement(clause, word, (), NONE, measure=measure, figure=figure)
    return _framed(statement, rest, range(start, end), predicate.end)


def _positive(clause: Clause, rest: list[int]) -> Statement | None:
    """ "Is tall", "sings very well", "is a small animal"."""
    predicate, tokens = clause.predicate, clause.predicate.sentence.tokens
    at = predicate.end - 1
    if tokens[at].pos == "NOUN" and tokens[predicate.start].lemma == "be":
        at -= 1
    if at <= predicate.start or tokens[at].tag not in ("JJ", "RB") or at not in rest:
        return None
    start = _skip_back(predicate, at, "intensifiers")
    statement = Statement(clause, _degree(tokens[at]), (), AT_LEAST, level=1 + (start < at))
    return _framed(statement, rest, range(start, at + 1), predicate.end)


def _graded(predicate: Phrase, at: int, grades_next: bool) -> tuple[str, Interval, int]:
    """The word that "taller" or "least tall" is a degree of, the gap that it means, and where it ends."""
    tokens, direction = predicate.sentence.tokens, _GRADERS.get(predicate.norm(at))
    if direction and grades_next:
        return _degree(tokens[at + 1]), direction, at + 2
    return _degree(tokens[at]), MORE, at + 1


def _framed(statement: Statement, rest: list[int], used: range, end: int) -> Statement:
    """With the frame that is left of the predicate up to `end`. In "is a taller boy", that is "be"."""
    clause = statement.clause
    frame = _frame(clause, (at for at in rest if at < end and at not in used))
    after = clause.predicate.before(end).since(used.stop)
    if statement.word and after and frame == (*BE, *after.key()) and after.tokens[-1].pos == "NOUN":
        same_for_all = statement.level or any(scale.units for scale in scales_of(statement.word))
        return replace(statement, frame=BE if same_for_all else frame, noun=after.key())
    return replace(statement, frame=frame)


def _against(statement: Statement, rest: list[int], used: range, link: int) -> Statement | None:
    """With the standard that follows "than", "as" or "before", which is at `link`."""
    clause = statement.clause
    statement = _framed(statement, rest, used, link)
    standard = clause.predicate.since(link + 1)
    if not standard or _is_qualified(clause.predicate, [at for at in rest if at < used.start]):
        return None
    tokens, frame = standard.sentence.tokens, statement.frame
    if standard.norm(standard.start) not in frame and (
        measure := _measure_of(standard.sentence, standard.text)
    ):
        return replace(statement, measure=measure, figure=standard) if not statement.margin else None
    if tokens[standard.start].pos == "ADP":
        # "Sales were higher in 2020 than in 2019": the standard replaces a phrase of the frame.
        if (opening := standard.norm(standard.start)) not in frame:
            return None
        other = (*frame[: frame.index(opening)], *standard.key())
        return replace(statement, standards=_terms(clause.subject, other), standard=standard)
    verb = next((at for at in standard.since(standard.start + 1) if _is_verb(tokens[at])), standard.end)
    ends = (at for at in standard.before(verb) if tokens[at].pos == "ADP" and tokens[at].norm != "of")
    end = verb if _quantifier(standard) in ("all", "some") else next(ends, verb)
    tail, standard = standard.since(end), standard.before(end)
    if "" != tail.tense != clause.predicate.tense:
        return None  # "Is taller than Bob was" is about Bob at another time.
    if end < verb:
        # "Taller than Bob in 2010" is about both of them then.
        statement = replace(statement, frame=(frame := (*frame, *tail.key())))
    elif tail and not (len(tail) == 1 and tail.tokens[0].lemma in ("do", "be", "have", "can")):
        # In "won more orders than Orbis lost", it is orders that Orbis lost.
        counted = clause.predicate.before(link).since(used.stop).key()
        frame = (*_frame(clause._replace(lead=clause.lead.before(0)), tail), *counted)
    standards = _terms(standard, frame, clause.subject.key())
    return replace(statement, standards=standards, standard=standard) if standards else None


def _is_qualified(predicate: Phrase, opening: list[int]) -> bool:
    """Whether the words before a comparison say how far or how often it holds: "a day before", "half as".

    Such comparisons make no chain: a day before a day before is two days before.
    """
    tokens = predicate.sentence.tokens
    return any(tokens[at].pos == "ADV" for at in opening) or any(
        [tokens[at].lemma] in _listed("extents")
        or any(figure.end - 1 <= at <= figure.end for figure, _ in predicate.quantities)
        or (tokens[at].pos == "NOUN" and (tokens[at].head > at or predicate.norm(at - 1) in ("a", "an")))
        for at in opening[-1:]
    )


def _terms(phrase: Phrase, frame: Words, subject: Words = ()) -> tuple[Term, ...]:
    """One for each thing that is named: to be faster than Ann or Bob is to be faster than each."""
    quantifier = _quantifier(phrase)
    if quantifier in ("all", "some", "no"):
        kind = phrase.since(phrase.start + 1)
        other = kind.norm(kind.start) == "other"
        name = kind.since(kind.start + other).key()
        if not name or (subject and quantifier == "no"):
            return ()
        return (Term(name, frame, "some" if quantifier == "some" else "all", subject if other else ()),)
    if quantifier or (not subject and phrase.find(("or",)) is not None):
        return ()
    edges = [phrase.start - 1, *(at for at in phrase if phrase.norm(at) in ("and", "or", ",")), phrase.end]
    parts = [phrase.since(start + 1).before(end) for start, end in pairwise(edges)]
    if any(_is_indefinite(part) for part in parts if part):
        return ()
    return tuple(Term(part.key(), frame) for part in parts if part)


def _is_indefinite(phrase: Phrase) -> bool:
    """Two mentions of "a dog" or of "three dogs" need not be of the same."""
    first = phrase.tokens[0]
    unresolved = first.norm in word_classes("pronoun_quantifiers")
    return (
        unresolved or first.norm in ("a", "an", "another") or first.pos == "NUM" or bool(_quantifier(phrase))
    )


def _quantifier(phrase: Phrase) -> str:
    first = phrase.norm(phrase.start)
    if first in word_list("referring_determiners"):
        return "all" if first == "any" else ""
    return word_classes("quantifiers").get(first, "")


def _frame(clause: Clause, predicate: Iterable[int]) -> Words:
    tokens = clause.subject.sentence.tokens
    kept = (tokens[at] for at in (*predicate, *clause.lead))
    said = (word for t in kept if not (t.lemma == "do" and t.pos == "AUX") for word in words(t.lemma))
    return tuple(word for word in said if word not in word_list("articles"))


def _with_be(statement: Statement) -> Statement:
    """Put "costs more" as "is dearer", so that the two are compared."""
    measure = statement.measure
    for verb in grammar()["verb"]:
        scale, frame = listed_scales()[verb["on"]], statement.frame
        by_figure = measure and not statement.word and (scale.general or scale.is_measured_in(measure.kind))
        direction = 1 if by_figure else scale.direction(statement.word)
        if not direction or " ".join(frame).removesuffix(" in").removesuffix(" on") not in listed(
            verb["words"]
        ):
            continue
        if measure and scales_of(verb["more"])[0].direction(verb["more"]) < 0:
            measure = replace(
                measure, core=reflected(measure.core), rounding_interval=reflected(measure.rounding_interval)
            )
        subjects, standards = (
            tuple(term._replace(frame=BE) if term.frame == frame else term for term in terms)
            for terms in (statement.subjects, statement.standards)
        )
        word = verb["more" if direction > 0 else "less"]
        statement = replace(statement, tense="") if verb.get("timeless") else statement
        return replace(
            statement, word=word, frame=BE, measure=measure, subjects=subjects, standards=standards
        )
    return statement


def reflected(interval: Interval) -> Interval:
    (low, low_side), (high, high_side) = interval
    return Interval((-high, -high_side), (-low, -low_side))


def is_bounded(end: tuple[Fraction | float, int]) -> bool:
    return abs(end[0]) != inf


def with_unit(statement: Statement, unit: str) -> Statement:
    """Read "Ann is 34" as "Ann is 34 years"."""
    figure = statement.figure
    measure = _measure_of(figure.sentence, f"{figure.text} {unit}") if figure else None
    return replace(statement, measure=measure) if measure else statement


def _measure_of(like: Sentence, text: str) -> Measure | None:
    """The quantity that the whole text is."""
    found = extras_of(like.analyzer).quantities(text)
    return next(
        (m for each in found if (each.start, each.end) == (0, len(text)) for m in each.measures), None
    )


def _is_verb(token: Token) -> bool:
    return token.tag in FINITE or (token.tag == "VBN" and token.role != "amod")


def _is_comparative(token: Token) -> bool:
    if token.norm in _AMOUNTS or token.tag in ("JJR", "RBR"):
        return True
    return token.norm.endswith("er") and token.pos in _GRADABLE and _degree(token) != token.norm


def _grades(phrase: Phrase, at: int) -> bool:
    """Whether "more" grades this word, as in "more careful". In "has more red cars" it counts."""
    if at not in phrase or phrase.sentence.tokens[at].pos in ("ADP", "NOUN", "PROPN"):
        return False
    return phrase.tokens[-1].tag != "NNS" or phrase.tokens[0].lemma == "be"


def _degree(token: Token) -> str:
    """The word that this one is a degree of."""
    graded = token.norm.endswith(("er", "est")) and token.tag not in ("JJ", "RB")
    return _degrees().get(token.norm) or lemmatize(token.norm, "ADJ", "JJR" if graded else "JJ")


def _skip_back(phrase: Phrase, end: int, name: str) -> int:
    """Where the run of a list's words and phrases starts that ends at `end`."""
    for said in _listed(name):
        if all(phrase.norm(at) == word for at, word in enumerate(said, end - len(said))):
            return _skip_back(phrase, end - len(said), name)
    return end


@cache
def _listed(name: str) -> list[list[str]]:
    return [phrase.split() for phrase in listed(grammar()[name])]


@cache
def _degrees() -> dict[str, str]:
    return {form: word for word, forms in grammar()["degrees"].items() for form in listed(forms)}
