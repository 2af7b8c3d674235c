"""Reads `vocabulary.toml`."""

from __future__ import annotations

import re
import tomllib
from importlib import resources

from natproof_kb.wikidata.facts import Graph

INSTANCE_OF, SUBCLASS_OF, PART_OF = 31, 279, 361
INSIDE = "inside"
"""The frame of "in" and "part of"."""

_TABLES = tomllib.loads((resources.files(__package__) / "vocabulary.toml").read_text(encoding="utf-8"))
FUNCTION_WORDS = frozenset(_TABLES["function_words"].split())
GENDERED = re.compile(_TABLES["gendered"])
PLURALS: list[list[str]] = _TABLES["plurals"]
FRAMES: dict[str, str] = {words: frame for frame, listed in _TABLES["frames"].items() for words in listed}


class Group:
    def __init__(self, name: str) -> None:
        self._items = frozenset(_TABLES["groups"][name]["items"])
        self._labels = re.compile(_TABLES["groups"][name]["labels"])

    def has(self, graph: Graph, item: int) -> bool:
        return item in self._items or bool(self._labels.fullmatch(graph.items[item].label))

    def has_class_of(self, graph: Graph, item: int) -> bool:
        return any(self.has(graph, kind) for kind in graph.items.load(graph.values(item, INSTANCE_OF)))

    def covers(self, graph: Graph, item: int) -> bool:
        """Whether the item is in the group or an instance of one of its numbered items. Loads no class."""
        return self.has(graph, item) or not self._items.isdisjoint(graph.values(item, INSTANCE_OF))


INTERNAL, HUB, OVERLAPPING, PERSON, FORMER = map(
    Group, ("internal", "hub", "overlapping", "person", "former")
)
