"""A total, a mean or a plugin's function of one column, over the rows that meet some conditions."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from natproof_plugins.provers.reasoning.arithmetic.numbers import PERCENT, Calculation, Number
from natproof_plugins.provers.reasoning.arithmetic.tables.binding import finish
from natproof_plugins.provers.reasoning.arithmetic.tables.conditions import cited_rows, in_unit_of, meeting
from natproof_plugins.provers.reasoning.arithmetic.tables.grid import CLOCK
from natproof_plugins.provers.reasoning.arithmetic.tables.linking import Link
from natproof_plugins.provers.reasoning.arithmetic.tables.query import FILLERS, Finding, Query, Undecided


def total(query: Query, cue: Link) -> Finding:
    """ "The average crowd in May was 9,400", "Lyon and Graz have 87 employees in total"."""
    name, link = measure_of(query, cue)
    column, stated = name.columns[0], query.number(link)
    query.take(cue, link)
    query.name(name, column)
    finish(query, "all", "total")
    rows = meeting(query.conditions, query.grid.rows)
    function, compute = cue.offer or ("mean" if cue.role == "mean" else "sum", None)
    summing = [
        row
        for row in query.grid.summaries
        if "total" in query.grid.labels[row].text.lower() and column.number(row)
    ]
    if summing and function == "sum" and not query.conditions:
        rows = frozenset([max(summing)])  # The table's own total is believed over ours.
    numbers = [number for row in sorted(rows) if (number := column.number(row))]
    named = bool(query.conditions) and all(len(each.met) == 1 for each in query.conditions)
    complete = len(numbers) == len(
        meeting(query.conditions, query.grid.rows if query.conditions else rows, perhaps=True)
    )
    if not stated or len({number.kind for number in numbers}) != 1 or column.kind == CLOCK:
        raise Undecided
    if (
        not complete
        or not (query.grid.is_whole or named)
        or any(rows.isdisjoint(c.met) for c in query.conditions)
    ):
        raise Undecided
    if function == "sum":
        numbers = list({number.span: number for number in numbers}.values())  # A merged cell counts once.
    what = f"the {'total' if function == 'sum' else function} of the rows in question{column.under}"
    calculation = Calculation(function, numbers, what, _units(stated, numbers), compute=compute)
    step = calculation.step(query.span(link), stated)
    if step is None or step.evidence is None:
        raise Undecided
    return Finding(
        "total", link, step.op, step.evidence, step.reason, cited_rows(query.conditions, rows), step.computed
    )


def measure_of(query: Query, cue: Link) -> tuple[Link, Link]:
    """The name of the column that is added up, and the figure that is claimed for it."""
    names = [
        n
        for n in query.left("name")
        if len(n.columns) == 1 and n.columns[0].kind and not query.is_row_noun(n)
    ]
    following = query.beside(cue, 1, [*FILLERS, "amount"])
    name = min(names, key=lambda each: (each is not following, abs(each.start - cue.start)), default=None)
    amounts = [a for a in query.left("amount") if (number := query.number(a)) and number.kind != "ordinal"]
    if name is None or not amounts:
        raise Undecided
    beside = (query.beside(name, -1, ["total"]), query.beside(name, 1, FILLERS), query.beside(cue, 1, ["of"]))
    return name, next((each for each in beside if each and each in amounts), amounts[-1])


def _units(stated: Number, numbers: Sequence[Number]) -> list[Fraction]:
    """The size of the claim's unit among each cell's, and then among its own."""
    sizes = []
    for number in numbers:
        if (value := in_unit_of(stated, number)) is None:
            raise Undecided
        sizes.append(number.value / value if value else Fraction(1))
    return [*sizes, stated.written.unit]


def share(query: Query, link: Link, name: Link) -> Finding:
    """ "Graz has 52% of the employees"."""
    column, stated, grid = name.columns[0], query.number(link), query.grid
    query.take(link)
    query.name(name, column)
    finish(query, "total", "all")
    rows = meeting(query.conditions, grid.rows)
    numbers = [number for row in [*rows, *sorted(grid.rows - rows)] if (number := column.number(row))]
    if not stated or len(query.conditions) != 1 or len(rows) != 1 or not grid.is_whole:
        raise Undecided
    if (
        len(numbers) != len(grid.rows)
        or len({n.kind for n in numbers}) > 1
        or column.kind in (PERCENT, CLOCK)
    ):
        raise Undecided
    step = Calculation("share-of-sum", numbers, f"its share of the total{column.under}").step(
        query.span(link), stated
    )
    if step is None:
        raise Undecided
    cited = cited_rows(query.conditions, rows)
    return Finding("total", link, step.op, numbers[0].span, step.reason, cited, step.computed)
