"""The one reader of CSV and TSV, as spreadsheets and data sets save them."""

from __future__ import annotations

import csv
import logging
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from natproof.api import limits
from natproof.api.errors import InputError
from natproof.files.text import FENCE, Line, PathLike, join_lines, name_of, pieces, too_long

SEPARATORS = "\t,;|"
# How far down a header is looked for, and how many lines decide the separator of a table without one.
_HEAD = 50
_SEPARATOR_HINT = re.compile(r'"?sep=."?\s*', re.IGNORECASE)
_BARE_COMMA = re.compile(r"(?<!\d),|,(?!\d)")

Header = Callable[[Sequence[str]], bool]
"""Says whether a row, its cells stripped and in lower case, is the header."""


class Cells(NamedTuple):
    """A row and the line that it starts on. One that cannot be read has a `fault`."""

    line: int
    cells: list[str]
    fault: str | None = None


class Record(NamedTuple):
    """A row under the names of its columns, in lower case. One that cannot be read has a `fault`."""

    line: int
    fields: dict[str, str]
    fault: str | None = None


def read_table(path: PathLike, columns: Iterable[str] | Header = ()) -> Iterator[Record]:
    """The rows below the header: the first row that names all of `columns`, or that `columns` accepts.

    With no columns asked for, the header is the first row that is as wide as most.
    """
    lines = join_lines(pieces(path))
    if callable(columns):
        return records(lines, name_of(path), columns, "the expected columns")
    wanted = [column_name(column) for column in columns]
    header = set(wanted).issubset if wanted else None
    return records(lines, name_of(path), header, f"the columns {', '.join(wanted)}" if wanted else "names")


def read_cells(path: PathLike) -> Iterator[Cells]:
    """Every row that is not empty, for a table that may have no header."""
    lines = _from_first_row(join_lines(pieces(path)))
    head = list(islice(lines, _HEAD))
    separator, width = _shape(head)
    return split_rows(chain(head, lines), separator, width)


def column_name(cell: str) -> str:
    return cell.strip().strip("\ufeff\u200b").lower()


def records(lines: Iterable[Line], file: str, header: Header | None, wanted: str) -> Iterator[Record]:
    """`read_table` for lines that are already being read. `wanted` describes the header in an error."""
    lines = _from_first_row(lines)
    head = list(islice(lines, 0 if header else _HEAD))
    width = _shape(head)[1]
    is_header = header or (lambda row: len(row) == width and sum(map(bool, row)) >= min(2, width))
    found = _find_header(chain(head, lines), file, is_header, wanted)
    if found is None:
        return
    names, separator, below = found
    keys = _distinct(names, file, header)
    named = _width(names)
    for line, cells, fault in split_rows(below, separator, len(names)):
        if len(cells) >= named and all(name == column_name(c) for name, c in zip(names, cells, strict=False)):
            continue  # The header again, where files were joined end to end.
        if not fault and (filled := _width(cells)) > named:
            fault = (
                f"it has {filled} cells, but the header has {named} names; "
                f"put double quotes around a cell that holds {separator!r}, or name the further column"
            )
        padded = chain(cells, [""] * len(names))
        yield Record(line, {key: cell for key, cell in zip(keys, padded, strict=False) if key}, fault)


