"""The fields of a row that say what the right answer is."""

from __future__ import annotations

import random
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from natproof.api.errors import InputError
from natproof.inputs.rows import Row, read_evidence, read_label
from natproof.logic.automaton import Verdict

_NOT_SUPPORTED = re.compile(r"(?i)(not|non|un)[ _-]?(support|entail)(s|ed|ment)?")


def vet(row: Row) -> None:
    """Raise for a misshapen field now, and not after the provers have run."""
    for read in (accepted, rationale, gold_ops, with_distractors):
        read(row)


def label_of(row: Row) -> Verdict | None:
    return row.label if isinstance(row.label, Verdict) else None


def accepted(row: Row) -> tuple[Verdict, ...]:
    """The verdicts in `accept`, or else the label. A row with neither cannot be scored."""
    given = row.fields.get("accept")
    if not given and _NOT_SUPPORTED.fullmatch(str(row.label).strip()):
        return Verdict.REFUTES, Verdict.NOT_ENOUGH_INFO
    if not given:
        return (row.label,) if isinstance(row.label, Verdict) else ()
    verdicts = [read_label(label) for label in (given if isinstance(given, list) else [given])]
    if None in verdicts:
        raise _misshapen(row, "accept", '["REFUTES", "NOT ENOUGH INFO"]')
    return tuple(verdict for verdict in verdicts if verdict)


def rationale(row: Row) -> list[tuple[int, int]] | None:
    """Offsets into the first passage's text."""
    spans = _spans(row, "rationale", [int, int], "[[31, 38]], offsets into the first passage")
    return None if spans is None else [(start, end) for start, end in spans]


def gold_ops(row: Row) -> list[tuple[int, int, str]]:
    """Offsets into the claim, each with the operators allowed there."""
    spans = _spans(row, "gold_ops", [int, int, str], '[[0, 9, "<="]], offsets into the claim and operators')
    return [(start, end, allowed) for start, end, allowed in spans or ()]


def wrong(row: Row) -> list[tuple[int, int]]:
    """Offsets into the claim of the words that the evidence does not support. Other shapes are the user's."""
    with suppress(InputError):
        return [(start, end) for start, end in _spans(row, "wrong", [int, int], "") or ()]
    return []


def with_distractors(row: Row, seed: int = 0) -> Row | None:
    """The row with its `distractors` shuffled in among its evidence; `None` unless it has both.

    The evidence keeps its own order, in which a passage may lean on the one before.
    """
    try:
        more = read_evidence(row.fields.get("distractors") or None)
    except InputError as error:
        raise InputError(f"its distractors: {error}") from None
    if not (more and row.evidence):
        return None
    passages, chance = list(row.evidence), random.Random(f"{seed} {row.claim}")
    for passage in more:
        passages.insert(chance.randint(0, len(passages)), passage)
    return replace(row, evidence=tuple(passages))


def _spans(row: Row, name: str, types: list[type], example: str) -> Sequence[Sequence[Any]] | None:
    spans = row.fields.get(name)
    if spans in (None, ""):
        return None
    if isinstance(spans, list) and all(
        isinstance(s, list | tuple) and [*map(type, s)] == types for s in spans
    ):
        return spans
    raise _misshapen(row, name, example)


def _misshapen(row: Row, name: str, example: str) -> InputError:
    return InputError(f"its {name} must be a list such as {example}, not {row.fields[name]!r:.60}")
