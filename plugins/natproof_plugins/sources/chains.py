"""Chains the links of a glossary or an ontology: kinds, exclusions, covers and places."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Generic, TypeVar

from natproof import NatOp, Relation, Source

Why = TypeVar("Why")

INSIDE = "@"
"""The kind of a link from a part to its whole. Any other link's kind is an operator."""
_LONGEST_CHAIN_SHOWN = 6
_PLACE = re.compile(r"(?:in|inside|within) (.{1,200})", re.IGNORECASE)

Links = Mapping[str, Sequence[tuple[str, Why]]]
"""A term's links by their kind: the term at the other end, and the row or statement that says so."""
Reached = Mapping[str, tuple[str, Why] | None]
"""Each term that a walk came to, with the term before it and what links them."""


class Chains(Generic[Why]):
    """`covers` says that some link is a cover or a negation. Looking for one walks down, which is costly."""

    def __init__(self, links: Callable[[str], Links[Why]], *, covers: bool = False) -> None:
        self._links = links
        self._covers = covers
        self.above = lru_cache(maxsize=1024)(partial(self.walk, "=<"))
        self.below = lru_cache(maxsize=64)(partial(self.walk, "=>"))
        self._around = lru_cache(maxsize=1024)(partial(self.walk, "=<" + INSIDE))

    def relation(self, claim: str, evidence: str, origin: str) -> Relation | None:
        """How the evidence's term stands to the claim's. The reason names the `origin` and each link."""
        found = self.derive(claim, evidence) or self._independent(claim, evidence)
        plain = Relation(found[0], f"{origin}: {listed(found[1]) or 'forms of one term'}") if found else None
        if plain and plain.op in "=<>":
            return plain
        for op, part, whole in ((NatOp.SPECIFIC, evidence, claim), (NatOp.GENERAL, claim, evidence)):
            if whole in (around := self._around(part)):
                reason = f"{origin}: {listed(path(around, whole))}"
                return Relation(op, reason, places_only=True, otherwise=plain)
        return plain

    def derive(self, claim: str, evidence: str) -> tuple[NatOp, list[Why]] | None:
        mine, theirs = self.above(evidence), self.above(claim)
        if claim in mine:
            return NatOp.EQUIVALENT if evidence in theirs else NatOp.SPECIFIC, path(mine, claim)
        if evidence in theirs:
            return NatOp.GENERAL, path(theirs, evidence)
        apart = self._bridge(mine, "|!", theirs)
        cover = self._covers and self._bridge(self.below(evidence), "u!", self.below(claim))
        if apart:
            return NatOp.NEGATION if cover else NatOp.ALTERNATION, apart
        return (NatOp.COVER, cover) if cover else None

    def walk(self, kinds: str, start: str) -> Reached[Why]:
        reached: dict[str, tuple[str, Why] | None] = {start: None}
        queue = [start]
        for term in queue:
            for other, why in self._from(term, kinds):
                if other not in reached:
                    reached[other] = term, why
                    queue.append(other)
        return reached

    def _from(self, term: str, kinds: str) -> Iterator[tuple[str, Why]]:
        links = self._links(term)
        return (link for kind in kinds for link in links.get(kind, ()))

    def _independent(self, claim: str, evidence: str) -> tuple[NatOp, list[Why]] | None:
        stated = self._bridge({evidence: None}, "#", {claim: None})
        return (NatOp.INDEPENDENT, stated) if stated else None

    def _bridge(self, mine: Reached[Why], kinds: str, theirs: Reached[Why]) -> list[Why] | None:
        """The links from one walk's start to the other's, across a link of one of the `kinds`."""
        for term in mine:
            for other, why in self._from(term, kinds):
                if other in theirs:
                    return [*path(mine, term), why, *path(theirs, other)[::-1]]
        return None


def as_places(source: Source, claim: str, evidence: str) -> Relation | None:
    """The link of a part to its whole, for two phrases such as "in the nucleus" and "in the nucleoplasm"."""
    mine, theirs = _PLACE.fullmatch(claim), _PLACE.fullmatch(evidence)
    relation = source.relate(mine[1], theirs[1]) if mine and theirs else None
    return replace(relation, otherwise=None) if relation and relation.places_only else None


def path(reached: Reached[Why], term: str) -> list[Why]:
    links = []
    while step := reached[term]:
        term, why = step
        links.append(why)
    return links[::-1]


def listed(links: Sequence[object]) -> str:
    shown = list(map(str, links))
    if len(shown) > _LONGEST_CHAIN_SHOWN:
        shown[_LONGEST_CHAIN_SHOWN - 2 : -1] = [f"{len(shown) - _LONGEST_CHAIN_SHOWN + 1} more links"]
    return "; ".join(shown)
