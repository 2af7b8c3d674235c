"""Finds the quantities in a text, with their bounds and ranges."""

from __future__ import annotations

import re
from dataclasses import replace

from natproof import Quantity
from natproof.toolkit import Interval, Measure
from natproof_plugins.english.quantities.amounts import NUMBER, ORDINAL, Amount, follows_date, read_amount
from natproof_plugins.english.quantities.dates import DATE, YEAR, YEARS, read_date, years
from natproof_plugins.english.quantities.numerals import AmbiguousError
from natproof_plugins.english.quantities.vocabulary import (
    BOUNDS_AFTER,
    CARDINALS,
    CURRENCIES,
    DATE_BOUNDS,
    ERAS,
    MONTHS,
    NUMBER_BOUNDS,
    ORDINALS,
    SCALES,
    TABLES,
    Tokens,
)

Read = tuple[list[Measure], int]

_WORD = re.compile(r"\d|[^\W\d_]+")
_TRIGGERS = frozenset(
    [*CARDINALS, *ORDINALS, *MONTHS, *SCALES, *TABLES["repeats"], *TABLES["denominators"], *TABLES["hours"]]
)
_STARTS = _TRIGGERS.union(
    NUMBER_BOUNDS.firsts, DATE_BOUNDS.firsts, CURRENCIES.firsts, ERAS.firsts, TABLES["parts"]
).union(["between", "from", "the", "year", "a", "minus", "-", "."])
# No quantity starts more tokens than this before its first number or month.
_LEAD = 7
_RANGES = {"between": ("and", "-"), "from": ("to", "until", "till", "through", "-"), "": ("to", "-")}


def find(text: str, offset: int = 0) -> list[Quantity]:
    """Each quantity in a text, in order, with its bound, its unit and a date's "in" or "on".

    `offset` is where the text starts in its passage.
    """
    if not any(word in _TRIGGERS or word.isdecimal() for word in _WORD.findall(text.lower())):
        return []
    tokens, found, at = Tokens(text), [], 0
    for anchor, word in enumerate(tokens.words):
        if word not in _TRIGGERS and not word[0].isdecimal():
            continue
        at = max(at, anchor - _LEAD)
        while at <= anchor:
            try:
                measures, end = _read(tokens, at) or ([], at)
            except AmbiguousError as ambiguous:
                measures, end = [], ambiguous.end
            if end > at:
                left, right = tokens.matches[at].start(), tokens.matches[end - 1].end()
                found.append(Quantity(offset + left, offset + right, (*measures,)))
            at = max(end, at + 1)
    return found


def _read(tokens: Tokens, at: int) -> Read | None:
    if tokens[at] not in _STARTS and not tokens[at][0].isdecimal():
        return None
    # "COVID-19" and "T2" are names.
    before = at - 1 if tokens[at - 1] == "-" and tokens.joined(at) else at
    named = tokens.joined(before) and tokens[before - 1].isalpha() and not follows_date(tokens, at)
    if tokens[at][0].isdecimal() and named:
        return None
    opener = tokens[at] if tokens[at] in _RANGES else ""
    return (
        _period(tokens, at + bool(opener), opener)
        or _bounded_date(tokens, at)
        or _spread(tokens, at + bool(opener), opener)
        or _bounded_amount(tokens, at)
    )


def _bounded_date(tokens: Tokens, at: int) -> Read | None:
    bounds, after = DATE_BOUNDS.match(tokens, at)
    found = read_date(tokens, after, expected=bool(bounds))
    if not found:
        return None
    date, end = found
    bound = bounds[0] if bounds else "="
    if bound == "=":
        if period := _period(tokens, after, ""):
            return period
        bounds, end = BOUNDS_AFTER.match(tokens, end)
        bound = bounds[0] if bounds else "="
    if bound == "about":
        first, last = date.core.low[0], date.core.high[0]
        width = last - first
        core, rounded = (Interval.before_end(first - n * width, last + n * width) for n in (1, 5))
        return [replace(date, core=core, rounding_interval=rounded, bounded=True)], end
    if bound in ("since", "until"):
        return [replace(date, frame=bound)], end
    return [date if bound == "=" else date.within(date.core.beyond(bound))], end


