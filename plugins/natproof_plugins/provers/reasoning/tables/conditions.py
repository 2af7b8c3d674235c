"""Which rows meet a value or an amount of a claim, and which cannot be told."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from natproof.toolkit import Measure
from natproof_plugins.provers.reasoning.lists import words_of
from natproof_plugins.provers.reasoning.notation import falls_in
from natproof_plugins.provers.reasoning.numbers import COUNT, Number
from natproof_plugins.provers.reasoning.tables.grid import Column, Grid, is_blank
from natproof_plugins.provers.reasoning.tables.links import Link


@dataclass(eq=False)
class Condition:
    """`met` has the column in which each row meets it. It is not `exact` if it is a bound."""

    link: Link
    columns: Sequence[Column]
    exact: bool = True
    met: dict[int, Column] = field(default_factory=dict)
    unknown: set[int] = field(default_factory=set)

    def rivals(self, other: Condition) -> bool:
        """Whether the two are of one column, and so of different rows."""
        shared = not set(self.columns).isdisjoint(other.columns)
        return shared and self.exact and other.exact and self.met.keys().isdisjoint(other.met)


def _tested(condition: Condition, grid: Grid, test: Callable[[Column, int], bool | None]) -> Condition:
    for column in condition.columns:
        for row in grid.labels:
            if met := test(column, row) if row in column.cells else None:
                condition.met[row] = column
            elif met is None:
                condition.unknown.add(row)
    return condition


def of_value(link: Link, columns: Sequence[Column], grid: Grid) -> Condition:
    """A cell that has the words among others may or may not be meant: "Lee Valley" of "Lee"."""
    meant = {column: set(link.texts.get(column, ())) for column in columns}
    said = min((text.lower() for texts in link.texts.values() for text in texts), key=len)

    def test(column: Column, row: int) -> bool | None:
        texts = [unit.text for unit in column.cells[row]]
        unsure = any(is_blank(text) or f" {said} " in f" {text.lower()} " for text in texts)
        return not meant[column].isdisjoint(texts) or (None if unsure else False)

    return _tested(Condition(link, columns), grid, test)


def of_flag(link: Link, grid: Grid) -> Condition:
    def test(column: Column, row: int) -> bool | None:
        text = column.span(row).text
        return None if is_blank(text) else text.lower().strip(" .\ufe0f") in words_of("yes")

    return _tested(Condition(link, link.columns), grid, test)


def of_date(link: Link, date: Measure, columns: Sequence[Column], grid: Grid) -> Condition:
    def test(column: Column, row: int) -> bool | None:
        return falls_in(column.dates[row], date) if row in column.dates and not date.frame else None

    return _tested(Condition(link, columns, not date.bounded), grid, test)


def of_amount(link: Link, stated: Number, columns: Sequence[Column], grid: Grid) -> Condition:
    claimed, doubtful = stated.allows(stated.written.unit)

    def test(column: Column, row: int) -> bool | None:
        cell = comparable(column.numbers[row], stated) if row in column.numbers else None
        value = cell.value / stated.written.unit if cell else None
        return None if value is None else claimed.holds(value) or (None if doubtful.holds(value) else False)

    return _tested(Condition(link, columns, stated.is_point), grid, test)


def comparable(cell: Number, stated: Number) -> Number | None:
    """A cell's number, of the kind of the claim's. Where one of them has no unit, it has the other's."""
    bare = (COUNT, "ordinal")
    scaled = stated.written.unit >= 1000 and (stated.kind == COUNT or stated.kind.isupper())
    if scaled and cell.written.unit == 1 and abs(cell.value) * 100 < abs(stated.value):
        return None  # 235 may be $235 million, in a table whose unit is given elsewhere.
    if cell.kind == stated.kind:
        return cell
    if stated.kind in bare or cell.kind in bare:
        money = cell.kind.isupper() or stated.kind.isupper()
        written = cell.written if money else cell.written._replace(unit=stated.written.unit)
        return replace(cell, measure=replace(cell.measure, kind=stated.kind), written=written)
    return None


def rivals_among(conditions: Iterable[Condition]) -> list[list[Condition]]:
    """Each condition with its rivals, in order."""
    lists: list[list[Condition]] = []
    for each in conditions:
        rivals = next((found for found in lists if any(map(each.rivals, found))), None)
        if rivals is None:
            lists.append(rivals := [])
        rivals.append(each)
    return lists


def meeting(
    conditions: Iterable[Condition], rows: frozenset[int], *, perhaps: bool = False
) -> frozenset[int]:
    """The rows that meet them all; of rivals, any one. With `perhaps`, also the rows that cannot be told."""
    for rivals in rivals_among(conditions):
        rows &= {row for each in rivals for row in (*each.met, *(each.unknown if perhaps else ()))}
    return rows