def _width(cells: Sequence[str]) -> int:
    """How many cells there are, without the empty ones at the end that a spreadsheet adds."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _distinct(names: Sequence[str], file: str, header: Header | None) -> list[str]:
    """A repeated name is numbered, unless it is one that is wanted: which is meant cannot be known."""
    keys, seen = [], Counter[str]()
    for name in names:
        seen[name] += 1
        keys.append(f"{name} {seen[name]}" if name and seen[name] > 1 else name)
    for name in (name for name, count in seen.items() if name and count > 1):
        repeated = f"{file} has {seen[name]} columns called {name!r:.80}"
        if header and not header([other for other in names if other != name]):
            raise InputError(f"{repeated}; rename or remove one")
        logging.getLogger("natproof").warning("%s; the second is read as %.80r", repeated, f"{name} 2")
    return keys


_Found = tuple[list[str], str, Iterator[Line]]


def _find_header(lines: Iterator[Line], file: str, header: Header, wanted: str) -> _Found | None:
    first = None
    for line in islice(lines, _HEAD):
        first = first or line
        # One column splits the same under every separator, and its text is least likely to hold a tab.
        splits = [([column_name(cell) for cell in _split(line.text, s)], s) for s in SEPARATORS]
        if fitting := [split for split in splits if header(split[0])]:
            return *max(fitting, key=lambda split: len(split[0])), lines
    if first is None:
        return None
    seen = first.fault or f"it starts {first.text.strip()[:120]!r}"
    raise InputError(f"{file} has no header row with {wanted} (line {first.number}: {seen})")


def _shape(head: Sequence[Line]) -> tuple[str, int]:
    """The separator that cuts the most lines into one number of cells, and that number."""
    best, most = (SEPARATORS[0], 1), 0.0
    for separator in SEPARATORS:
        widths = Counter(len(_split(line.text, separator)) for line in head if separator in line.text)
        # In "Sofa;700,50" the comma cuts as many lines, and is a number's.
        doubt = 0.5 * (separator == "," and not any(_BARE_COMMA.search(line.text) for line in head))
        for width, count in widths.items():
            if width > 1 and count - doubt > most:
                best, most = (separator, width), count - doubt
    return best


def _from_first_row(lines: Iterable[Line]) -> Iterator[Line]:
    lines = iter(lines)
    for line in lines:
        if line.fault or (line.text.strip() and not _SEPARATOR_HINT.fullmatch(line.text)):
            return chain([line], lines)
    return lines


def _split(text: str, separator: str) -> list[str]:
    return next(_reader([text], separator, strict=False), [])


def _reader(texts: Iterable[str], separator: str, *, strict: bool) -> Iterator[list[str]]:
    # The module's limit on a cell is for the whole process, and far below ours on a line.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_CHARS + 2))
    return csv.reader(texts, delimiter=separator, skipinitialspace=separator != "\t", strict=strict)


def split_rows(lines: Iterator[Line], separator: str, width: int) -> Iterator[Cells]:
    """The rows that are not empty. `width` is how many cells most of them have."""
    ahead: deque[Line] = deque()

    while first := ahead.popleft() if ahead else next(lines, None):
        if FENCE.fullmatch(first.text):
            continue
        taken = [first]
        # Lines that a stray quote has already run over are read singly, which keeps the time linear.
        row = _quoted(taken, iter(()) if ahead else lines, separator, width) if '"' in first.text else None
        if row is None:
            # The quotes, if any, are part of the text, as in SNLI; a stray one must not swallow later rows.
            ahead.extendleft(reversed(taken[1:]))
            row = _literal(first, separator, width)
        if row.fault or any(cell.strip() for cell in row.cells):
            yield row


def _quoted(taken: list[Line], following: Iterator[Line], separator: str, width: int) -> Cells | None:
    """The row that starts at `taken[0]`, if it is well quoted. Adds the further lines that it reads."""

    def texts() -> Iterator[str]:
        size = len(taken[0].text)
        yield taken[0].text
        while size <= limits.MAX_LINE_CHARS and (line := next(following, None)):
            taken.append(line)
            size += len(line.text)
            yield line.text

    try:
        cells = next(_reader(texts(), separator, strict=True))
    except csv.Error:
        return None
    if separator == "\t" and len(taken) > 1 < width and all(x.text.count("\t") == width - 1 for x in taken):
        return None
    return Cells(taken[0].number, cells, next((line.fault for line in taken if line.fault), None))


def _literal(line: Line, separator: str, width: int) -> Cells:
    cells = line.text.rstrip("\r\n").split(separator)
    if separator == "\t":
        return Cells(line.number, cells, line.fault)
    cells = [cell.lstrip(" ") for cell in cells]
    unclosed = any(cell.startswith('"') and cell.count('"') % 2 for cell in cells)
    if unclosed or ('"' in line.text and len(cells) != width):
        fault = (
            'its quotes do not pair up (inside a quoted cell, write " as ""), or '
            f"{too_long(limits.MAX_LINE_CHARS)}"
        )
        return Cells(line.number, cells, line.fault or fault)
    return Cells(line.number, cells, line.fault)
