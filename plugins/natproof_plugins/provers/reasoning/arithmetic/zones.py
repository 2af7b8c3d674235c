"""A time of day in another zone: "noon Pacific Time", from "3 pm Eastern Time"."""

from __future__ import annotations

import re
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

from natproof import Claimed
from natproof_plugins.provers.reasoning.arithmetic.case import Case, Worked
from natproof_plugins.provers.reasoning.arithmetic.times import Event, Question, events_in
from natproof_plugins.provers.reasoning.lists import keyed
from natproof_plugins.provers.reasoning.notation import calendar_day, days_in
from natproof_plugins.provers.reasoning.numbers import TIME, YEARLESS, operand
from natproof_plugins.provers.reasoning.steps import cite

_NAMES = "|".join(sorted(keyed("zones"), key=len, reverse=True))
_ZONE = re.compile(rf" ?\(?(?P<zone>(?P<name>{_NAMES})(?:(?P<hours>[-+]\d\d?)(?::(?P<minutes>\d\d))?)?)\b")
# For a date with no year, and with no date at all: one day of winter and one of summer.
_YEAR = 2024
_SEASONS = (date(_YEAR, 1, 15), date(_YEAR, 7, 15))


def other_zone(case: Case, claimed: Event) -> Worked | None:
    """With no date, a time that is right for a part of the year is taken to be meant."""
    if not (ours := zone_of(claimed)):
        return None
    zones = {event: zone for event in events_in(case.prose) if (zone := zone_of(event))}
    question = Question.of(case, cite(case.claim, claimed.span.start, ours.end()))
    event = question.about([*zones])
    if not event or any(zone["zone"] == ours["zone"] for zone in zones.values()):
        return None
    sentence, theirs, wanted = event.segment.sentence, zones[event], claimed.operand.value
    dates = [each.measure for each in events_in([sentence, case.claim]) if days_in(each.measure) == 1]
    days = [day for each in dates if (day := calendar_day(each, _YEAR * (each.kind == YEARLESS)))]
    shifts = sorted({_offset(ours, day) - _offset(theirs, day) for day in days[:1] or _SEASONS})
    readings = [(event.operand, operand(cite(sentence, *theirs.span("zone")), shift)) for shift in shifts]
    return question.answer(event, "time-after", readings, [Claimed(wanted, wanted)], f"in {ours['zone']}")


def zone_of(event: Event) -> re.Match[str] | None:
    return _ZONE.match(event.segment.sentence.whole, event.span.end) if event.measure.kind == TIME else None


def _offset(zone: re.Match[str], day: date) -> Fraction:
    """Its minutes ahead of UTC at noon on that day."""
    named = ZoneInfo(keyed("zones")[zone["name"]]).utcoffset(datetime.combine(day, time(12))) or timedelta()
    hours, minutes = int(zone["hours"] or 0), int(zone["minutes"] or 0)
    return Fraction(named // timedelta(minutes=1) + 60 * hours + (minutes if hours >= 0 else -minutes))
