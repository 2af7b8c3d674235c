"""Reads a passage as units, each with the words that govern it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from natproof.api.analysis import Analyzer, Context, Record, Sentence, Table, UnitKind
from natproof.evidence.blocks import Block, Extent, trimmed
from natproof.evidence.builder import Builder, Contexts
from natproof.evidence.data import read_fields
from natproof.evidence.layout import layout_of
from natproof.evidence.records import add_data, add_table
from natproof.evidence.unstated import without_unstated
from natproof.logic.proof import Passage
from natproof.logic.words import has_words

TITLE_STEP = " › "
"""In a passage's title, this comes before each heading that the passage stands under."""

_TITLE_PART = re.compile("[^›]+")
_STOP = re.compile(r"[.!?…。！？][\"”’')\]\s]*$")
_QUESTION = re.compile(r"[?？][\"”’')\s]*$")
_INNER_COLON = re.compile(r":\s+(?=[\"“]?[A-Z])")
_LINE = re.compile(r"[^\n]+")
_UP_TO_COLON = re.compile(r"(?:[^:]++|:(?![ \t]*\n))++:?")
_PLAIN_HEADING = re.compile(r"[^\W_a-z][^:;|=\n]{0,58}[\w)]")
_MOST_HEADING_WORDS = 8
_HEADING_REACH = 1000
# Below every level that Markdown has.
_CAPITALS_LEVEL, _PLAIN_LEVEL = 7, 8
_SHORT_LINE, _LONG_LINE = 45, 100


def units_of(
    passage: Passage, number: int | None, analyzer: Analyzer, previous: Sentence | None = None
) -> list[Sentence]:
    """The units of evidence passage `number` or, with no number, of a claim or a text to verify.

    Their `whole` is the passage's text as it renders, with every offset unchanged.
    """
    document = number is None or passage.origin is not None or "\n" in passage.text
    text, blocks = layout_of(passage.text, document=document)
    if number is not None:
        text = without_unstated(text, blocks)
    builder = Builder(text, number, analyzer, previous)
    headings = []
    for step in _TITLE_PART.finditer(passage.title or ""):
        if has_words(step[0]):
            part = Sentence(step.string, *trimmed(step.string, *step.span()), analyzer, number, "title")
            if step.start():
                headings.append(Context("heading", part))
            else:
                builder.title = part
    _Reader(builder, headings).read(blocks)
    return builder.units


@dataclass(slots=True)
class _List:
    marker: str
    lead_in: Contexts
    table: Table = field(default_factory=Table)


