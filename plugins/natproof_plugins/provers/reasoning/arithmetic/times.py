"""The dates and times of day that a sentence gives, and which of them a claim asks about."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from natproof import Claimed, Computed, Operand, Sentence, Span
from natproof.toolkit import FUNCTIONS, Measure, date_value, extras_of
from natproof_plugins.provers.reasoning.arithmetic.case import Case, Worked
from natproof_plugins.provers.reasoning.arithmetic.mentions import Segment, segments_of
from natproof_plugins.provers.reasoning.lists import is_in
from natproof_plugins.provers.reasoning.notation import YEAR, calendar_day, days_in
from natproof_plugins.provers.reasoning.numbers import (
    DATE,
    DIAL,
    TIME,
    YEARLESS,
    ends_of,
    judged,
    least_refuting,
)
from natproof_plugins.provers.reasoning.steps import best_fit, cite, is_within

_OPENER = re.compile(r"(?i)(?:(?:in|on|during) )?")
_LABEL = 60
_EDGES = ("births", "deaths", "starts", "ends")


class Event(NamedTuple):
    """A date or a time of day. `edge` is one of `_EDGES`, if its words say so."""

    span: Span
    measure: Measure
    segment: Segment
    edge: str = ""

    @property
    def is_time(self) -> bool:
        return self.measure.kind in (TIME, DIAL)

    @property
    def day(self) -> date | None:
        return (
            calendar_day(self.measure) if self.measure.kind == DATE and days_in(self.measure) == 1 else None
        )

    @property
    def operand(self) -> Operand:
        """A date that is not one day counts as its year."""
        value = Fraction(self.measure.core.low[0] if self.is_time else self.measure.core.low[0] // YEAR)
        return Operand(self.span, date_value(self.day) if self.day else value)


def events_in(sentences: Iterable[Sentence]) -> Iterator[Event]:
    for sentence in sentences:
        find = extras_of(sentence.analyzer).quantities
        # A speaker's label may have the time: "09:40 UTC: the server went down".
        label = sentence.whole[max(0, sentence.start - _LABEL) : sentence.start].rpartition("\n")[2]
        label = label if sentence.kind == "turn" and label.rstrip(" *").endswith(":") else ""
        for quantity in find(label + sentence.text, sentence.start - len(label)):
            ends = ends_of(sentence, quantity) if any(m.frame == "from" for m in quantity.measures) else []
            opener = _OPENER.match(sentence.whole, quantity.start)
            for at, span in enumerate(ends or [cite(sentence, opener.end() if opener else 0, quantity.end)]):
                measures = [m for each in (find(span.text) if ends else [quantity]) for m in each.measures]
                points = [m for m in measures if m.kind in (DATE, YEARLESS, TIME, DIAL) and not m.bounded]
                if points and days_in(points[0]) <= YEAR:
                    segment = segment_at(sentence, span.start)
                    yield Event(span, points[0], segment, _EDGES[2 + at] if ends else _edge(segment, span))


def segment_at(sentence: Sentence, offset: int) -> Segment:
    """An opening phrase such as "Yesterday," belongs to the clause after it."""
    later = [each for each in segments_of(sentence) if each.tokens[-1].end > offset]
    return next((each for each in later if each.verb), later[0])


def _edge(segment: Segment, span: Span) -> str:
    nearest = sorted(
        segment.tokens, key=lambda token: (token.start > span.start, abs(token.start - span.start))
    )
    return next((edge for token in nearest for edge in _EDGES if is_in(token, edge)), "")


class Question(NamedTuple):
    """Words of the claim that give a date or a time, and the terms of what they give it of."""

    case: Case
    span: Span
    topic: frozenset[str]

    @classmethod
    def of(cls, case: Case, span: Span) -> Question:
        """It has no topic if the claim does not state it."""
        segment = segment_at(case.claim, span.start)
        words = [token for token in segment.words if not is_within(token, [*case.claim.quantities, span])]
        return cls(case, span, case.topic(words if segment.states(span) else (), "weekday_names"))

    def about(self, events: Sequence[Event]) -> Event | None:
        """The one stated event whose words have the most of the topic, and at least half of it.

        If the evidence has the rest somewhere else, that may be the event that is meant.
        """
        event = best_fit(events, lambda each: (len(self.topic & each.segment.setting),))
        unsaid = self.topic - event.segment.setting if event else self.topic
        if not event or 2 * len(unsaid) > len(self.topic) or unsaid & self.case.problem.vocabulary:
            return None
        return event if event.segment.states(event.span) else None

    def answer(
        self,
        event: Event,
        function: str,
        readings: Iterable[tuple[Operand, ...]],
        wanted: Sequence[Claimed],
        what: str,
    ) -> Worked | None:
        """The least refuting reading. None refutes if the event lacks two of the claim's words."""
        near, steps = len(self.topic - event.segment.setting) > 1, []
        for operands, claimed in product(readings, wanted):
            value = Fraction(FUNCTIONS[function]([each.value for each in operands]))
            steps.append(
                judged(self.span, event.span, Computed(function, operands, value, claimed), what, near=near)
            )
        return Worked(step, [event.segment]) if (step := least_refuting(steps)) else None
