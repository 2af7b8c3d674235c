"""When `natproof verify` exits with 1, and when it has checked too little to say."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from natproof.api.errors import InputError
from natproof.apps.cli.exits import say
from natproof.apps.cli.summary import Summary
from natproof.apps.evaluation.thresholds import Saved, claim_passes, share_passing
from natproof.engine.verification import GRAVEST_FIRST

_FAILING = {"refuted": ("refuted", "conflicting"), "unsupported": GRAVEST_FIRST}


@dataclass
class Gate:
    """Judges answers as they are saved, so that it covers all of a run that was resumed."""

    fail_on: Sequence[str] = ()
    min_score: float | None = None
    min_support: float | None = None
    summary: Summary = field(default_factory=Summary)
    _low_answers: int = 0
    _failing_claims: int = 0

    def add(self, answer: Saved) -> None:
        self.summary.add(answer)
        findings = answer.get("findings", ())
        self._low_answers += share_passing(findings, self.min_support) < (self.min_score or 0)
        # A threshold with no other option means that every claim must reach it.
        alone = self.min_support is not None and self.min_score is None and not self.fail_on
        statuses = {
            status for level in (["unsupported"] if alone else self.fail_on) for status in _FAILING[level]
        }
        self._failing_claims += sum(
            each["status"] in statuses and not claim_passes(each, self.min_support) for each in findings
        )

    def passes(self) -> bool:
        """Raises `InputError` if a gate was asked for, and no claim was checked against any evidence."""
        summary = self.summary
        asked = self.fail_on or (self.min_score, self.min_support) != (None, None)
        broken = summary.failed or summary.claims["failed"]
        if asked and not broken and not summary.checked:
            raise InputError(f"nothing was checked, so the gate cannot pass: {_why_unchecked(summary)}")
        low, failing = self._low_answers, self._failing_claims
        threshold = "" if self.min_support is None else f"--min-support {self.min_support:g}"
        if low:
            answers_score = "answer scores" if low == 1 else "answers score"
            say(f"{low:,} {answers_score} less than {self.min_score:g}{threshold and ' at '}{threshold}.")
        if failing and threshold:
            say(f"{failing:,} {'claim does' if failing == 1 else 'claims do'} not pass {threshold}.")
        return not (broken or low or failing)


def _why_unchecked(summary: Summary) -> str:
    if not summary.scores:
        return "no record was read; raise --limit"
    if not summary.claims.total():
        return "no answer has a claim; see that the right text or field is given as the answer"
    return "no answer with a claim has any evidence; see that the documents or contexts are not empty"
