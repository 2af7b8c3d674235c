"""Blanks what a text shows and does not state: unticked choices, and settings that are commented out."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from natproof.evidence.blocks import Block, Edit, Extent, edited, scalars, trimmed

_UNTICKED = r"[☐□◻⬜]|(?<!\S)\[[ _]\](?!\S)"
_BOX = re.compile(rf"(?P<unticked>{_UNTICKED})|[☑☒■◼✅]|(?<!\S)\[[xX✓✔]\](?!\S)")
# Without the look behind, since a search for a pattern that has one is slow.
_ANY_BOX = re.compile(r"[☐□◻⬜☑☒]|\[[ _xX✓✔]\]")
# A long line with no stop is wrapped, and so is one that goes on in lower case.
_LINE = re.compile(
    r"(?:(?:[^\n]{44,}[\w,]|[^\n]*[☐☑☒](?<![^\n].)) *\n(?! *[☐□◻⬜☑☒\[])|[^\n]+\n(?= *[a-z]))*[^\n]+"
)
_SENTENCE = re.compile(r"(?:[^.!]++|[.!](?!\s+[A-Z]))++.?")
_QUESTION = re.compile(r".*[:?]", re.DOTALL)
_NO = re.compile(r"\s*(?:no|false|[✗✘❌])\s*", re.IGNORECASE)
_STATEMENT = re.compile(r" (?:[a-z]{3,}|\d+)\.\s*$")
_SETTING = r"[ \t]*+(?:export )?(?:[a-z_][\w.-]*+(?::(?!\S)| *+=)|[A-Z][A-Z\d_]*+ *+=)"
_IN_FORCE = re.compile(f"^{_SETTING}", re.MULTILINE)
_COMMENTED_OUT = re.compile(rf"^[ \t]*+(?:#|;|//){_SETTING}.*", re.MULTILINE)
# By a word of the name, so that `Dockerfile.dev` and `.env.example` count.
_HASH_COMMENTS = re.compile(
    r"(?:^|[/\\.])(?:(?:docker|container|make|gnumake|proc)file|env)(?:[.-][^/\\]*)?$"
    r"|\.(?:sh|bash|zsh|ps1|mk|conf|cnf|service|tf|py|rb)(?:\.[^/\\]*)?$",
    re.IGNORECASE,
)
_QUOTED_OR_COMMENT = re.compile(r""""[^"\n]*"|'[^'\n]*'|(?P<comment>(?:(?<!\S)#|^;)[^\r\n]*)""", re.MULTILINE)


def without_comments(name: str, text: str) -> str:
    """In a script or a file of settings, "# EXPOSE 8080" is no heading. The text keeps its length."""
    if not (_HASH_COMMENTS.search(name) or text.startswith("#!")):
        return text
    return _QUOTED_OR_COMMENT.sub(lambda found: " " * len(found[0]) if found["comment"] else found[0], text)


def without_unstated(text: str, blocks: Sequence[Block]) -> str:
    """The text at the same length, whichever format it came from."""
    return edited(text, [*_unticked(text, blocks), *_denied(text, blocks), *_commented_out(text, blocks)])


def _denied(text: str, blocks: Sequence[Block]) -> Iterator[Edit]:
    """A check list may have "No" in place of an empty box: "Fires are allowed. | No"."""
    for row in (row for block in blocks for row in block.rows if len(row) == 2):
        if any(_NO.fullmatch(text, *a) and _STATEMENT.search(text, *b) for a, b in (row, row[::-1])):
            yield from (Edit(*cell) for cell in row)


def _commented_out(text: str, blocks: Sequence[Block]) -> Iterator[Edit]:
    """Among settings, "# timeout: 90" is no heading. Fenced code stays whole: an answer may quote it."""
    lines = list(_COMMENTED_OUT.finditer(text)) if "\n" in text else []
    if lines and _IN_FORCE.search(text):
        code = [edge for block in blocks if block.kind == "code" for edge in (block.start, block.end)]
        yield from (Edit(*line.span()) for line in lines if not bisect_left(code, line.end()) % 2)


