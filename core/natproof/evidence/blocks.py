"""What every format is read into: blocks, which are offsets, and the text as it renders.

A proof must cite the user's own text. So marks are overwritten with spaces, and no offset changes.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

JOIN = "\0"
"""Stands where characters were taken out of a word, as the "acute;" of "caf&eacute;"."""

# It stops at whatever may end a cell or a string, which must stay where it is, but not inside "1,250".
_REST_OF_WORD = re.compile(
    r"""(?:(?<=[^\s\0"'|,;>])|(?<=\d,))(?:\0++\S?(?:[^\s\0"'|,;<]++|(?<=\d),(?=[\d\0]))*+)++"""
)
_RAISED_NUMBER = re.compile(r"[-−]?\d[\d,–-]*")
_DECIMAL = re.compile(r"[-−+]?\d")
_OVER = re.compile(r"\d+(?:[/⁄]\d|[/⁄]$)")
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
# A number that is no year, the bracket of a formula, or a symbol such as "x" or "km".
_BASE = re.compile(r"(?:(?<!\d{3})\d|(?<![^\W\d]{2})\)|(?<![^\W\d])[^\W\d]{1,2})$")
_LOOSE_GAP = re.compile(r"(?<! ) ++(?=[.,;:!?)’%]|'s\b)|(?<=[($£€]) +")


class Extent(NamedTuple):
    start: int
    end: int


class Member(NamedTuple):
    key: Extent
    value: Value


Value = Extent | tuple[Member, ...] | list["Value"] | None
"""JSON: a scalar, an object, an array or null."""


def scalars(value: Value) -> Iterator[Extent]:
    if isinstance(value, Extent):
        yield value
        return
    for each in value or ():
        yield from scalars(each.value if isinstance(each, Member) else each)


@dataclass(slots=True)
class Block:
    """A stretch that no unit runs out of.

    `level` is a heading's, from 1. `depth` counts the list items that the block stands in. The first block
    of an item has a `marker`, which is equal for the items of one list. A table has `rows`, the first
    `head_rows` of which name the columns; a cell that spans several places is repeated in each.
    """

    kind: Literal["paragraph", "heading", "code", "table", "data"]
    start: int
    end: int
    level: int = 0
    depth: int = 0
    marker: str = ""
    rows: Sequence[Sequence[Extent]] = ()
    head_rows: int = 1
    value: Value = None


class Edit(NamedTuple):
    """Characters `start` to `end` render as `text`, which is no longer. The rest is filled with `padding`."""

    start: int
    end: int
    text: str = ""
    padding: str = " "


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The text as it renders, at the same length. An edit inside an earlier one is ignored."""
    pieces, done, joins = list[str](), 0, False
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if edit.start >= done:
            pieces += text[done : edit.start], edit.text.rjust(edit.end - edit.start, edit.padding)
            joins = joins or edit.padding == JOIN
        elif edit.end > done:
            pieces.append(" " * (edit.end - done))
        done = max(done, edit.end)
    if not pieces:
        return text
    rendered = "".join([*pieces, text[done:]])
    return _REST_OF_WORD.sub(_closed_up, rendered).replace(JOIN, " ") if joins else rendered


def _closed_up(word: re.Match[str]) -> str:
    return word[0].replace(JOIN, "").ljust(len(word[0]))


def raised(before: str, text: str, after: str = "") -> str:
    """A superscript as it reads between its neighbours. A power stays, and a footnote's mark goes."""
    number = text.strip()
    if number[:1].isdigit() and _OVER.match(number + after):
        return f" {text}"  # The top of a fraction: one and a half is not "11/2".
    # Nobody writes a power of 1, and a first footnote may well follow a number.
    is_power = number != "1" and _BASE.search(before[-4:])
    if _RAISED_NUMBER.fullmatch(number):
        return text.translate(_SUPERSCRIPTS) if is_power else text.replace(number, "")
    return f"^{text}" if is_power and _DECIMAL.match(text) else text


def with_superscripts(runs: Iterable[tuple[str, bool]]) -> str:
    """Join runs of text, each of which is raised or not."""
    groups = groupby((run for run in runs if run[0]), itemgetter(1))
    parts = [("", False), *(("".join(text for text, _ in run), up) for up, run in groups), ("", False)]
    triples = zip(parts, parts[1:], parts[2:], strict=False)
    return "".join(raised(left, text, right) if up else text for (left, _), (text, up), (right, _) in triples)


def tidied(rendered: str, written: str) -> str:
    """With single spaces, and none that only a mark left before punctuation or after a bracket."""
    closed = _LOOSE_GAP.sub(lambda gap: " " if written[gap.start() : gap.end()].isspace() else "", rendered)
    return " ".join(closed.split())


def trimmed(text: str, start: int, end: int) -> Extent:
    piece = text[start:end]
    left = end - len(piece.lstrip())
    return Extent(left, left + len(piece.strip()))
