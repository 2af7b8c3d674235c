"""Finds the tables in a grid of cells as people lay them out: under titles, with gaps and stacked heads."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from natproof.toolkit import Draft, FilePlace, is_amount

_FIGURE = re.compile(r"[-−+(]?[$€£¥]?\s?\d")
_LONGEST_TITLE = 80
_BLANK = " -–—"


class GridRow(NamedTuple):
    cells: Sequence[str]
    source: FilePlace

    @property
    def filled(self) -> list[str]:
        """Its cells that have text. One that is merged across columns counts once."""
        cells = [cell for cell in self.cells if cell.strip()]
        return cells[:1] if len(set(cells)) == 1 and not _FIGURE.match(cells[0]) else cells


def write_grid(draft: Draft, grid: Iterable[GridRow], title_level: int = 0) -> None:
    """With a `title_level`, a short line above a table is its heading."""
    rows = _without_empty_columns([row for row in grid if row.filled])
    wide = [len(row.filled) > 1 for row in rows]
    at = 0
    while at < len(rows):
        if wide[at]:
            end = _table_end(rows, wide, at)
            _write_table(draft, rows[at:end])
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
        if apart and last > first and _is_head(rows[at], rows[first], rows[last]):
            return last + 1
        last = at
    return last + 1


def _is_head(row: GridRow, head: GridRow, above: GridRow) -> bool:
    if row.cells[0].strip() == head.cells[0].strip() and not _has_amounts(row):
        return True
    return not _has_amounts(row) and (_has_amounts(above) or (_has_figures(above) and not _has_figures(row)))


def _has_figures(row: GridRow) -> bool:
    return any(_FIGURE.match(cell.strip()) for cell in row.cells[1:])


def _has_amounts(row: GridRow) -> bool:
    return any(map(is_amount, row.cells[1:]))


def _write_table(draft: Draft, rows: Sequence[GridRow]) -> None:
    head, body = list(rows[0].cells), rows[1:]
    if len(body) > 1 and _is_stacked(*rows[:3]):
        pairs, over, head = zip_longest(head, body[0].cells, fillvalue=""), "", []
        for upper, lower in pairs:
            over = upper.strip() or over
            head.append(over if lower.strip() == over else f"{over} {lower}")
        body = body[1:]
    if len(body) > 1 and _gives_units(*body[:2]):
        pairs = zip_longest(head, body[0].cells, fillvalue="")
        head, body = [f"{name} {unit.strip(_BLANK)}" for name, unit in pairs], body[1:]
    draft.table(head, rows[0].source, body)


def _is_stacked(upper: GridRow, lower: GridRow, first: GridRow) -> bool:
    """Whether "2024" stands over "Q1" and "Q2": a merged cell is empty or the same after its first column."""
    cells = [cell.strip() for cell, _ in zip_longest(upper.cells, lower.cells, fillvalue="")]
    merged = any(left and right in ("", left) for left, right in pairwise(cells))
    return merged and not _has_amounts(lower) and _has_amounts(first)


def _gives_units(row: GridRow, below: GridRow) -> bool:
    """Whether a row has no name, and only words such as "kg" over figures."""
    pairs = [pair for pair in zip_longest(row.cells, below.cells, fillvalue="") if pair[0].strip(_BLANK)]
    units = all(is_amount(figure) and not _FIGURE.match(unit.strip()) for unit, figure in pairs)
    return units and not row.cells[0].strip(_BLANK)
