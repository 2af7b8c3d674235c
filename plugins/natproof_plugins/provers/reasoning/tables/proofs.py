"""Asks the tables of the evidence about a claim, and writes what one finds as steps."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from natproof import Mutation, NatOp, Problem, Record, Sentence, Table
from natproof.toolkit import extras_of
from natproof_plugins.provers.derivations import Derivation
from natproof_plugins.provers.reasoning.numbers import PERCENT
from natproof_plugins.provers.reasoning.steps import cover, same
from natproof_plugins.provers.reasoning.tables import aggregates, lookups, orderings
from natproof_plugins.provers.reasoning.tables.conditions import meeting
from natproof_plugins.provers.reasoning.tables.grid import Grid, grid_of
from natproof_plugins.provers.reasoning.tables.links import Link
from natproof_plugins.provers.reasoning.tables.query import SOURCE, Query, Undecided, only, require

_MOST_TABLES, _MOST_WORDS, _MOST_UNKNOWN = 4, 80, 2


def ask_tables(problem: Problem) -> tuple[list[Mutation], list[Derivation]]:
    """The steps that bind a model, and a derivation from each table that explains every word of the claim.

    What a table seems to deny, were its unknown words ignored, is left open, unless running text has it too.
    """
    steps, derivations = [], []
    prose = [unit.terms for unit in problem.evidence if unit.kind not in ("cell", "value")]
    for query in _queries(problem):
        unknown = query.left("unknown")
        query.take(*unknown[:_MOST_UNKNOWN])
        with suppress(Undecided):
            step = _operate(query)
            sound = query.exact and not unknown and step.op is not NatOp.INDEPENDENT
            derivations += [] if unknown else [Derivation(_steps(query, step), sound)]
            terms = frozenset(extras_of(problem.claim.analyzer).terms(step.claim.text if step.claim else ""))
            if step.op in (NatOp.EQUIVALENT, NatOp.SPECIFIC):
                steps += [step] if step.computed and not unknown else []
            elif not any(terms and terms <= each for each in prose):
                steps.append(step if sound else replace(step, op=NatOp.INDEPENDENT))
    # Another table may give what this one denies.
    supported = any(derivation.state == "S" for derivation in derivations)
    return [step for step in steps if not supported or step.op in "=<"][:1], derivations


def _queries(problem: Problem) -> Iterator[Query]:
    firsts: dict[Table | Record, Sentence] = {}
    asks = len(problem.claim.text.split()) <= _MOST_WORDS and not problem.claim.text.endswith("?")
    for unit in problem.ranked if asks else ():
        if unit.record and len(firsts) < _MOST_TABLES:
            firsts.setdefault(unit.record.table or unit.record, unit)
    grids = {unit: grid for source, unit in firsts.items() if (grid := grid_of(source))}
    for unit, grid in grids.items():
        origin = problem.passages[unit.passage or 0].origin
        excerpt = origin is not None and origin.sentence is not None
        cut = excerpt or any(
            _continues(problem, grid, other) for other in grids.values() if other is not grid
        )
        yield Query(problem, replace(grid, is_whole=False) if cut else grid)


def _continues(problem: Problem, grid: Grid, other: Grid) -> bool:
    """Whether two tables may be parts of one: they have the same heads, and the claim does not pick one."""
    ours, theirs = (frozenset().union(*(sentence.terms for sentence in each.scope)) for each in (grid, other))
    same_heads = [column.name for column in grid.columns] == [column.name for column in other.columns]
    return same_heads and problem.claim.terms.isdisjoint(ours - theirs)


def _operate(query: Query) -> Mutation:
    """Chooses the operation that the claim's words ask for. Raises `Undecided` unless that settles it."""
    require(not query.left("unknown"))
    query.bind_values()
    for link in query.left("amount"):
        # The 6 of "4 of the 6 games" and "all 6 games", where the table has six rows.
        number, before = query.number(link), query.text(query.beside(link, -1, ["the"]))
        whole = number and number.value == len(query.grid.rows) and before in ("of", "out of", "all")
        query.take(link if whole and query.grid.is_whole and aggregates.counts(query, link) else None)
    if cues := query.left("rise", "fall"):
        return aggregates.change(query, only(cues))
    if cues := query.left("degree", "same"):
        pivot = _pivot(query, only(cues))
        return orderings.comparison(query, cues[0], pivot) if pivot else orderings.superlative(query, cues[0])
    for link in query.left("amount", "majority"):
        if aggregates.counts(query, link):
            return aggregates.count(query, link)
        number = query.number(link)
        if number and number.kind == PERCENT and query.text(query.beside(link, 1)) == "of":
            return aggregates.total(query, link)
    several = len(meeting(query.conditions, query.grid.rows)) > 1
    if cues := query.left("function") or query.left("mean") or (query.left("total") if several else []):
        return aggregates.total(query, cues[0])
    if cues := query.left("not", "no", "only", "all"):
        operation = {"only": lookups.exclusive, "all": lookups.universal}.get(only(cues).role, lookups.denial)
        return operation(query, cues[0])
    return lookups.lookup(query)


def _pivot(query: Query, cue: Link) -> Link | None:
    """The word that opens the other side of a comparison. A superlative has none."""
    first = query.text(cue).split()[0]
    if first.endswith(("st", "imum")):
        return None
    pivots = query.left("as") or query.left("and") if first in ("same", "as") else query.left("than")
    return cue if first in ("before", "after") else only(pivots)


def _steps(query: Query, found: Mutation) -> list[Mutation]:
    """A step for each link that cites something."""
    steps = {
        link: same(query.span(link), link.cited, SOURCE, "the table stands under these words")
        for link in query.links
        if link.cited
    }
    for link, column in query.named.items():
        for head in column.heads[-1:] if link.role == "name" else ():
            steps[link] = same(query.span(link), head.span(), SOURCE, "a column's head")
    for condition, row in query.cited.items():
        if holder := condition.met.get(row):
            op = NatOp.EQUIVALENT if condition.exact else NatOp.SPECIFIC
            steps[condition.link] = Mutation(
                query.span(condition.link), holder.span(row), op, SOURCE, f"a cell{holder.under}"
            )
    kept = [step for step in steps.values() if step.claim != found.claim]
    uncited = [
        column.heads[-1].span()
        for link, column in query.named.items()
        if column.heads and query.span(link) == found.claim
    ]
    return cover(query.problem.claim, [*kept, found], uncited)
