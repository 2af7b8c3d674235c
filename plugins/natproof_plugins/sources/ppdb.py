"""The source `ppdb:STORE`: the Paraphrase Database's labelled phrase pairs."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from natproof import NatOp, Progress, Relation
from natproof.toolkit import draft_folder
from natproof_kb import ppdb
from natproof_kb.ppdb import Label, Paraphrase, Paraphrases
from natproof_plugins.sources.stored import Stored, reported

# For the pair (evidence, claim). The other labels say only that PPDB knows of no relation.
_READINGS = {
    Label.Unlabelled: (NatOp.EQUIVALENT, '"{0}" is a paraphrase of "{1}"'),
    Label.Equivalence: (NatOp.EQUIVALENT, '"{0}" is equivalent to "{1}"'),
    Label.ForwardEntailment: (NatOp.SPECIFIC, '"{0}" entails "{1}"'),
    Label.ReverseEntailment: (NatOp.GENERAL, '"{1}" entails "{0}"'),
    Label.Exclusion: (NatOp.ALTERNATION, '"{0}" excludes "{1}"'),
}
_ARTICLE = re.compile(r"(?:(an?)|the) (?=.)")
_MAX_PHRASE_CHARS = 200
_MAX_CONFIDENCE = 0.99


class Ppdb(Stored):
    """Pairs that score below `min_score` are ignored."""

    FORMAT = ppdb.FORMAT

    def __init__(self, location: str | Path, *, min_score: float = 3.0) -> None:
        with reported():
            self._pairs = Paraphrases(location)
        self._min_score = min_score

    def relate(self, claim: str, evidence: str) -> Relation | None:
        if max(len(claim), len(evidence)) > _MAX_PHRASE_CHARS:
            return None
        (specific, article, bare), (general, other_article, other_bare) = _forms(evidence), _forms(claim)
        with reported():
            entry = self._pairs.find(specific, general)
            if entry is None and article and article == other_article:
                specific, general = bare, other_bare
                entry = self._pairs.find(specific, general)
        if entry is None or entry.score < self._min_score or entry.label not in _READINGS:
            return None
        op, wording = _READINGS[entry.label]
        reason = f"{wording.format(specific, general)} in PPDB (score {entry.score:.2f})"
        return Relation(op, reason, _confidence(entry))

    @staticmethod
    def build(inputs: Sequence[Path], output: Path, *, progress: Progress) -> Mapping[str, object]:
        """Build a store from PPDB 2.0 or 1.0 lines."""
        with reported(), draft_folder(output) as workspace:
            return ppdb.build(inputs, output, progress, workspace)


@lru_cache(maxsize=8192)
def _forms(phrase: str) -> tuple[str, str, str]:
    """A phrase's key, its article if any, and the key without that."""
    key = ppdb.key(phrase)
    found = _ARTICLE.match(key)
    return (key, "a" if found[1] else "the", key[found.end() :]) if found else (key, "", key)


def _confidence(entry: Paraphrase) -> float:
    """A logistic curve, even at a score of 2.5 and never certain, since a classifier gave the labels."""
    return _MAX_CONFIDENCE * (1 + math.tanh((entry.score - 2.5) * 0.35)) / 2