class _Reader:
    """Walks the blocks, keeping the headings, lists and turn of talk that are open."""

    def __init__(self, builder: Builder, headings: Sequence[Context]) -> None:
        self._builder, self._text, self._extras = builder, builder.text, builder.extras
        self._titles = [(0, builder.title)] if builder.title else []
        self._headings = [(0, heading) for heading in headings]
        self._lists: list[_List] = []
        # In a claim, "09:40 UTC:" is something that it says, not a speaker.
        self._turns = deque(() if builder.is_claim else self._extras.turns(self._text))
        self._speakers: Contexts = ()
        self._announcement: Contexts = ()
        self._turn_start = 0

    def read(self, blocks: Sequence[Block]) -> None:
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block.kind == "heading":
                self._heading(block, following)
                continue
            block = self._as_fields(block) or block
            lead_in = self._enter(block)
            if block.kind == "table":
                add_table(self._builder, block, self._context() + lead_in)
            elif block.kind == "data":
                add_data(self._builder, block, self._context() + lead_in)
            elif block.kind == "code":
                self._code(block, self._context() + lead_in)
            else:
                for start, end in self._cut_at_turns(block):
                    self._paragraph(start, end, lead_in, following)

    def _as_fields(self, block: Block) -> Block | None:
        spoken = self._turns and self._turns[0].speech <= block.end
        if block.kind != "paragraph" or block.depth or block.marker or spoken:
            return None
        return read_fields(self._text, block.start, block.end)

    def _context(self) -> Contexts:
        headings = (heading for _, heading in self._headings)
        return (*headings, *self._speakers, *(lead_in for each in self._lists for lead_in in each.lead_in))

    def _last(self) -> Sentence | None:
        """The unit before, if it is prose of this passage."""
        last = self._builder.units[-1] if self._builder.units else None
        return last if last and last.kind not in ("cell", "value", "code") else None

    def _heading(self, block: Block, following: Block | None) -> None:
        extent = trimmed(self._text, block.start, block.end)
        if not has_words(self._text[extent.start : extent.end]):
            return
        self._lists, self._speakers, self._announcement = [], (), ()
        above = self._text[max(0, block.start - _HEADING_REACH) : block.start].split("\n")[-2:-1]
        if self._headings and above and above[0].startswith("#"):
            # Lines of "#" with nothing between them, as above a CSV table, all govern what follows.
            block = replace(
                block, level=max(block.level, min(self._headings[-1][0] + 1, _CAPITALS_LEVEL - 1))
            )
        self._titles = [(level, title) for level, title in self._titles if level < block.level]
        self._builder.title = self._titles[-1][1] if self._titles else None
        heading = self._open_heading(extent, "heading", block.level)
        if self._extras.names_section(heading.text):
            return
        below = heading.whole[following.start : following.end] if following else ""
        if not self._titles or self._extras.names_subject(heading.text, below):
            self._builder.title = self._builder.label(extent, "heading")
            self._titles.append((block.level, self._builder.title or heading))

    def _close_headings(self, level: int) -> None:
        self._headings = [(above, heading) for above, heading in self._headings if above < level]

    def _open_heading(self, extent: Extent, kind: UnitKind, level: int) -> Sentence:
        self._close_headings(level)
        heading = self._builder.add(extent, kind, self._context())
        self._headings.append((level, Context("heading", heading)))
        return heading

    def _enter(self, block: Block) -> Contexts:
        """Open and close lists for a block. The result is a lead-in that governs this block alone."""
        markers, last = [each.marker for each in self._lists], self._last()
        if last and any(heading.sentence is last for _, heading in self._headings):
            last = None
        lead_in = (Context("lead-in", last),) if last else ()
        if not block.marker:
            del self._lists[markers.index(str(block.depth)) + 1 if str(block.depth) in markers else 0 :]
            introduces = last and (
                last.text.endswith(":") or (block.kind != "paragraph" and self._extras.announces(last.text))
            )
            if introduces or block.kind != "paragraph":
                # "The following are false:" holds for every paragraph up to whatever is not one.
                lasts = last and block.kind == "paragraph" and self._extras.announces(last.text)
                self._announcement = lead_in if lasts else ()
            return lead_in if introduces else self._announcement
        self._announcement = ()
        if block.marker in markers:
            del self._lists[markers.index(block.marker) + 1 :]
        else:
            nested = block.depth > 1 and block.marker.isdigit()
            introduces = last and (nested or not _has_stop(last.text) or self._extras.announces(last.text))
            self._lists.append(_List(block.marker, lead_in if introduces else ()))
        self._lists[-1].table.records.append(Record(self._lists[-1].table))
        return ()

    def _code(self, block: Block, context: Contexts) -> None:
        for line in _LINE.finditer(self._text, block.start, block.end):
            for extent in self._builder.sentences(*line.span()):
                self._builder.add(extent, "code", context)

    def _cut_at_turns(self, block: Block) -> Iterator[Extent]:
        """The stretches between speakers' labels. Each is yielded while its speaker is the current one."""
        start = block.start
        while self._turns and self._turns[0].speech <= block.end:
            turn = self._turns.popleft()
            if turn.speech > block.start:
                if turn.start > start:
                    yield Extent(start, turn.start)
                labels = (self._builder.label(Extent(*name), "sentence") for name in turn.speakers)
                self._speakers = tuple(Context("speaker", label) for label in labels if label)
                start = self._turn_start = turn.speech
        yield Extent(start, block.end)

    def _paragraph(self, start: int, end: int, lead_in: Contexts, following: Block | None) -> None:
        record = self._lists[-1].table.records[-1] if self._lists else None
        kind: UnitKind = "item" if record else "turn" if self._speakers else "sentence"
        pending = deque(self._sentences(start, end))
        while pending:
            extent = pending.popleft()
            text = self._text[extent.start : extent.end]
            if lead_in and self._leaves_lead_in(lead_in[0].sentence, extent):
                lead_in = ()
            if kind == "sentence" and not lead_in and self._looks_like_heading(extent):
                level = _CAPITALS_LEVEL if text.isupper() else _PLAIN_LEVEL
                if self._heads(pending[0] if pending else following):
                    # It may be a short statement after all, so it stays a sentence.
                    self._open_heading(extent, kind, level)
                    continue
                self._close_headings(level)
            opens = text.endswith(":") and bool(pending)
            context = self._context() + (() if opens else lead_in) + self._question(text, extent)
            unit = self._builder.add(extent, kind, context, record)
            if opens:
                lead_in = (Context("lead-in", unit),)

    def _leaves_lead_in(self, lead_in: Sentence, extent: Extent) -> bool:
        """Where each line is a paragraph, a lead-in governs the next alone, unless it announces a list."""
        last = self._builder.units[-1]
        ended = last is not lead_in and "\n" in self._text[last.end : extent.start] and _has_stop(last.text)
        line_before = self._text[max(0, last.end - _LONG_LINE) : last.end]
        return ended and "\n" not in line_before and not self._extras.announces(lead_in.text)

    def _sentences(self, start: int, end: int) -> Iterator[Extent]:
        """A lead-in is cut from what it introduces, and so are the short lines under it from each other."""
        for at, stretch in enumerate(_UP_TO_COLON.finditer(self._text, start, end)):
            lines = list(_LINE.finditer(self._text, *stretch.span())) if at else []
            for piece in lines if _are_listed([line[0].strip() for line in lines]) else [stretch]:
                for left, right in self._builder.sentences(*piece.span()):
                    colon = _INNER_COLON.search(self._text, left, right)
                    if colon and self._extras.announces(self._text[left : colon.start()]):
                        yield Extent(left, colon.start() + 1)
                        left = colon.end()
                    yield Extent(left, right)

    def _question(self, text: str, extent: Extent) -> Contexts:
        """A unit answers the question just before it, unless one speaker says both."""
        last = self._last()
        if not last or not _QUESTION.search(last.text[-8:]) or _QUESTION.search(text[-8:]):
            return ()
        return () if self._speakers and last.start >= self._turn_start else (Context("question", last),)

    def _looks_like_heading(self, extent: Extent) -> bool:
        """A few words with no stop, on a line of their own."""
        start, end = extent
        if not _PLAIN_HEADING.fullmatch(self._text, start, end):
            return False
        before, after = self._text[max(0, start - 80) : start], self._text[end : end + 80]
        alone = not before.rpartition("\n")[2].strip() and not after.partition("\n")[0].strip()
        return alone and len(self._text[start:end].split()) <= _MOST_HEADING_WORDS

    def _heads(self, below: Extent | Block | None) -> bool:
        """Whether such a line stands over prose or a table. Over a list it is a lead-in instead."""
        if isinstance(below, Block) and (below.kind != "paragraph" or below.marker):
            return below.kind in ("table", "data")
        line = self._text[below.start : below.end].strip().partition("\n")[0].strip() if below else ""
        return len(line) >= _SHORT_LINE or line.endswith(":") or _has_stop(line)


def _has_stop(text: str) -> bool:
    return _STOP.search(text[-8:]) is not None


def _are_listed(lines: Sequence[str]) -> bool:
    """Short lines, unless they are one wrapped sentence."""
    short = all(len(line) < _SHORT_LINE and not line.endswith(",") for line in lines[:-1])
    return len(lines) > 1 and short and (_has_stop(lines[0]) or not _has_stop(lines[-1]))
