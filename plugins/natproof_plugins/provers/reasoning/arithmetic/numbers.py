"""Numbers to compute with, and the step that holds a computed value to a claim's figure."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf
from typing import NamedTuple

from natproof import Claimed, Computed, Figure, Mutation, NatOp, Operand, Quantity, Sentence, Span
from natproof.toolkit import FUNCTIONS, Measure, Written, numbers_in

SOURCE = "arithmetic"
PERCENT, POINTS, COUNT, TIMES = "percent", "percentage points", "number", "times"
# Sums of these mean nothing, or need a zero point.
_NO_AMOUNTS = ("ordinal", "time of day", "temperature", "date", "out of")
_NUMERAL = re.compile(r"[-−]?[^\w\s<>≤≥~=]?\.?\d")
_LINK = re.compile(r"(?<=\S)(?:\s+(?:to|until|till|through|and)\s+|\s*[-–—]+\s*(?=\D?\d+\D*$)|\s+[-–—]+\s+)")
_UNIT = re.compile(r".*\d\s*(\D*)", re.DOTALL)
_ABOUT = Fraction(1, 20)
_MOST_PERTURBED = 12

Compute = Callable[[Sequence[Fraction]], Fraction | int]


@dataclass(frozen=True, slots=True)
class Number:
    """An amount where it is written. `sign` is -1 where it is taken away."""

    span: Span
    measure: Measure
    written: Written
    sign: int = 1

    @property
    def kind(self) -> str:
        return self.measure.kind

    @property
    def value(self) -> Fraction:
        return self.sign * self.written.number * self.written.unit

    @property
    def is_point(self) -> bool:
        """Whether it is one value, though perhaps a rounded one, and so no bound or range."""
        low, high = self.measure.rounding_interval
        return self.measure.frame == "from" or (len(self.measure.written) == 1 and high[0] - low[0] < 1e300)

    @property
    def blur(self) -> Fraction:
        """How far rounding may have moved it: "1.7 billion" and "about 300" are rounded, "17" is not."""
        number, step, unit = self.written
        if self.measure.bounded and not self.measure.frame:
            return abs(self.value) * _ABOUT
        scaled = self.kind == COUNT or self.kind.isupper()
        return step * unit / 2 if number.denominator > 1 or (scaled and unit >= 1000) else Fraction(0)

    def signed(self, sign: int) -> Number:
        return replace(self, sign=sign)

    def agrees(self, other: Number) -> bool:
        """Whether the two could be one figure, differently rounded or bounded."""
        return self.kind == other.kind and (
            self.value == other.value
            or (
                "from" not in (self.measure.frame, other.measure.frame)
                and self.measure.rounding_interval.meets(other.measure.rounding_interval)
            )
        )


def cite(sentence: Sentence, start: int, end: int) -> Span:
    return Span(start, end, sentence.whole[start:end], sentence.passage, sentence.field)


def ends_of(sentence: Sentence, quantity: Quantity) -> list[Span]:
    """The two ends of "from 80 to 100" or "1618–1648"; nothing, if they cannot be told apart."""
    link = _LINK.search(sentence.whole, quantity.start, quantity.end)
    if link is None:
        return []
    opener = re.compile(r"(?i)(?:from|between|in)\s+").match(sentence.whole, quantity.start)
    start = opener.end() if opener else quantity.start
    return [cite(sentence, start, link.start()), cite(sentence, link.end(), quantity.end)]


def numbers_of(sentence: Sentence, quantity: Quantity) -> list[Number]:
    """One number, or the two ends of "from 80 to 100". A date or a rank has none."""
    if not quantity.measures or quantity.kind.startswith(_NO_AMOUNTS):
        return []
    measure = quantity.measures[0]
    if measure.frame == "from":
        pairs = zip(ends_of(sentence, quantity), measure.written, strict=False)
        return [Number(span, measure, written) for span, written in pairs]
    numeral = _NUMERAL.search(sentence.whole, quantity.start, quantity.end)
    start = numeral.start() if numeral and measure.bounded else quantity.start
    return [Number(cite(sentence, start, quantity.end), measure, written) for written in measure.written[:1]]


def operand(span: Span, value: Fraction) -> Operand:
    return Operand(span, value, _scale(span.text, value))


def figure(text: str, value: Fraction) -> Figure:
    return Figure(text, value, _scale(text, value))


def _scale(text: str, value: Fraction) -> Fraction:
    digits = numbers_in(text)
    return Fraction(1) if value in digits else value / next(filter(None, digits), value or 1)


class Wanted(NamedTuple):
    """What a claim's figure allows. Outside `claimed` but inside `doubtful`, rounding may be to blame."""

    claimed: Claimed
    doubtful: Claimed


