"""Reads CSV and TSV files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from natproof import InputError
from natproof.toolkit import Draft, FilePlace, Upload, limits, name_of, read_cells
from natproof_plugins.readers.grids import GridRow, write_grid

_COMMA_NUMBER = re.compile(
    r"(?P<before>[-+$€£ ]{0,3})(?P<whole>\d{1,3}(?:[.\s]\d{3})++|\d++)(?:,(?P<decimals>\d++))?"
    r"(?P<after>\s?[^\d\s.,]{0,4})"
)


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
    point_decimals([(row.cells, at) for row in grid for at in range(len(row.cells))])
    write_grid(draft, grid, title_level=1)
    return draft


def point_decimals(cells: Sequence[tuple[list[str], int]]) -> None:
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
