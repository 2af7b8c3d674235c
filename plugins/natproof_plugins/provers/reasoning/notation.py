"""What a document leaves to a note or to its other figures: their unit, and the order of day and month."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from fractions import Fraction

from natproof import Sentence
from natproof.toolkit import Interval, Measure
from natproof_plugins.lexicon import singular
from natproof_plugins.provers.reasoning.lists import keyed
from natproof_plugins.provers.reasoning.numbers import COUNT, DATE, YEARLESS, measures_in

_NOTE = re.compile(
    r"(?i)(?:^|\(|, |\b(?:figures|amounts|values|prices|numbers|dollars|euros|pounds)\b.{0,20})\W*"
    r"in (?P<scale>(?:thousand|million|billion|cent)s|pence)\b(?: of (?P<unit>\w+))?"
)
_BRACKETED = re.compile(r"[(\[]\s*(?:in\s+)?([^()\[\]]+)[)\]]")
NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)")
_NOTE_REACH = 2000
# The analyser counts a date in days, with twelve months of 31.
MONTH, YEAR = 31, 372


def unit_in(label: Sentence) -> Measure | None:
    """The unit of "Weight (kg)", `weight_kg`, "Sales ($M)" or "Revenue, in millions of dollars"."""
    *others, last = label.wording.lower().split() or [""]
    named = [*_BRACKETED.findall(label.wording), *([keyed("units").get(last, "")] if others else [])]
    return _noted(label, label.wording) or next(filter(None, (_unit(label, each) for each in named)), None)


def unit_above(unit: Sentence) -> Measure | None:
    """The scale that the last note before a sentence or a table gives, in the same section."""
    return _noted(unit, unit.whole[max(0, unit.start - _NOTE_REACH) : unit.start].rpartition("\n#")[2])


def _noted(like: Sentence, text: str) -> Measure | None:
    notes = [note for line in text.splitlines() for note in _NOTE.finditer(line)]
    return _unit(like, f"{singular(notes[-1]['scale'])} {notes[-1]['unit'] or ''}") if notes else None


def _unit(like: Sentence, text: str) -> Measure | None:
    text = re.sub(r"(?i)(?<=illion|ousand)s|^\W?000s?", "", text)
    written = f"{text[0]}1{text[1:]}" if text[:1] in tuple("$€£¥") else f"1 {text}"
    measures = measures_in(like, written)[:1]
    return next((m for m in measures if m.written and (m.kind != COUNT or m.written[0].unit != 1)), None)


def date_readings(text: str, others: Iterable[str] = ()) -> list[str]:
    """Each date that `04/03/2024` may be, as 2024-03-04. `others` may show the order: 25/11/2023."""
    if not (written := NUMERIC_DATE.search(text)):
        return []
    days = {
        at
        for each in (text, *others)
        for n in NUMERIC_DATE.finditer(each)
        for at in (1, 3)
        if int(n[at]) > 12
    }
    orders = days if len(days) == 1 else (1, 3)
    return sorted({f"{written[4]}-{int(written[4 - at]):02}-{int(written[at]):02}" for at in orders})


def calendar_day(measure: Measure, year: int = 0) -> date | None:
    """The first day of a date. `year` is added, for one that has none."""
    years, rest = divmod(int(measure.core.low[0]), YEAR)
    with suppress(ValueError):
        return date(years + year, rest // MONTH + 1, rest % MONTH + 1)
    return None


def days_in(measure: Measure) -> Fraction | float:
    """How long a date is: 1 for a day, and `YEAR` for a year."""
    return measure.core.high[0] - measure.core.low[0]


def falls_in(given: Measure, claimed: Measure) -> bool | None:
    """Whether a date is within the claim's, which may have no year. `None` if that cannot be told."""
    days = given.core
    if (given.kind, claimed.kind) == (DATE, YEARLESS) and days_in(given) < YEAR and not claimed.bounded:
        days = Interval.before_end(days.low[0] % YEAR, days.low[0] % YEAR + days_in(given))
    elif given.kind != claimed.kind:
        return None
    return claimed.core.holds(days) or (None if claimed.core.meets(days) else False)
