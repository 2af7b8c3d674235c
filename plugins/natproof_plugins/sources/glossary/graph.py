"""Links a glossary's rows, and finds those that contradict each other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from natproof_plugins.sources.chains import INSIDE, Chains, path
from natproof_plugins.sources.glossary.facts import Fact


class Graph:
    def __init__(self, facts: Sequence[Fact], term: Callable[[str], str]) -> None:
        self._rows = [
            (term(f.second), "<", term(f.first), f)
            if f.kind == ">"
            else (term(f.first), f.kind, term(f.second), f)
            for f in facts
        ]
        links: defaultdict[str, dict[str, list[tuple[str, Fact]]]] = defaultdict(dict)
        for one, kind, other, fact in self._rows:
            links[one].setdefault(kind, []).append((other, fact))
            if kind != INSIDE:
                links[other].setdefault(">" if kind == "<" else kind, []).append((one, fact))
        self.chains = Chains(links.__getitem__, covers=any(fact.kind in "u!" for fact in facts))

    def conflicts(self) -> list[list[Fact]]:
        """Sets of rows that cannot all be true. Without all of these rows, the rest can be."""
        circling, doubted, found = self._circling(), set[Fact](), []
        for one, kind, other, fact in self._rows:
            if fact not in doubted and (kind != "<" or one in circling):
                against = self._against(one, kind, other)
                if against is not None:
                    found.append([fact, *against])
                    doubted.update(against)
        return found

    def _against(self, one: str, kind: str, other: str) -> list[Fact] | None:
        """The rows that show a row to be false."""
        if kind == "<":
            return path(above, one) if one in (above := self.chains.above(other)) else None
        if kind in "|!":
            few, many = sorted((self.chains.below(one), self.chains.below(other)), key=len)
            return next(([*path(few, both), *path(many, both)] for both in few if both in many), None)
        derived = self.chains.derive(one, other) if kind in "#u" else None
        return derived[1] if derived and derived[0] != kind else None

    def _circling(self) -> set[str]:
        """The terms from which "is a" leads into a circle. Peeling off the others keeps the check linear."""
        kinds = [(one, other) for one, kind, other, _ in self._rows if kind == "<"]
        group: dict[str, str] = {}
        for term in (term for pair in kinds for term in pair):
            if term not in group:
                group |= dict.fromkeys(self.chains.walk("=", term), term)
        parents, children = dict.fromkeys(group.values(), 0), defaultdict(list)
        for one, other in kinds:
            parents[group[one]] += 1
            children[group[other]].append(group[one])
        peeled = [term for term, count in parents.items() if not count]
        for term in peeled:
            for child in children[term]:
                parents[child] -= 1
                if not parents[child]:
                    peeled.append(child)
        return {term for term, head in group.items() if parents[head]}
