"""Puts statements of degree on one scale, as bounds on differences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from natproof import Sources
from natproof.toolkit import Bound, Interval, Premise
from natproof_plugins.provers.reasoning.comparatives.scales import Scale
from natproof_plugins.provers.reasoning.comparatives.statements import (
    BE,
    MORE,
    NONE,
    Statement,
    Term,
    Words,
    is_bounded,
    reflected,
    with_unit,
)
from natproof_plugins.provers.reasoning.phrases import Clause

# Norms from the highest down: very tall, tall, short, very short.
_NORMS = {2: "very high", 1: "high", -1: "low", -2: "very low"}


class Member(NamedTuple):
    """A clause that says what a thing is: "Rex is a dog"."""

    name: Words
    description: Words
    clause: Clause

    def is_in(self, kind: Term) -> bool:
        return self.description[-len(kind.name) :] == kind.name and self.name != kind.but


class Degrees:
    """The evidence's statements that are on the scale, and the `premises` that they give."""

    def __init__(
        self,
        scale: Scale,
        claim: Statement,
        evidence: Iterable[Statement],
        members: Sequence[Member],
        sources: Sources,
    ) -> None:
        self._scale, self._sources, self._members = scale, sources, members
        self.claim = self._placed(claim) or claim
        timely = (s for s in evidence if not s.tense or not claim.tense or s.tense == claim.tense)
        placed = [found for statement in timely if (found := self._placed(statement))]
        # Figures in units that do not convert cannot be added up, so the first kind is the only one read.
        kinds = [kind for statement in (self.claim, *placed) if (kind := _kind(statement))]
        self.statements = [statement for statement in placed if _kind(statement) in ("", *kinds[:1])]
        self._whole = scale.name == "amount" and kinds[:1] == ["number"] and claim.frame != BE
        self.premises = [
            Premise(s.clause.whole.span, bound) for s in self.statements for bound in self.bounds(s)
        ]
        self.premises += (
            premise for each in (self.claim, *self.statements) for premise in self._axioms(each)
        )

    def _placed(self, statement: Statement) -> Statement | None:
        scale, measure = self._scale, statement.measure
        if measure and measure.kind == "number" and scale.bare and statement.frame == BE:
            statement = with_unit(statement, scale.bare)
        if statement.word:
            return statement if scale.direction(statement.word, self._sources) else None
        kind = _kind(statement)
        fits = scale.is_measured_in(kind) or (scale.general and statement.frame != BE and kind != "date")
        return replace(statement, word=min(scale.more)) if fits else None

    def bounds(self, statement: Statement, *, rounded: bool = False) -> list[Bound]:
        """What must all hold for the statement to. With `rounded`, its figures may have been rounded."""
        direction = self._scale.direction(statement.word, self._sources)
        gap, measure = statement.gap, statement.measure
        if statement.margin:
            low, high = statement.margin.rounding_interval if rounded else statement.margin.core
            margin = Interval(max(low, MORE.low), high)
            gap = margin if gap == MORE else reflected(margin)
        gap = gap if direction > 0 else reflected(gap)
        standards: Sequence[Term | str] = statement.standards
        if measure:
            standards, gap = (
                [f"zero {measure.kind}"],
                _sum(gap, measure.rounding_interval if rounded else measure.core),
            )
        elif statement.level:
            standards = [_norm(direction * statement.level, statement)]
        found = []
        for subject, standard in product(statement.subjects, standards):
            if is_bounded(gap.low):
                found.append(self._bound(subject, standard, gap, statement))
            if is_bounded(gap.high):
                found.append(self._bound(standard, subject, reflected(gap), statement))
        # To deny that two things are equal, or to say it of "some", does not say which is ahead.
        if statement.negated or any(
            t.quantifier == "some" for t in (*statement.subjects, *statement.standards)
        ):
            return [] if is_bounded(gap.low) and is_bounded(gap.high) else found
        return found

    def _bound(self, upper: Term | str, lower: Term | str, gap: Interval, statement: Statement) -> Bound:
        least, strict = Fraction(gap.low[0]), gap.low[1] > 0
        if statement.negated:
            upper, lower, least, strict = lower, upper, -least, not strict
        if self._whole and strict and least.denominator == 1:
            least, strict = least + 1, False
        return Bound(_point(upper, "some"), _point(lower, "all"), least, strict)

    def _axioms(self, statement: Statement) -> Iterator[Premise]:
        for upper, lower in pairwise(_NORMS) if statement.level else ():
            yield Premise(None, Bound(_norm(upper, statement), _norm(lower, statement), Fraction(0), True))
        for kind in (term for term in (*statement.subjects, *statement.standards) if term.quantifier):
            highest, lowest = _point(kind, kind.quantifier), _point(kind, "")
            yield Premise(None, Bound(highest, lowest, Fraction(0), False))
            for member in (each for each in self._members if each.is_in(kind)):
                own, span = _point(Term(member.name, kind.frame), ""), member.clause.whole.span
                yield Premise(span, Bound(highest, own, Fraction(0), False))
                yield Premise(span, Bound(own, lowest, Fraction(0), False))


def _point(term: Term | str, highest_for: str) -> str:
    """Its name on the scale. To be faster than every dog is to exceed the highest degree of any."""
    if isinstance(term, str):
        return term
    extreme = ("highest " if term.quantifier == highest_for else "lowest ") if term.quantifier else ""
    return (
        extreme
        + " ".join((*term.name, *(("but", *term.but) if term.but else ())))
        + f": {' '.join(term.frame)}"
    )


def _norm(level: int, statement: Statement) -> str:
    return f"{_NORMS[level]} for: {' '.join((*statement.frame, *statement.noun))}"


def _kind(statement: Statement) -> str:
    measure = statement.measure or statement.margin
    return measure.kind if measure else ""


def _sum(gap: Interval, measure: Interval) -> Interval:
    """To be taller than "about 2 m" is to be taller than all that it may mean."""
    if gap == NONE:
        return measure
    side = gap.low[1] or gap.high[1]
    return measure.beyond((">" if is_bounded(gap.low) else "<") + ("" if side else "="))
