"""Tells which format a text is in, and reads it as blocks."""

from __future__ import annotations

import re
from typing import NamedTuple

from natproof.evidence import data, delimited, plain
from natproof.evidence.blocks import JOIN, Block, Edit, Extent, Member, Value, edited, scalars

_ANY_MARK = re.compile(r"""[\n\r*_`\\{]|~~|<[a-zA-Z/!]|&#?\w+;|\]\(|\[[\^\d"']|^\s*(?:[-+>#]|\d{1,3}[.)])""")
_HTML_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body)\b", re.IGNORECASE)
# Spaces of no width, and a terminal's colour codes.
_INVISIBLE = re.compile(r"[\u200b\u2060]|\x1b\[[\d;]*m")
_PAGE_MARK = re.compile("~~|</|<!--")
_BREAKS = str.maketrans("\r\0\ufeff", "\n  ")


class Layout(NamedTuple):
    """A text as it renders, with every offset unchanged, and its blocks in order."""

    text: str
    blocks: list[Block]


def layout_of(text: str, *, document: bool = True) -> Layout:
    """In a `document`, "[2]" is a citation wherever it stands."""
    written = text
    if _ANY_MARK.search(text):
        if "\r" in text or "\0" in text or text.startswith("\ufeff"):
            written = text.replace("\r\n", " \n").translate(_BREAKS)
        text, blocks = _parsed(written, document)
    else:
        blocks = [Block("paragraph", 0, len(text))]
    edits: list[Edit] = []
    blocks = list(plain.refine(text, written, blocks, edits))
    edits += (Edit(*gap.span(), "", JOIN) for gap in _INVISIBLE.finditer(text))
    return Layout(edited(text, edits), blocks)


def _parsed(text: str, document: bool) -> Layout:
    # Imported here: a line of plain prose needs neither parser.
    from natproof.evidence import html, markdown
    from natproof.evidence.inline import InlineMarks

    if found := data.read(text, 0, len(text)) or delimited.read(text, 0, len(text), separators="\t;,"):
        blocks, edits = [found[0]], found[1]
    elif _HTML_PAGE.match(text):
        blocks, edits = html.read(text, 0, len(text))
    else:
        blocks, edits = markdown.read(text, document)
    text = edited(text, edits)
    for block in blocks:
        block.value = _unpacked(block.value, text)
    # A JSON string may hold a page, with its comments and what it strikes out.
    edits = []
    for start, end in (scalar for block in blocks for scalar in scalars(block.value)):
        if _PAGE_MARK.search(text, start, end):
            marks = InlineMarks(text[start:end], {}, document=False)
            marks.read(text[start:end], 0)
            edits += (edit._replace(start=start + edit.start, end=start + edit.end) for edit in marks.edits)
    return Layout(edited(text, edits), blocks)


def _unpacked(value: Value, text: str) -> Value:
    """With the objects that a string holds as JSON in that string's place."""
    if isinstance(value, Extent):
        inner = data.read(text, *value) if "{" in text[value.start : value.start + 8] else None
        return inner[0].value if inner else value
    if isinstance(value, list):
        return [_unpacked(each, text) for each in value]
    return value and tuple(Member(key, _unpacked(each, text)) for key, each in value)
