"""A day that the evidence gives in another way: as "yesterday", as a date for a weekday, as 04/03/2024."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from fractions import Fraction

from dateutil.relativedelta import relativedelta, weekdays

from natproof import Claimed, Mutation, NatOp, Operand, Sentence, Span
from natproof.toolkit import date_value, extras_of
from natproof_plugins.provers.reasoning import notation
from natproof_plugins.provers.reasoning.arithmetic.case import Case, Worked
from natproof_plugins.provers.reasoning.arithmetic.mentions import Segment
from natproof_plugins.provers.reasoning.arithmetic.times import Event, Question, events_in, segment_at
from natproof_plugins.provers.reasoning.lists import keyed, section
from natproof_plugins.provers.reasoning.numbers import DATE, SOURCE, YEARLESS, measures_in, operand
from natproof_plugins.provers.reasoning.steps import cite

WEEKDAY = re.compile(rf"\b(?:{'|'.join(section('weekdays'))})\b")
_RELATIVE = re.compile(
    rf"(?i)\b(?:(?P<fixed>{'|'.join(keyed('days_away'))})"
    rf"|(?:(?P<side>last|next|this|on) )?(?P<weekday>{WEEKDAY.pattern})"
    r"|(?P<ago>\w+ (?:day|week)s?) ago|in (?P<ahead>\w+ (?:day|week)s?))\b"
)
# What stands before a text's own date: "Sent:", "Message received on", or nothing, as in a log.
_DATELINE = re.compile(
    rf"(?i)(?:.{{0,30}}\b(?:{'|'.join(section('datelines'))}))?\W*"
    rf"(?:on )?(?:{WEEKDAY.pattern}|[a-z]{{3}},)?\W*"
)
_NUMERIC = re.compile(rf"{notation.NUMERIC_DATE.pattern}|(?<![\d-])\d{{4}}-\d\d-\d\d(?=[T ]\d\d:)")
# What stands before the date of an event, as "until" does not.
_DATED = re.compile(r"(?i)(?:^|[\n\[(:]|\b(?:on|at|is|was))\s*$")
_MOST_SEARCHED = 5000


def weekday(case: Case) -> Worked | None:
    """The day of the week that the claim names, from a date."""
    said = WEEKDAY.search(case.claim.whole, case.claim.start, case.claim.end)
    if not said:
        return None
    question = Question.of(case, cite(case.claim, *said.span()))
    days = {event: [(event.operand,)] for event in events_in(case.prose) if event.day} | _relative_days(case)
    event, number = question.about([*days]), Fraction(section("weekdays").index(said[0]) + 1)
    if not event or said[0] in event.segment.sentence.text:
        return None
    return question.answer(event, "weekday", days[event], [Claimed(number, number)], "the day of the week")


def relative_date(case: Case, claimed: Event) -> Worked | None:
    """ "On 11 March", from "yesterday" in a message of 12 March."""
    question, days = Question.of(case, claimed.span), _relative_days(case)
    datelines = {operands[0].span for readings in days.values() for operands in readings}
    event = question.about([*days, *(e for e in events_in(case.prose) if e.day and e.span not in datelines)])
    length = int(notation.days_in(claimed.measure))
    if not event or not event.day or event not in days or length > notation.MONTH:
        return None
    years = [event.day.year + each for each in (0, 1, -1)] if claimed.measure.kind == YEARLESS else [0]
    firsts = filter(None, (notation.calendar_day(claimed.measure, year) for year in years))
    wanted = [Claimed(first, first + Fraction(length - 1, 10_000)) for first in map(date_value, firsts)]
    return question.answer(event, "date-after", days[event], wanted, "counted from the date of the text")


def _relative_days(case: Case) -> dict[Event, list[tuple[Operand, ...]]]:
    """For words such as "yesterday", their text's date and each number of days that they may be from it."""
    found: dict[Event, list[tuple[Operand, ...]]] = {}
    for sentence in case.prose:
        dated = {event.segment for event in events_in([sentence]) if not event.is_time}
        for words in _RELATIVE.finditer(sentence.whole, sentence.start, sentence.end):
            span, segment = cite(sentence, *words.span()), segment_at(sentence, words.start())
            sent = next(_datelines(sentence, span, segment), None)
            if sent and sent.day and not (words["weekday"] and segment in dated):
                away = _days_away(words, sent.day, segment)
                found[sent._replace(span=span)] = [(sent.operand, operand(span, Fraction(n))) for n in away]
    return found


