"""The checker's arithmetic: it works a computed step out again, exactly. No text is evaluated.

It reads digits, and no language. What a word or a unit is worth is the word of the step's source.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from fractions import Fraction
from itertools import pairwise
from math import floor, prod

from natproof.logic.natop import NatOp
from natproof.logic.proof import Computed, Figure, Mutation
from natproof.logic.words import words

Compute = Callable[[Sequence[Fraction]], Fraction | int]
FindFunction = Callable[[str], Compute | None]
"""Looks up a function that a plugin has added."""


def _of_two(compute: Callable[[Fraction, Fraction], Fraction | int]) -> Compute:
    def checked(values: Sequence[Fraction]) -> Fraction | int:
        if len(values) != 2:
            raise ValueError(f"it takes two operands, not {len(values)}")
        return compute(*values)

    return checked


def _date(value: Fraction) -> date:
    year, month_and_day = divmod(int(value * 10_000), 10_000)
    return date(year, *divmod(month_and_day, 100))


def date_value(day: date) -> Fraction:
    """A date is its year, with the month and day as four decimals: 9 June 1971 is 1971.0609."""
    return day.year + Fraction(100 * day.month + day.day, 10_000)


FUNCTIONS: dict[str, Compute] = {
    "sum": sum,
    "product": prod,
    "mean": lambda values: Fraction(sum(values), len(values)),
    "count": len,
    "largest": max,
    "smallest": min,
    "rank": lambda values: 1 + sum(value > values[0] for value in values),
    "rank-ascending": lambda values: 1 + sum(value < values[0] for value in values),
    "share-of-sum": lambda values: 100 * values[0] / sum(values),
    "difference": _of_two(lambda first, second: first - second),
    "ratio": _of_two(lambda first, second: first / second),
    "share": _of_two(lambda part, whole: 100 * part / whole),
    "change": _of_two(lambda new, old: 100 * (new - old) / old),
    "years": _of_two(lambda later, earlier: floor(later - earlier)),
    "days": _of_two(lambda later, earlier: (_date(later) - _date(earlier)).days),
    "date-after": _of_two(lambda day, days: date_value(_date(day) + timedelta(int(days)))),
    "weekday": lambda values: (_date(values[0]) + timedelta(int(sum(values[1:])))).isoweekday(),
    # A time of day is its minutes since midnight.
    "minutes": _of_two(lambda later, earlier: (later - earlier) % _DAY),
    "time-after": _of_two(lambda time, minutes: (time + minutes) % _DAY),
}
_DAY = 24 * 60
# How many of a function's first operands are dates, or times of day.
_DATES = {"years": 2, "days": 2, "date-after": 1, "weekday": 1}
_TIMES = {"minutes": 2, "time-after": 1}
_NUMBER = re.compile(r"(?:(?<![^\s(])[-−])?(?:\d+(?:,\d+|[\u00a0\u2009\u202f]\d{3})*(?:\.\d+)?|(?<!\w)\.\d+)")
_MOST_DIGITS = 100
_AGREEING = frozenset([NatOp.EQUIVALENT, NatOp.SPECIFIC, NatOp.GENERAL])


def numbers_in(text: str) -> list[Fraction]:
    """The numbers that a text writes in digits. A point marks decimals, and commas group digits."""
    if text.isdecimal() and len(text) <= _MOST_DIGITS:
        return [Fraction(int(text))]
    found = (re.sub(r"[,\s]", "", number).replace("−", "-") for number in _NUMBER.findall(text))
    return [Fraction(number) for number in found if len(number) <= _MOST_DIGITS]


def check_computed(mutation: Mutation, computed: Computed, claim: str, find: FindFunction | None) -> None:
    """Raise `ValueError` unless the operands give the value, and the value gives the operator."""
    _check_operands(computed)
    compute = FUNCTIONS.get(computed.function) or (find and find(computed.function))
    if not compute:
        raise ValueError(f"unknown function {computed.function!r}; install the plugin that adds it")
    try:
        value = Fraction(compute([operand.value for operand in computed.operands]))
    except (ArithmeticError, ValueError) as fault:
        why = "it divides by zero" if isinstance(fault, ZeroDivisionError) else fault
        raise ValueError(f"{computed.function!r} cannot be computed: {why}") from None
    if computed.times:
        _check_figure(computed.times, claim)
        value *= computed.times.value
    # A third is saved as the nearest float.
    if computed.value != value and computed.value != Fraction(repr(float(value))):
        raise ValueError(f"{computed.function!r} gives {float(value):.12g}, not {float(computed.value):.12g}")
    if claimed := computed.claimed:
        if claimed.figure:
            _check_figure(claimed.figure, mutation.claim.text if mutation.claim else "")
            if not claimed._replace(strict=False).holds(claimed.figure.value):
                raise ValueError(f"the claimed range leaves out the claim's own {claimed.figure.text!r}")
        holds = claimed.holds(value)
        if mutation.op != NatOp.INDEPENDENT and holds != (mutation.op in _AGREEING):
            relation = "is" if holds else "is not"
            raise ValueError(f"{float(value):.12g} {relation} what is claimed, so {mutation.op} is wrong")


def _check_operands(computed: Computed) -> None:
    if not computed.operands:
        raise ValueError("it computes from no operand")
    places = sorted((o.span.passage, o.span.field, o.span.start, o.span.end) for o in computed.operands)
    if any(a[:2] == b[:2] and a[3] > b[2] for a, b in pairwise(places)):
        raise ValueError("two of its operands are the same words of the evidence")
    for at, (span, value, scale) in enumerate(computed.operands):
        if computed.function == "count":
            if value != 1:
                raise ValueError(f"the operand {span.text!r} is counted once, so its value must be 1")
        elif at < _DATES.get(computed.function, 0):
            _check_date(span.text, value)
        elif at < _TIMES.get(computed.function, 0):
            _check_time(span.text, value)
        else:
            _check_digits(span.text, value, scale)


def _check_date(text: str, value: Fraction) -> None:
    """The year and the day, if it is given in digits. The month may be a word."""
    digits = [int(each) for each in re.findall(r"\d{1,9}", text)]
    year = floor(value) if value >= 1 else 1 - floor(value)  # There is no year 0, so 202 BC is -201.
    wanted = {year, int(value % 1 * 10_000) % 100 if digits[1:] else 0} - {0}
    if digits and not wanted.issubset(digits):
        raise ValueError(f"{text!r} is not the date {float(value):.4f}")


def _check_time(text: str, value: Fraction) -> None:
    """Which half of the day it is in may be said by a word."""
    hours, minutes, seconds = [*map(int, re.findall(r"\d{1,9}", text)), 0, 0, 0][:3]
    if (floor(60 * value) - 3600 * hours - 60 * minutes - seconds) % (30 * _DAY):
        raise ValueError(f"{text!r} is not {float(value):.12g} minutes after midnight")


def _check_figure(figure: Figure, text: str) -> None:
    if not words(figure.text) or not set(words(figure.text)) <= set(words(text)):
        raise ValueError(f"the figure {figure.text!r} is not in the claim's {text!r:.80}")
    _check_digits(*figure)


def _check_digits(text: str, value: Fraction, scale: Fraction) -> None:
    if any(map(str.isdecimal, text)) and all(number * scale != value for number in numbers_in(text)):
        scaled = "" if scale == 1 else f" at the scale {scale}"
        raise ValueError(f"{text!r} is not {float(value):.12g}{scaled}")
