"""A quantity is the set of values that would make it true, and two sets stand in one of the NatOps."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf
from typing import NamedTuple

from natproof.logic.natop import NatOp

Value = Fraction | float
# A value, and -1, 0 or 1 for just below it, at it or just above it. Open and closed ends then sort as tuples.
End = tuple[Value, int]
_BOTTOM: End = (-inf, 0)
_TOP: End = (inf, 0)


class Interval(NamedTuple):
    """Everything from `low` to `high`, both included."""

    low: End
    high: End

    @classmethod
    def closed(cls, low: Value, high: Value) -> Interval:
        return cls((low, 0), (high, 0))

    @classmethod
    def before_end(cls, low: Value, high: Value) -> Interval:
        return cls((low, 0), (high, -1))

    def holds(self, other: Interval) -> bool:
        return self.low <= other.low and other.high <= self.high

    def meets(self, other: Interval) -> bool:
        return self.low <= other.high and other.low <= self.high

    def beyond(self, comparison: str) -> Interval:
        """The values that are `>`, `>=`, `<` or `<=` this interval."""
        return {
            ">": Interval((self.high[0], self.high[1] + 1), _TOP),
            ">=": Interval(self.low, _TOP),
            "<": Interval(_BOTTOM, (self.low[0], self.low[1] - 1)),
            "<=": Interval(_BOTTOM, self.high),
        }[comparison]

    def against(self, claim: Interval) -> NatOp:
        """How this interval, as evidence, stands to the claim's."""
        if self == claim:
            return NatOp.EQUIVALENT
        if claim.holds(self):
            return NatOp.SPECIFIC
        if self.holds(claim):
            return NatOp.GENERAL
        lower, upper = sorted((self, claim))
        exhaustive = lower.low == _BOTTOM and upper.high == _TOP and upper.low <= lower.beyond(">").low
        if self.meets(claim):
            return NatOp.COVER if exhaustive else NatOp.INDEPENDENT
        return NatOp.NEGATION if exhaustive else NatOp.ALTERNATION


class Written(NamedTuple):
    """A number as it stands in the text: "2.5 km" is 5/2, with a `step` of 1/10, in a `unit` worth 1000.

    The step is the worth of its last digit. A word such as "million" counts towards the unit.
    """

    number: Fraction
    step: Fraction = Fraction(1)
    unit: Fraction = Fraction(1)


@dataclass(frozen=True, slots=True)
class Measure:
    """One way to read a quantity. Only measures of one `kind` and `frame` are compared.

    `core` is what it says, and `rounding_interval` what a writer who rounds might mean by it. A `frame`
    marks what is no interval of possible values: "since" 2005 or "from" 1985 to 1998 names the ends of a
    whole period. `written` has the number, or the two ends of a range, for arithmetic. A date has none.
    """

    kind: str
    core: Interval
    rounding_interval: Interval
    frame: str = ""
    bounded: bool = False
    written: tuple[Written, ...] = field(default=(), compare=False)

    def within(self, interval: Interval) -> Measure:
        return replace(self, core=interval, rounding_interval=interval, bounded=True)


@dataclass(frozen=True, slots=True)
class Quantity:
    """Code points `start` to `end` of a text, and each way to read them. An ambiguous one has none."""

    start: int
    end: int
    measures: tuple[Measure, ...]

    @property
    def kind(self) -> str:
        """Such as "number", "ordinal", "date", "percent", "length" or "USD"; or "ambiguous"."""
        return self.measures[0].kind if self.measures else "ambiguous"

    @property
    def bounded(self) -> bool:
        """Whether it has a bound, a hedge or a range: "over 5", "about 300", "between 2 and 4"."""
        return any(measure.bounded for measure in self.measures)
