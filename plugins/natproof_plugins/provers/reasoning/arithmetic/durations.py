"""An age or a length of time, from two dates or two times of day."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from natproof import Computed, NatOp
from natproof.toolkit import FUNCTIONS
from natproof_plugins.provers.reasoning.arithmetic.case import Case, Worked
from natproof_plugins.provers.reasoning.arithmetic.mentions import Mention
from natproof_plugins.provers.reasoning.arithmetic.times import Event, Question, events_in
from natproof_plugins.provers.reasoning.arithmetic.zones import zone_of
from natproof_plugins.provers.reasoning.lists import any_in, is_in
from natproof_plugins.provers.reasoning.numbers import COUNT, DATE, DIAL, judged

_CUES = ("ages", "lasting", "births", "deaths", "apart")
# Each function, with the size of its unit among the analyser's: months for years, and otherwise seconds.
_SIZES = {"years": 12, "days": 86_400, "minutes": 60}


def duration(case: Case, figure: Mention) -> Worked | None:
    number, words = figure.number, figure.segment.words
    aged = any_in(map(figure.beside, (-2, -1, 1)), "ages")
    in_years = number.kind == "calendar time" and number.written.unit >= 12
    spans = figure.segment.does("lasting") or any_in(map(figure.beside, (-1, 1, 2)), "apart", "for")
    bare_age = aged and number.kind == COUNT and not figure.noun
    if not (bare_age or (in_years and (aged or spans)) or (spans and not aged and number.kind == "duration")):
        return None
    function = "years" if in_years or aged else "days" if number.written.unit >= _SIZES["days"] else "minutes"
    topic = case.topic(words, *_CUES)
    # The evidence may state the very age or length of time that is in question.
    stated = [m for m in case.mentions if m.number.kind == number.kind and not (aged and m.noun)]
    if case.repeats(figure) or any(aged or topic & m.segment.terms for m in stated):
        return None
    events = [e for e in events_in(case.prose) if e.is_time == (function == "minutes")]
    events = [e for e in events if e.is_time or e.day or (function == "years" and e.measure.kind == DATE)]
    first, last = _life(figure, events, topic) if aged else _period(case, figure, events, topic)
    if not first or not last or first is last or (first.is_time and not _on_one_clock(first, last)):
        return None
    whole = function != "years" or bool(first.day and last.day)
    operands = [last.operand, first.operand]
    operands = operands if whole else [each._replace(value=Fraction(int(each.value))) for each in operands]
    value = Fraction(FUNCTIONS[function]([each.value for each in operands]))
    claimed, doubtful = number.allows(Fraction(1 if number.kind == COUNT else _SIZES[function]))
    # Two bare years may be almost a year nearer, days may be counted with both ends, and 1:00 may be 13:00.
    rivals = [value - (not whole), value + (not aged and function != "minutes")]
    rivals += [value - 720] if DIAL in (first.measure.kind, last.measure.kind) else []
    covered = topic <= first.segment.setting | last.segment.setting
    near = doubtful.holds(value) or any(map(claimed.holds, rivals)) or not covered
    computed = Computed(function, tuple(operands), value, claimed, function)
    step = judged(
        case.span(figure), last.span, computed, f"from {first.span.text} to {last.span.text}", near=near
    )
    if value < 0 or (step.op is NatOp.INDEPENDENT and any(map(claimed.holds, rivals[2:]))):
        return None
    return Worked(
        step, [first.segment, last.segment], [t for t in words if is_in(t, *_CUES, "for", "starts")]
    )


def _on_one_clock(first: Event, last: Event) -> bool:
    """Whether two times are in one zone and, as far as their dates show, less than a day apart."""
    zones = {zone["zone"] for zone in map(zone_of, (first, last)) if zone}
    dates = [
        [e.day for e in events_in([each.segment.sentence]) if e.day and e.segment is each.segment]
        for each in (first, last)
    ]
    overnight = last.operand.value < first.operand.value
    return len(zones) < 2 and all((later - earlier).days == overnight for earlier, later in product(*dates))


def _life(
    figure: Mention, events: Sequence[Event], topic: frozenset[str]
) -> tuple[Event | None, Event | None]:
    """A birth, and the death or the event that the claim names. "Ada (1815–1852)" gives both."""
    name, words = figure.segment.agent, figure.segment.words
    theirs = [event for event in events if name and name <= event.segment.setting | _opening(event)]
    born = [e for e in theirs if e.edge == "births" or (e.edge == "starts" and _opening(e))]
    died = [e for e in theirs if e.edge == "deaths" or (e.edge == "ends" and _opening(e))]
    then = died if any_in(words, "deaths") else [e for e in theirs if name < topic <= e.segment.setting]
    return _only(born), _only(then)


def _opening(event: Event) -> frozenset[str]:
    """The terms of a sentence that opens with a name and has the event in the brackets after it."""
    sentence = event.segment.sentence
    before = [token for token in sentence.tokens if token.start < event.span.start]
    marks = [at for at, token in enumerate(before) if token.norm in ("(", ")")]
    named = len(marks) == 1 and all(token.pos in ("PROPN", "PUNCT") for token in before[: marks[0]])
    return sentence.terms if named else frozenset()


def _period(
    case: Case, figure: Mention, events: Sequence[Event], topic: frozenset[str]
) -> tuple[Event | None, Event | None]:
    """The two events of "A came 5 minutes after B", or else the start of what the claim names and its end."""
    link, words = figure.beside(1), figure.segment.words
    if link.norm in ("after", "before"):
        sides = [t for t in words if t.start < link.start], [t for t in words if t.start > link.start]
        one, other = (Question(case, case.span(figure), case.topic(side)).about(events) for side in sides)
        return (other, one) if link.norm == "after" else (one, other)
    question = Question(case, case.span(figure), topic)
    first = question.about([event for event in events if event.edge == "starts"])
    later = [e for e in events[events.index(first) + 1 :] if e.edge == "ends"] if first else []
    return first, _only(later) or question.about(later)


def _only(events: Sequence[Event]) -> Event | None:
    """The most exact, if they agree."""
    agree = len({int(event.operand.value) for event in events}) == 1
    return max(events, key=lambda event: event.operand.value) if agree else None
