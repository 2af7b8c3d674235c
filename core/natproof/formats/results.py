"""Reads saved results. Nothing in them is believed until the checker has read it again."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar, get_args

from natproof.api import limits
from natproof.api.analysis import ContextKind, Scope
from natproof.api.errors import InputError
from natproof.api.result import FORMAT, Failure, Result
from natproof.files.objects import opening, read_objects
from natproof.files.text import Line, PathLike, join_lines, pieces
from natproof.formats.claims import each_read, records
from natproof.formats.computed import read_computed
from natproof.formats.inferences import read_inference
from natproof.formats.markup import parse_markup, read_markup, split_prefix
from natproof.inputs.rows import Row, row_id
from natproof.loading.registry import installed
from natproof.logic.automaton import Verdict
from natproof.logic.checker import Checked, ProofError, check
from natproof.logic.natop import NatOp
from natproof.logic.proof import Fact, Mutation, Passage, Span, Usage

T = TypeVar("T")

_BARE_MARKUP = re.compile(r"(?:[^\t{]*\t)?\s*\^?\s*\{[^}]*\}\s*\[")
_JSON_OBJECT = re.compile(r'\{\s*"[^"}]*"\s*:')


class Unanchored(NamedTuple):
    """The verdict of markup that came without its texts, so that its spans could not be checked."""

    id: Any
    verdict: Verdict


def read_results(path: PathLike) -> Iterator[Result | Failure]:
    """Results in order, lazily. A row that had failed, or that does not check now, is a `Failure`."""
    return each_read(read_objects(path, limits.MAX_RESULT_CHARS), check_record)


def read_proofs(path: PathLike, check_one: Callable[[object, int], T]) -> Iterator[T | Unanchored | Failure]:
    """Reads a file of any kind that holds proofs: also a table, or lines of bare markup."""
    start, parts = opening(pieces(path))
    if _BARE_MARKUP.match(start) and not _JSON_OBJECT.match(start):
        return _read_bare(parts)
    return each_read(records(path, start, parts, limits.MAX_RESULT_CHARS), check_one)


def _read_bare(parts: Iterable[Line]) -> Iterator[Unanchored | Failure]:
    lines = (line for line in join_lines(parts) if line.fault or line.text.strip())
    for number, line in enumerate(lines, 1):
        given, markup = split_prefix(line.text)
        try:
            if line.fault:
                raise InputError(line.fault)
            steps = parse_markup(markup)
            claim = " ".join(step.claim for step in steps if step.claim)
            cited = [Passage(" ".join(step.evidence for step in steps if step.evidence))]
            yield Unanchored(given or number, check(claim, cited, read_markup(markup, claim, cited)).verdict)
        except (InputError, ProofError) as fault:
            yield Failure(given or number, f"line {line.number}: {fault}")


def check_record(record: object, number: int = 1) -> Result | Failure:
    """Check a saved result, or a row with a markup `proof`. A saved failure comes back as a `Failure`.

    Raises `ProofError` if the proof does not stand, and `InputError` if the record is neither.
    """
    if isinstance(record, Mapping) and "proof" not in record:
        check_format(record.get("format"))
        if "error" in record and "steps" not in record:
            return Failure(row_id(record, number), str(record["error"]))
    row = Row.read(record, number)
    saved = row.fields
    if "steps" in saved:
        checked = _check_saved(saved, row)
        confidence, prover = _probability(saved.get("confidence", 1), "confidence"), str(saved.get("prover"))
    elif isinstance(saved.get("proof"), str):
        checked = check(row.claim, row.evidence, read_markup(saved["proof"], row.claim, row.evidence))
        confidence, prover = 1.0, "markup"
        if saved.get("verdict"):
            _check_verdict(saved["verdict"], checked)
    else:
        raise InputError('the row has neither "steps", as a result has, nor a "proof" in markup')
    conflict = _check_conflict(saved["conflict"], row, checked) if saved.get("conflict") else None
    return Result(
        row.id,
        row.claim,
        row.evidence,
        checked.verdict,
        confidence,
        prover,
        checked.steps,
        row.label,
        conflict,
        None
        if saved.get("support") is None or "steps" not in saved
        else _probability(saved["support"], "support"),
        scope=_scope(saved.get("scope")),
        statement=str(saved.get("statement") or "") if "steps" in saved else "",
        facts=_facts(saved.get("facts", [])) if "steps" in saved else (),
        usage=_usage(saved.get("usage")),
    )


def _scope(saved: object) -> tuple[Scope, ...]:
    """Any other shape is a field of the user's own that happens to have this name."""
    listed = [each for each in saved if isinstance(each, Mapping)] if isinstance(saved, list) else []
    known = (each for each in listed if each.get("kind") in get_args(ContextKind))
    return tuple(Scope(each["kind"], str(each.get("text"))) for each in known)


