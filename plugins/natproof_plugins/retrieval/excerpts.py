"""Cuts a document into passages that can be read alone: each takes along the words that govern it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from natproof import Analyzer, Origin, Passage, Sentence
from natproof.toolkit import TITLE_STEP, Draft, FilePlace, anchor_at, cell_text, limits, units_of, words
from natproof_plugins.lexicon import singular, word_list

_PRONOUNS = frozenset({"he", "she", "it", "they", "his", "her", "its", "their"})
_OPENING_WORDS = 6
_MOST_JOINED = 3
_MOST_CELLS = 12


class _Excerpt(NamedTuple):
    """`start` is its offset in the document, if it is one stretch of it."""

    unit: Sentence
    draft: Draft
    start: int | None = None


def excerpts(document: Passage, name: str, analyzer: Analyzer, file_name: str = "") -> Iterator[Passage]:
    units = [unit for unit in units_of(document, 0, analyzer) if unit.kind != "heading"]
    if units and not (_has_pronoun(units[0]) or set(words(file_name)) <= set(words(units[0].text))):
        file_name = ""  # "notes-2" names no subject, and must not be taken for who "she" is.
    for number, (unit, draft, start) in enumerate(_Cutter(document).cut(units)):
        text = draft.text
        links = tuple(link for link in document.links if link[0] in text)
        # A record of JSON Lines has no lines of its own that a reader could look for.
        anchors = tuple(draft.anchors) if document.origin else ()
        yield Passage(text, _title(unit, file_name), links, Origin(name, number, start), anchors)


def _title(unit: Sentence, file_name: str) -> str | None:
    """Who the unit is about, and then the other headings over it: "Plans › Free tier"."""
    title = unit.title.wording if unit.title else file_name
    headings = [heading.wording for heading in _governing(unit, "heading")]
    # "Myths" is no subject, and must stay a heading to withhold what stands under it.
    last = "".join(words(title)[-1:])
    if title in headings and not word_list("unasserting_labels").isdisjoint({last, singular(last)}):
        title = ""
    steps = [title, *(heading for heading in headings if heading != title)]
    return TITLE_STEP.join(steps).lstrip()[: limits.MAX_TITLE_CHARS] or None


def _has_pronoun(sentence: Sentence) -> bool:
    return not _PRONOUNS.isdisjoint(words(sentence.text[:80])[:_OPENING_WORDS])


class _Cutter:
    def __init__(self, document: Passage) -> None:
        self._document = document

    def cut(self, units: Sequence[Sentence]) -> Iterator[_Excerpt]:
        for record, group in groupby(units, lambda unit: unit.kind in ("cell", "value") and unit.record):
            run = list(group)
            if record:
                yield from (self._cells(run[at : at + _MOST_CELLS]) for at in range(0, len(run), _MOST_CELLS))
            else:
                yield from self._prose(run)

    def _prose(self, units: Sequence[Sentence]) -> Iterator[_Excerpt]:
        """A sentence that opens with a pronoun takes along those before it, back to one that does not."""
        first = 0
        for at, unit in enumerate(units):
            before = units[at - 1]
            follows = (
                at and before.context == unit.context and unit.whole.count("\n", before.end, unit.start) < 2
            )
            first = max(first, at - _MOST_JOINED) if follows and _has_pronoun(unit) else at
            draft, start = Draft(), units[first].start
            if self._write_context(draft, unit):
                draft.write(" ".join(each.wording for each in units[first : at + 1]), self._place(unit.start))
                yield _Excerpt(unit, draft)
                continue
            anchors = self._document.anchors
            low, high = (
                bisect_left(anchors, offset, key=lambda a: a.start) for offset in (start + 1, unit.end)
            )
            cuts = [start, *(anchor.start for anchor in anchors[low:high]), unit.end]
            for left, right in pairwise(cuts):
                draft.write(self._document.text[left:right], self._place(left))
            yield _Excerpt(unit, draft, start)

    def _write_context(self, draft: Draft, unit: Sentence) -> bool:
        """Write the lead-ins, the question and the speaker, up to where the unit's own words go."""
        lead_ins, questions = _governing(unit, "lead-in"), _governing(unit, "question")
        for depth, lead_in in enumerate(lead_ins):
            draft.write(lead_in.wording.rstrip(".:") + ":", self._place(lead_in.start))
            draft.write("\n" + "  " * depth + "- ")
        for question in questions:
            draft.write(f"{_label(question)}{question.wording}\n", self._place(question.start))
        draft.write(_label(unit), self._place(unit.start) if _label(unit) else None)
        return bool(draft.text)

    def _cells(self, cells: Sequence[Sentence]) -> _Excerpt:
        """A row under its heads, with what names it first; or keys beside their values."""
        draft = Draft()
        for lead_in in _governing(cells[0], "lead-in"):
            draft.paragraph([(lead_in.wording, self._place(lead_in.start))])
        names = _governing(cells[-1], "row")
        if names:
            row = list(dict.fromkeys([*names[:: -1 if cells[0].kind == "value" else 1], *cells]))
            source = self._place(cells[0].start)
            outer = _outer_keys(names[-1])
            if outer:
                draft.paragraph([(" ".join(key.wording for key in outer) + ":", source)])
            draft.table([_head(cell, [*names, *outer]) for cell in row], source, [])
            draft.write("\n|")
            for cell in row:
                draft.write(f" {cell_text(cell.wording)} |", self._place(cell.start))
        else:
            pairs = [([_head(cell, ()), cell.wording], self._place(cell.start)) for cell in cells]
            draft.table(["", ""], pairs[0][1], pairs)
        return _Excerpt(cells[0], draft)

    def _place(self, offset: int) -> FilePlace:
        return FilePlace(*anchor_at(self._document, offset)[1:])


def _outer_keys(name: Sentence) -> list[Sentence]:
    """The keys on the way to a JSON record. They say what it is, and are no part of its fields' names."""
    return _governing(name, "key")[:-1]


def _head(cell: Sentence, said: Sequence[Sentence]) -> str:
    path = (context.sentence for context in cell.context if context.kind in ("row", "column", "key"))
    return " ".join(each.wording for each in path if each not in said)


def _governing(unit: Sentence, kind: str) -> list[Sentence]:
    return [context.sentence for context in unit.context if context.kind == kind]


def _label(unit: Sentence) -> str:
    """As in "Agent (Sofia): "."""
    names = [speaker.wording for speaker in _governing(unit, "speaker")]
    return names[0] + "".join(f" ({name})" for name in names[1:]) + ": " if names else ""
