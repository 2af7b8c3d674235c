"""Reads the visible sheets of an Excel workbook."""

from __future__ import annotations

import re
import warnings
from typing import Any

from openpyxl.cell.rich_text import CellRichText
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.xml.functions import iterparse

from natproof import InputError
from natproof.toolkit import Draft, FilePlace, Upload, limits
from natproof_plugins.readers.cells import rich_text, shown
from natproof_plugins.readers.grids import GridRow, fill_merged, write_grid
from natproof_plugins.readers.office import opened
from natproof_plugins.readers.sheets import point_decimals

_DEFAULT_NAME = re.compile(r"[^\W\d]+ ?1?")
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_SCALE = re.compile(r"(?i:thousand|[mb]illion)|(?<![\d,.])000|(?:[($€£]|\bin |[A-Z]{3} ?)(?:[kKmM]|[mb]n)\b")


def from_workbook(file: Upload) -> Draft:
    """Sheets are streamed. openpyxl then lists no merged cells, so those are read from each sheet's XML."""
    draft, room = Draft(), limits.MAX_CELLS
    # It warns of each feature that it would lose on saving.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        # This is what `load_workbook` does, and it keeps the archive at hand.
        reader: Any = ExcelReader(opened(file.content), read_only=True, data_only=True, rich_text=True)
        reader.read()
        paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        sheets = [sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            rows, part = _rows(sheet, room), f"sheet {sheet.title}"
            source = reader.archive.read(paths[sheet.title])
            if b"vertAlign" in source or b"strike" in source:
                _restore_fonts(rows, reader.archive.open(paths[sheet.title]))
            room = _fill_merged(rows, source, room - sum(len(row) or 1 for row in rows))
            if (len(sheets) > 1 or not _DEFAULT_NAME.fullmatch(sheet.title)) and any(map(any, rows)):
                draft.heading(sheet.title, 1, FilePlace("row", 1, part))
            write_grid(draft, (GridRow(row, FilePlace("row", at, part)) for at, row in enumerate(rows, 1)), 2)
    return draft


def _rows(sheet: Any, room: int) -> list[list[str]]:
    # Some programs write a wrong size, at which the rows would be cut off.
    sheet.reset_dimensions()
    rows, typed, scales = list[list[str]](), list[tuple[list[str], int]](), False
    for row in sheet.iter_rows():
        room = _left(room, len(row) or 1)
        rows.append(texts := [shown(cell, scales) for cell in row])
        words = [at for at, cell in enumerate(row) if isinstance(cell.value, str | CellRichText)]
        scales = scales or any(_SCALE.search(texts[at]) for at in words)
        typed += ((texts, at) for at in words)
    point_decimals(typed)
    return rows


def _left(room: int, cells: int) -> int:
    if cells > room:
        raise InputError(f"it is over the limit of {limits.MAX_CELLS:,} cells; split it")
    return room - cells


def _restore_fonts(rows: list[list[str]], source: Any) -> None:
    """openpyxl streams the fonts of shared strings, but not those of text that is stored in its cell."""
    for _, element in iterparse(source):
        if element.tag.endswith("}row"):
            for cell in element.iterfind("{*}c[@r]"):
                if cell.find("{*}is/{*}r") is not None:
                    row, column = coordinate_to_tuple(cell.get("r"))
                    rows[row - 1][column - 1] = rich_text(CellRichText.from_tree(cell.find("{*}is")))
            element.clear()


def _fill_merged(rows: list[list[str]], source: bytes, room: int) -> int:
    """Only rows and columns that hold something are filled. The result is the room for cells that is left."""
    width = max(map(len, rows), default=0)
    for merged in _MERGED.findall(source):
        left, top, right, bottom = (bound or 1 for bound in range_boundaries(merged.decode()))
        covered = rows[top - 1 : bottom]
        room = _left(room, len(covered) * max(1, min(right, width) - left))
        if covered and any(covered[0][left - 1 : left]):
            fill_merged(list(filter(any, covered)), 0, left - 1, len(covered), min(right, width))
    return room
