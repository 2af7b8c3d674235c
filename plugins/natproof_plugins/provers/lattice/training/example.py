"""One training example."""

from __future__ import annotations

from dataclasses import dataclass

from natproof import Passage, Span, Verdict

Extent = tuple[int, int]

SUPPORTED = frozenset({Verdict.SUPPORTS})
REFUTED = frozenset({Verdict.REFUTES})
UNSETTLED = frozenset({Verdict.NOT_ENOUGH_INFO})
NOT_SUPPORTED = REFUTED | UNSETTLED


@dataclass(frozen=True)
class Example:
    """`verdicts` are those that are right. `wrong` has the offsets of all the claim's faults, if known.

    `scope` pairs a kind of context with its text. Calibration holds out examples by their `domain`.
    """

    claim: str
    evidence: tuple[Passage, ...]
    verdicts: frozenset[Verdict]
    wrong: tuple[Extent, ...] = ()
    derived: bool = False
    scope: tuple[tuple[str, str], ...] = ()
    domain: str = ""

    def blames(self, span: Span) -> bool:
        return any(start < span.end and span.start < end for start, end in self.wrong)
