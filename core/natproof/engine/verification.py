"""A verified text: what became of each of its claims, and what was set aside."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple, get_args

from natproof.api.analysis import Scope
from natproof.api.display import html_of
from natproof.api.result import FORMAT, Failure, Result, evidence_record, span_record
from natproof.engine.wording import Offsets
from natproof.logic.automaton import State, Verdict
from natproof.logic.proof import Passage, Span, Step

Status = Literal["supported", "refuted", "conflicting", "unsupported", "failed"]
SIGNS: dict[Status, str] = dict(zip(get_args(Status), "✓✕⚠?!", strict=True))
GRAVEST_FIRST: tuple[Status, ...] = ("refuted", "conflicting", "failed", "unsupported", "supported")
_OF_VERDICT: dict[Verdict, Status] = {
    Verdict.SUPPORTS: "supported",
    Verdict.REFUTES: "refuted",
    Verdict.NOT_ENOUGH_INFO: "unsupported",
}


class Resolution(NamedTuple):
    """A pronoun, a short name or "the film" in the text, and the words that the claim has in its place."""

    reference: Span
    replacement: str


class Claim(NamedTuple):
    """A sentence, list item or table cell of a text: where it stands, and its `wording` for the prover.

    The wording has no Markdown, has names in place of pronouns, and includes an item's lead-in or a cell's
    row and column. `places` gives, for each of its characters, the offsets in the text that it came from, or
    `None` if it is from outside `span`. A claim that was read back from a file has no places. A yes or no
    has its `question`, and `cites` has the numbers of the passages that the claim names. `scope` is what else
    it stands under, and `hidden` has the indices of the passages that are no evidence for it.
    """

    span: Span
    wording: str
    resolutions: tuple[Resolution, ...] = ()
    places: Sequence[Offsets | None] = ()
    question: str | None = None
    cites: tuple[int, ...] = ()
    scope: tuple[Scope, ...] = ()
    hidden: frozenset[int] = frozenset()

    def locate(self, span: Span | None) -> Offsets:
        """The offsets in the text of a span of the wording; of the whole claim if none of it is there."""
        found = [place for place in self.places[span.start : span.end] if place] if span else []
        return (min(found)[0], max(found)[1]) if found else (self.span.start, self.span.end)


class Skipped(NamedTuple):
    """Words of the text that assert nothing, and why."""

    start: int
    end: int
    text: str
    reason: str


class Correction(NamedTuple):
    """With `replacement` for these words of the text, a refuted claim is supported."""

    start: int
    end: int
    text: str
    replacement: str

    def __str__(self) -> str:
        return f"“{self.text}” → “{self.replacement}”"


@dataclass(frozen=True, slots=True)
class Finding:
    """What became of one claim.

    `deciding_offsets` is where in the text it was refuted or its support ran out. `unsupported_offsets` has
    every phrase that is refuted or lacks support, in order. A `citation_fault` says that the claim cites the
    wrong source, or one that is not there; the claim is then unsupported.
    """

    claim: Claim
    outcome: Result | Failure
    deciding_offsets: Offsets | None = None
    unsupported_offsets: tuple[Offsets, ...] = ()
    citation_fault: str | None = None
    correction: Correction | None = None
    waived: str | None = None
    """Why a person accepted it. It keeps its status, but fails no gate."""

    @classmethod
    def of(cls, claim: Claim, outcome: Result | Failure, citation_fault: str | None = None) -> Finding:
        if isinstance(outcome, Failure) or outcome.conflict or outcome.verdict is Verdict.SUPPORTS:
            return cls(claim, outcome, citation_fault=citation_fault)
        deciding = claim.locate(outcome.steps[outcome.deciding_step or 0].claim)
        phrases = [claim.locate(step.claim) for step in unsupported_steps(outcome.steps)]
        return cls(claim, outcome, deciding, _merged([deciding, *phrases]), citation_fault)

    @property
    def status(self) -> Status:
        if isinstance(self.outcome, Failure):
            return "failed"
        if self.citation_fault:
            return "unsupported"
        return "conflicting" if self.outcome.conflict else _OF_VERDICT[self.outcome.verdict]

    @property
    def places(self) -> list[str]:
        """The files and lines that the proofs cite, where they are known. The deciding one is first."""
        if isinstance(self.outcome, Failure):
            return []
        return self.outcome.places

    def to_dict(self) -> dict[str, Any]:
        claim, deciding = self.claim, self.deciding_offsets
        return {
            **span_record(claim.span),
            "status": self.status,
            **({"reason": self.citation_fault} if self.citation_fault else {}),
            **({"correction": self.correction._asdict()} if self.correction else {}),
            **({"waived": self.waived} if self.waived else {}),
            "deciding": {"start": deciding[0], "end": deciding[1]} if deciding else None,
            "unsupported": [{"start": start, "end": end} for start, end in self.unsupported_offsets],
            "references": [{**span_record(r.reference), "read_as": r.replacement} for r in claim.resolutions],
            "result": self.outcome.to_dict(),
        }


def unsupported_steps(steps: Sequence[Step]) -> list[Step]:
    """Each step that loses support, as if the losses before it had been mended.

    Two negations that cancel lose nothing, and nor does a step that only follows a refutation.
    """
    found: list[Step] = []
    state = State.S
    for step in steps:
        after = state.after(step.op)
        if (state, after) == (State.R, State.S):
            found.pop()
        elif after is not state and State.S.after(step.op) is not State.S:
            found.append(step)
        state = State.S if after is State.N else after
    return found


def _merged(offsets: Sequence[Offsets]) -> tuple[Offsets, ...]:
    merged: list[Offsets] = []
    for start, end in sorted(offsets):
        if merged and start < merged[-1][1]:
            start, before = merged.pop()
            end = max(end, before)
        merged.append((start, end))
    return tuple(merged)


class Stretch(NamedTuple):
    """Part of a text: a claim, words that were `skipped` for that reason, or what lies between.

    A claim has its finding's index, and `pieces` that each say whether they lack support.
    """

    text: str
    finding: int | None = None
    pieces: Sequence[tuple[str, bool]] = ()
    skipped: str | None = None


@dataclass(frozen=True, slots=True)
class Verification:
    """A finding for each claim of `text`, and what was `skipped`: both in order, and never overlapping.

    `id` is set for a record of `verify_many`.
    """

    text: str
    evidence: tuple[Passage, ...]
    findings: tuple[Finding, ...]
    skipped: tuple[Skipped, ...] = ()
    question: str | None = None
    id: Any = None

    @property
    def counts(self) -> dict[Status, int]:
        counts = Counter(finding.status for finding in self.findings)
        return {status: counts[status] for status in SIGNS}

    @property
    def score(self) -> float | None:
        """The share of findings that are supported; `None` if the text asserts nothing."""
        return self.counts["supported"] / len(self.findings) if self.findings else None

    def stretches(self) -> Iterator[Stretch]:
        """The whole text, in order."""
        marked = [(each.start, Stretch(each.text, skipped=each.reason)) for each in self.skipped]
        marked += (
            (finding.claim.span.start, Stretch(finding.claim.span.text, at, self._pieces(finding)))
            for at, finding in enumerate(self.findings)
        )
        done = 0
        for start, stretch in sorted(marked, key=lambda each: each[0]):
            yield Stretch(self.text[done:start])
            yield stretch
            done = start + len(stretch.text)
        yield Stretch(self.text[done:])

    def _pieces(self, finding: Finding) -> list[tuple[str, bool]]:
        span = finding.claim.span
        cuts = [span.start, *(edge for phrase in finding.unsupported_offsets for edge in phrase), span.end]
        return [(self.text[a:b], at % 2 == 1) for at, (a, b) in enumerate(pairwise(cuts)) if a < b]

    def to_dict(self) -> dict[str, Any]:
        """The documents are given once, not with each result. Only retrieved evidence stays in a result."""
        findings = [finding.to_dict() for finding in self.findings]
        results = [finding.outcome for finding in self.findings if isinstance(finding.outcome, Result)]
        for finding, saved in zip(self.findings, findings, strict=True):
            given = isinstance(finding.outcome, Result) and finding.outcome.evidence == self.evidence
            if given and any(each.text.strip() or each.in_folder for each in self.evidence):
                del saved["result"]["evidence"]
        return {
            "format": FORMAT,
            **({} if self.id is None else {"id": self.id}),
            **({} if self.question is None else {"question": self.question}),
            "text": self.text,
            "evidence": evidence_record(self.evidence, results),
            "score": self.score,
            "counts": self.counts,
            "findings": findings,
            "skipped": [each._asdict() for each in self.skipped],
        }

    def _repr_html_(self) -> str | None:
        return html_of(self)
