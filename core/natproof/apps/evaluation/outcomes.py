"""What a system made of a row, and whether that is right."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from natproof.api.result import FORMAT, Failure, Result
from natproof.apps.evaluation.gold import accepted
from natproof.inputs.rows import Row
from natproof.logic.automaton import Verdict


@dataclass(frozen=True, slots=True)
class Prediction:
    """A classifier's verdict, which has no proof."""

    id: Any
    verdict: Verdict
    confidence: float | None = None
    support: float | None = None

    def to_dict(self) -> dict[str, Any]:
        given = {"confidence": self.confidence, "support": self.support}
        chances = {name: round(value, 4) for name, value in given.items() if value is not None}
        return {"format": FORMAT, "id": self.id, "verdict": self.verdict.value, **chances}


Outcome = Result | Prediction | Failure


def verdict_of(outcome: Outcome) -> Verdict | None:
    return None if isinstance(outcome, Failure) else outcome.verdict


def is_right(row: Row, outcome: Outcome) -> bool:
    """A row that failed, or whose proof did not check, is wrong."""
    return verdict_of(outcome) in accepted(row)
