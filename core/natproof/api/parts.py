"""The three parts of a proof generator such as `qa`. A plugin can replace any one of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from natproof.api.analysis import Sentence
from natproof.api.problem import Problem
from natproof.api.sources import Relation
from natproof.logic.proof import Span, Usage


class Pair(NamedTuple):
    """Tokens `start` to `end` (exclusive) of the claim, and the span of the evidence that answers them.

    A proof is made of pairs that have the same `unit`, an evidence sentence. `phrases` is what the judge
    reads for the claim and for the evidence, if that is more than their text, as where a pronoun is resolved.
    """

    start: int
    end: int
    evidence: Span
    unit: Sentence
    phrases: tuple[str, str] | None = None


class Judged(NamedTuple):
    """For each pair that was asked about, the relations that may hold, each with its probability."""

    relations: Sequence[Sequence[Relation]]
    usage: Usage | None = None


class Chunker(Protocol):
    def chunk(self, claim: Sentence) -> Sequence[range]:
        """The smallest runs of tokens that a step may have. They cover the claim, in order."""


class Aligner(Protocol):
    def align(self, problem: Problem, chunks: Sequence[range]) -> Iterable[Pair]:
        """Pairs for single chunks and for runs of them. They may overlap, and the search chooses."""


class Judge(Protocol):
    def judge(self, phrases: Sequence[tuple[str, str]]) -> Judged:
        """Relates each claim phrase to its evidence phrase, out of context. A call is about one claim."""
