"""Extracts CSV files and Excel workbooks."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from natproof import InputError
from natproof.toolkit import Draft, FilePlace, Upload, limits, name_of, read_cells
from natproof_plugins.readers.cells import shown
from natproof_plugins.readers.grids import GridRow, write_grid
from natproof_plugins.readers.office import opened

_DEFAULT_NAME = re.compile(r"[^\W\d]+ ?1?")
_COMMA_NUMBER = re.compile(
    r"(?P<before>[-+$€£ ]{0,3})(?P<whole>\d{1,3}(?:[.\s]\d{3})++|\d++)(?:,(?P<decimals>\d++))?"
    r"(?P<after>\s?[^\d\s.,]{0,4})"
)
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def from_delimited(path: Upload) -> Draft:
    def rows() -> Iterator[GridRow]:
        size = 0
        for line, cells, fault in read_cells(path):
            size += sum(map(len, cells)) + len(cells)
            if size > limits.MAX_EVIDENCE_CHARS:
                fault = f"the file is over the limit of {limits.MAX_EVIDENCE_CHARS:,} characters; split it"
            if fault:
                raise InputError(f"{name_of(path)}, line {line}: {fault}")
            yield GridRow(cells, FilePlace("line", line))

    draft, grid = Draft(), list(rows())
    grid = [row._replace(cells=list(row.cells)) for row in grid]
    _point_decimals([(row.cells, at) for row in grid for at in range(len(row.cells))])
    write_grid(draft, grid, title_level=1)
    return draft


def _point_decimals(cells: Sequence[tuple[list[str], int]]) -> None:
    """Rewrite decimal commas. "1,250" could be either, so a "12,5" must show how its column is written.

    That may be a list, and says nothing of other columns. "1.200,5" is a number, and settles the sheet.
    """
    numbers = [(row, at, n) for row, at in cells if (n := _COMMA_NUMBER.fullmatch(row[at].strip()))]
    columns = {at for _, at, n in numbers if len(n["decimals"] or "") not in (0, 3)}
    everywhere = any(n["decimals"] and not n["whole"].isdigit() for _, _, n in numbers)
    for row, at, number in numbers:
        if everywhere or at in columns:
            decimals = f".{number['decimals']}" if number["decimals"] else ""
            row[at] = number["before"] + re.sub(r"\D", "", number["whole"]) + decimals + number["after"]


def from_workbook(file: Upload) -> Draft:
    import openpyxl

    draft, cells = Draft(), 0
    with warnings.catch_warnings():
        # It warns of each feature that it would lose on saving.
        warnings.filterwarnings("ignore", module="openpyxl")
        with closing(openpyxl.load_workbook(opened(file.content), read_only=True, data_only=True)) as book:
            sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                # Some programs write a wrong size, at which the rows would be cut off.
                sheet.reset_dimensions()
                part, rows = f"sheet {sheet.title}", list[list[str]]()
                typed: list[tuple[list[str], int]] = []
                for row in sheet.iter_rows():
                    cells += len(row) or 1
                    if cells > limits.MAX_CELLS:
                        raise InputError(f"it is over the limit of {limits.MAX_CELLS:,} cells; split it")
                    rows.append([shown(cell) for cell in row])
                    typed += ((rows[-1], at) for at, cell in enumerate(row) if isinstance(cell.value, str))
                _point_decimals(typed)
                _fill_merged(rows, sheet)
                grid = [GridRow(row, FilePlace("row", number, part)) for number, row in enumerate(rows, 1)]
                named = len(sheets) > 1 or not _DEFAULT_NAME.fullmatch(sheet.title)
                if named and any(map(any, rows)):
                    draft.heading(sheet.title, 1, FilePlace("row", 1, part))
                write_grid(draft, grid, title_level=2)
    return draft


def _fill_merged(rows: list[list[str]], sheet: Any) -> None:
    """A cell that is merged downwards is in each of its rows. openpyxl lists none in a streamed sheet."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as source:
        ranges = _MERGED.findall(source.read())
    room = limits.MAX_CELLS
    for merged in ranges:
        column, top, _, bottom = (bound or 1 for bound in range_boundaries(merged.decode()))
        first, *others = rows[top - 1 : min(bottom, top + room)] or [[]]
        room -= len(others)
        for row in others:
            if any(row) and column <= min(len(row), len(first)):
                row[column - 1] = first[column - 1]