def _unticked(text: str, blocks: Sequence[Block]) -> list[Edit]:
    """The boxes, and the choices that are not ticked."""
    if not _ANY_BOX.search(text):
        return []
    edits: list[Edit] = []
    for before, block in pairwise([Block("paragraph", 0, 0), *blocks]):
        if block.kind == "table":
            edits += (edit for row in block.rows for edit in _row(text, row))
        elif block.kind == "data":
            edits += (edit for value in scalars(block.value) for edit in _cell(text, value))
        elif _is_unticked(text, Extent(before.start, before.end)) and not _BOX.search(
            text, block.start, block.end
        ):
            edits.append(Edit(block.start, block.end))
        elif block.kind != "code":
            edits += _lines(text, Extent(block.start, block.end))
    return edits


def _is_unticked(text: str, extent: Extent) -> bool:
    box = _BOX.fullmatch(text, *trimmed(text, *extent))
    return bool(box and box["unticked"])


def _row(text: str, row: Sequence[Extent]) -> Iterator[Edit]:
    """A box in a cell of its own belongs to the cell after it, if that is its label, or to a row of two."""
    boxed = [bool(_BOX.fullmatch(text, *trimmed(text, *cell))) for cell in row]
    labelled = boxed[0] or (boxed[-1] and len(row) == 2)
    dropping = labelled and _is_unticked(text, row[0] if boxed[0] else row[-1])
    for cell, is_box in zip(row, boxed, strict=True):
        dropping = labelled and _is_unticked(text, cell) if is_box else dropping
        yield from [Edit(*cell)] if dropping or (is_box and boxed[0]) else _cell(text, cell)


def _cell(text: str, cell: Extent) -> Iterator[Edit]:
    """A box alone is a value, and reads as a tick or a cross."""
    if _BOX.fullmatch(text, *trimmed(text, *cell)):
        yield Edit(*trimmed(text, *cell), "✗" if _is_unticked(text, cell) else "✓")
    else:
        yield from _lines(text, cell)


def _lines(text: str, extent: Extent) -> Iterator[Edit]:
    """A box that opens a line governs all of it. One inside a line governs no more than its sentence."""
    for line in _LINE.finditer(text, *extent) if _ANY_BOX.search(text, *extent) else ():
        start, end = trimmed(text, *line.span())
        for part in [line] if _BOX.match(text, start, end) else _SENTENCE.finditer(text, start, end):
            yield from _choices(text, *trimmed(text, *part.span()))


def _choices(text: str, start: int, end: int) -> Iterator[Edit]:
    """ "Pets: ☐ Yes ☒ No" and "Pets: Yes ☐ No ☒" both read "Pets: No"."""
    boxes = list(_BOX.finditer(text, start, end))
    # In "it returns [ ] if empty" the brackets are no box.
    if not boxes or (
        len(boxes) == 1 and len(boxes[0][0]) > 1 and text[start : boxes[0].start()].strip("-*• \xa0")
    ):
        return
    if all(box["unticked"] for box in boxes):
        yield Edit(start, end)
        return
    if boxes[-1].end() == end and boxes[0].start() > start:
        question = _QUESTION.match(text, start, boxes[0].start()) if boxes[1:] else None
        cuts = [question.end() if question else start, *(box.end() for box in boxes)]
    else:
        cuts = [*(box.start() for box in boxes), end]
    kept, joint = text[start : cuts[0]].strip(), ":"
    for box, (left, right) in zip(boxes, pairwise(cuts), strict=True):
        if box["unticked"]:
            yield Edit(left, right)
        else:
            yield Edit(*box.span(), joint if box.start() == left and kept[-1:].isalnum() else "")
            kept, joint = text[left:right].strip(), ","
