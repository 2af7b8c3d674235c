"""Reads what people add to a PDF's page: filled fields, ticks, typed notes and strokes through text."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value, list_value, resolve1
from pdfminer.psparser import literal_name
from pdfminer.utils import Matrix, apply_matrix_rect, decode_text

from natproof_plugins.readers.typeset import Box

# Flags of an annotation, and of a field.
_HIDDEN = 2 | 32
_PASSWORD, _PUSH_BUTTON = 1 << 13, 1 << 16
_DEEPEST = 20
_USUAL_SIZE = 10


class Letter(NamedTuple):
    text: str
    box: Box


class Note(NamedTuple):
    """Text and where it stands. With no text, it strikes out what is there."""

    text: str | None
    box: Box


def notes_on(page: PDFPage, matrix: Matrix) -> Iterator[Note]:
    for note in map(dict_value, list_value(page.annots or [])):
        kind, corners = literal_name(resolve1(note.get("Subtype"))), _numbers(note, "Rect")
        if (resolve1(note.get("F")) or 0) & _HIDDEN or len(corners) != 4:
            continue
        if kind == "StrikeOut":
            points = _numbers(note, "QuadPoints")
            for quad in [points[at : at + 8] for at in range(0, len(points) - 7, 8)] or [corners]:
                yield Note(None, _box(quad, matrix))
        elif text := _value(note) if kind == "Widget" else kind == "FreeText" and _text(note.get("Contents")):
            yield Note(text, _box(corners, matrix))


def _numbers(note: dict[str, Any], key: str) -> list[float]:
    return [resolve1(number) for number in list_value(note.get(key, []))]


def _box(points: Sequence[float], matrix: Matrix) -> Box:
    across, up = points[::2], points[1::2]
    return Box(*apply_matrix_rect(matrix, (min(across), min(up), max(across), max(up))))


def _text(value: object) -> str:
    if not isinstance(value := resolve1(value), bytes):
        return ""
    return value[3:].decode(errors="replace") if value.startswith(b"\xef\xbb\xbf") else decode_text(value)


def _value(widget: dict[str, Any]) -> str:
    """What a field shows. It has from its parents whatever it does not say itself."""
    field, parent = dict(widget), widget
    for _ in range(_DEEPEST):
        field = (parent := dict_value(parent.get("Parent", {}))) | field
    value = resolve1(field.get("V"))
    if (resolve1(field.get("Ff")) or 0) & (_PASSWORD | _PUSH_BUTTON):
        return ""
    if literal_name(resolve1(field.get("FT"))) == "Btn":
        return "☐" if literal_name(resolve1(widget.get("AS", value)) or "Off") == "Off" else "☒"
    # A choice may be a pair: the code that is stored, and the words that are shown.
    pairs = (
        pair for pair in map(resolve1, list_value(field.get("Opt", []))) if isinstance(pair, list) and pair
    )
    words = {_text(pair[0]): _text(pair[-1]) for pair in pairs}
    return ", ".join(words.get(x, x) for x in map(_text, value if isinstance(value, list) else [value]))


def with_notes(letters: list[Letter], notes: Sequence[Note]) -> list[Letter]:
    """A page's letters, with each note as one long letter in the line where it stands."""
    if not notes:
        return letters
    order = sorted(range(len(letters)), key=lambda at: letters[at].box.bottom)
    heights = [letters[at].box.bottom for at in order]
    # By the letter that they come before, the notes and the size of the type beside each.
    added, gone = defaultdict[int, list[Letter]](list), set[int]()
    for text, box in notes:
        low, high = (bisect_left(heights, y) for y in (box.bottom - _USUAL_SIZE, box.top))
        line = [
            at
            for at in order[low:high]
            if box.bottom < letters[at].box.top - letters[at].box.height / 2 < box.top
        ]
        covered = {at for at in line if box.holds_middle_of(letters[at].box)}
        # A field covers the line or the empty box that is printed for it.
        gone |= {at for at in covered if text is None or letters[at].text in "_.…☐□"}
        if text is not None:
            beside = [at for at in line if at not in covered and letters[at].text.strip()]
            at, letter = _placed(text, box, letters, beside, order[high : high + 1])
            added[at].append(letter)
    placed: list[Letter] = []
    for at in range(len(letters) + 1):
        placed += sorted(added.get(at, ()), key=lambda each: (-round(each.box.top / 4), each.box.left))
        placed += [Letter(" " if at in gone else each.text, each.box) for each in letters[at : at + 1]]
    return placed


def _placed(
    text: str, box: Box, letters: Sequence[Letter], beside: Sequence[int], above: Sequence[int]
) -> tuple[int, Letter]:
    """A note goes between its neighbours, and reaches out to them, so that their sentence runs through it."""
    left = max(
        (at for at in beside if letters[at].box.left < box.left),
        key=lambda at: letters[at].box.left,
        default=None,
    )
    right = min(
        (at for at in beside if letters[at].box.left > box.left),
        key=lambda at: letters[at].box.left,
        default=None,
    )
    near = right if left is None else left
    if near is None:
        last = above[0] if above else -1
        while 0 <= last < len(letters) - 1 and letters[last + 1].box.is_level_with(letters[last].box):
            last += 1
        return last + 1, Letter(
            text, box._replace(bottom=box.top - (letters[last].box.height if letters else _USUAL_SIZE))
        )
    line = letters[near].box
    start = box.left if left is None else max(letters[left].box.right, box.left - line.height)
    end = box.right if right is None else min(letters[right].box.left, box.right + line.height)
    return near + (left is not None), Letter(f" {text} ", line._replace(left=start, right=end))
