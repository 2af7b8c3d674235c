"""Finds tables of delimited text, such as CSV, in place."""

from __future__ import annotations

import re
from collections.abc import Iterator

from natproof.evidence.blocks import JOIN, Block, Edit, Extent
from natproof.files.heads import count_heads
from natproof.files.tables import split_rows
from natproof.files.text import Line

_LONGEST_FIELD = 60
# In prose a comma or a semicolon has a space after it, or stands inside a number.
_BARE = re.compile(r"(?<!\d)[,;]\S|[,;][^\s\d]|;\d")
_LINE = re.compile(r"[^\n]+")
_WHOLE_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_SPACES = re.compile(" *")
_RULE = re.compile(r"(?=.*?(?:---|===))[-=+|: ]++|\(\d+ rows?\) ?")
_SPACED = re.compile(r"\S++(?: \S++)*+")
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?:]\s*$|[,;]\s+$")


def read(text: str, start: int, end: int, separators: str = "\t|;,") -> tuple[Block, list[Edit]] | None:
    """A stretch whose first line is short fields, and whose other lines have as many fields."""
    first_end = text.find("\n", start, end)
    if first_end < 0:
        return None
    head = text[start:first_end]
    for separator in separators:
        if separator in head and (rows := _table(text, start, end, separator)):
            if separator in ",;" and not _BARE.search(head) and not _is_terse(text, rows):
                continue
            quoted = (cell for row in rows for cell in row if text[cell.start - 1 : cell.start] == '"')
            doubled = [q for cell in quoted for q in re.compile('""').finditer(text, *cell)]
            return _block(text, start, end, rows), [Edit(*q.span(), '"', JOIN) for q in doubled]
    return None


def read_aligned(text: str, start: int, end: int) -> Block | None:
    """Columns that are lined up with spaces, as a terminal prints them. A row's index may have no head."""
    while start and text[start - 1] == " ":
        start -= 1
    rows, edges = list[list[Extent]](), list[list[tuple[int, int]]]()
    for line in _LINE.finditer(text, start, end):
        if _RULE.fullmatch(line[0]):
            continue
        cells = list(_SPACED.finditer(line[0]))
        if len(cells) < 2 or any(cell[0].endswith(":") for cell in cells):
            return None
        rows.append([Extent(line.start() + cell.start(), line.start() + cell.end()) for cell in cells])
        edges.append([cell.span() for cell in cells])
    if len(rows) < 2 or len(rows) + len(rows[0]) < 5 or not _is_fields([text[a:b] for a, b in rows[0]]):
        return None
    unheaded = len(rows[1]) - len(rows[0])
    for row in edges[1:]:
        pairs = zip(row[unheaded:], edges[0], strict=False)
        lined_up = all(cell[0] == head[0] or cell[1] == head[1] for cell, head in pairs)
        if unheaded not in (0, 1) or len(row) != len(rows[1]) or not lined_up:
            return None
    rows[0] = [Extent(start, start)] * unheaded + rows[0]
    return _block(text, start, end, rows)


def _block(text: str, start: int, end: int, rows: list[list[Extent]]) -> Block:
    heads = count_heads([text[left:right] for left, right in row] for row in rows)
    return Block("table", start, end, rows=rows, head_rows=heads)


def _table(text: str, start: int, end: int, separator: str) -> list[list[Extent]] | None:
    rows: list[list[Extent]] = []
    for row in _rows(text, start, end, separator):
        if _RULE.fullmatch(text, row[0].start, row[-1].end):
            continue
        if len(row) != len(rows[0]) if rows else not _is_fields([text[left:right] for left, right in row]):
            return None
        rows.append(row)
    return rows if len(rows) > 1 else None


def _is_fields(names: list[str]) -> bool:
    """Whether a line is a row of short fields, and not prose that has commas."""
    filled = [name for name in names if name.strip()]
    short = all(len(name) <= _LONGEST_FIELD for name in names)
    return (
        len(names) > 1
        and short
        and 2 * len(filled) >= len(names) - 2
        and not _SENTENCE_END.search(filled[-1])
    )


def _is_terse(text: str, rows: list[list[Extent]]) -> bool:
    """Whether lines with a space after each comma are still fields: "name, age" over "Ada, 36"."""
    heads = [text[left:right].split() for left, right in rows[0]]
    figures = any(text[left:right].strip()[:1].isdigit() for left, right in rows[1])
    return figures and all(0 < len(head) <= 2 and head[0][0].isalpha() for head in heads)


def _rows(text: str, start: int, end: int, separator: str) -> Iterator[list[Extent]]:
    """Each cell's place. `csv` gives only its text, so a line is numbered here by its offset."""
    # The carriage returns of a Windows file are spaces by now, and `csv` allows none after a quote.
    lines = (Line(x.start(), x[0].replace('" \n', '"\r\n')) for x in _WHOLE_LINE.finditer(text, start, end))
    width = text.count(separator, start, text.find("\n", start)) + 1
    for at, cells, _ in split_rows(lines, separator, width):
        row = []
        for cell in cells:
            if separator != "\t" and (spaces := _SPACES.match(text, at)):
                at = spaces.end()
            doubled = cell.replace('"', '""').replace("\r", " ")
            is_quoted = text.startswith(f'"{doubled}"', at)
            row.append(Extent(at + 1, at + 1 + len(doubled)) if is_quoted else Extent(at, at + len(cell)))
            at = row[-1].end + is_quoted + 1
        yield row
