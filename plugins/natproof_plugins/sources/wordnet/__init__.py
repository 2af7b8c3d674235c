"""The `wordnet` source: synonyms, kinds, antonyms, derived forms, and families that exclude each other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from natproof import InputError, Progress, Relation
from natproof.toolkit import draft_folder
from natproof_kb.wordnet.index import FORMAT, Index
from natproof_plugins.sources.stored import Stored, reported
from natproof_plugins.sources.wordnet import shipped
from natproof_plugins.sources.wordnet.entries import CACHED, Entries
from natproof_plugins.sources.wordnet.hierarchy import Hierarchy
from natproof_plugins.sources.wordnet.relations import Rules

# No entry is longer, and the caches should not hold whole documents.
_LONGEST_PHRASE = 80


class WordNet(Stored):
    """Synonyms, hypernyms, antonyms and derived forms, weighed by how common each sense is."""

    FORMAT = FORMAT

    def __init__(self, location: str | Path = shipped.INDEX) -> None:
        with reported():
            index = Index(location)
        tables = shipped.tables()
        hierarchy = Hierarchy(index, tables)
        self._entry = lru_cache(maxsize=CACHED)(Entries(index, hierarchy, tables).find)
        self._rules = Rules(index, hierarchy, tables)

    def relate(self, claim: str, evidence: str) -> Relation | None:
        if len(claim) > _LONGEST_PHRASE or len(evidence) > _LONGEST_PHRASE:
            return None
        if (one := self._entry(claim)) is None or (other := self._entry(evidence)) is None:
            return None
        return self._rules.relate(one, other)

    @staticmethod
    def build(inputs: Sequence[Path], output: Path, *, progress: Progress) -> Mapping[str, object]:
        """Compile a WordNet database: the folder that holds data.noun, or an nltk_data folder."""
        from natproof_kb.wordnet.compiler import compile_index  # It imports nltk, which takes a second.

        if len(inputs) != 1:
            raise InputError(f"wordnet is built from one folder, not from {len(inputs)} paths")
        with reported(), draft_folder(output) as workspace:
            return compile_index(Path(inputs[0]), Path(output), progress, workspace)
