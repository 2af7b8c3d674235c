"""Chooses the units to read, from the engine's ranking. Analysis is most of the cost, so few are parsed."""

from __future__ import annotations

from natproof import Problem, Sentence
from natproof_plugins.provers.symbolic.context import in_context, terms_in_context

_MOST_READ = 3
# A source may relate this many of the claim's terms to other words. Beyond it, more sentences seldom help.
_MOST_LACKING = 1
_MOST_EQUALS = 2
# A value of fewer words than this is looked up, not parsed.
_SHORTEST_STATEMENT = 3


def choices(problem: Problem) -> list[list[Sentence]]:
    """What to try in turn: the best unit with those that complete it, then each of its equals alone."""
    wanted = problem.claim.terms
    units = [unit for unit in problem.ranked if _is_statement(unit)] or problem.ranked[:1]
    shared = {unit: wanted & terms_in_context(unit) for unit in units}
    best = max(units, key=lambda unit: len(shared[unit]))
    others = [unit for unit in units if unit is not best and not _governs(unit, best)]
    chosen, covered = [best], shared[best]
    for unit in others:
        if len(chosen) < _MOST_READ and shared[unit] - covered and not _is_rival(unit, best):
            chosen.append(unit)
            covered |= shared[unit]
    complete = len(wanted - covered) <= _MOST_LACKING
    found = _read(chosen if complete else [best])
    equals = [unit for unit in others if len(shared[unit]) == len(shared[best])][:_MOST_EQUALS]
    for lacking, unit in zip((_MOST_LACKING, 0), equals, strict=False):
        if len(wanted - shared[unit]) <= lacking:
            found += _read([unit])
    return found


def _read(units: list[Sentence]) -> list[list[Sentence]]:
    """Each statement that the first unit makes, with the other units."""
    rest = [in_context(unit)[-1] for unit in units[1:]]
    return [[statement, *rest] for statement in in_context(units[0])]


def _is_statement(unit: Sentence) -> bool:
    if unit.kind in ("cell", "value"):
        return len(unit.text.split(maxsplit=_SHORTEST_STATEMENT)) >= _SHORTEST_STATEMENT
    return True


def _governs(unit: Sentence, other: Sentence) -> bool:
    return any(each.sentence is unit for each in other.context)


def _is_rival(unit: Sentence, best: Sentence) -> bool:
    """Two records of one table are about two things, so neither completes the other."""
    one, other = unit.record, best.record
    return unit.kind != "item" and bool(one and other and one is not other and one.table is other.table)
