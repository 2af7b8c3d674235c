"""How surely each word of the claim corresponds to each word of the evidence, whether or not they agree."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from natproof import Token
from natproof.toolkit import extras_of
from natproof_plugins.models.encoder import Floats
from natproof_plugins.provers.lattice.facts import TermFact
from natproof_plugins.provers.lattice.phrases import is_content
from natproof_plugins.provers.lattice.vectors import Side, cosines

WEIGHTS = Path(__file__).parent / "weights" / "links.json"
_PREFIX = 4


@cache
def link_weights() -> dict[str, float]:
    """Fitted to people's word alignments by scripts/fit_links.py."""
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8"))["weights"])


class Links:
    """Every matrix is claim tokens × evidence tokens. `strength` is the probability of a link."""

    def __init__(self, claim: Side, evidence: Side, facts: Sequence[TermFact] = ()) -> None:
        self.claim, self.evidence = claim, evidence
        self.cosines = cosines(claim, evidence)
        terms = extras_of(claim.sentences[0].analyzer).terms
        self.same = self._equal(lambda t: t.lemma or t.norm) | self._equal(
            lambda t: (*terms(t.text),) or t.norm
        )
        for fact in facts:
            if fact.replaces and fact.evidence.sentence in evidence.firsts:
                self.same[fact.claim.start : fact.claim.end, evidence.content(fact.evidence)] = True
        self.features = self._features()
        self.scores: Floats = sum(weight * self.features[name] for name, weight in link_weights().items())  # type: ignore[assignment]
        self.strength: Floats = 1 / (1 + np.exp(-self.scores))
        self.best: NDArray[np.int64] = self.scores.argmax(1)
        # For each claim token, the evidence tokens that are the same word.
        self.copies = {at: row.nonzero()[0].tolist() for at, row in enumerate(self.same)}

    def _equal(self, key: Callable[[Token], Hashable]) -> NDArray[np.bool_]:
        numbers: dict[Hashable, int] = {}
        mine, theirs = (
            np.array([numbers.setdefault(key(token), len(numbers)) for token in side.tokens])
            for side in (self.claim, self.evidence)
        )
        return np.asarray(mine[:, None] == theirs)

    def _features(self) -> dict[str, Floats]:
        cosine = self.cosines.mean(0)
        mine, theirs = (np.array(list(map(is_content, s.tokens))) for s in (self.claim, self.evidence))
        near = np.pad(np.maximum(cosine, self.same), ((1, 1), (1, 1)))
        # The padding's last row and column stand for the missing head of a root.
        heads = near[1:, 1:][np.ix_(self.claim.parents, self.evidence.parents)]
        found = {
            "bias": np.ones_like(cosine),
            "lower cosine": self.cosines[0],
            "upper cosine": self.cosines[-1],
            "behind the claim word's nearest": cosine - cosine.max(1, keepdims=True),
            "behind the evidence word's nearest": cosine - cosine.max(0, keepdims=True),
            "same word": self.same,
            "same content word": self.same & mine[:, None],
            "same beginning": self._equal(lambda token: token.norm[:_PREFIX]) & ~self.same,
            "same part of speech": self._equal(lambda token: token.pos),
            "same role": self._equal(lambda token: token.role),
            "content against function word": mine[:, None] != theirs,
            "words before": near[:-2, :-2],
            "words after": near[2:, 2:],
            "heads": heads,
        }
        return {name: np.asarray(value, np.float32) for name, value in found.items()}