def _bounded_amount(tokens: Tokens, at: int) -> Read | None:
    bounds, after = NUMBER_BOUNDS.match(tokens, at)
    if bounds:
        after = tokens.skip(after, "-") if tokens.joined(after) and tokens[after - 1].isalpha() else after
        if bounds[0] in ("about", "=") and (spread := _spread(tokens, after, "")):
            return spread
    amount = read_amount(tokens, after)
    if amount is None:
        return None
    end = amount.end
    if not bounds:
        bounds, end = BOUNDS_AFTER.match(tokens, end)
        if tokens[end - 1] == "+" and not tokens.joined(end - 1):
            bounds, end = [], amount.end
    bound = bounds[0] if bounds else "="
    if bound == "=":
        return amount.measures() + _as_year(tokens, after, amount), end
    if amount.units == [ORDINAL]:
        raise AmbiguousError(end)  # A rank "above 10th" has the smaller number.
    if bound in ("about", "nearly"):
        return amount.measures(bound), end
    return [measure.within(measure.core.beyond(bound)) for measure in amount.measures()], end


def _as_year(tokens: Tokens, at: int, amount: Amount) -> list[Measure]:
    """A bare 1851 is a number, or a year if it is compared with a date."""
    bare = amount.end == at + 1 and tokens[at].isdecimal() and int(tokens[at]) in YEARS
    return [years(int(tokens[at]))] if bare else []


def _period(tokens: Tokens, at: int, opener: str) -> Read | None:
    first = read_date(tokens, at, expected=True)
    if not first or tokens[first[1]] not in _RANGES[opener]:
        return None
    start, link = first
    last = read_date(tokens, link + 1, expected=True)
    if not last and link == at + 1 and start.kind == DATE and re.fullmatch(r"\d\d", tokens[link + 1]):
        year = int(start.core.low[0] // YEAR)  # As in "the 2014-15 season".
        last = years(year + (int(tokens[link + 1]) - year) % 100), link + 2
    if not last:
        return None
    if last[0].kind != start.kind or last[0].core.low < start.core.low:
        raise AmbiguousError(last[1])
    whole = start.within(Interval(start.core.low, last[0].core.high))
    return [whole if opener == "between" else replace(whole, frame="from")], last[1]


def _is_change(size: Amount, level: Amount) -> bool:
    """After "by", "$400 million to $1.76 billion" is a change and a level, but "5% to 10%" is a range."""
    alike = size.units == level.units and (size.numeral.scale > 1 or level.numeral.scale == 1)
    return alike and not size.numeral.value < level.numeral.value <= 3 * size.numeral.value


def _spread(tokens: Tokens, at: int, opener: str) -> Read | None:
    low = None if read_date(tokens, at, expected=False) else read_amount(tokens, at)
    if not low or tokens[low.end] not in _RANGES[opener] or not (high := read_amount(tokens, low.end + 1)):
        return None
    if tokens[at - 1] == "by" and tokens[low.end] == "to" and _is_change(low, high):
        return None
    if date := read_date(tokens, low.end + 1, expected=False):
        raise AmbiguousError(date[1])  # The 5 of "5 to 10 March" counts nothing.
    # One end lends the other its scale and unit: "between 2 and 3 million", "$2-3".
    if low.numeral.scale == 1 and low.numeral.value * high.numeral.scale <= high.numeral.value:
        low = low._replace(numeral=low.numeral.times(high.numeral.scale, low.end))
    if low.units == [NUMBER]:
        low = low._replace(units=high.units)
    elif high.units == [NUMBER]:
        high = high._replace(units=low.units)
    found = []
    for one, other in zip(low.measures(), high.measures(), strict=False):
        if one.kind == other.kind:
            whole = one.within(Interval(one.core.low, other.core.high))
            whole = replace(whole, written=one.written + other.written)
            # A change "from 5 to 9" and a score of "3-1" are no ranges. "2-3" may be either.
            score = not opener and one.kind == NUMBER.kind and tokens[low.end] == "-"
            pair = opener == "from" or score or other.core.high <= one.core.low
            found.append(replace(whole, frame="from") if pair else whole)
    return (found, high.end) if found else None
