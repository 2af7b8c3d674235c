"""A computed step as a reader would write it: "(448 − 400) / 400 = 12%"."""

from __future__ import annotations

from calendar import day_name
from fractions import Fraction
from typing import NamedTuple

from natproof.logic.arithmetic import numbers_in
from natproof.logic.proof import Computed, Operand

_MOST_SHOWN = 8
# A digit stands for that operand, and "*" for them all.
_PATTERNS = {
    "sum": "*",
    "product": "*",
    "mean": "(*) / N",
    "count": "count(*)",
    "rank": "place of 0 from the top of (*)",
    "rank-ascending": "place of 0 from the bottom of (*)",
    "share-of-sum": "0 / (*)",
    "difference": "0 − 1",
    "ratio": "0 / 1",
    "share": "0 / 1",
    "change": "(0 − 1) / 1",
    "years": "0 − 1",
    "days": "0 − 1",
    "minutes": "0 − 1",
    "date-after": "1, from 0",
    "time-after": "0 1",
}
# The operands of these are shown as they are written.
_WORDED = ("count", "years", "days", "minutes", "date-after", "time-after", "weekday")
_BETWEEN = {"sum": " + ", "mean": " + ", "share-of-sum": " + ", "product": " × "}


class Part(NamedTuple):
    """A piece of a formula, and the index of the operand that it shows, if it shows one."""

    text: str
    operand: int | None = None


def formula(computed: Computed) -> str:
    return "".join(part.text for part in formula_parts(computed))


def formula_parts(computed: Computed) -> list[Part]:
    """The formula in pieces, so that a page can mark each operand. A long list is cut, and says so."""
    parts: list[Part] = []
    if computed.function not in _PATTERNS:
        parts += [Part(f"{computed.function}("), *_listed(computed), Part(")")]
    for mark in _PATTERNS.get(computed.function, ""):
        if mark == "*":
            parts += _listed(computed)
        elif mark.isdecimal():
            shown = _operand(computed, computed.operands[int(mark)])
            parts.append(Part(f"({shown})" if parts and shown[0] == "−" else shown, int(mark)))
        else:
            text = str(len(computed.operands)) if mark == "N" else mark
            parts.append(Part(parts.pop().text + text if parts and parts[-1].operand is None else text))
    if computed.times:
        if computed.function in ("sum", "difference") and len(computed.operands) > 1:
            parts = [Part("("), *parts, Part(")")]
        parts.append(Part(f" × {_number(computed.times.value)}"))
    if point := _point_in_time(computed):
        return [*parts, Part(f" = {point}")]
    exact = round(computed.value, 4) == computed.value
    unit = computed.unit if computed.unit in ("", "%") else f" {computed.unit}"
    return [*parts, Part(f" {'=' if exact else '≈'} {_number(computed.value)}{unit}")]


def _point_in_time(computed: Computed) -> str:
    whole, digits = int(computed.value), f"{int(computed.value * 10_000):08}"
    if computed.function == "date-after":
        return f"{digits[:-4]}-{digits[-4:-2]}-{digits[-2:]}"
    if computed.function == "time-after":
        return f"{whole // 60:02}:{whole % 60:02}"
    return day_name[whole - 1] if computed.function == "weekday" else ""


def _listed(computed: Computed) -> list[Part]:
    parts, between = [], _BETWEEN.get(computed.function, ", ")
    for at, operand in enumerate(computed.operands[:_MOST_SHOWN]):
        shown, sign = _operand(computed, operand), between
        if at and between == " + " and shown[0] == "−":
            shown, sign = shown[1:], " − "
        parts += [Part(sign), Part(shown, at)]
    if (more := len(computed.operands) - _MOST_SHOWN) > 0:
        parts.append(Part(f"{between}{more:,} more"))
    return parts[1:]


def _operand(computed: Computed, operand: Operand) -> str:
    """A number as the evidence has it. One that was converted, or read from words, says from what."""
    text = operand.span.text
    if computed.function in _WORDED:
        return text
    if abs(operand.scale) != 1 or not numbers_in(text):
        return f"{_number(operand.value)} [{text}]"
    return _number(operand.value, grouped="," in text)


def _number(value: Fraction, *, grouped: bool | None = None) -> str:
    whole, decimals = divmod(round(abs(value) * 10_000), 10_000)
    if value and not whole and decimals < 100:
        return f"{float(value):.3g}".replace("-", "−", value < 0)
    written = f"{whole:,}" if (whole >= 10_000 if grouped is None else grouped) else str(whole)
    return "−" * (value < 0) + written + f".{decimals:04}".rstrip("0").rstrip(".")