def wanted_by(number: Number, unit: Fraction) -> Wanted:
    """In the given unit. A figure is exact to its last digit; "about" allows a twentieth."""
    value, step = abs(number.value), number.written.step * number.written.unit
    value = value if number.written.number >= 0 else -value
    (low, below), (high, above) = number.measure.core
    sure: tuple[Fraction | float, Fraction | float]
    doubt: tuple[Fraction | float, Fraction | float]
    if not number.is_point:
        sure = doubt = (low, high)
    elif number.measure.bounded and not number.measure.frame:
        doubt = (
            number.measure.rounding_interval.low[0],
            max(number.measure.rounding_interval.high[0], value + step / 2),
        )
        reach = abs(value) * _ABOUT
        sure = (min(low, value - reach), high if above else max(high, value + reach))
    else:
        sure = (value - step / 2, value + step / 2)
        while value and number.written.step >= 1 and value % (step * 100) == 0:
            step *= 10
        rounded = step * 5 if step > number.written.step * number.written.unit else Fraction(0)
        reach = max(step, min(rounded, abs(value) * _ABOUT))
        doubt = (value - reach, value + reach)

    def scaled(ends: Sequence[Fraction | float], strict: bool) -> Claimed:
        finite = [None if end in (-inf, inf) else number.sign * Fraction(end) / unit for end in ends]
        first, last = finite if number.sign > 0 else reversed(finite)
        return Claimed(first, last, strict)

    claimed = scaled(sure, not number.is_point and bool(below or above))
    doubtful = scaled(doubt, True)
    return Wanted(claimed._replace(figure=figure(number.span.text, number.value / unit)), doubtful)


@dataclass(frozen=True, slots=True)
class Calculation:
    """A function of cited numbers, and how a reader would name its result.

    `units` has the unit that each number is counted in and, last, the result's. Left empty, all are in the
    smallest of the numbers' units. `compute` is given for a plugin's function.
    """

    function: str
    numbers: Sequence[Number]
    what: str
    units: Sequence[Fraction] = ()
    times: Figure | None = None
    compute: Compute | None = None

    def step(self, claim: Span, stated: Number | Claimed, evidence: Span | None = None) -> Mutation | None:
        """The step that compares the result with the claim, or `None` if there is no result."""
        if len({number.span for number in self.numbers}) < len(self.numbers):
            return None  # One merged cell stands for two of them.
        smallest = min(self.numbers, key=lambda number: number.written.unit)
        percent = self.function in ("change", "share", "share-of-sum")
        plain = percent or self.function in ("ratio", "rank", "rank-ascending")
        *units, unit = self.units or [smallest.written.unit] * len(self.numbers) + [
            Fraction(1) if plain else smallest.written.unit
        ]
        values = [number.value / size for number, size in zip(self.numbers, units, strict=True)]
        if (value := self._value(values)) is None:
            return None
        wanted = Wanted(stated, stated) if isinstance(stated, Claimed) else wanted_by(stated, unit)
        named = _UNIT.fullmatch((stated if self.units and isinstance(stated, Number) else smallest).span.text)
        label = "%" if percent else named[1] if named and (self.units or not plain) else ""
        operands = tuple(map(operand, (number.span for number in self.numbers), values))
        computed = Computed(self.function, operands, value, wanted.claimed, label, self.times)
        slack = self._slack(values, units, value) if isinstance(stated, Number) else Fraction(0)
        if wanted.claimed.holds(value):
            exact = wanted.claimed.figure is not None and wanted.claimed.figure.value == value
            op, reason = NatOp.EQUIVALENT if exact else NatOp.SPECIFIC, self.what
        elif wanted.doubtful.holds(value) or _near(wanted.claimed, value, slack):
            op, reason = NatOp.INDEPENDENT, f"{self.what}, too near the claim to rule it out"
        else:
            op, reason = NatOp.ALTERNATION, f"{self.what}, which rules out the claim's figure"
        return Mutation(claim, evidence or self.numbers[0].span, op, SOURCE, reason, computed=computed)

    def _value(self, values: Sequence[Fraction]) -> Fraction | None:
        try:
            value = Fraction((self.compute or FUNCTIONS[self.function])(values))
        except ZeroDivisionError:
            return None
        return value * self.times.value if self.times else value

    def _slack(self, values: list[Fraction], units: list[Fraction], value: Fraction) -> Fraction:
        """How far the operands' own rounding could move the result."""
        slack = Fraction(0)
        for at, number in enumerate(self.numbers if len(values) <= _MOST_PERTURBED else ()):
            if number.blur:
                moved = self._value([*values[:at], values[at] + number.blur / units[at], *values[at + 1 :]])
                slack += abs((value if moved is None else moved) - value)
        return slack


def _near(claimed: Claimed, value: Fraction, slack: Fraction) -> bool:
    return any(end is not None and abs(end - value) < slack for end in (claimed.low, claimed.high))
