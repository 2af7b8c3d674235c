"""The examples that one labelled row gives: its sentences, and errors made in those that are supported."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any, cast

from natproof import Context, Engine, InputError, Problem, Sentence, Verdict
from natproof.toolkit import Row, read_label, sentences_of, words
from natproof_plugins.provers.lattice.packing import pack
from natproof_plugins.provers.lattice.training.edits import Editor
from natproof_plugins.provers.lattice.training.example import SUPPORTED, Example
from natproof_plugins.provers.lattice.training.negations import negations

_SCOPES = ("heading", "lead-in", "key")
_NEGATED = 0.2
_LONGEST_DENIAL = 140


def example_of(row: Row) -> Example | None:
    """A row with a `label`, or with the list of verdicts to `accept`; `wrong` has its faults' offsets."""
    labels = row.fields.get("accept") if row.label is None else [row.label]
    if not labels or not row.evidence:
        return None
    verdicts = [read_label(label) for label in (labels if isinstance(labels, list) else [labels])]
    if None in verdicts:
        given = labels if row.label is None else row.label
        raise InputError(f"row {row.id} has the label {given!r}; use {', '.join(Verdict)}")
    try:
        wrong = tuple((int(start), int(end)) for start, end in row.fields.get("wrong") or ())
    except (TypeError, ValueError):
        wrong = None
    if wrong is None or not all(0 <= start <= end <= len(row.claim) for start, end in wrong):
        raise InputError(f'row {row.id}: "wrong" must be a list of [start, end] offsets in the claim')
    derived = row.fields.get("derived") is True
    right, domain = frozenset(filter(None, verdicts)), str(row.fields.get("domain") or "")
    return Example(row.claim, row.evidence, right, wrong, derived, _scope_of(row), domain)


def _scope_of(row: Row) -> tuple[tuple[str, str], ...]:
    scope = row.fields.get("scope") or {}
    if not isinstance(scope, dict) or not all(k in _SCOPES and isinstance(v, str) for k, v in scope.items()):
        raise InputError(f'row {row.id}: "scope" must be an object with texts under {", ".join(_SCOPES)}')
    texts = {"question": row.question, **scope}
    return tuple((kind, text) for kind, text in texts.items() if text and words(text))


def sentence_examples(engine: Engine, example: Example) -> Iterator[Example]:
    """One example a sentence. A failing verdict on several says nothing of each, unless faults are marked."""
    sentences = sentences_of(example.claim, engine.analyzer)
    if len(sentences) == 1:
        yield example
    elif example.verdicts == SUPPORTED or example.wrong:
        for s in sentences:
            inside = [(a, b) for a, b in example.wrong if a < s.end and s.start < b]
            wrong = tuple((max(a, s.start) - s.start, min(b, s.end) - s.start) for a, b in inside)
            yield replace(
                example, claim=s.text, wrong=wrong, verdicts=example.verdicts if wrong else SUPPORTED
            )


def pose(engine: Engine, example: Example) -> Problem | None:
    problems = engine.pose(Row(0, example.claim, example.evidence))
    whole = (
        len(problems) == 1 and problems[0].claim.whole and len(problems[0].claim.whole) == len(example.claim)
    )
    if not whole or not problems[0].evidence:
        return None
    scope = ((kind, Sentence(text, 0, len(text), engine.analyzer)) for kind, text in example.scope)
    problems[0].claim.context = tuple(Context(cast(Any, kind), sentence) for kind, sentence in scope)
    return problems[0]


def derived_examples(
    engine: Engine, example: Example, donors: Sequence[Sentence], rng: Random, edits: float
) -> Iterator[Example]:
    """`edits` is how many errors to make in a supported claim, on average."""
    count = int(edits + rng.random()) if example.verdicts == SUPPORTED else 0
    [passage, *more] = example.evidence
    # Nobody denies the whole of a long sentence, or of one from an encyclopedia.
    deniable = edits and not more and not passage.title and len(passage.text) <= _LONGEST_DENIAL
    if not (count or deniable) or (problem := pose(engine, example)) is None:
        return
    if count:
        yield from Editor(example, problem.claim, pack(problem), donors, rng).edits(count)
    if deniable and len(problem.evidence) == 1:
        made = negations(example, problem.claim, problem.evidence[0], rng)
        yield from (
            replace(negated, domain=example.domain) for negated in made if rng.random() < _NEGATED * edits
        )
