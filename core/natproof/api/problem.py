"""What the engine hands to a prover, and the protocols for provers, retrievers and baselines."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from natproof.api.analysis import CONTENT_POS, Sentence
from natproof.api.sources import Selected, Sources
from natproof.logic.automaton import Verdict
from natproof.logic.proof import Passage, Proof

_LONGEST_PHRASE = 5
_LONGEST_TERM = 12

Progress = Callable[[str, int, int | None], None]
"""Reports a long job: its name, how much is done, and the total if that is known."""


@dataclass(frozen=True, slots=True)
class Problem:
    """One sentence of a claim, the evidence sentences that bear on it, in order, and the sources.

    There is at least one evidence sentence, and the claim has at least one word. `relevance` has the
    sentences best first, each with the share of the claim that it adds to those before it. `vocabulary` has
    the search terms of all the evidence, left out or not.
    """

    claim: Sentence
    evidence: tuple[Sentence, ...]
    passages: tuple[Passage, ...]
    sources: Sources
    relevance: Mapping[Sentence, float] = field(default_factory=dict, compare=False)
    vocabulary: frozenset[str] = frozenset()

    @property
    def ranked(self) -> list[Sentence]:
        """The evidence, best first. The order in which the user gave it decides nothing."""
        known = [sentence for sentence in self.relevance if sentence in self.evidence]
        return known + [sentence for sentence in self.evidence if sentence not in self.relevance]

    @classmethod
    def pose(
        cls,
        claim: Sentence,
        evidence: Sequence[Sentence],
        passages: Sequence[Passage],
        selected: Iterable[Selected],
    ) -> Problem:
        citable = [*evidence, *(sentence.title for sentence in evidence if sentence.title)]
        sources = Sources(selected, lambda: (_phrases([claim]), _phrases(citable)))
        return cls(claim, tuple(evidence), tuple(passages), sources)


def _phrases(sentences: Iterable[Sentence]) -> list[str]:
    """What a prover is likely to ask about: chunks, short runs that end in a content word, and lemmas.

    A longer run may be a name or a term, if it also starts with a content word.
    """
    found: list[str] = []
    for sentence in sentences:
        found += (sentence.span(chunk.start, chunk.end).text for chunk in sentence.chunks)
        found += (sentence.span(*name).text for name in sentence.names)
        for last, token in enumerate(sentence.tokens):
            found += token.text, token.lemma
            if token.pos in CONTENT_POS:
                firsts = (
                    first
                    for first in range(max(0, last + 1 - _LONGEST_TERM), last)
                    if last - first < _LONGEST_PHRASE or sentence.tokens[first].pos in CONTENT_POS
                )
                found += (sentence.span(first, last + 1).text for first in firsts)
    return list(dict.fromkeys(filter(None, found)))


class Prover(Protocol):
    """Proposes a proof. The checker, not the prover, gives the verdict."""

    def prove(self, problem: Problem) -> Proof:
        """Mutations that cover `problem.claim`."""


class BatchProver(Prover, Protocol):
    """A prover with the optional method that the engine prefers when it has several problems."""

    def prove_batch(self, problems: Sequence[Problem]) -> Sequence[Proof]:
        """A proof for each problem, in order. None may depend on the other problems."""


class Retriever(Protocol):
    """It may also have `within(names)`, which gives a retriever of only those documents."""

    def retrieve(self, claim: str, limit: int) -> Sequence[Passage]:
        """At most `limit` passages that bear on the claim, the best first."""


class Baseline(Protocol):
    """A classifier to compare provers with. It gives no proof, so only `bench` runs it.

    It may also have `probabilities(rows)`, giving for each row a mapping from verdict to probability. `bench`
    then calls that instead, and can report the AUC of support.
    """

    def classify(self, rows: Sequence[tuple[str, Sequence[Passage]]]) -> Sequence[tuple[Verdict, float]]:
        """A verdict and its probability for each claim and its evidence."""
