"""Whether rows meet conditions: one row, no row, every row, or only one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from natproof import Mutation, NatOp
from natproof_plugins.provers.reasoning.numbers import Calculation
from natproof_plugins.provers.reasoning.tables.conditions import Condition, comparable, meeting, rivals_among
from natproof_plugins.provers.reasoning.tables.links import Link
from natproof_plugins.provers.reasoning.tables.query import COPULAS, Query, only, require


def lookup(query: Query) -> Mutation:
    """ "Leeds opened in 1991 and York in 2003": each group of conditions is met by one row."""
    query.finish("total")
    rows, last = frozenset(query.grid.labels), query.conditions[-1:]
    require(last)
    for group in (groups := _groups(query.conditions)):
        require(len(group) > 1 or len(rows) == 1)
        if not (met := meeting(group, rows)):
            # "Ann and Tom have 23 deals" may add up their rows.
            require(
                not any(query.number(each.link) and each in groups[0] for each in groups[-1])
                or not groups[1:]
            )
            return _missing(query, group)
        # "The North closed 35 deals" may add up its rows, and is only known of one of them.
        query.exact &= not query.number(group[-1].link) or len(meeting(group[:-1], rows)) == 1
        query.cited = dict.fromkeys(group, min(met)) | query.cited
    return _cell_step(query, last[0], query.cited[last[0]], "in the same row")


def _cell_step(query: Query, condition: Condition, row: int, reason: str) -> Mutation:
    """With the sum that converts the cell, if its unit is not the claim's."""
    column = condition.met.get(row) or condition.columns[0]
    require(row in column.cells)
    step = query.step(condition.link, row in condition.met, column.span(row), f"{reason}{column.under}")
    stated = query.number(condition.link)
    cell = comparable(column.numbers[row], stated) if stated and row in column.numbers else None
    # $40.49 may or may not pass for "$40".
    rounded = stated and cell and stated.is_point and not stated.is_hedged and cell.value != stated.value
    query.exact &= not (rounded and row in condition.met)
    if stated and cell and cell.written.unit != stated.written.unit:
        converted = Calculation("sum", [cell], "", [stated.written.unit] * 2).step(stated.span, stated)
        step = replace(step, computed=converted.computed if converted else None)
    return replace(step, op=NatOp.EQUIVALENT) if condition.exact and row in condition.met else step


def _missing(query: Query, group: Sequence[Condition]) -> Mutation:
    """No row meets them all. That refutes the claim if the row that it names first has another value."""
    rows = frozenset(query.grid.labels)
    near = {wrong: meeting([each for each in group if each is not wrong], rows) for wrong in group[::-1]}
    near = {wrong: met for wrong, met in near.items() if met and (query.grid.is_whole or len(met) == 1)}
    require(near and not meeting(group, rows, perhaps=True))
    wrong = min(near, key=lambda each: (each.link.role != "amount", each is group[0]))
    # A text may be one of several that are true, and several rows may add up to a figure.
    query.exact &= wrong.link.role != "value" and len(near[wrong]) == 1
    require(len(near[wrong]) == 1 or not query.number(wrong.link))
    query.cited = dict.fromkeys(group, min(near[wrong])) | query.cited
    return _cell_step(query, wrong, min(near[wrong]), "the row in question has this")


def _groups(conditions: Sequence[Condition]) -> list[list[Condition]]:
    """Rival conditions are dealt out in order. What stands before or after them all holds of each."""
    lists = rivals_among(conditions)
    repeated = [found for found in lists if len(found) > 1]
    require(len(set(map(len, repeated))) < 2)
    groups = [list(group) for group in zip(*repeated, strict=True)] or [[]]
    starts = [each.link.start for group in groups for each in group[:1]] or [0]
    for [each] in (found for found in lists if len(found) == 1):
        inside = starts[0] < each.link.start < starts[-1]
        for group in [groups[sum(start < each.link.start for start in starts) - 1]] if inside else groups:
            group.append(each)
    return groups


def denial(query: Query, cue: Link) -> Mutation:
    """ "Team does not include SSO", "no branch opened in 1990"."""
    query.take(cue)
    query.finish()
    subject, denied = query.split(cue)
    about, met = meeting(subject, query.grid.rows), meeting(query.conditions, query.grid.rows)
    require(about and denied and not query.left("and") and (subject or cue.role == "no" or len(about) == 1))
    require(
        met == about
        or (met and cue.role == "no")
        or not meeting(query.conditions, query.grid.rows, perhaps=True)
    )
    require(met or query.grid.is_whole or len(about) == 1)
    row, column = min(met or about), denied[-1].columns[0]
    query.cited |= dict.fromkeys(query.conditions, row)
    query.exact &= bool(met) or all(each.link.role != "value" for each in denied)
    reason = "this row has what the claim denies" if met else "no row in question has it"
    return query.step(
        cue, not met, column.span(row) if row in column.cells else query.grid.labels[row], reason
    )


def universal(query: Query, cue: Link) -> Mutation:
    """ "All plans in Europe cost more than $10": what follows the last verb is said of the rest."""
    query.take(cue)
    query.finish()
    require(query.is_row_noun(query.beside(cue, 1, ["of", "the", "amount"])) and not query.split(cue)[0])
    verbs = [link for link in query.links if link.role in ("verb", "likely")]
    body = query.split(verbs[-1])[1] if verbs else query.conditions
    require(verbs or len(body) == 1)
    return _every(query, cue, body)


def exclusive(query: Query, cue: Link) -> Mutation:
    """ "Ann is the only player from Peru", "the only player from Peru is Ann", "only Ann is from Peru"."""
    query.take(cue)
    query.finish()
    before, after = query.split(cue)
    if query.text(query.beside(cue, -1)) != "the":
        require(not before)
        return _every(query, cue, after[:1])
    return _every(
        query, cue, before or query.split(only(k for k in query.links if query.text(k) in COPULAS))[1]
    )


def _every(query: Query, cue: Link, body: Sequence[Condition]) -> Mutation:
    """Each row that meets the other conditions meets the `body`."""
    grid = query.grid
    require(body and (cue.role == "all" or len(body) < len(query.conditions)))
    rows = query.rows([each for each in query.conditions if each not in body])
    if against := rows - meeting(body, rows, perhaps=True):
        return query.step(cue, False, grid.labels[min(against)], "this row is an exception")
    require(
        grid.is_whole and query.rows(query.conditions) == rows and all(each in query.cited for each in body)
    )
    return query.step(
        cue, True, grid.labels[min(rows)], f"it holds of each row in question, {len(rows)} in all"
    )
