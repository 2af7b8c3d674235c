"""Tells a table's head from a row of data, and one table from the next, for every kind of table."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise, zip_longest

_AMOUNT = re.compile(r"(?!(?:19|20)\d\d\b)[-−+(]?[$€£¥]?\s?\d[\d.,\s]*+\S{0,7}")
_FIGURE = re.compile(r"[-−+(]?([$€£¥]?\s?\d.*?)\)?", re.DOTALL)
_WORD = re.compile(r"[^\W\d]{2,}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DIGITS = re.compile(r"\d[\d.,]*")
_TICKS = frozenset([*"☐☑☒", "true", "false"])
_LONGEST_HEAD = 80
_SAMPLE = 20
_CAPITALISED, _LOWER_CASE = "A", "a"


def is_amount(cell: str) -> bool:
    """A figure, which no column's head is. A year may well be one."""
    return _AMOUNT.fullmatch(cell.strip()) is not None


def count_heads(rows: Iterable[Sequence[str]]) -> int:
    """How many of a table's first rows name its columns: two, where "2024" stands over "Q1" and "Q2"."""
    first, *others = islice(rows, _SAMPLE + 1)
    if len(others) > 1:
        # A merged cell is empty or the same after its first column.
        cells = [cell.strip() for cell, _ in zip_longest(first, others[0], fillvalue="")]
        is_merged = any(left and right in ("", left) for left, right in pairwise(cells))
        if is_merged and [any(map(is_amount, row[1:])) for row in others[:2]] == [False, True]:
            return 2
    return int(is_head(first, others))


def is_head(row: Sequence[str], others: Sequence[Sequence[str]] = (), *, unsure: bool = True) -> bool:
    """Whether a row names the columns of the `others`. It does not if its cells are like theirs."""
    cells = [cell.strip() for cell in row]
    if len(cells) == 2 and _is_field(*cells):
        return False
    others = others[:_SAMPLE]
    columns = [{cell.strip() for cell in column} for column in zip_longest(*others, fillvalue="")]
    shapes = [
        (_shape(cell), set(map(_shape, column - {""})))
        for cell, column in zip(cells, columns, strict=False)
        if cell and column - {""}
    ]
    words = {_CAPITALISED, _LOWER_CASE}
    if figures := [(ours, theirs) for ours, theirs in shapes if not theirs <= words]:
        named = any(ours in words and not theirs & words for ours, theirs in figures)
        alike = any(ours in theirs - words for ours, theirs in figures)
        if named or alike or any(ours not in theirs for ours, theirs in figures):
            return named or not alike or not cells[0]
    # A head is written in one case, so "Lamp, Oslo, red" over "Desk, Lima, blue" is none.
    mixed = len(others) > 1 and {ours for ours, _ in shapes} == words and all({a} == b for a, b in shapes)
    recurs = sum(bool(cell) and cell in column for cell, column in zip(cells, columns, strict=False))
    return unsure and not mixed and not 0 < recurs < len(shapes)


def _is_field(key: str, value: str) -> bool:
    """A row such as "Seats | 10", "Name: | Ada", "☐ | Pets" or a term and its definition."""
    is_value = is_amount(value) or len(value) > _LONGEST_HEAD
    return bool(key) and (
        is_value or key.endswith(":") or not _TICKS.isdisjoint((key.lower(), value.lower()))
    )


def _shape(cell: str) -> str:
    """ "$9" for "$1,250", so that "5 kg" can head a column of prices."""
    if (figure := _FIGURE.fullmatch(cell)) and len(_WORD.findall(cell)) < 2:
        return "year" if _YEAR.fullmatch(cell) else _DIGITS.sub("9", figure[1])
    return _LOWER_CASE if cell[0].islower() else _CAPITALISED


def side_by_side(rows: Sequence[Sequence[str]]) -> list[slice]:
    """The columns of each table, where several stand side by side with an empty column between.

    A further table has two columns or more, a full first row, and names in its first column. In a statement
    of accounts, the columns after a gap hold figures.
    """
    used = {at for row in rows for at, cell in enumerate(row) if cell.strip()}
    edges = sorted(used ^ {at + 1 for at in used})
    starts = [0]
    for left, right in zip(edges[2::2], edges[3::2], strict=True):
        first, *others = (cells for row in rows if any(map(str.strip, cells := row[left:right])))
        if others and not any(first[1:]):
            first, *others = others  # That was its title.
        names = [row[0] for row in others if row[0].strip()]
        is_named = 2 * sum(map(is_amount, names)) < len(names) or first[0] in rows[0][:left]
        is_full = sum(bool(cell.strip()) for cell in first) == right - left > 1 and _WORD.search(first[0])
        if is_named and is_full and len(used.intersection(range(starts[-1], left))) > 1:
            starts.append(left)
    return [slice(*bounds) for bounds in pairwise([*starts, None])]
