"""Numbers to compute with, and the step that holds a computed value to a claim's figure."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import isfinite
from typing import NamedTuple

from natproof import (
    Claimed,
    Computed,
    Figure,
    Function,
    Mutation,
    NatOp,
    Operand,
    PluginError,
    Problem,
    Quantity,
    Sentence,
    Span,
)
from natproof.toolkit import FUNCTIONS, Measure, Written, extras_of, numbers_in
from natproof_plugins.provers.reasoning.steps import cite

SOURCE = "arithmetic"
# The analyser's names for kinds of quantity. That of money is its currency's code.
PERCENT, POINTS, COUNT, TIMES = "percent", "percentage points", "number", "times"
DATE, YEARLESS, TIME, DIAL = "date", "date without a year", "time of day", "clock reading"
# Sums of these mean nothing, or need a zero point.
_NO_AMOUNTS = ("ordinal", TIME, DIAL, "temperature", DATE, "out of")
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
        low, high = self.measure.core
        return self.measure.frame == "from" or (len(self.measure.written) == 1 and isfinite(high[0] - low[0]))

    @property
    def is_scaled(self) -> bool:
        """Whether a note or a column's head gives its unit."""
        return self.written.unit != self.measure.written[0].unit

    @property
    def is_hedged(self) -> bool:
        return self.measure.bounded and not self.measure.frame

    @property
    def rounding_error(self) -> Fraction:
        """How far rounding may have moved it: "1.7 billion" and "about 300" are rounded, "17" is not."""
        number, step, unit = self.written
        if self.is_hedged:
            return abs(self.value) * _ABOUT
        scaled = self.kind == COUNT or self.kind.isupper()
        return step * unit / 2 if number.denominator > 1 or (scaled and unit >= 1000) else Fraction(0)

    def signed(self, sign: int) -> Number:
        return replace(self, sign=sign)

    def in_unit(self, unit: Measure | None) -> Number:
        """A number with no unit of its own, under a note such as "(kg)" or "in thousands"."""
        if not unit or self.written.unit != 1 or not (self.kind == COUNT or self.kind.isupper()):
            return self
        measure = replace(self.measure, kind=unit.kind) if self.kind == COUNT else self.measure
        return replace(self, measure=measure, written=self.written._replace(unit=unit.written[0].unit))

    def allows(self, unit: Fraction) -> tuple[Claimed, Claimed]:
        """As a claim's figure, in the given unit: the values that make it true, and those that rounding may.

        A figure is exact to its last digit, and "about" allows a twentieth.
        """
        value, step = self.value * self.sign, self.written.step * self.written.unit
        (low, below), (high, above) = self.measure.core
        sure = doubt = (low, high)
        if self.is_point and self.is_hedged:
            rounded, reach = self.measure.rounding_interval, abs(value) * _ABOUT
            sure = (min(low, value - reach), high if above else max(high, value + reach))
            doubt = (rounded.low[0], max(rounded.high[0], value + step / 2))
        elif self.is_point:
            # "4,200" may be rounded to hundreds.
            reach = min(50 * step, abs(value) * _ABOUT) if self.written.number % 100 == 0 else step
            # 3.4% is "3%", but an hour and a half is not "2 hours".
            half = step / 2 if self.kind in (PERCENT, POINTS) else min(step / 2, abs(value) * _ABOUT)
            sure, doubt = ((value - each, value + each) for each in (half, max(step, reach)))

        def scaled(ends: Sequence[Fraction | float], strict: bool) -> Claimed:
            finite = [self.sign * Fraction(end) / unit if isfinite(end) else None for end in ends]
            return Claimed(finite[self.sign < 0], finite[self.sign > 0], strict)

        claimed = scaled(sure, not self.is_point and bool(below or above))
        return claimed._replace(figure=figure(self.span.text, self.value / unit)), scaled(doubt, True)


def measures_in(like: Sentence, text: str) -> list[Measure]:
    """Each reading of each quantity in a text."""
    return [measure for each in extras_of(like.analyzer).quantities(text) for measure in each.measures]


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
    return Operand(span, value, figure(span.text, value).scale)


def figure(text: str, value: Fraction) -> Figure:
    digits = numbers_in(text)
    return Figure(
        text, value, Fraction(1) if value in digits else value / next(filter(None, digits), value or 1)
    )


