"""Writes extracted text as Markdown that reads back as the same words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from natproof.api import limits
from natproof.api.errors import InputError
from natproof.logic.proof import Anchor, PlaceUnit

ABOVE, LEFT = "^^", "<<"
"""A cell that is merged with the one above it, or to its left. It is the same unit, and is added once."""

_MARK = re.compile(r"[*`\\]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|<(?=[a-zA-Z/!?])|&(?=#?\w+;)|\](?=[(:])")
_BLOCK_MARK = re.compile(r"^(?=[#>]|[-=]+$)")


class FilePlace(NamedTuple):
    unit: PlaceUnit
    number: int
    part: str = ""


def escaped(text: str) -> str:
    """One line in which nothing is taken for a mark."""
    return _MARK.sub(r"\\\g<0>", " ".join(text.replace("\0", "").split()))


def cell_text(text: str) -> str:
    return escaped(text).replace("|", "\\|")


class Draft:
    def __init__(self) -> None:
        self.anchors: list[Anchor] = []
        self._pieces: list[str] = []
        self._size = 0
        self._reached: FilePlace | None = None
        self._item_depth = 0

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def heading(self, text: str, level: int, source: FilePlace) -> None:
        if text.strip():
            self._block()
            self.write(f"{'#' * min(level, 6)} {escaped(text)}", source)

    def paragraph(self, lines: Sequence[tuple[str, FilePlace]], depth: int = 0, joint: str = " ") -> None:
        """With a `depth`, it is an item of a list that is nested so deep."""
        lines = [(_BLOCK_MARK.sub(r"\\", escaped(text)), source) for text, source in lines if text.strip()]
        if not lines:
            return
        # Indented further than its parent allows, an item would be code.
        depth = min(depth, self._item_depth + 1)
        self._block(depth)
        for at, (text, source) in enumerate(lines):
            self.write(joint if at else "  " * (depth - 1) + "- " * bool(depth))
            self.write(text, source)

    def table(
        self, head: Sequence[str], source: FilePlace, rows: Sequence[tuple[Sequence[str], FilePlace]]
    ) -> None:
        width = max([len(head), *(len(cells) for cells, _ in rows)])
        self._block()
        self.write(_row([*head, *[""] * (width - len(head))]), source)
        self.write("\n" + "|---" * width + "|")
        for cells, row in rows:
            self.write("\n")
            self.write(_row(cells), row)

    def code(self, text: str, source: FilePlace) -> None:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        self._block()
        self.write(fence + "\n")
        self.write(text, source)
        self.write("\n" + fence)

    def write(self, text: str, source: FilePlace | None = None) -> None:
        """An anchor is needed only where counting lines from the one before would give another place."""
        if source and source != self._reached:
            self.anchors.append(Anchor(self._size, *source))
        reached = self._reached = source or self._reached
        if reached and reached.unit in ("line", "row") and "\n" in text:
            self._reached = reached._replace(number=reached.number + text.count("\n"))
        self._pieces.append(text)
        self._size += len(text)
        if self._size > limits.MAX_EVIDENCE_CHARS:
            raise InputError(
                f"its text is over the limit of {limits.MAX_EVIDENCE_CHARS:,} characters; split it"
            )

    def _block(self, depth: int = 0) -> None:
        if self._size:
            self.write("\n" if depth and self._item_depth else "\n\n")
        self._item_depth = depth


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(map(cell_text, cells)) + " |"
