"""Reads a number with its currency or unit, and says which values it stands for."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NamedTuple

from natproof.toolkit import Interval, Measure, Written
from natproof_plugins.english.quantities.numerals import AmbiguousError, Numeral, read_numeral
from natproof_plugins.english.quantities.vocabulary import CARDINALS, CURRENCIES, TABLES, UNITS, Tokens, Unit

NUMBER, ORDINAL = Unit("number"), Unit("ordinal")
_TIME_OF_DAY, _DIAL = Unit("time of day"), Unit("clock reading")
_CLOCK = re.compile(r"\d\d?(:[0-5]\d){0,2}(\.\d{1,9})?")
# Rounding moves a figure by half its last digit, but "2 million" does not stretch to 2.4 million.
_MOST_ROUNDING = Fraction(1, 20)
_MOST_ABOUT = Fraction(1, 10)


class Amount(NamedTuple):
    """A numeral, and each unit that the words round it can mean: a pound is a mass or money."""

    numeral: Numeral
    units: list[Unit]
    end: int

    def measures(self, hedge: str = "") -> list[Measure]:
        """`hedge` is "about", "nearly" or nothing."""
        value, step, scale = self.numeral.value, self.numeral.step, self.numeral.scale
        sure, most = Fraction(0), min(step / 2, abs(value) * _MOST_ROUNDING)
        if hedge:
            while value and value % (step * 10) == 0:
                step *= 10
            sure = min(step / 2, abs(value) * _MOST_ABOUT)
            most = max(min(step, abs(value) * 2 * _MOST_ABOUT), abs(value) * _MOST_ABOUT)
        found = []
        for kind, size, zero in self.units:
            middle = (value - zero) * size
            core = Interval.closed(middle - sure * size, middle + sure * size)
            rounded = Interval.before_end(middle - most * size, middle + most * size) if most else core
            if hedge == "nearly" and value:
                core, rounded = core._replace(high=(middle, -1)), rounded._replace(high=(middle, 0))
            written = Written(value / scale, self.numeral.step / scale, size * scale)
            found.append(Measure(kind, core, rounded, bounded=bool(hedge), written=(written,)))
        return found


def read_amount(tokens: Tokens, at: int) -> Amount | None:
    if special := _clock(tokens, at) or _share(tokens, at):
        return special
    negative = tokens[at] == "-" and tokens.joined(at + 1) and not tokens.joined(at)
    currencies, after = CURRENCIES.match(tokens, at + negative)
    # In "a $5 bill", "a" is no part of the Australian "A$5".
    if currencies and after - at - negative == 2 and len(tokens[after - 2]) == 1:
        currencies = currencies if tokens.joined(after - 1) else []
    numeral = read_numeral(tokens, after if currencies else at)
    if numeral is None:
        return None
    if numeral.ordinal:
        return Amount(numeral, [ORDINAL], numeral.end)
    if currencies:
        if scale := TABLES["money_scales"].get(tokens[numeral.end]):
            numeral = numeral.times(scale, numeral.end + 1)
        numeral = numeral._replace(value=-numeral.value) if negative else numeral
        # In "$5 million Australian dollars" the words say which dollar.
        units, end = UNITS.match(tokens, numeral.end, plural=True)
        money = [unit for unit in units if unit.kind in TABLES["currencies"] and tokens[end - 1].isalpha()]
        return Amount(numeral, money or [Unit(currencies[0])], end if money else numeral.end)
    return _with_unit(tokens, numeral)


def _with_unit(tokens: Tokens, numeral: Numeral) -> Amount | None:
    at = numeral.end
    if tokens[at] == "/" and tokens[at + 1].isdecimal():
        if tokens[at + 2] == "/":
            raise AmbiguousError(at + 4 if tokens[at + 3].isdecimal() else at + 2)
        return Amount(numeral, [Unit(f"out of {tokens[at + 1]}")], at + 2)
    units, end = UNITS.match(tokens, tokens.skip(at, "-"), plural=True)
    if tokens.joined(end) and tokens[end].isdecimal() and not tokens.joined(at):
        units = []  # "L2" is no litre.
    if not units:
        # "3D" and "4x4" are names.
        return None if tokens.joined(at) and tokens[at].isalpha() else Amount(numeral, [NUMBER], at)
    if tokens[end][:1].isdecimal() and (rest := read_numeral(tokens, end)):
        # "6 feet 2 inches", where "in" is safe to read as a unit.
        smaller, last = UNITS.match(tokens, rest.end, plural=True)
        if tokens[rest.end] == "in" and tokens[end - 1] in ("ft", "foot", "feet"):
            smaller, last = UNITS.match(Tokens("inch"), 0)[0], rest.end + 1
        if smaller and smaller[0].kind == units[0].kind and smaller[0].size < units[0].size:
            value = numeral.value * units[0].size / smaller[0].size + rest.value
            return Amount(rest._replace(value=value), smaller[:1], last)
    return Amount(numeral, units, end)


def _share(tokens: Tokens, at: int) -> Amount | None:
    """Reads "half of", "two thirds" and "twice". Without "of", "a third" and "half" count nothing."""
    word = tokens[at]
    if word in TABLES["repeats"]:
        return Amount(Numeral(Fraction(TABLES["repeats"][word]), at + 1), [Unit("times")], at + 1)
    count, last = (1, at) if word == "half" else (CARDINALS.get(word, word == "a"), tokens.skip(at + 1, "-"))
    parts = TABLES["denominators"].get(tokens[last].removesuffix("s"))
    if not count or not parts or count >= parts:
        return None
    share = (
        tokens[last + 1] == "of"
        or tokens.words == ["half"]
        or (word == "half" and tokens[at - 1] == "than" and tokens[at + 1] not in ("a", "an"))
    )
    if not share and (word not in CARDINALS or tokens[last].startswith("quarter")):
        return None
    return Amount(Numeral(Fraction(100 * count, parts), last + 1, Fraction(2)), [Unit("percent")], last + 1)


def follows_date(tokens: Tokens, at: int) -> bool:
    """As the time of "2019-10-21 01:38" and "2019-10-21T01:38" does."""
    day = at - 1 - (tokens[at - 1] == "t")
    return tokens[day].isdecimal() and tokens[day - 1] in ("-", "/") and tokens[at + 1] == ":"


def _clock(tokens: Tokens, at: int) -> Amount | None:
    """A time of day, in minutes since midnight."""
    if tokens[at] in TABLES["hours"]:
        return Amount(Numeral(Fraction(60 * TABLES["hours"][tokens[at]]), at + 1), [_TIME_OF_DAY], at + 1)
    if not tokens[at][:1].isdecimal():
        return None
    parts, end = tokens[at].split("."), at + 1
    while tokens[end] == ":" and tokens.joined(end) and tokens[end + 1][:1].isdecimal():
        parts, end = [*parts, tokens[end + 1].replace(",", ".")], end + 2
    dotted = tokens[end] in ("a", "p") and tokens.words[end + 1 : end + 3] == [".", "m"]
    half = tokens[end][0] if dotted or tokens[end] in ("am", "pm") else ""
    if not half and end == at + 1:
        return None
    end += 3 if dotted else bool(half)
    if not _CLOCK.fullmatch(":".join(parts)):
        raise AmbiguousError(end)
    hours, minutes, seconds = [*map(Fraction, parts), Fraction(0), Fraction(0)][:3]
    # Without "am" or "pm", 3:15 may be either, or a length of time, or a ratio.
    # So may 10:15, unless a date, a zone or its seconds show a 24-hour clock.
    stamped = follows_date(tokens, at) or tokens[end] in ("utc", "gmt", "z") or len(parts) == 3
    round_the_clock = hours > 12 or parts[0][0] == "0" or (stamped and len(parts[0]) == 2)
    step = Fraction(1, 10 ** len(parts[-1].partition(".")[2]) * (60 if len(parts) == 3 else 1))
    units = [_TIME_OF_DAY, _DIAL] if round_the_clock and hours < 24 else [_DIAL]
    if half:
        if not 1 <= hours <= 12:
            raise AmbiguousError(end)
        hours, units = hours % 12 + 12 * (half == "p"), [_TIME_OF_DAY]
    return Amount(Numeral(60 * hours + minutes + seconds / 60, end, step), units, end)
