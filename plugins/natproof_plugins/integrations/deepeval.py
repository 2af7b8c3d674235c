"""Metrics for deepeval."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Any

from deepeval.errors import MissingTestCaseParamsError
from deepeval.metrics import BaseConversationalMetric, BaseMetric

from natproof import Engine, Failure, NatproofError
from natproof.toolkit import engine_for, explain


class _Groundedness:
    is_successful: Callable[[], bool]

    # deepeval copies a metric by passing its attributes to `__init__`, so each is named as its argument.
    def __init__(self, threshold: float = 1.0, engine: Engine | None = None, citations: bool = False) -> None:
        self.threshold, self.engine, self.citations = threshold, engine or engine_for(), citations
        self.include_reason = True
        # deepeval's cache compares a fixed list of attributes, so all that changes a score goes in this one.
        model = f"natproof {self.engine.prover_name} {self.engine.digest()}"
        self.evaluation_model = f"{model}, with citations" if citations else model

    @property
    def __name__(self) -> str:
        return "Groundedness"

    def measure(self, test_case: Any, *args: Any, **kwargs: Any) -> float:
        self.error: str | None = None
        [checked] = self.engine.verify_many([test_case], citations=self.citations)
        if isinstance(checked, Failure):
            self.error = checked.error
            raise (MissingTestCaseParamsError if checked.bad_input else NatproofError)(checked.error)
        self.score, self.reason = 1.0 if checked.score is None else checked.score, explain(checked)
        self.is_successful()
        return self.score

    async def a_measure(self, test_case: Any, *args: Any, **kwargs: Any) -> float:
        return await asyncio.to_thread(self.measure, test_case)


class GroundednessMetric(_Groundedness, BaseMetric):  # type: ignore[misc]
    """The share of an output's claims that its retrieval context supports. It calls no language model.

    An output that asserts nothing scores 1, as it does under deepeval's own `FaithfulnessMetric`. A
    conversation in the test case's `metadata`, under "messages", is evidence too.
    """


class ConversationGroundednessMetric(_Groundedness, BaseConversationalMetric):  # type: ignore[misc]
    """The same for the last assistant turn of a `ConversationalTestCase`."""
