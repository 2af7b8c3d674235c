"""Finds the tables in a grid of cells as people lay them out: under titles, with gaps and stacked heads."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from natproof.toolkit import ABOVE, LEFT, Draft, FilePlace, count_heads, is_amount, is_head, side_by_side

_FIGURE = re.compile(r"[-−+(]?[$€£¥]?\s?\d")
_LONGEST_TITLE = 80
_BLANK = " -–—"


class GridRow(NamedTuple):
    cells: list[str]
    source: FilePlace

    @property
    def filled(self) -> list[str]:
        """Its cells that have text. One that is merged across columns counts once."""
        cells = [cell for cell in self.cells if cell.strip()]
        is_merged = len(set(cells)) == 1 and not is_amount(cells[0]) and not cells[0].isdigit()
        return cells[:1] if is_merged else cells


def fill_merged(rows: Sequence[list[str]], top: int, left: int, bottom: int, right: int) -> None:
    """Give a merged cell's text to each place that it covers. An amount is marked, to be added only once."""
    text = "".join(rows[top][left : left + 1])
    is_marked = is_amount(text) or text in (ABOVE, LEFT)
    for row in rows[top:bottom]:
        first = text if row is rows[top] or not is_marked else ABOVE
        row += [""] * (right - len(row))
        row[left:right] = [first, *[LEFT if is_marked else text] * (right - left - 1)]


def write_grid(draft: Draft, grid: Iterable[GridRow], title_level: int = 0) -> None:
    """With a `title_level`, a short line above a table is its heading."""
    rows = [row for row in grid if row.filled]
    wide = [len(row.filled) > 1 for row in rows]
    at = 0
    while at < len(rows):
        if wide[at]:
            end = _table_end(rows, wide, at)
            sides = side_by_side([row.cells for row in rows[at:end] if len(row.filled) > 1])
            if len(sides) == 1:
                _write_table(draft, _without_empty_columns(rows[at:end]))
            for side in sides if len(sides) > 1 else ():
                write_grid(draft, (GridRow(cells[side], place) for cells, place in rows[at:end]), title_level)
            at = end
            continue
        text, source = rows[at].filled[0], rows[at].source
        titles = title_level and any(wide[at : at + 4]) and not text.rstrip().endswith((".", ":"))
        if titles and len(text) <= _LONGEST_TITLE:
            draft.heading(text, title_level + (at > 0 and not wide[at - 1]), source)
        else:
            draft.paragraph([(text, source)])
        at += 1


def _without_empty_columns(rows: list[GridRow]) -> list[GridRow]:
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell.strip()})
    return [GridRow([row.cells[at] for at in used if at < len(row.cells)], row.source) for row in rows]


def _table_end(rows: Sequence[GridRow], wide: Sequence[bool], first: int) -> int:
    """A table goes on over empty rows, up to another head or to the titles above one."""
    last = first
    for at in range(first + 1, len(rows)):
        if not wide[at]:
            continue
        apart = rows[at].source.number - rows[last].source.number > 1
        if apart and last > first and _opens_table(rows[at], rows[first], rows[last]):
            return last + 1
        last = at
    return last + 1


def _opens_table(row: GridRow, head: GridRow, above: GridRow) -> bool:
    if any(map(is_amount, row.cells[1:])):
        return False
    return row.filled[0] == head.filled[0] or is_head(row.cells, [above.cells], unsure=False)


def _write_table(draft: Draft, rows: Sequence[GridRow]) -> None:
    head, body = list(rows[0].cells), [_across(row) for row in rows[1:]]
    heads = count_heads(row.cells for row in (rows[0], *body))
    if not heads:
        head, body = [], list(rows)
    if heads == 2:
        pairs, over, head = zip_longest(head, body[0].cells, fillvalue=""), "", []
        for upper, lower in pairs:
            over = upper.strip() or over
            head.append(over if lower.strip() == over else f"{over} {lower}")
        body = body[1:]
    if head and len(body) > 1 and _gives_units(*body[:2]):
        pairs = zip_longest(head, body[0].cells, fillvalue="")
        head, body = [f"{name} {unit.strip(_BLANK)}" for name, unit in pairs], body[1:]
    draft.table(head, rows[0].source, body)


def _across(row: GridRow) -> GridRow:
    """A cell that is merged across the whole table heads the rows below it."""
    is_across = len(row.cells) > 2 and len(row.filled) == 1 and all(row.cells)
    return row._replace(cells=[row.cells[0], *[LEFT] * (len(row.cells) - 1)]) if is_across else row


def _gives_units(row: GridRow, below: GridRow) -> bool:
    """Whether a row has no name, and only words such as "kg" over figures."""
    pairs = [pair for pair in zip_longest(row.cells, below.cells, fillvalue="") if pair[0].strip(_BLANK)]
    units = all(is_amount(figure) and not _FIGURE.match(unit.strip()) for unit, figure in pairs)
    return units and not row.cells[0].strip(_BLANK)
