"""What is wrong with a verified text, in plain text: for a failed assertion, or a metric's reason."""

from __future__ import annotations

from collections.abc import Iterator

from natproof.api.places import cited_places
from natproof.api.result import Failure
from natproof.engine.verification import SIGNS, Finding, Verification, unsupported_steps
from natproof.evidence.quotes import quote_of
from natproof.formats.printable import printable
from natproof.logic.proof import Step

_MOST_FINDINGS = 20
_MOST_QUOTES = 3


def explain(verification: Verification) -> str:
    """How many claims are supported. Then each of the others, with the words at fault and the evidence."""
    findings = verification.findings
    if not findings:
        return "The answer asserts nothing."
    faulty = [finding for finding in findings if finding.status != "supported"]
    lines = [f"Supported: {len(findings) - len(faulty)} of {len(findings)} claims."]
    for finding in faulty[:_MOST_FINDINGS]:
        lines.append(f"{SIGNS[finding.status]} {finding.status}: {finding.claim.span.text}")
        lines += (f"    {line}" for line in _details(finding))
    if len(faulty) > _MOST_FINDINGS:
        lines.append(f"and {len(faulty) - _MOST_FINDINGS} more")
    return "\n".join(map(printable, lines))


def quoted_sides(step: Step) -> list[str]:
    """The words that a step proves, and those that it cites."""
    sides = step.stated or (step.claim and step.claim.text), step.evidence and step.evidence.text
    return [f"“{words}”" if words else "nothing" for words in sides]


def _details(finding: Finding) -> Iterator[str]:
    result = finding.outcome
    if isinstance(result, Failure):
        yield result.error
        return
    if (proved := result.statement or finding.claim.wording) != finding.claim.span.text:
        yield f"read as: {proved}"
    yield from (each.shown for each in result.scope)
    if finding.citation_fault:
        yield finding.citation_fault
    if finding.correction:
        yield f"correction: {finding.correction}"
    faults = unsupported_steps(result.steps)
    for step in faults:
        claimed, cited = quoted_sides(step)
        yield f"words: {claimed} against {cited} ({step.reason or step.op.words})"
    for steps in (result.steps, result.conflict.steps if result.conflict else ()):
        places = list(cited_places(steps, result.evidence).items())[:_MOST_QUOTES]
        for quote, place in {quote_of(span, result.evidence): place for place, span in places}.items():
            yield f"evidence: {quote} ({place})"
