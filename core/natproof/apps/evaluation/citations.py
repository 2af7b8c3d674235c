"""Whether a verdict rests on the sentences that its proof cites. This needs no gold operators."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from natproof.api.analysis import Analyzer, Sentence
from natproof.api.result import Result
from natproof.apps.evaluation.outcomes import verdict_of
from natproof.apps.evaluation.systems import Judge
from natproof.evidence.units import units_of
from natproof.inputs.rows import Row
from natproof.logic.proof import Passage
from natproof.logic.words import has_words


class Citations(NamedTuple):
    """The cited sentences alone give the verdict again; without them it changes. `None` if that failed."""

    sufficient: bool | None
    necessary: bool | None


def reprove(row: Row, result: Result, judge: Judge, analyzer: Analyzer) -> Citations:
    """For a result of SUPPORTS or REFUTES."""

    def gives_same(evidence: Sequence[Passage]) -> bool | None:
        if tuple(evidence) == result.evidence:
            return True
        # With no evidence, an engine that has an index would find some.
        if not evidence:
            return False
        verdict = verdict_of(next(judge([replace(row, evidence=tuple(evidence))])))
        return None if verdict is None else verdict is result.verdict

    alone, without = split_evidence(result, analyzer)
    sufficient, survives = gives_same(alone), gives_same(without)
    return Citations(sufficient, None if survives is None else not survives)


def split_evidence(result: Result, analyzer: Analyzer) -> tuple[list[Passage], list[Passage]]:
    """The evidence with only the cited sentences, and without them.

    Titles, headings and keys stay in both. A cited sentence keeps its lead-in, and a cited cell its row and
    its column's heading. JSON and other data is kept whole, since it would not parse with values left out.
    """
    spans = replace(result, conflict=None).cited
    alone, without = [], []
    for number, passage in enumerate(result.evidence):
        own = [span for span in spans if span.passage == number]
        if not own:
            without.append(passage)
            continue
        units = [unit for unit in units_of(passage, number, analyzer) if unit.kind not in ("heading", "key")]
        cited = [
            unit
            for unit in units
            if any(span.field == "text" and span.start < unit.end and unit.start < span.end for span in own)
        ]
        needed = [*cited, *(context.sentence for unit in cited for context in unit.context)]
        needed += (
            cell for unit in cited if unit.record and unit.kind == "cell" for cell in unit.record.units
        )
        starts = {unit.start for unit in needed if unit.field == "text"}
        rest = _cut(passage, [unit for unit in units if unit.start not in starts and unit.kind != "value"])
        # A passage with no text would not be read, so one that is cited only for its title repeats that.
        alone.append(rest if has_words(rest.text) else replace(rest, text=passage.title or ""))
        if has_words((others := _cut(passage, cited)).text):
            without.append(others)
    return alone, without


def _cut(passage: Passage, units: Sequence[Sentence]) -> Passage:
    if not units:
        return passage
    ordered = sorted(units, key=lambda unit: unit.start)
    gaps = zip([0, *(unit.end for unit in ordered)], [*(unit.start for unit in ordered), None], strict=True)
    return replace(passage, text="".join(passage.text[start:end] for start, end in gaps), anchors=())
