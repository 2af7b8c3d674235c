"""The source `ontology:FILE`: OBO, OWL or SKOS as it is published, or a store compiled from it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from natproof import NatOp, Progress, Relation
from natproof.toolkit import draft_folder
from natproof_kb.ontology import local
from natproof_kb.ontology.statements import Says
from natproof_plugins.sources.chains import INSIDE, Chains, Links, as_places
from natproof_plugins.sources.spelling import Speller
from natproof_plugins.sources.stored import Stored, reported

_KINDS = {Says.IS_A: "<", Says.SAME_AS: "=", Says.DISJOINT: "|", Says.PART_OF: INSIDE}
_ARTICLE = re.compile(r"^\s*(an?|the)\s+", re.IGNORECASE)
_MAX_PHRASE_CHARS = 400
_MOST_MEANINGS = 8


class Ontology(Stored):
    """An OBO, OWL or SKOS file, or a store that `natproof kb build ontology` made."""

    FORMAT = local.FORMAT

    def __init__(self, location: str | Path) -> None:
        self._name = Path(location).name
        self._speller = Speller()
        with reported():
            self._concepts = local.Concepts(location, partial(_keys, self._speller))
        self._meanings = lru_cache(maxsize=8192)(self._look_up)
        self._chains = Chains(lru_cache(maxsize=8192)(self._links))

    def knows(self, phrase: str) -> bool:
        return bool(self._meanings(phrase))

    def relate(self, claim: str, evidence: str) -> Relation | None:
        """A name that several concepts bear gives an answer only if it holds of each of them."""
        wanted, given = self._meanings(claim), self._meanings(evidence)
        if not (wanted and given):
            return as_places(self, claim, evidence)
        if max(len(wanted), len(given)) > _MOST_MEANINGS:
            return None
        with reported():
            if len(wanted) == 1 and wanted == given:
                return Relation(NatOp.EQUIVALENT, f"{self._name}: both are names of {self._show(*wanted)}")
            found = [self._chains.relation(one, other, self._name) for one in wanted for other in given]
        agreed = {each and replace(each, reason="", otherwise=None) for each in found}
        if len(agreed) > 1 or found[0] is None:
            return None
        return found[0] if len(found) == 1 else replace(found[0], otherwise=None)

    def _look_up(self, phrase: str) -> list[str]:
        # A lone surrogate is not printable, and SQLite would refuse it.
        if len(phrase) > _MAX_PHRASE_CHARS or not "".join(phrase.split()).isprintable():
            return []
        keys = _keys(self._speller, phrase)
        capitals = _ARTICLE.sub("", phrase).removesuffix("s").isupper()
        if keys[0] in self._speller.function_words and not capitals:
            return []
        with reported():
            named = (self._concepts.named(key, capitals=capitals) for key in keys)
            return next(filter(None, named), [])

    def _links(self, concept: str) -> Links[str]:
        links: dict[str, list[tuple[str, str]]] = {}
        for _, says, other in self._concepts.links(concept):
            why = f"{self._show(concept)} {says} {self._show(other)}"
            links.setdefault(_KINDS[says], []).append((other, why))
        return links

    def _show(self, concept: str) -> str:
        """Its label, with its id where that is short, as in "nucleus (GO:0005634)"."""
        label = self._concepts.label(concept)
        return concept if label is None else label if "/" in concept else f"{label} ({concept})"

    @staticmethod
    def build(inputs: Sequence[Path], output: Path, *, progress: Progress) -> Mapping[str, object]:
        """Build a store from OBO, OWL or SKOS files."""
        with reported(), draft_folder(output) as workspace:
            return local.build(inputs, output, partial(_keys, Speller()), progress, workspace)


def _keys(speller: Speller, name: str) -> list[str]:
    return speller.bases(speller.spelling(name), "n")
