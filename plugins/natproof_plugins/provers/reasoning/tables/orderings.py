"""Rows against each other: "the cheapest plan", "17 more employees than Lyon", "the same party as"."""

from __future__ import annotations

from fractions import Fraction

from natproof import Claimed, Mutation
from natproof_plugins.provers.reasoning.numbers import DATE, PERCENT, TIMES, Calculation
from natproof_plugins.provers.reasoning.tables.aggregates import beyond_zero, cells, settled
from natproof_plugins.provers.reasoning.tables.conditions import comparable
from natproof_plugins.provers.reasoning.tables.grid import Column
from natproof_plugins.provers.reasoning.tables.links import Link, degrees
from natproof_plugins.provers.reasoning.tables.query import COPULAS, FILLERS, Query, only, require


def _scale(query: Query, cue: Link) -> tuple[Column, int]:
    """Take up a degree word. The result is its column, and whether it means more of that or less."""

    def sign(column: Column) -> int:
        heads = {form for word in column.words for form in word.forms} | {"date" if column.dates else ""}
        ways = (
            way[head] for way in degrees().get(query.text(cue), ()) for head in sorted(heads & way.keys())
        )
        return 0 if column.is_of("places") else next(ways, 0)

    names = [name for name in query.measures() if sign(name.columns[0])]
    near = [
        name for step in (1, -1) for name in names if name is query.beside(cue, step, (*FILLERS, "total"))
    ]
    name = (near or names)[0] if near or len(names) == 1 else None
    unnamed = "" not in degrees().get(query.text(cue), [{}])[0]
    columns = (each for each in query.grid.columns if unnamed and (each.numbers or each.dates) and sign(each))
    column = name.columns[0] if name else only(columns)
    query.take(cue)
    query.name(name or cue, column)
    return column, sign(column)


def superlative(query: Query, cue: Link) -> Mutation:
    """ "Starter is the second cheapest plan", "the highest crowd in May was 9,400"."""
    before = query.beside(cue, -1)
    ordinal = query.number(before)
    require(query.text(query.beside(before, -1) if ordinal else before) in ("the", "s", "its"))
    require(query.text(query.beside(before, -1)) != "of" and (not ordinal or ordinal.kind == "ordinal"))
    query.take(before if ordinal else None)
    column, sign = _scale(query, cue)
    query.finish()
    # What is said to be first stands before the superlative or, if nothing does, after its verb.
    body = (
        query.split(cue)[0][-1:] or query.split(only(k for k in query.links if query.text(k) in COPULAS))[1]
    )
    rows = sorted(query.rows([each for each in query.conditions if each not in body]))
    link, place = only(body).link, ordinal.value if ordinal else Fraction(1)
    if (stated := query.number(link)) and column in body[0].columns:
        require(place == 1 and query.grid.is_whole)
        numbers, function = cells(column, rows, stated), "largest" if sign > 0 else "smallest"
        units = [stated.written.unit] * (len(rows) + 1)
        return settled(
            Calculation(function, numbers, f"the {function}{column.under}", units).step(stated.span, stated)
        )
    row = only(query.rows(query.conditions))
    numbers = cells(column, [row, *(other for other in rows if other != row)])
    values = [number.value for number in numbers]
    ahead = [value for value in values if sign * value > sign * values[0]]
    require(rows[1:] and (len(ahead) >= place or (query.grid.is_whole and values.count(values[0]) == 1)))
    require(place == 1 or len(set(ahead)) == len(ahead))
    function = "rank" if sign > 0 else "rank-ascending"
    units = [numbers[0].written.unit] * len(rows) + [Fraction(1)]
    calculation = Calculation(function, numbers, f"its place{column.under}", units)
    return settled(calculation.step(query.span(cue), Claimed(place, place)))


def comparison(query: Query, cue: Link, pivot: Link) -> Mutation:
    """ "Graz has 17 more employees than Lyon", "sales were lower in 2025 than in 2024"."""
    gaps = [query.beside(cue, -1), *(query.beside(by, 1) for by in query.left("by"))]
    gap = next((link for link in gaps if query.number(link)), None)
    stated = query.number(gap)
    require(query.text(cue).startswith("as ") == (stated is not None and stated.kind == TIMES))
    query.take(gap, pivot, *query.left("by"))
    if cue.role == "same":
        name = only(link for link in query.left("name") if link is query.beside(cue, 1, ["ignorable"]))
        column, sign = only(name.columns), 0
        query.take(cue)
        query.name(name, column)
    else:
        column, sign = _scale(query, cue)
    after = query.beside(pivot, 1, FILLERS)
    rival = next((name for name in query.measures() if name is after), None)
    query.name(rival, other := rival.columns[0] if rival else column)
    query.finish()
    first, second = query.split(pivot)
    shared = [each for each in first if not any(set(each.columns) & set(c.columns) for c in second)]
    ours, theirs = only(query.rows(first)), only(query.rows([*shared, *second]))
    require((ours, column) != (theirs, other) and ours in column.cells and theirs in other.cells)
    one, two = column.span(ours), other.span(theirs)
    what = f"“{one.text}” against “{two.text}”"
    if column.is_text:
        query.exact &= one.text == two.text
        return query.step(cue, one.text.lower() == two.text.lower(), two, what)
    if ours not in column.numbers and ours in column.dates and theirs in other.dates and sign and not stated:
        days = column.dates[ours], other.dates[theirs]
        require(days[0].kind == days[1].kind == DATE and not days[0].core.meets(days[1].core))
        return query.step(cue, (days[0].core > days[1].core) == (sign > 0), two, what)
    numbers = [*cells(column, [ours]), *cells(other, [theirs])]
    require(numbers[0].kind == numbers[1].kind)
    if not stated:
        return settled(Calculation("difference", numbers, what).step(query.span(cue), beyond_zero(sign)))
    if stated.kind in (PERCENT, TIMES) and stated.kind != numbers[0].kind:
        function = "change" if stated.kind == PERCENT else "ratio"
        return settled(Calculation(function, numbers, what).step(stated.span, stated.signed(sign)))
    numbers = [only(filter(None, [comparable(number, stated)])) for number in numbers]
    calculation = Calculation("difference", numbers, what, [stated.written.unit] * 3)
    return settled(calculation.step(stated.span, stated.signed(sign)))