def _usage(saved: object) -> Usage | None:
    """Any other shape is a field of the user's own, as for the scope."""
    match saved:
        case {"calls": int(calls), "tokens_in": int(tokens_in), "tokens_out": int(tokens_out)}:
            return Usage(calls, tokens_in, tokens_out)
    return None


def check_format(version: object) -> None:
    if version is not None and version != FORMAT:
        raise InputError(f"the result is in format {version!r}, but this natproof reads {FORMAT}; upgrade it")


def _check_saved(saved: Mapping[str, Any], row: Row) -> Checked:
    steps = saved.get("steps")
    if not isinstance(steps, list) or not all(isinstance(step, Mapping) for step in steps):
        raise ProofError('"steps" must be a list of objects')
    mutations = [_mutation(step, at) for at, step in enumerate(steps, 1)]
    checked = check(row.claim, row.evidence, mutations, lambda name: installed().function(name))
    _check_verdict(saved.get("verdict"), checked)
    for at, (step, read) in enumerate(zip(steps, checked.steps, strict=True), 1):
        if step.get("state", read.state) != read.state:
            raise ProofError(
                f"step {at}: its state is {step['state']!r}, but the automaton is in {read.state}"
            )
    return checked


def _check_verdict(stated: object, checked: Checked) -> None:
    if stated != checked.verdict:
        raise ProofError(f"its verdict is {stated!r}, but the proof reaches {checked.verdict}")


def _check_conflict(saved: object, row: Row, main: Checked) -> Checked:
    try:
        if not isinstance(saved, Mapping):
            raise ProofError("it must be an object with a verdict and steps")
        conflict = _check_saved(saved, row)
        if conflict.verdict in (main.verdict, Verdict.NOT_ENOUGH_INFO):
            raise ProofError(f"it reaches {conflict.verdict}, which is no conflict with {main.verdict}")
    except ProofError as fault:
        raise ProofError(f"the conflicting proof: {fault}") from None
    return conflict


def _mutation(step: Mapping[str, Any], number: int) -> Mutation:
    try:
        probability = step.get("probability")
        op: Any = step.get("op")
        return Mutation(
            _span(step.get("claim"), cited=False),
            _span(step.get("evidence"), cited=True),
            op,
            str(step.get("source") or ""),
            str(step.get("reason") or ""),
            None if probability is None else _probability(probability, "probability"),
            read_computed(step.get("computed"), lambda operand: _span(operand, cited=True)),
            read_inference(step.get("inference"), lambda premise: _span(premise, cited=True)),
            stated=str(step.get("stated") or ""),
        )
    except ProofError as fault:
        raise ProofError(f"step {number}: {fault}") from None


def _span(saved: object, *, cited: bool) -> Span | None:
    match saved:
        case None:
            return None
        case {"start": int(start), "end": int(end), "text": str(text)} if not cited:
            return Span(start, end, text)
        case {"start": int(start), "end": int(end), "text": str(text), "passage": int(at), "field": field}:
            if field in ("text", "title"):
                return Span(start, end, text, at, field)
    fields = 'start, end, text, passage and a field of "text" or "title"' if cited else "start, end and text"
    raise ProofError(f"its {'evidence' if cited else 'claim'} span must have {fields}")


def _facts(saved: Any) -> tuple[Fact, ...]:
    try:
        listed = [Fact._make(fact[name] for name in Fact._fields) for fact in saved]
        if all(isinstance(part, str) for fact in listed for part in fact):
            return tuple(fact._replace(op=NatOp(fact.op)) for fact in listed)
    except (KeyError, TypeError, ValueError):
        pass
    raise ProofError('"facts" must be a list of objects, each with a source, claim, evidence, op and reason')


def _probability(value: object, name: str) -> float:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ProofError(f"its {name} must be a number from 0 to 1, not {value!r:.40}")
    return float(value)
