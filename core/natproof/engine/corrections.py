"""The changes to a refuted claim that its proof suggests. Each has yet to be proved."""

from __future__ import annotations

import re
from collections.abc import Iterator

from natproof.api.result import Result
from natproof.engine.verification import Claim, Correction, Finding
from natproof.logic.proof import Step

_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
_NOT = re.compile(r"n['’]t\b")


def corrections(finding: Finding) -> Iterator[tuple[Correction, Claim]]:
    """Each with the claim that it makes, the smallest first."""
    result, claim = finding.outcome, finding.claim
    if finding.status != "refuted" or not isinstance(result, Result):
        return
    step = result.steps[result.deciding_step or 0]
    if not (span := step.claim) or _NOT.match(span.text):
        return
    start, end = claim.locate(span)
    written = claim.span.text[start - claim.span.start : end - claim.span.start]
    # Words of a lead-in or a question are not the claim's to change.
    if written.lower().split() == span.text.lower().split():
        for words in dict.fromkeys(_replacements(written, step)):
            wording = claim.wording[: span.start] + words + claim.wording[span.end :]
            yield Correction(start, end, written, words), claim._replace(wording=wording)


def _replacements(written: str, step: Step) -> Iterator[str]:
    cited = " ".join(step.evidence.text.split()) if step.evidence else ""
    if step.computed and step.computed.value.denominator == 1:
        cited = str(step.computed.value)
    ours, theirs = _FIGURE.findall(written), _FIGURE.findall(cited)
    wrong, right = (
        [each for each in ours if each not in theirs],
        [each for each in theirs if each not in ours],
    )
    if len(wrong) == len(right) == 1:
        yield _FIGURE.sub(lambda figure: right[0] if figure[0] in wrong else figure[0], written)
    if not step.computed:
        yield cited
