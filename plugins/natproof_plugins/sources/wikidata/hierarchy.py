"""Which paths between two items count, and what they say."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from natproof import NatOp, Relation
from natproof_kb.wikidata.facts import Graph
from natproof_kb.wikidata.paths import START, Edge, Grammar, Path, Paths
from natproof_plugins.sources.wikidata.linking import DOUBTFUL, Link
from natproof_plugins.sources.wikidata.properties import DIRECT, IN, IS_A, KIND_OF, PART, Property
from natproof_plugins.sources.wikidata.vocabulary import FORMER, INSIDE, INSTANCE_OF, PART_OF, SUBCLASS_OF

CLASS, WHOLE, MIXED = "class", "whole", "mixed"
_SOUND = {
    START: {IS_A: CLASS, KIND_OF: CLASS, IN: WHOLE, PART: WHOLE},
    CLASS: {KIND_OF: CLASS},
    WHOLE: {IN: WHOLE, PART: WHOLE},
}
"""For each state, the readings that may come next, and the state after each."""
_EXCLUSIVE_PLACES = (17, 30, 131)
"""Country, continent and region. An item with several is only partly in each, as France is in Africa."""
_UNFRAMED = 0.6


def grammar(table: Mapping[int, Property], *, paper: bool) -> Grammar:
    upward = {prop: row.reading for prop, row in table.items() if row.op is NatOp.SPECIFIC}
    moves = {
        state: {prop: after[reading] for prop, reading in upward.items() if reading in after}
        for state, after in _SOUND.items()
    }
    moves[START] = dict.fromkeys(upward, DIRECT) | moves[START]
    if paper:
        mixed = {prop: MIXED for prop in (INSTANCE_OF, SUBCLASS_OF, PART_OF) if prop in upward}
        return {START: moves[START] | mixed, MIXED: mixed}
    return moves


class Hierarchy:
    def __init__(self, graph: Graph, table: Mapping[int, Property], paths: Paths) -> None:
        self._graph = graph
        self._table = table
        self._paths = paths

    def relations(self, first: Link, second: Link) -> Iterator[Relation]:
        """How `first` stands to `second`, by a path or a statement that starts at `first`."""
        if path := self._paths.best(first.item, second.item, self._states(first, second), self._trust):
            yield Relation(NatOp.SPECIFIC, self._show(path), path.trust)
        for prop, value in self._graph.items[first.item].statements:
            if value == second.item and (row := self._table[prop]).op is not NatOp.SPECIFIC:
                state = WHOLE if row.reading in (IN, PART) else DIRECT
                if fit := self._states(second, first).get(state):
                    path = Path([Edge(first.item, prop, value)], row.confidence * fit)
                    yield Relation(row.op, self._show(path), path.trust)

    def _states(self, specific: Link, general: Link) -> dict[str, float]:
        """The kinds of path that fit the words around the two names, and how well."""
        if specific.frame != general.frame:
            inside = general.frame == INSIDE and not specific.frame
            return {WHOLE: _UNFRAMED} if inside else {}
        states = {CLASS: 1.0, DIRECT: 1.0, MIXED: 1.0}
        if general.frame:
            states[WHOLE] = 1.0
        return states

    def _trust(self, edge: Edge) -> float:
        confidence = self._table[edge.prop].confidence
        if edge.prop not in _EXCLUSIVE_PLACES or len(places := self._graph.values(edge.item, edge.prop)) == 1:
            return confidence
        loaded = self._graph.items.load(places)
        self._graph.items.load(kind for place in loaded for kind in self._graph.values(place, INSTANCE_OF))
        present = [place for place in places if not FORMER.has_class_of(self._graph, place)]
        whole = edge.value in present and all(self._nested(edge.value, place) for place in present)
        return confidence if whole else confidence * DOUBTFUL

    def _nested(self, one: int, other: int) -> bool:
        """A town may be listed both in its county and in its state."""
        return one == other or one in self._paths.above(other) or other in self._paths.above(one)

    def _show(self, path: Path) -> str:
        steps = (f" → {self._table[edge.prop].label} → {self._graph.show(edge.value)}" for edge in path.edges)
        return self._graph.show(path.edges[0].item) + "".join(steps)
