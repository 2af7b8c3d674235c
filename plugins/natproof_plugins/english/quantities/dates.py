"""Reads days, months, years, decades and centuries, as intervals of days."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from natproof.toolkit import Interval, Measure
from natproof_plugins.english.quantities.numerals import AmbiguousError, read_numeral
from natproof_plugins.english.quantities.vocabulary import ERAS, MONTHS, TABLES, UNITS, Tokens

DATE, YEARLESS = "date", "date without a year"
# Only the order of days matters, so every month has 31 and no calendar is needed.
MONTH, YEAR = 31, 12 * 31
YEARS = range(1000, 2200)
_LAST_DAYS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_NUMERIC = re.compile(r"(\d{1,2}|\d{4})([-/.])(\d{1,2})\2(\d{4}|\d{1,2})(?![-/.,]?\d)")

Read = tuple[Measure, int]


def read_date(tokens: Tokens, at: int, *, expected: bool) -> Read | None:
    """A date and the token after it. A bare year or month is one only where a date is `expected`."""
    if tokens[at] == "the":
        at, expected = at + 1, False  # "Based on the 2004 novel" says nothing of when.
    if tokens[at] == "year" and _year(tokens, at + 1):
        at, expected = at + 1, True
    part = TABLES["parts"].get(tokens[at])
    if part:
        at, expected = tokens.skip(at + 1, "-"), True
    found = _numeric(tokens, at) or _named_month(tokens, at, expected) or _years(tokens, at, expected)
    if not found or not part:
        return found
    whole, end = found
    first, last = whole.rounding_interval.low[0], whole.rounding_interval.high[0]
    cuts = [first + Fraction(share) * (last - first) for share in part]
    core, rounded = Interval.before_end(*cuts[:2]), Interval.before_end(*cuts[2:])
    core = Interval(max(core.low, whole.core.low), min(core.high, whole.core.high))
    return (replace(whole, core=core, rounding_interval=rounded), end) if core.low < core.high else found


def years(first: int, count: int = 1) -> Measure:
    return _days(DATE, first * YEAR, count * YEAR)


def _days(kind: str, first: int, count: int) -> Measure:
    days = Interval.before_end(first, first + count)
    return Measure(kind, days, days)


def _calendar(year: int | None, month: int, day: int | None, end: int) -> Read:
    if not 1 <= month <= 12 or (day is not None and not 1 <= day <= _LAST_DAYS[month - 1]):
        raise AmbiguousError(end)
    first = (year or 0) * YEAR + (month - 1) * MONTH + (day or 1) - 1
    return _days(YEARLESS if year is None else DATE, first, 1 if day else MONTH), end


def _numeric(tokens: Tokens, at: int) -> Read | None:
    match = tokens[at][:1].isdecimal() and _NUMERIC.match(tokens.text, tokens.matches[at].start())
    if not match:
        return None
    end = at + (1 if match[2] == "." else 5)
    one, two, three = map(int, match.group(1, 3, 4))
    if len(match[1]) == 4:
        return _calendar(one, two, three, end)
    # 03/04/2020 is in March or in April, and 13/04/20 in any century.
    if len(match[4]) < 4 or (one != two and max(one, two) <= 12):
        raise AmbiguousError(end)
    return _calendar(three, min(one, two), max(one, two), end)


def _named_month(tokens: Tokens, at: int, expected: bool) -> Read | None:
    day, name = _day(tokens, at)
    name = tokens.skip(name, "of", "-") if day else at
    month = MONTHS.get(tokens[name])
    if month is None:
        return None
    end = name + 1
    after = tokens.skip(end, ".") if len(tokens[name]) <= 4 and tokens.joined(end) else end
    if not day:
        day, past = _day(tokens, tokens.skip(after, "the"))
        end = after = past if day else end
    year = _year(tokens, tokens.skip(after, ",", "of", "-") if day or after == end else after)
    if year:
        return _calendar(year[0], month, day, year[1])
    # "5 may leave" and "April said" hold no date.
    capital = tokens.matches[name][0][0].isupper()
    doubtful = tokens[name] in ("may", "march", "mar") and not capital and not expected
    if doubtful or not (day or expected or len(tokens.words) == 1):
        return None
    return _calendar(None, month, day, end)


def _day(tokens: Tokens, at: int) -> tuple[int | None, int]:
    numeral = None if tokens[at] in ("-", "minus") else read_numeral(tokens, at)
    if numeral and (numeral.ordinal or tokens[at].isdecimal()) and 1 <= numeral.value <= 31:
        return int(numeral.value), numeral.end
    return None, at


def _year(tokens: Tokens, at: int) -> tuple[int, int] | None:
    leading, number = ERAS.match(tokens, at)
    if not tokens[number].isdecimal() or len(tokens[number]) > 4:
        return None
    year = int(tokens[number])
    eras, end = ERAS.match(tokens, number + 1)
    if leading or eras:
        return (1 - year if "before" in leading + eras else year), end
    return (year, end) if year in YEARS and not UNITS.match(tokens, end, plural=True)[0] else None


def _years(tokens: Tokens, at: int, expected: bool) -> Read | None:
    apostrophe = tokens.skip(at + 1, "'", "’")
    if tokens[at].isdecimal() and tokens[at][-1] == "0" and tokens[apostrophe] == "s":
        if len(tokens[at]) != 4:
            raise AmbiguousError(apostrophe + 1)  # "the 90s" of which century, or "in his 90s"?
        first = int(tokens[at])
        # "The 1800s" are a century, "the 2000s" a decade, and "the 1900s" either.
        sure = 100 if first % 100 == 0 and first < 1900 else 10
        return replace(
            years(first, sure), rounding_interval=years(first, 100 if first == 1900 else sure).core
        ), apostrophe + 1
    numeral = read_numeral(tokens, at)
    if numeral and numeral.ordinal and tokens[word := tokens.skip(numeral.end, "-")] == "century":
        eras, end = ERAS.match(tokens, word + 1)
        first = 100 * (-int(numeral.value) if "before" in eras else int(numeral.value) - 1)
        # People disagree about which century the year 1900 is in.
        return replace(years(first + 1, 99), rounding_interval=years(first, 101).core), end
    year = _year(tokens, at)
    if year and (year[1] > at + 1 or (expected and not _counts_things(tokens, year[1]))):
        return years(year[0]), year[1]
    return None


def _counts_things(tokens: Tokens, at: int) -> bool:
    """Whether a plural follows, as in "by 2000 votes" but not "in 2000 was"."""
    word = tokens.matches[at][0] if tokens[at] else ""
    return word.islower() and (
        word == "people" or (len(word) > 4 and word[-1] == "s" and word[-2] not in "su")
    )
