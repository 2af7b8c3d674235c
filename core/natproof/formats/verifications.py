"""Reads saved verifications. Each proof is checked again, and each status and score is worked out anew."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from natproof.api import limits
from natproof.api.errors import InputError
from natproof.api.result import Failure, Result
from natproof.engine.verification import Claim, Correction, Finding, Resolution, Skipped, Verification
from natproof.engine.wording import Offsets
from natproof.files.objects import Item, read_objects
from natproof.files.text import PathLike
from natproof.formats.claims import each_read
from natproof.formats.results import check_format, check_record
from natproof.inputs.rows import read_evidence, read_question, read_text_field, row_id
from natproof.logic.checker import ProofError
from natproof.logic.proof import Passage, Span


def is_verification(record: object) -> bool:
    """Whether a saved object is a verification rather than a result or a failure."""
    return isinstance(record, Mapping) and "findings" in record and "text" in record


def read_verifications(path: PathLike) -> Iterator[Verification | Failure]:
    """In order, lazily. A record that had failed, or that does not check now, is a `Failure`."""
    return verifications_in(read_objects(path, limits.MAX_RESULT_CHARS))


def verifications_in(items: Iterable[Item]) -> Iterator[Verification | Failure]:
    return each_read(items, check_verification)


def check_verification(record: Any, number: int = 1) -> Verification | Failure:
    """Raises `ProofError` if a proof does not stand, and `InputError` if the record is no verification."""
    if isinstance(record, Mapping):
        check_format(record.get("format"))
        if "error" in record and not is_verification(record):
            return Failure(row_id(record, number), str(record["error"]))
    if not is_verification(record):
        raise InputError('the row has no "text" and "findings", as the output of `natproof verify` has')
    text = read_text_field(record["text"], "the text", limits.MAX_TEXT_CHARS)
    evidence = read_evidence(record.get("evidence"))
    findings = []
    for at, saved in enumerate(_objects(record, "findings"), 1):
        try:
            findings.append(_finding(saved, text, evidence, at))
        except (InputError, ProofError) as fault:
            raise type(fault)(f"finding {at}: {fault}") from None
    skipped = [
        Skipped(span.start, span.end, span.text, str(saved.get("reason") or ""))
        for saved in _objects(record, "skipped")
        for span in [_span(saved, text)]
    ]
    spans: list[Span | Skipped] = [*(finding.claim.span for finding in findings), *skipped]
    _check_order(sorted((span.start, span.end) for span in spans), (0, len(text)))
    question = read_question(record.get("question"))
    return Verification(text, evidence, tuple(findings), tuple(skipped), question, record.get("id"))


def _finding(saved: Mapping[str, Any], text: str, evidence: tuple[Passage, ...], number: int) -> Finding:
    span, result = _span(saved, text), saved.get("result")
    if not isinstance(result, Mapping):
        raise InputError('it has no "result"')
    outcome = check_record({"evidence": evidence, **result}, number)
    if isinstance(outcome, Result) and "evidence" not in result:
        outcome = replace(outcome, evidence=evidence)
    references = (Resolution(_span(r, text), str(r.get("read_as"))) for r in _objects(saved, "references"))
    claim = Claim(span, outcome.claim if isinstance(outcome, Result) else span.text, tuple(references))
    deciding = [_offsets(saved["deciding"], text)] if saved.get("deciding") else []
    # The first release marked only the deciding words.
    unsupported = [_offsets(each, text) for each in _objects(saved, "unsupported")] or deciding
    for offsets in deciding, unsupported:
        _check_order(offsets, (span.start, span.end))
    reason = str(saved["reason"]) if saved.get("reason") else None
    finding = Finding(claim, outcome, next(iter(deciding), None), tuple(unsupported), reason)
    if isinstance(offered := saved.get("correction"), Mapping):
        old = _span(offered, text)
        finding = replace(
            finding, correction=Correction(old.start, old.end, old.text, str(offered.get("replacement")))
        )
    finding = replace(finding, waived=str(saved["waived"]) if saved.get("waived") else None)
    if saved.get("status") != finding.status:
        raise ProofError(f"its status is {saved.get('status')!r}, but its proof makes it {finding.status}")
    return finding


def _objects(saved: Mapping[str, Any], name: str) -> list[Mapping[str, Any]]:
    items = saved.get(name, [])
    if not isinstance(items, list) or not all(isinstance(item, Mapping) for item in items):
        raise InputError(f'"{name}" must be a list of objects')
    return items


def _offsets(saved: object, text: str) -> Offsets:
    match saved:
        case {"start": int(start), "end": int(end)} if 0 <= start <= end <= len(text):
            return start, end
    raise InputError(f"{saved!r:.80} has no start and end in the text")


def _span(saved: Mapping[str, Any], text: str) -> Span:
    start, end = _offsets(saved, text)
    if saved.get("text") != text[start:end]:
        raise ProofError(f"{saved.get('text')!r:.80} is not at {start}:{end} of the text")
    return Span(start, end, text[start:end])


def _check_order(offsets: list[Offsets], within: Offsets) -> None:
    edges = [within[0], *(edge for pair in offsets for edge in pair), within[1]]
    if any(left > right for left, right in pairwise(edges)):
        raise ProofError("its spans overlap or are out of place")
