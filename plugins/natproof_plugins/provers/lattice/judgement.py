"""The one set of scores that gives both the verdict and the proof."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from natproof import Mutation, Verdict
from natproof_plugins.provers.lattice.constraints import Stance, can_contradict, can_support, computed_stance
from natproof_plugins.provers.lattice.head import CONTRADICTED, FIRST_OPEN, FURTHER_OPEN, Head
from natproof_plugins.provers.lattice.reading import Reading

_SUREST = 1e-4


@dataclass
class Judgement:
    """`first` and `further` are phrases × stances: before any phrase is left open, and after one is.

    `computed` has for each phrase the steps that arithmetic makes of its figures.
    """

    reading: Reading
    first: NDArray[np.float64]
    further: NDArray[np.float64]
    computed: Sequence[Sequence[Mutation]]

    @classmethod
    def of(cls, reading: Reading, head: Head, figures: Sequence[Mutation] = ()) -> Judgement:
        """A stance that logic forbids a phrase leaves it open."""
        spans = [found.nearest.claim.span for found in reading.counterparts]
        computed = [
            [f for f in figures if f.claim and f.claim.start < s.end and s.start < f.claim.end] for s in spans
        ]
        stances = [computed_stance(steps) for steps in computed]
        scores = head.score(reading, np.array([stance is Stance.SUPPORTS for stance in stances]))
        tables = np.zeros((2, len(spans), len(Stance)))
        for at, (found, stance) in enumerate(zip(reading.counterparts, stances, strict=True)):
            if stance in (Stance.SUPPORTS, Stance.CONTRADICTS):
                tables[:, at, stance] = 1
                continue
            contradicted = scores[at, CONTRADICTED]
            supported = (1 - contradicted) * (1 - scores[at, [FIRST_OPEN, FURTHER_OPEN]])
            tables[:, at, Stance.SUPPORTS] = supported * (stance is None and can_support(found, reading))
            tables[:, at, Stance.CONTRADICTS] = contradicted * can_contradict(found)
            tables[:, at, Stance.LEAVES_OPEN] = (1 - tables[:, at].sum(1)).clip(0, 1)
        return cls(reading, tables[0], tables[1], computed)

    def doubted(self, other: float) -> Judgement:
        """With its support moved halfway, in log odds, to a lower one. Each phrase keeps its share."""
        supports = np.clip([self.support, other], _SUREST, 1 - _SUREST)
        support = 1 / (1 + math.sqrt(np.prod((1 - supports) / supports)))
        if self.support == 1 or support >= self.support:
            return self
        first = self.first.copy()
        first[:, Stance.SUPPORTS] **= math.log(support) / math.log(self.support)
        first[:, Stance.LEAVES_OPEN] += self.first[:, Stance.SUPPORTS] - first[:, Stance.SUPPORTS]
        return replace(self, first=first)

    @cached_property
    def verdicts(self) -> dict[Verdict, float]:
        """The probability of all the proofs of each verdict together.

        A proof supports if every phrase is supported, and refutes if any is contradicted.
        """
        supported = float(self.first[:, Stance.SUPPORTS].prod())
        unrefuted = float((1 - self.first[:, Stance.CONTRADICTS]).prod())
        unsettled = max(0.0, unrefuted - supported)
        return {
            Verdict.SUPPORTS: supported,
            Verdict.REFUTES: 1 - unrefuted,
            Verdict.NOT_ENOUGH_INFO: unsettled,
        }

    @property
    def verdict(self) -> Verdict:
        """SUPPORTS and REFUTES each need even odds."""
        return next((each for each, odds in self.verdicts.items() if odds >= 0.5), Verdict.NOT_ENOUGH_INFO)

    @property
    def support(self) -> float:
        return self.verdicts[Verdict.SUPPORTS]
