"""Works out what the picture of a proof shows: each step's colour, and the excerpts in reading order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from natproof.api.places import cited_places, deciding_step, place_of
from natproof.logic.automaton import State
from natproof.logic.natop import NatOp
from natproof.logic.proof import Passage, Span, Step
from natproof.render.pages.excerpts import WHOLE_CHARS, Citation, Fold, Piece, folds, pieces, windows

Tone = State | Literal["neutral"]

# The uncited text that a page holds for its reader to open is shared among its proofs.
_FOLDED_CHARS_A_PAGE = 2_000_000
FOLDED_CHARS_A_PROOF = 3_000
_LEAST_FOLD = 100
_MOST_UNCITED = 10
_NOT_SHOWN = "[The text of a folder’s file is shown only where it is cited.]"


class Excerpt(NamedTuple):
    """Part of a passage. It has no `place` if the evidence is one short text with no name."""

    place: str | None
    title: list[Piece]
    before: Fold | None
    text: list[Piece]
    after: Fold | None


class Picture(NamedTuple):
    """`lead` holds the deciding words, and `cited` the other excerpts that a step cites.

    `uncited` has the start of the first few of the `uncited_count` other passages, shown if `short`.
    """

    deciding: int | None
    tones: list[Tone]
    lead: Excerpt | None
    cited: list[Excerpt]
    uncited: list[Excerpt]
    uncited_count: int
    short: bool


def folded_chars(proofs: int) -> int:
    """How much uncited text each proof may hold, on a page with this many."""
    return max(FOLDED_CHARS_A_PROOF, _FOLDED_CHARS_A_PAGE // max(1, proofs))


def picture_of(steps: tuple[Step, ...], evidence: Sequence[Passage], folded: int) -> Picture:
    """At most about `folded` characters of uncited text go with it."""
    deciding, leading = deciding_step(steps), _leading_span(steps, evidence)
    by_passage: defaultdict[int, list[Citation]] = defaultdict(list)
    for citation in _citations(steps):
        by_passage[citation.span.passage or 0].append(citation)
    evidence = [
        Passage(_NOT_SHOWN, origin=each.origin) if each.in_folder and at not in by_passage else each
        for at, each in enumerate(evidence)
    ]
    others = [at for at in range(min(len(evidence), len(by_passage) + _MOST_UNCITED)) if at not in by_passage]
    shown = [
        (at, window)
        for at in [*sorted(by_passage), *others[:_MOST_UNCITED]]
        for window in windows(evidence[at].text, _in("text", by_passage.get(at, ())))
    ]
    most = max(_LEAST_FOLD, folded // max(1, 2 * len(shown)))
    lead, cited, uncited = None, list[Excerpt](), list[Excerpt]()
    for at, (start, end) in shown:
        citations = by_passage.get(at, [])
        spans = [c.span for c in citations if c.span.field == "title" or start <= c.span.start < end]
        leads = lead is None and leading in spans
        named = leading if leads else max(spans, key=_weight, default=None)
        excerpt = _excerpt(evidence, at, start, end, citations, named, most)
        if leads:
            lead = excerpt
        else:
            (cited if citations else uncited).append(excerpt)
    short = len(evidence) <= _MOST_UNCITED and sum(len(evidence[at].text) for at in others) <= WHOLE_CHARS
    return Picture(
        deciding, list(_tones(steps)), lead, cited, uncited, len(evidence) - len(by_passage), short
    )


def deciding_place(steps: tuple[Step, ...], evidence: Sequence[Passage]) -> str | None:
    """Where the words that decide a proof are, if it cites any."""
    span = _leading_span(steps, evidence)
    return _place(span, evidence) if span else None


def _tones(steps: tuple[Step, ...]) -> Iterator[Tone]:
    """A step has the colour of what it finds, whatever state earlier steps have left the proof in."""
    deciding = deciding_step(steps)
    for at, step in enumerate(steps):
        if at == deciding:
            yield step.state
        elif step.op is NatOp.EQUIVALENT:
            yield State.S if step.evidence else "neutral"
        elif deciding is not None and at > deciding and step.state is State.R:
            yield "neutral"
        else:
            yield State.S if step.op is NatOp.SPECIFIC else step.state


def _citations(steps: Sequence[Step]) -> Iterator[Citation]:
    for number, step in enumerate(steps, 1):
        if step.evidence:
            yield Citation(number, step.evidence)
        for operand in step.computed.operands if step.computed else ():
            yield Citation(number, operand.span, operand=True)


def _leading_span(steps: tuple[Step, ...], evidence: Sequence[Passage]) -> Span | None:
    return next(iter(cited_places(steps, evidence).values()), None)


def _weight(span: Span) -> tuple[bool, int]:
    return span.field == "text", len(span.text)


def _in(field: str, citations: Sequence[Citation]) -> list[Citation]:
    return [each for each in citations if each.span.field == field]


def _excerpt(
    evidence: Sequence[Passage],
    at: int,
    start: int,
    end: int,
    citations: Sequence[Citation],
    named: Span | None,
    most: int,
) -> Excerpt:
    passage, title = evidence[at], evidence[at].title or ""
    before, after = folds(passage.text, start, end, most)
    name = passage.origin.document if passage.origin else f"passage {at + 1}" if len(evidence) > 1 else None
    return Excerpt(
        _place(named, evidence) if named else name,
        list(pieces(title, 0, len(title), _in("title", citations))),
        before,
        list(pieces(passage.text, start, end, _in("text", citations))),
        after,
    )


def _place(span: Span, evidence: Sequence[Passage]) -> str | None:
    obvious = len(evidence) == 1 and not evidence[0].origin and "\n" not in evidence[0].text.strip()
    return None if obvious else str(place_of(span, evidence))
