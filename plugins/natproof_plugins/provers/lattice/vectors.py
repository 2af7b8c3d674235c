"""The encoder's vectors for word pieces, gathered into one for each token of the claim and the evidence."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from natproof import Sentence, Token
from natproof_plugins.models.encoder import Encoded, Floats
from natproof_plugins.provers.lattice.phrases import Phrase
from natproof_plugins.provers.lattice.wording import Wording

# Of the encoder's layers that are kept, the lower ones tell best which words correspond, and the upper
# ones whether they agree.
ALIGNING_LAYERS = slice(0, 2)
JUDGING_LAYERS = slice(1, None)
# Of the evidence word that a claim word is linked to, the head reads this one.
LINKED_LAYER = -2


@dataclass
class Side:
    """The tokens of some sentences, numbered straight through. `vectors` is tokens × layers × width."""

    sentences: list[Sentence]
    vectors: Floats

    @classmethod
    def of(cls, wording: Wording, encoded: Encoded, side: int) -> Side:
        sizes = [len(sentence.tokens) for sentence in wording.sentences]
        owners = np.repeat(np.arange(len(sizes)), sizes)
        bounds = np.array([(t.start, t.end) for s in wording.sentences for t in s.tokens]).reshape(-1, 2)
        pieces = np.flatnonzero((encoded.sides == side) & (encoded.offsets[:, 1] > encoded.offsets[:, 0]))
        # A piece may begin with the space before its word, so its last character says where it is from.
        owner, start, end = np.array(wording.origins).reshape(-1, 3)[encoded.offsets[pieces, 1] - 1].T
        overlap = (owners[:, None] == owner) & (bounds[:, :1] < end) & (start < bounds[:, 1:])
        weights = (overlap / np.maximum(overlap.sum(1, keepdims=True), 1)).astype(np.float32)
        return cls(wording.sentences, np.tensordot(weights, encoded.states[pieces], 1))

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for sentence in self.sentences for token in sentence.tokens]

    @cached_property
    def owners(self) -> NDArray[np.int64]:
        """The index of each token's sentence."""
        return np.repeat(np.arange(len(self.sentences)), [len(s.tokens) for s in self.sentences])

    @cached_property
    def firsts(self) -> dict[Sentence, int]:
        starts = np.cumsum([0, *(len(sentence.tokens) for sentence in self.sentences)])
        return dict(zip(self.sentences, starts.tolist(), strict=False))

    @cached_property
    def parents(self) -> NDArray[np.int64]:
        """The number of each token's head; -1 for a root."""
        firsts = self.firsts.items()
        return np.array([t.head + first * (t.head >= 0) for s, first in firsts for t in s.tokens], np.int64)

    def content(self, phrase: Phrase) -> list[int]:
        return [self.firsts[phrase.sentence] + at for at in phrase.content]

    def inside(self, phrase: Phrase) -> slice:
        return slice(self.firsts[phrase.sentence] + phrase.start, self.firsts[phrase.sentence] + phrase.end)


def cosines(claim: Side, evidence: Side) -> Floats:
    """Layers × claim tokens × evidence tokens. What all of a pass's vectors share is taken out first."""
    both = np.concatenate([side.vectors[:, ALIGNING_LAYERS] for side in (claim, evidence)])
    both = (both - 0.5 * both.mean(0)).transpose(1, 0, 2)
    both /= np.maximum(np.linalg.norm(both, axis=2, keepdims=True), 1e-6)
    size = len(claim.vectors)
    found: Floats = both[:, :size] @ both[:, size:].transpose(0, 2, 1)
    return found
