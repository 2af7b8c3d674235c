"""FEVER's submission format and its sentence ids (Thorne et al. 2018)."""

from __future__ import annotations

import unicodedata
from typing import Any, Protocol

from natproof.api.result import Result
from natproof.inputs.rows import Row
from natproof.logic.automaton import Verdict
from natproof.logic.proof import Passage

MOST_EVIDENCE = 5

SentenceId = tuple[str, int]


class Outcome(Protocol):
    """A result, a failure or a baseline's prediction."""

    @property
    def id(self) -> Any: ...


def submission(outcome: Outcome) -> dict[str, Any]:
    """One line of a submission. The format has no place for an error, so a failed row claims nothing."""
    return {
        "id": outcome.id,
        "predicted_label": getattr(outcome, "verdict", Verdict.NOT_ENOUGH_INFO).value,
        "predicted_evidence": [list(sentence) for sentence in predicted_evidence(outcome)],
    }


def predicted_evidence(outcome: object) -> list[SentenceId]:
    """The ids of the retrieved sentences, those that the proof cites first."""
    if not isinstance(outcome, Result):
        return []
    cited = {step.evidence.passage for step in outcome.steps if step.evidence}
    passages = [
        passage for at, passage in sorted(enumerate(outcome.evidence), key=lambda p: p[0] not in cited)
    ]
    return [found for passage in passages if (found := sentence_id(passage))][:MOST_EVIDENCE]


def sentence_id(passage: Passage) -> SentenceId | None:
    """A retrieved passage's page and sentence number, as FEVER's claim files write them."""
    origin = passage.origin
    return _decomposed(origin.document, origin.sentence) if origin and origin.sentence is not None else None


def gold_sets(row: Row) -> list[set[SentenceId]] | None:
    """`None` unless the row is in FEVER's own layout."""
    if row.gold_sets is None:
        return None
    return [{_decomposed(*sentence) for sentence in gold} for gold in row.gold_sets]


def _decomposed(page: str, sentence: int) -> SentenceId:
    """FEVER's claim files decompose accents and its wiki-pages compose them; its scorer compares bytes."""
    return unicodedata.normalize("NFD", page), sentence
