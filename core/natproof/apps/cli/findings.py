"""A verified text as a terminal shows it. Each status has a sign, so it reads without colour too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from natproof.api.places import Place, cited_places, deciding_step
from natproof.api.result import Failure, Result
from natproof.engine.verification import SIGNS, Finding, Status, Verification, unsupported_steps
from natproof.evidence.quotes import quote_of
from natproof.formats.printable import printable
from natproof.logic.automaton import Verdict
from natproof.logic.proof import Step
from natproof.render.explanation import quoted_sides
from natproof.render.terminal import COLOURS, plain

_COLOURS: dict[Status, str] = {
    "supported": COLOURS[Verdict.SUPPORTS],
    "refuted": COLOURS[Verdict.REFUTES],
    "unsupported": COLOURS[Verdict.NOT_ENOUGH_INFO],
    "conflicting": "magenta",
    "failed": "bright_red",
}


def findings_view(verification: Verification) -> RenderableType:
    """The text with each sentence marked, then what each rests on, then the counts."""
    parts: list[RenderableType] = [_marked(verification), Text()]
    for number, finding in enumerate(verification.findings, 1):
        heading = (f"{SIGNS[finding.status]}{number} {finding.status} ", f"bold {_COLOURS[finding.status]}")
        parts.append(Text.assemble(heading, plain(finding.claim.wording)))
        parts += (Padding(line, (0, 0, 0, 4), expand=False) for line in _details(finding))
    counts = [Text(f"{n} {status}", _COLOURS[status]) for status, n in verification.counts.items() if n]
    if waived := sum(bool(finding.waived) for finding in verification.findings):
        counts.append(Text(f"{waived} waived"))
    if verification.skipped:
        counts.append(Text(f"{len(verification.skipped)} skipped", "dim"))
    score = "nothing to check" if verification.score is None else f"score {verification.score:.2f}"
    return Group(*parts, Text(), Text.assemble(Text(", ").join(counts), f"; {score}"))


def _marked(verification: Verification) -> Text:
    text = Text()
    for stretch in verification.stretches():
        if stretch.finding is None:
            text.append(printable(stretch.text, lines=True), "dim")
            text.append(" [skipped]" if stretch.skipped else "", "dim")
            continue
        status = verification.findings[stretch.finding].status
        for piece, deciding in stretch.pieces:
            text.append(printable(piece, lines=True), _COLOURS[status] + " underline" * deciding)
        text.append(f" [{SIGNS[status]}{stretch.finding + 1}]", f"bold {_COLOURS[status]}")
    text.rstrip()
    return text


def _details(finding: Finding) -> Iterator[Text]:
    for reference, replacement in finding.claim.resolutions:
        yield plain(f"“{reference.text}” is read as “{replacement}”", "dim")
    if finding.waived:
        yield plain(f"waived: {finding.waived}", "bold")
    if finding.citation_fault:
        yield plain(finding.citation_fault)
    result = finding.outcome
    if isinstance(result, Failure):
        yield plain(result.error)
        return
    yield from (plain(each.shown, "dim") for each in result.scope)
    if result.statement:
        yield plain(f"read as “{result.statement}”", "dim")
    yield from _grounds(result, result.verdict, result.steps)
    if finding.correction:
        yield plain(f"correction: {finding.correction}")
    if result.conflict:
        yield from _grounds(result, result.conflict.verdict, result.conflict.steps)


def _grounds(result: Result, verdict: Verdict, steps: Sequence[Step]) -> Iterator[Text]:
    at = deciding_step(steps)
    faults = unsupported_steps(steps) if verdict is not Verdict.SUPPORTS else []
    deciding = None if at is None or verdict is Verdict.SUPPORTS else steps[at]
    for step in (step for step in steps if step is deciding or step in faults):
        claimed, cited = quoted_sides(step)
        yield plain(f"{claimed} {step.op.symbol} {cited}: {step.reason or step.op.words}")
    if verdict is not Verdict.NOT_ENOUGH_INFO:
        lead = "for" if verdict is Verdict.SUPPORTS else "against"
        quoted: dict[str, Place] = {}
        for place, span in cited_places(steps, result.evidence).items():
            quoted.setdefault(quote_of(span, result.evidence), place)
        for quote, place in quoted.items():
            yield Text.assemble((f"{lead}: ", COLOURS[verdict]), plain(quote), plain(f" ({place})", "dim"))
