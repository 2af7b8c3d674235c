"""Extracts an HTML page. Each line of its text keeps the number that it has in the file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from natproof.api.places import anchor_at
from natproof.evidence import html
from natproof.evidence.blocks import Block, Extent, edited, tidied, trimmed
from natproof.evidence.draft import ABOVE, LEFT, Draft, FilePlace
from natproof.files.heads import is_amount, side_by_side
from natproof.logic.proof import Passage

_LINE = re.compile(r"[^\r\n]+")


def from_html(page: str) -> Draft:
    return _Page(page.replace("\r\n", "\n").replace("\r", "\n")).draft()


class _Page:
    def __init__(self, page: str) -> None:
        self._file = Passage(page)
        self._blocks, edits = html.read(page, 0, len(page))
        self._shown = edited(page, edits)

    def draft(self) -> Draft:
        draft = Draft()
        for block in self._blocks:
            whole = Extent(block.start, block.end)
            if block.kind == "heading":
                draft.heading(self._text(whole), block.level, self._source(whole))
            elif block.kind == "code":
                draft.code(self._shown[block.start : block.end].strip(), self._source(whole))
            elif block.kind == "table":
                self._table(draft, block)
            else:
                for lines in self._paragraphs(block):
                    draft.paragraph(lines, block.depth)
        return draft

    def _paragraphs(self, block: Block) -> Iterator[list[tuple[str, FilePlace]]]:
        """What stands between `<br>` tags, by the lines of the file."""
        for shown in _LINE.finditer(self._shown, block.start, block.end):
            lines = (Extent(*line.span()) for line in _LINE.finditer(self._file.text, *shown.span()))
            yield [(self._text(line), self._source(line)) for line in lines]

    def _table(self, draft: Draft, block: Block) -> None:
        heads, body = block.rows[: block.head_rows], block.rows[block.head_rows :]
        head = [
            " ".join(map(self._text, dict.fromkeys(row[at] for row in heads if at < len(row))))
            for at in range(max(map(len, block.rows)))
        ]
        rows = [(list(self._cells(*pair)), self._source(max(pair[1]))) for pair in pairwise([(), *body])]
        for side in side_by_side([head, *(cells for cells, _ in rows)]):
            beside = [(cells[side], place) for cells, place in rows]
            draft.table(head[side], self._source(Extent(block.start, block.end)), beside)

    def _cells(self, above: Sequence[Extent], row: Sequence[Extent]) -> Iterator[str]:
        for at, cell in enumerate(row):
            text = self._text(cell)
            if is_amount(text) and cell in (*row[max(at - 1, 0) : at], *above[at : at + 1]):
                text = LEFT if at and cell == row[at - 1] else ABOVE
            yield text

    def _text(self, extent: Extent) -> str:
        return tidied(self._shown[extent.start : extent.end], self._file.text[extent.start : extent.end])

    def _source(self, extent: Extent) -> FilePlace:
        return FilePlace("line", anchor_at(self._file, trimmed(self._shown, *extent).start).number)
