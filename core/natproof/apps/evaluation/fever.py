"""FEVER's score (Thorne et al. 2018)."""

from __future__ import annotations

from collections.abc import Iterable
from statistics import fmean

from natproof.formats.fever import gold_sets, predicted_evidence
from natproof.inputs.rows import Row
from natproof.logic.automaton import Verdict


def fever_score(rows: Iterable[Row], outcomes: Iterable[object]) -> dict[str, float] | None:
    """The official scorer's five figures, over the rows in FEVER's own layout; `None` if there are none."""
    right, strictly_right, precisions, recalls = [], [], [], []
    for row, outcome in zip(rows, outcomes, strict=True):
        if (sets := gold_sets(row)) is None:
            continue
        predicted = predicted_evidence(outcome)
        found = any(gold.issubset(predicted) for gold in sets)
        right.append(getattr(outcome, "verdict", None) == row.label)
        strictly_right.append(right[-1] and (found or row.label == Verdict.NOT_ENOUGH_INFO))
        if row.label != Verdict.NOT_ENOUGH_INFO:
            recalls.append(found)
            precisions.append(fmean([any(p in gold for gold in sets) for p in predicted] or [1]))
    if not right:
        return None
    precision, recall = fmean(precisions or [1]), fmean(recalls or [0])
    return {
        "fever_score": fmean(strictly_right),
        "label_accuracy": fmean(right),
        "evidence_precision": precision,
        "evidence_recall": recall,
        "evidence_f1": 2 * precision * recall / (precision + recall) if precision + recall else 0.0,
    }
