"""Puts statements of degree on one scale, as bounds on differences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from natproof import Sources
from natproof.toolkit import Interval
from natproof_plugins.provers.reasoning.comparatives.ordering import Bound, Ordering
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
_LEVELS = (2, 1, -1, -2)


class Member(NamedTuple):
    """A clause that says what a thing is: "Rex is a dog"."""

    name: Words
    description: Words
    clause: Clause

    def is_in(self, kind: Term) -> bool:
        return self.description[-len(kind.name) :] == kind.name and self.name != kind.but


class _Extreme(NamedTuple):
    """The highest or the lowest degree in a class. To be faster than every dog is to exceed its highest."""

    kind: Term
    highest: bool


class _Norm(NamedTuple):
    level: int
    frame: Words
    noun: Words


class _Zero(NamedTuple):
    """Where measures of one kind are counted from."""

    kind: str


class Degrees:
    """The evidence's statements that are on the scale, and the `ordering` that they give."""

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
        facts = [(bound, (s.clause,)) for s in self.statements for bound in self.bounds(s)]
        terms = {
            term: None for bound in (*(b for b, _ in facts), *self.bounds(self.claim)) for term in bound[:2]
        }
        self.ordering: Ordering[Clause] = Ordering([*facts, *self._axioms(terms)])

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
        standards: Sequence[object] = statement.standards
        if measure:
            standards, gap = (
                [_Zero(measure.kind)],
                _sum(gap, measure.rounding_interval if rounded else measure.core),
            )
        elif statement.level:
            standards = [_Norm(direction * statement.level, statement.frame, statement.noun)]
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

    def _bound(self, upper: object, lower: object, gap: Interval, statement: Statement) -> Bound:
        bound = Bound(upper, lower, Fraction(gap.low[0]), gap.low[1] > 0)
        upper, lower, least, strict = bound.negated() if statement.negated else bound
        if self._whole and strict and least.denominator == 1:
            least, strict = least + 1, False
        return Bound(self._point(upper, "some"), self._point(lower, "all"), least, strict)

    def _point(self, term: object, highest_for: str) -> object:
        if not isinstance(term, Term) or not term.quantifier:
            return term
        return _Extreme(term._replace(quantifier=""), term.quantifier == highest_for)

    def _axioms(self, terms: Iterable[object]) -> Iterator[tuple[Bound, tuple[Clause, ...]]]:
        nothing = Fraction(0)
        for term in terms:
            if isinstance(term, _Norm):
                for upper, lower in pairwise(term._replace(level=level) for level in _LEVELS):
                    yield Bound(upper, lower, nothing, True), ()
            elif isinstance(term, _Extreme):
                highest, lowest = term._replace(highest=True), term._replace(highest=False)
                yield Bound(highest, lowest, nothing, False), ()
                for member in self._members:
                    if member.is_in(term.kind):
                        own = Term(member.name, term.kind.frame)
                        yield Bound(highest, own, nothing, False), (member.clause,)
                        yield Bound(own, lowest, nothing, False), (member.clause,)


def _kind(statement: Statement) -> str:
    measure = statement.measure or statement.margin
    return measure.kind if measure else ""


def _sum(gap: Interval, measure: Interval) -> Interval:
    """To be taller than "about 2 m" is to be taller than all that it may mean."""
    if gap == NONE:
        return measure
    side = gap.low[1] or gap.high[1]
    return measure.beyond((">" if is_bounded(gap.low) else "<") + ("" if side else "="))
