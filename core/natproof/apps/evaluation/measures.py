"""How often verdicts are right, and whether the proofs behind them are real."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from natproof.api.result import Failure, Result
from natproof.apps.evaluation import gold
from natproof.apps.evaluation.outcomes import Outcome, Prediction, is_right, verdict_of
from natproof.inputs.rows import Row
from natproof.logic.automaton import State, Verdict
from natproof.logic.proof import Usage
from natproof.logic.words import find_words, words

Pair = tuple[Row, Outcome]

_DECIDED = (Verdict.SUPPORTS, Verdict.REFUTES)
_LONG_CLAIM_WORDS = 6
_LONGEST_HIT_WORDS = 10
_CALIBRATION_BINS = 10


def score(rows: Iterable[Row | Failure], outcomes: Iterable[Outcome]) -> dict[str, float]:
    """The figures for outcomes in the order of their rows, of which they may cover only the first.

    They are `n`, `accuracy`, `precision`, `recall`, `balanced`, `passed`, `caught`, `accused` and `auc`, and
    for proofs `valid`, `steps`, `one_step`, `cited`, `twins`, `hit`, `located`, `vouched`, `blamed`, `ops`
    and `rationale_f1`. One that no row bears on is left out.
    """
    pairs = [(row, outcome) for row, outcome in zip(rows, outcomes, strict=False) if isinstance(row, Row)]
    figures = {"n": len(pairs), **verdict_measures(pairs), **proof_measures(pairs)}
    return {name: value for name, value in figures.items() if value is not None}


def share(values: Iterable[float]) -> float | None:
    """The mean; `None` of nothing."""
    listed = list(values)
    return sum(listed) / len(listed) if listed else None


def labelled(pairs: Iterable[Pair]) -> list[Pair]:
    return [(row, outcome) for row, outcome in pairs if gold.accepted(row)]


def verdict_measures(pairs: Sequence[Pair]) -> dict[str, float | None]:
    """Precision and recall are over SUPPORTS and REFUTES together: NOT ENOUGH INFO is abstaining."""
    judged = [(row, outcome, is_right(row, outcome)) for row, outcome in labelled(pairs)]
    return {
        "accuracy": share(right for _, _, right in judged),
        "precision": share(right for _, outcome, right in judged if verdict_of(outcome) in _DECIDED),
        "recall": share(right for row, _, right in judged if gold.label_of(row) in _DECIDED),
        **_support_measures(pairs),
    }


def _support_measures(pairs: Sequence[Pair]) -> dict[str, float | None]:
    """Supported or not, whatever the other verdict. A row that failed is neither passed nor caught."""
    true = [outcome for row, outcome in pairs if gold.accepted(row) == (Verdict.SUPPORTS,)]
    false = [outcome for row, outcome in labelled(pairs) if Verdict.SUPPORTS not in gold.accepted(row)]
    passed = share(verdict_of(outcome) is Verdict.SUPPORTS for outcome in true)
    caught = share(verdict_of(outcome) not in (Verdict.SUPPORTS, None) for outcome in false)
    return {
        "balanced": None if passed is None or caught is None else (passed + caught) / 2,
        "passed": passed,
        "caught": caught,
        "accused": share(verdict_of(outcome) is Verdict.REFUTES for outcome in true),
        "auc": _auc(true, false),
    }


def _auc(true: Sequence[Outcome], false: Sequence[Outcome]) -> float | None:
    """The chance that a true claim has more `support` than a false one. A tie is half; a failure loses."""
    high, low = ([o.support for o in side if not isinstance(o, Failure)] for side in (true, false))
    if not (high and low) or None in (*high, *low):
        return None
    ranked = sorted(support or 0.0 for support in low)
    wins = sum(bisect_left(ranked, s or 0.0) + bisect_right(ranked, s or 0.0) for s in high) / 2
    return wins / (len(true) * len(false))


def confusion(pairs: Sequence[Pair]) -> dict[str, dict[str, int]]:
    """Counts by label, then by verdict or `error`. An accepted verdict counts as the label."""
    counts = {label.value: dict.fromkeys([*(v.value for v in Verdict), "error"], 0) for label in Verdict}
    for row, outcome in labelled(pairs):
        verdict, accepted = verdict_of(outcome), gold.accepted(row)
        label = verdict if verdict and verdict in accepted else accepted[0]
        counts[label][verdict or "error"] += 1
    return counts


def label_measures(counts: dict[str, dict[str, int]]) -> dict[str, dict[str, Any]]:
    figures = {}
    for label, given in counts.items():
        right, wanted, said = given[label], sum(given.values()), sum(row[label] for row in counts.values())
        figures[label] = {
            "n": wanted,
            "precision": right / said if said else None,
            "recall": right / wanted if wanted else None,
            "f1": 2 * right / (said + wanted) if said + wanted else None,
        }
    return figures


def calibration_error(pairs: Sequence[Pair]) -> float | None:
    """Expected calibration error: the gap between confidence and accuracy, over ten bins of equal width."""
    gaps: defaultdict[int, float] = defaultdict(float)
    count = 0
    for row, outcome in labelled(pairs):
        if not isinstance(outcome, Failure) and outcome.confidence is not None:
            at = min(int(outcome.confidence * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)
            gaps[at] += outcome.confidence - is_right(row, outcome)
            count += 1
    return sum(map(abs, gaps.values())) / count if count else None


def stability(before_and_after: Iterable[tuple[Outcome, Outcome]]) -> dict[str, Any]:
    """Of the SUPPORTS and REFUTES verdicts, those that change when more evidence is added."""
    changes = [verdict_of(a) != verdict_of(b) for a, b in before_and_after if verdict_of(a) in _DECIDED]
    return {"decided": len(changes), "changed": sum(changes), "error_rate": share(changes)}


def vouchers(outcomes: Iterable[Outcome]) -> dict[str, int]:
    """How many steps each source vouched for."""
    steps = (step for outcome in outcomes if isinstance(outcome, Result) for step in outcome.steps)
    return dict(Counter(step.source for step in steps).most_common())


def usage(outcomes: Iterable[Outcome]) -> dict[str, int] | None:
    """The calls and tokens that the results report, in all."""
    total = Usage.total(outcome.usage for outcome in outcomes if isinstance(outcome, Result))
    return total._asdict() if total else None


def proof_measures(pairs: Sequence[Pair]) -> dict[str, float | None]:
    """Nothing for a classifier. Only `valid` counts the rows that have no proof."""
    if any(isinstance(outcome, Prediction) for _, outcome in pairs):
        return {}
    proved = [(row, outcome) for row, outcome in pairs if isinstance(outcome, Result)]
    sides = [
        (words(step.claim.text), words(step.evidence.text), step.op)
        for _, result in proved
        for step in result.steps
        if step.claim and step.evidence
    ]
    marked = [(row, result, spans) for row, result in proved if (spans := gold.rationale(row)) is not None]
    caught = [
        (r, spans) for row, r in proved if r.verdict is not Verdict.SUPPORTS and (spans := gold.wrong(row))
    ]
    marks = [mark for result, spans in caught for mark in _word_marks(result, spans)]
    return {
        "valid": share(isinstance(outcome, Result) for _, outcome in pairs),
        "steps": share(len(result.steps) for _, result in proved),
        "one_step": share(len(r.steps) == 1 for _, r in proved if len(words(r.claim)) >= _LONG_CLAIM_WORDS),
        "cited": share(len(cited) for _, cited, _ in sides),
        "twins": share(op != "=" for claimed, cited, op in sides if claimed == cited),
        "hit": share(
            _refutes_at(result, spans)
            for row, result, spans in marked
            if result.verdict is Verdict.REFUTES and is_right(row, result)
        ),
        "located": share(_blames(result, spans) for result, spans in caught),
        "vouched": share(supported for wrong, supported in marks if wrong),
        "blamed": share(not supported for wrong, supported in marks if not wrong),
        "ops": share(allowed for row, result in proved for allowed in _operators_allowed(row, result)),
        "rationale_f1": share(_overlap(result, spans) for _, result, spans in marked if spans),
    }


def _refutes_at(result: Result, spans: Sequence[tuple[int, int]]) -> bool:
    cited = next(step.evidence for step in result.steps if step.state is State.R)
    if cited is None or (cited.passage, cited.field) != (0, "text"):
        return False
    short = len(words(cited.text)) <= _LONGEST_HIT_WORDS
    return short and any(_meet(cited.start, cited.end, *span) for span in spans)


def _blames(result: Result, spans: Sequence[tuple[int, int]]) -> bool:
    blamed = next(step.claim for step in result.steps if step.state is not State.S)
    if blamed is None or len(words(blamed.text)) > _LONGEST_HIT_WORDS:
        return False
    return any(_meet(blamed.start, blamed.end, *span) for span in spans)


def _word_marks(result: Result, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[bool, bool]]:
    """Whether each word is marked wrong, and whether its step supports it. A deletion in R says neither."""
    for before, step in zip([State.S, *(step.state for step in result.steps)], result.steps, strict=False):
        if step.claim and (step.evidence or before is not State.R):
            for word in find_words(step.claim.text):
                start, end = step.claim.start + word.start(), step.claim.start + word.end()
                yield any(_meet(start, end, *span) for span in spans), step.op in "=<"


def _overlap(result: Result, spans: Sequence[tuple[int, int]]) -> float:
    """Word F1 of the rationale against what the proof points at: the evidence of its steps other than `=`.

    A proof of `=` alone rests on all that it cites.
    """
    telling = [step for step in result.steps if step.op != "=" and step.evidence] or result.steps
    cited = [step.evidence for step in telling if step.evidence]
    said = {(s.passage, s.field, s.start + word.start()) for s in cited for word in find_words(s.text)}
    first = find_words(result.evidence[0].text if result.evidence else "")
    wanted = {(0, "text", w.start()) for w in first if any(_meet(*w.span(), *span) for span in spans)}
    return 2 * len(said & wanted) / (len(said) + len(wanted)) if said else 0.0


def _operators_allowed(row: Row, result: Result) -> Iterator[bool]:
    """For each word of each chunk with gold operators, whether the step that covers it has one of them."""
    for start, end, allowed in gold.gold_ops(row):
        fitting = [step.claim for step in result.steps if step.claim and step.op in allowed]
        for word in re.compile(r"\w+").finditer(row.claim, start, end):
            yield any(span.start <= word.start() < span.end for span in fitting)


def _meet(start: int, end: int, other_start: int, other_end: int) -> bool:
    return start < other_end and other_start < end
