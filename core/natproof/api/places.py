"""Where a reader would look for a cited span: the file, and the line, page, paragraph or row."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from natproof.logic.automaton import State
from natproof.logic.proof import Anchor, Passage, Span, Step

_LINE_BREAK = re.compile(r"\r\n?|\n")
_GOVERNING = re.compile(
    r"""[ ]{0,3}\#                              # a heading
    | .*(?:[:?{\[][*_ \r]*$                    # a lead-in, a question, or a key over its fields
          | \n[ |:]*[-=]{3})                   # a line that is ruled off, as a table's heads are
    | \A.*(?:[^\W\d][,;|][^\W\d]|\t)           # the heads of a CSV or TSV table
    """,
    re.MULTILINE | re.VERBOSE,
)
_SHORT = 2_000


class Place(NamedTuple):
    """As a string: `a.md:12`, `a.pdf, page 3`, `a.xlsx, sheet Sales, row 4` or `passage 2, line 7`."""

    document: str
    unit: str = ""
    number: int = 0
    part: str = ""
    in_file: bool = True

    def __str__(self) -> str:
        if self.unit == "line" and self.in_file:
            return f"{self.document}:{self.number}"
        return ", ".join(filter(None, (self.document, self.part, self.unit and f"{self.unit} {self.number}")))


def place_of(span: Span, evidence: Sequence[Passage]) -> Place:
    """The place of most of an evidence span's words. It needs only the passage, not its file."""
    passage = evidence[span.passage or 0]
    origin, text = passage.origin, passage.text
    document = origin.document if origin else f"passage {(span.passage or 0) + 1}"
    if span.field == "title" and not passage.anchors:
        return Place(document)
    if passage.anchors:
        start = _fullest_line(span) if span.field == "text" else passage.anchors[-1].start
        anchor = anchor_at(passage, start)
        return Place(document, anchor.unit, anchor.number, anchor.part, origin is not None)
    if origin and origin.sentence is not None:
        return Place(document, "sentence", origin.sentence)
    if not origin and not _LINE_BREAK.search(text):
        return Place(document)
    return Place(document, "line", _line(text, _fullest_line(span)), in_file=origin is not None)


def _fullest_line(span: Span) -> int:
    """Where the span's line with the most words starts."""
    fullest = max(re.finditer(r"\S[^\r\n]*", span.text), key=lambda line: len(line[0].split()), default=None)
    return span.start + (fullest.start() if fullest else 0)


def anchor_at(passage: Passage, offset: int) -> Anchor:
    """The place of an offset in a passage. Lines and rows count on from the anchor before it."""
    at = bisect_right(passage.anchors, offset, key=lambda anchor: anchor.start)
    anchor = passage.anchors[max(at - 1, 0)] if passage.anchors else Anchor(0, "line", 1)
    counts = anchor.unit in ("line", "row") and offset > anchor.start
    further = _line(passage.text, offset) - _line(passage.text, anchor.start) if counts else 0
    return anchor._replace(start=offset, number=anchor.number + further)


def cited_places(steps: Sequence[Step], evidence: Sequence[Passage]) -> dict[Place, Span]:
    """Each place that a proof cites, with a span from there. That of the deciding words is first.

    Where no step decides, a sum's operands do. Failing those, it is the place with the most cited words in
    the passage that is cited most. Words that only govern others, as a heading does, count for nothing.
    """
    operands = [operand.span for step in steps if step.computed for operand in step.computed.operands]
    spans = [step.evidence for step in steps if step.evidence]
    cited = {span.passage: 0 for span in spans}
    for span in spans:
        cited[span.passage] += len(span.text)
    words: Counter[Place] = Counter()
    for span in spans:
        if span.field == "text" and not _governs(span, evidence[span.passage or 0].text):
            words[place_of(span, evidence)] += len(span.text.split())
    spans.sort(key=lambda span: (span.field != "text", -words[place_of(span, evidence)], -span.start))
    spans.sort(key=lambda span: (-cited[span.passage], span.passage))
    at = deciding_step(steps)
    deciding = None if at is None else steps[at].evidence
    places: dict[Place, Span] = {}
    for span in filter(None, [deciding, *operands, *spans]):
        place = place_of(span, evidence)
        if span.field == "text" or not any(other.document == place.document for other in places):
            places.setdefault(place, span)
    return places


def _governs(span: Span, text: str) -> bool:
    at = _fullest_line(span)
    return _GOVERNING.match(text, text.rfind("\n", 0, at) + 1) is not None


def file_places(steps: Sequence[Step], evidence: Sequence[Passage]) -> list[str]:
    """Those of the cited places that are in a file or a retrieved document."""
    if not any(passage.origin for passage in evidence):
        return []
    places = cited_places(steps, evidence)
    return [str(place) for place, span in places.items() if evidence[span.passage or 0].origin]


def deciding_step(steps: Sequence[Step]) -> int | None:
    """The index of the last step that changed the state; `None` if support was never lost."""
    before = [State.S, *(step.state for step in steps)]
    return max((at for at, step in enumerate(steps) if step.state != before[at]), default=None)


def _line(text: str, offset: int) -> int:
    return bisect_right((_line_starts if len(text) < _SHORT else _kept_line_starts)(text), offset)


def _line_starts(text: str) -> list[int]:
    return [0, *(line.end() for line in _LINE_BREAK.finditer(text))]


_kept_line_starts = lru_cache(maxsize=4)(_line_starts)