def _datelines(sentence: Sentence, below: Span, segment: Segment) -> Iterator[Event]:
    """The dates above that are the text's own, nearest first. "On 3 May we met" gives none."""
    text, find = sentence.whole, extras_of(sentence.analyzer).quantities
    start = max(0, below.start - _MOST_SEARCHED)
    for quantity in find(text[start : below.start], start)[::-1]:
        opening = text[text.rfind("\n", 0, quantity.start) + 1 : quantity.start]
        span = cite(sentence, quantity.start, quantity.end)
        narrated = not opening.strip() and span.text.lower().startswith("on ")
        if quantity.kind == DATE and _DATELINE.fullmatch(opening) and not narrated:
            yield Event(span, quantity.measures[0], segment)


def _days_away(words: re.Match[str], sent: date, segment: Segment) -> list[int]:
    """Each reading. Said on a Monday, "next Friday" may be this week's or the next's."""
    past = any(token.tag == "VBD" for token in segment.words)
    if words["fixed"]:
        return [int(keyed("days_away")[words["fixed"].lower()])]
    if words["weekday"]:
        side = {"last": -1, "next": 1}.get((words["side"] or "").lower(), 0)
        wanted = weekdays[section("weekdays").index(words["weekday"].title())](side or (-1 if past else 1))
        days = (sent + relativedelta(days=side, weekday=wanted) - sent).days
        return [days, days + 7 * side] if 0 <= sent.weekday() + days < 7 else [days]
    length = re.sub(r"(?i)^a ", "one ", words["ago"] or words["ahead"])
    seconds = [measure.core.low[0] for measure in measures_in(segment.sentence, length)]
    # "Did it in three days" says how long it took.
    sign = -1 if words["ago"] else not past
    return [sign * int(each // 86_400) for each in seconds if sign and 0 < each < 10**8]


def numeric_date(case: Case, claimed: Event) -> Worked | None:
    """A date from a timestamp, or from `04/03/2024` if its column or its text shows which is the day."""
    question = Question.of(case, claimed.span)

    def is_claimed(text: str) -> bool:
        return any(notation.falls_in(m, claimed.measure) for m in measures_in(case.claim, text))

    events, withheld = [], []
    for unit in case.problem.ranked:
        for written in _NUMERIC.finditer(unit.whole, unit.start, unit.end):
            if not any(map(is_claimed, notation.date_readings(written[0]) or [written[0]])):
                continue
            cited, shown = cite(unit, *written.span()), notation.date_readings(written[0], _same_column(unit))
            if not all(map(is_claimed, shown)):
                opening = "nothing shows whether" if shown[1:] else "the other dates show that"
                withheld.append(
                    case.left_open(claimed.span, f"{opening} this is {' or '.join(shown)}", cited)
                )
            elif unit in case.prose and _DATED.search(unit.whole, max(0, cited.start - 8), cited.start):
                events.append(Event(cited, claimed.measure, segment_at(unit, cited.start)))
    if (event := question.about(events)) and question.topic <= event.segment.setting:
        op = NatOp.EQUIVALENT if claimed.day else NatOp.SPECIFIC
        return Worked(Mutation(claimed.span, event.span, op, SOURCE, "the same date"), [event.segment])
    elsewhere = withheld and (events or any(is_claimed(each.text) for each in case.problem.evidence))
    return None if elsewhere else next(iter(withheld), None)


def _same_column(unit: Sentence) -> list[str]:
    if not (unit.record and unit.record.table and unit.context):
        return [unit.whole]
    cells = (cell for record in unit.record.table.records for cell in record.units if cell.context)
    return [cell.text for cell in cells if cell.context[-1].sentence.text == unit.context[-1].sentence.text]
