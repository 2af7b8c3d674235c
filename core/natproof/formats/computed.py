"""Reads the `computed` part of a saved step."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import isfinite
from typing import Any

from natproof.logic.checker import ProofError
from natproof.logic.proof import Claimed, Computed, Figure, Operand, Span

_FRACTION = re.compile(r"-?[0-9]{1,200}/[1-9][0-9]{0,199}")


def read_computed(saved: object, read_span: Callable[[Any], Span | None]) -> Computed | None:
    match saved:
        case None:
            return None
        case {"function": str(function), "operands": list(listed), "value": value, **rest}:
            operands = []
            for each in listed:
                if (span := read_span(each)) is None:
                    raise ProofError("an operand must be an evidence span with a value")
                operands.append(Operand(span, *_valued(each)))
            claimed, times = _claimed(rest.get("claimed")), _figure(rest.get("times"))
            unit = str(rest.get("unit") or "")
            return Computed(function, tuple(operands), read_number(value), claimed, unit, times)
    raise ProofError('its "computed" must have a function, a list of operands and a value')


def _claimed(saved: object) -> Claimed | None:
    match saved:
        case None:
            return None
        case {"low": low, "high": high, "strict": bool(strict), **rest}:
            low, high = (None if end is None else read_number(end) for end in (low, high))
            return Claimed(low, high, strict, _figure(rest.get("figure")))
    raise ProofError('its "claimed" must have low, high and strict')


def _figure(saved: Any) -> Figure | None:
    if saved is None:
        return None
    if not isinstance(saved, Mapping) or not isinstance(saved.get("text"), str):
        raise ProofError("a figure of the claim must have a text and a value")
    return Figure(saved["text"], *_valued(saved))


def _valued(saved: Mapping[str, Any]) -> tuple[Fraction, Fraction]:
    return read_number(saved.get("value")), read_number(saved.get("scale", 1))


def read_number(saved: object) -> Fraction:
    if type(saved) is int or (isinstance(saved, str) and _FRACTION.fullmatch(saved)):
        return Fraction(saved)
    if type(saved) is float and isfinite(saved):
        return Fraction(repr(saved))
    raise ProofError(f'a computed value must be a number or a fraction such as "1/3", not {saved!r:.40}')
