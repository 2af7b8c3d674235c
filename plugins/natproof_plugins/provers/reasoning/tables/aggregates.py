"""A figure that several rows give: a count, a total, a mean, a share, a change over the years."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from natproof import Claimed, Computed, Mutation, Operand
from natproof_plugins.provers.reasoning.lists import words_of
from natproof_plugins.provers.reasoning.numbers import (
    COUNT,
    DIAL,
    PERCENT,
    TIME,
    Calculation,
    Number,
    changes,
    judged,
    least_refuting,
    offered,
)
from natproof_plugins.provers.reasoning.tables.conditions import comparable, of_amount
from natproof_plugins.provers.reasoning.tables.grid import Column, words_in
from natproof_plugins.provers.reasoning.tables.links import Link
from natproof_plugins.provers.reasoning.tables.query import SOURCE, Query, Undecided, only, require

_YEAR = re.compile(r"(?<![\d$€£.,])(?:19|20)\d\d(?![\d%]|[.,]\d)")


def settled(*steps: Mutation | None) -> Mutation:
    """The least refuting of the readings that have a result."""
    if (step := least_refuting(steps)) is None:
        raise Undecided
    return replace(step, source=SOURCE)


def cells(column: Column, rows: Iterable[int], stated: Number | None = None) -> list[Number]:
    """Each row's number, of one kind: the claim's, if it has a figure."""
    found = [column.numbers.get(row) for row in rows]
    numbers = [n for each in found if (n := comparable(each, stated) if each and stated else each)]
    require(len(numbers) == len(found) and only(number.kind for number in numbers) not in (DIAL, TIME))
    return numbers


def counts(query: Query, link: Link) -> bool:
    """Whether an amount is a number of rows: "3 plans", "2 of the 5 plans", "twice"."""
    number, noun = (
        query.number(link),
        query.beside(link, 1, ["of", "out of", "the", "different", "total", "amount"]),
    )
    if number is None or query.date(link) or number.written.number.denominator > 1:
        return link.role == "majority"
    return number.kind == "times" or (number.kind in (COUNT, PERCENT) and query.is_row_noun(noun))


def count(query: Query, link: Link) -> Mutation:
    """ "Three players are from Peru", "most of the plans are in Europe"."""
    grid, stated = query.grid, query.number(link)
    query.take(link)
    query.finish("total", "only")
    rows = query.rows(query.conditions)
    # "The 3 plans in Europe" takes the count for granted, and "offices in France" are not all offices.
    said = {form for word in query.words for form in word.forms} | words_of("pointers")
    narrowed = any(
        not w.is_stop and not w.forms & said for each in grid.scope[-1:] for w in words_in(each.wording)
    )
    require(
        grid.is_whole and query.text(query.beside(link, -1)) != "the" and (query.conditions or not narrowed)
    )
    # Rows that repeat a name may be one thing.
    query.exact &= not narrowed and len({grid.labels[row].text for row in rows}) == len(rows)
    claimed = stated.allows(Fraction(1))[0] if stated else Claimed(Fraction(50), None, True)
    if not stated or stated.kind == PERCENT:
        low, high = (
            None if end is None else end * len(grid.rows) / 100 for end in (claimed.low, claimed.high)
        )
        claimed = Claimed(low, high, claimed.strict)
    operands = tuple(Operand(grid.labels[row], Fraction(1)) for row in sorted(rows))
    computed = Computed("count", operands, Fraction(len(rows)), claimed)
    what = f"{len(rows)} of the {len(grid.rows)} rows"
    return settled(judged(query.span(link), operands[0].span, computed, what))


def total(query: Query, cue: Link) -> Mutation:
    """ "The average crowd in May was 9,400", "Graz has 52% of the employees"."""
    figures = [link for link in query.left("amount") if query.number(link) and not query.date(link)]
    require(figures and query.measures())
    name = min(query.measures(), key=lambda each: (bool(each.columns[0].dates), abs(each.start - cue.start)))
    column, link, grid = name.columns[0], cue if cue in figures else figures[-1], query.grid
    query.take(cue, link)
    query.name(name, column)
    query.finish("all", "total")
    rows, stated = sorted(query.rows(query.conditions)), only(filter(None, [query.number(link)]))
    usual = "mean" if cue.role == "mean" else "sum"
    function, compute = offered(query.problem).get(query.text(cue), (usual, None))
    named = bool(query.conditions) and all(len(each.met) == 1 for each in query.conditions)
    require(
        all(each in query.cited for each in query.conditions)
        and (grid.is_whole or (named and link is not cue))
    )
    if link is cue:
        numbers = cells(column, [only(rows), *sorted(grid.rows.difference(rows))])
        require(numbers[0].kind != PERCENT)
        return settled(
            Calculation("share-of-sum", numbers, f"its share{column.under}").step(stated.span, stated)
        )
    own = [
        row for row in grid.summaries if "total" in grid.labels[row].text.lower() and row in column.numbers
    ]
    # The table's own total is believed over ours.
    numbers = cells(
        column, [max(own)] if own and function == "sum" and not query.conditions else rows, stated
    )
    if function == "sum":
        numbers = list({number.span: number for number in numbers}.values())  # A merged cell counts once.
    what = f"the {'total' if function == 'sum' else function} of the rows in question{column.under}"
    units = [stated.written.unit] * (len(numbers) + 1)
    return settled(Calculation(function, numbers, what, units, compute=compute).step(stated.span, stated))


def change(query: Query, cue: Link) -> Mutation:
    """ "Revenue grew 25% in 2024". A figure after "to" is a level, and any other the size of the change."""
    periods = [link for link in query.left("name", "amount") if _YEAR.search(query.span(link).text)]
    amounts = [link for link in query.left("amount") if link not in periods]
    query.take(cue, *periods, *amounts)
    by_year = _by_year(query)
    years = sorted({int(year) for link in periods for year in _YEAR.findall(query.span(link).text)})
    require(len(years) != 1 or "in" in (query.text(query.beside(periods[0], -1)), query.text(periods[0])[:2]))
    years = [years[0] - 1, *years] if len(years) == 1 else years or sorted(by_year)
    require(len(years) == 2 and set(years) <= by_year.keys())
    places, sign = [by_year[year] for year in years], 1 if cue.role == "rise" else -1
    sizes = [link for link in amounts if query.text(query.beside(link, -1)) != "to"]
    for link in (link for link in amounts if link not in sizes):
        level = of_amount(link, only(filter(None, [query.number(link)])), [places[1][0]], query.grid)
        require(places[1][1] in level.met)
        query.cited[level] = places[1][1]
    stated = only(filter(None, map(query.number, sizes))) if sizes else None
    money = stated if stated and stated.kind.isupper() else None
    old, new = (cells(column, [row], money)[0] for column, row in places)
    if stated:
        return settled(*(each.step(stated.span, stated.signed(sign)) for each in changes(stated, old, new)))
    return settled(
        Calculation("difference", [new, old], "the change").step(query.span(cue), beyond_zero(sign))
    )


def beyond_zero(sign: int) -> Claimed:
    return Claimed(Fraction(0) if sign >= 0 else None, Fraction(0) if sign <= 0 else None, bool(sign))


def _by_year(query: Query) -> dict[int, tuple[Column, int]]:
    """The measure's cell for each year, whether the years head columns or name rows."""
    dated = [column for column in query.grid.columns if len(_YEAR.findall(column.name)) == 1]
    if dated:
        query.finish("total", "by", "to")
        row = only(query.rows(query.conditions))
        only(_YEAR.sub("", column.name) for column in dated)
        return {int(_YEAR.findall(column.name)[0]): (column, row) for column in dated}
    name, years = only(query.measures()), only(column for column in query.grid.columns if column.dates)
    query.name(name, name.columns[0])
    query.finish("total", "by", "to")
    rows = sorted(query.rows(query.conditions))
    found = {
        int(year.value): (name.columns[0], row) for row, year in zip(rows, cells(years, rows), strict=True)
    }
    require(len(found) == len(rows))
    return found
