"""When `natproof verify` exits with 1, and when it has checked too little to say."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from natproof.api.errors import InputError
from natproof.apps.cli.exits import say
from natproof.apps.cli.summary import Summary

_FAILING = {"refuted": ("refuted", "conflicting"), "unsupported": ("refuted", "conflicting", "unsupported")}


class Gate(NamedTuple):
    fail_on: Sequence[str] = ()
    min_score: float | None = None

    def passes(self, summary: Summary) -> bool:
        """Raises `InputError` if a gate was asked for, and no claim was checked against any evidence."""
        broken = summary.failed or summary.claims["failed"]
        if (self.fail_on or self.min_score is not None) and not broken and not summary.checked:
            raise InputError(f"nothing was checked, so the gate cannot pass: {_why_unchecked(summary)}")
        least = self.min_score or 0
        below = sum(count for score, count in summary.scores.items() if score is not None and score < least)
        if below:
            answers_score = "answer scores" if below == 1 else "answers score"
            say(f"{below:,} {answers_score} less than {least:g}.")
        failing = (status for level in self.fail_on for status in _FAILING[level])
        return not (broken or below or any(summary.claims[status] for status in failing))


def _why_unchecked(summary: Summary) -> str:
    if not summary.scores:
        return "no record was read; raise --limit"
    if not summary.claims.total():
        return "no answer has a claim; see that the right text or field is given as the answer"
    return "no answer with a claim has any evidence; see that the documents or contexts are not empty"
