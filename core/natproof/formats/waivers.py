"""Waivers: findings that a person has accepted, for as long as the sentence and its evidence stay the same.

A waiver quotes the evidence that bears on its claim, so that a reviewer can read it and an edit elsewhere in
the documents does not end it.
"""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from natproof.api.analysis import Analyzer, Sentence, extras_of
from natproof.api.errors import InputError
from natproof.api.result import Result
from natproof.engine.verification import Finding, Verification
from natproof.evidence.units import units_of
from natproof.files.objects import read_objects
from natproof.files.text import PathLike, name_of
from natproof.logic.proof import Passage

FORMAT = 1
_NEAREST = 3


class Waiver(NamedTuple):
    """`claim` is the sentence as it was read, under its scope. `evidence` has sentences under their headings.

    Where no sentence bears on the claim, `all_evidence` is a hash of every passage.
    """

    claim: str
    status: str
    evidence: tuple[str, ...] = ()
    all_evidence: str = ""
    reason: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, **{name: value for name, value in self._asdict().items() if value}}


def read_waivers(path: PathLike) -> tuple[Waiver, ...]:
    return tuple(
        _waiver(item.value, item.fault, f"{name_of(path)}, line {item.line}") for item in read_objects(path)
    )


def _waiver(saved: object, fault: str | None, where: str) -> Waiver:
    match saved:
        case {"format": int(version)} if version > FORMAT:
            fault = f"it is in format {version}, but this natproof reads {FORMAT}; upgrade it"
        case {"claim": str(claim), "status": str(status), **more}:
            quoted, hashed = more.get("evidence", []), str(more.get("all_evidence", ""))
            if isinstance(quoted, list) and (quoted or hashed):
                return Waiver(claim, status, tuple(map(str, quoted)), hashed, str(more.get("reason", "")))
    expected = 'a waiver has a "claim", a "status" and its "evidence"; make one with `natproof waive`'
    raise InputError(f"{where}: {fault or expected}")


def waiver_for(finding: Finding, result: Result, analyzer: Analyzer, reason: str = "") -> Waiver:
    """`result` is the finding's, with the whole text of every passage."""
    units = list(_units(result.evidence, analyzer))
    bearing = [*_cited(units, result), *_nearest(units, _claim(finding, result), analyzer)]
    quoted = tuple(dict.fromkeys(map(_quoted, bearing)))
    hashed = "" if quoted else _hashed(result.evidence)
    return Waiver(_claim(finding, result), finding.status, quoted, hashed, reason)


def with_waivers(verification: Verification, waivers: Sequence[Waiver], analyzer: Analyzer) -> Verification:
    """With each finding marked that one of the waivers still fits."""
    findings = (
        replace(finding, waived=found.reason or "accepted")
        if (found := _fitting(finding, waivers, analyzer))
        else finding
        for finding in verification.findings
    )
    return replace(verification, findings=tuple(findings))


def _fitting(finding: Finding, waivers: Sequence[Waiver], analyzer: Analyzer) -> Waiver | None:
    """All that it quotes must still be there, and the proof must cite nothing else."""
    result = finding.outcome
    if not isinstance(result, Result):
        return None
    key = _claim(finding, result), finding.status
    same = [waiver for waiver in waivers if (waiver.claim, waiver.status) == key]
    units = list(_units(result.evidence, analyzer)) if same else []
    present = {form for unit in units for form in (_quoted(unit), unit.wording)}
    cited = set(map(_quoted, _cited(units, result)))
    for waiver in same:
        if cited <= {*waiver.evidence} <= present and waiver.all_evidence in ("", _hashed(result.evidence)):
            return waiver
    return None


def _claim(finding: Finding, result: Result) -> str:
    """With the fault in its citation, so that accepting one wrong citation does not accept another."""
    parts = *(each.text for each in result.scope), result.claim, finding.citation_fault
    return " › ".join(" ".join(part.split()) for part in parts if part)


def _units(evidence: Sequence[Passage], analyzer: Analyzer) -> Iterator[Sentence]:
    return (unit for number, passage in enumerate(evidence) for unit in units_of(passage, number, analyzer))


def _quoted(unit: Sentence) -> str:
    return " › ".join([*(each.sentence.wording for each in unit.context), unit.wording])


def _cited(units: Sequence[Sentence], result: Result) -> list[Sentence]:
    spans = [span for span in result.cited if span.field == "text"]
    return [
        unit
        for unit in units
        if any(
            span.passage == unit.passage and span.start < unit.end and unit.start < span.end for span in spans
        )
    ]


def _nearest(units: Sequence[Sentence], claim: str, analyzer: Analyzer) -> list[Sentence]:
    """The few that share the claim's rarest words: a false alarm often cites nothing."""
    terms = extras_of(analyzer).terms
    wanted = set(terms(claim))
    shared = [wanted.intersection(terms(_quoted(unit))) for unit in units]
    counts = Counter(stem for stems in shared for stem in stems)
    scores = [sum(math.log1p(len(units) / counts[stem]) for stem in sorted(stems)) for stems in shared]
    best = sorted(range(len(units)), key=lambda at: -scores[at])[:_NEAREST]
    return [units[at] for at in best if scores[at] > scores[best[0]] / 2]


def _hashed(evidence: Sequence[Passage]) -> str:
    texts = sorted(" ".join(f"{passage.title or ''} {passage.text}".split()) for passage in evidence)
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]