class Calculation(NamedTuple):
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

    def step(self, claim: Span, stated: Number | Claimed) -> Mutation | None:
        """The step that compares the result with the claim, or `None` if there is no result."""
        if len({number.span for number in self.numbers}) < len(self.numbers):
            return None  # One merged cell stands for two of them.
        smallest = min(self.numbers, key=lambda number: number.written.unit)
        percent = self.function in ("change", "share", "share-of-sum")
        plain, size = percent or self.function == "ratio", smallest.written.unit
        *units, unit = self.units or [*(size for _ in self.numbers), Fraction(1) if plain else size]
        values = [number.value / each for number, each in zip(self.numbers, units, strict=True)]
        if (value := self._value(values)) is None:
            return None
        claimed, doubtful = (stated, stated) if isinstance(stated, Claimed) else stated.allows(unit)
        named = _UNIT.fullmatch((stated if self.units and isinstance(stated, Number) else smallest).span.text)
        label = "%" if percent else named[1] if named and (self.units or not plain) else ""
        operands = tuple(map(operand, (number.span for number in self.numbers), values))
        computed = Computed(self.function, operands, value, claimed, label, self.times)
        error = self._error(values, units, value) if isinstance(stated, Number) else 0
        near = any(end is not None and abs(end - value) < error for end in (claimed.low, claimed.high))
        last = max((each.span for each in operands), key=lambda span: (span.passage or 0, span.start))
        return judged(claim, last, computed, self.what, near=near or doubtful.holds(value))

    def _value(self, values: Sequence[Fraction]) -> Fraction | None:
        try:
            value = Fraction((self.compute or FUNCTIONS[self.function])(values))
        except ZeroDivisionError:
            return None
        return value * self.times.value if self.times else value

    def _error(self, values: list[Fraction], units: list[Fraction], value: Fraction) -> Fraction:
        """How far the operands' own rounding could move the result."""
        error = Fraction(0)
        for at, number in enumerate(self.numbers if len(values) <= _MOST_PERTURBED else ()):
            moved = self._value(
                [*values[:at], values[at] + number.rounding_error / units[at], *values[at + 1 :]]
            )
            error += abs((value if moved is None else moved) - value)
        return error


def judged(claim: Span, cited: Span, computed: Computed, what: str, *, near: bool = False) -> Mutation:
    """The step for a computed value. One that is `near` what is claimed does not refute it."""
    claimed = computed.claimed
    if claimed and claimed.holds(computed.value):
        exact = claimed.figure.value == computed.value if claimed.figure else claimed.low == claimed.high
        op = NatOp.EQUIVALENT if exact else NatOp.SPECIFIC
    elif near:
        op, what = NatOp.INDEPENDENT, f"{what}, which does not settle the claim's figure"
    else:
        op, what = NatOp.ALTERNATION, f"{what}, which rules out the claim's figure"
    return Mutation(claim, cited, op, SOURCE, what, computed=computed)


def least_refuting(steps: Iterable[Mutation | None]) -> Mutation | None:
    """A figure that can be read in two ways is refuted only if both are."""
    return min(filter(None, steps), key=lambda step: "=<#|".index(step.op), default=None)


def changes(stated: Number, old: Number, new: Number) -> Iterator[Calculation]:
    """Each way to read a change. "Up 3%" of a percentage may be points."""
    what = f"the change from {old.span.text} to {new.span.text}"
    if stated.kind == PERCENT and old.value > 0:
        yield Calculation("change", [new, old], what)
    if stated.kind == new.kind or (stated.kind, new.kind) == (POINTS, PERCENT):
        yield Calculation("difference", [new, old], what)


def offered(problem: Problem) -> dict[str, tuple[str, Compute]]:
    """The selected sources' functions, with their names, by each phrase that asks for one."""
    functions = (getattr(entry.source, "functions", {}) for entry in problem.sources.selected)
    return {
        cue.lower(): (name, partial(_compute, name, function))
        for each in functions
        for name, function in each.items()
        for cue in getattr(function, "cues", [name])
    }


def _compute(name: str, function: Function, values: Sequence[Fraction]) -> Fraction:
    try:
        return Fraction(function.compute(values))
    except Exception as error:
        raise PluginError(f"function {name!r} failed: {type(error).__name__}: {error}") from error
