"""What passes a gate at a threshold of support, and how well each threshold agrees with a user's labels."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from natproof.apps.evaluation.statistics import accuracy

Saved = Mapping[str, Any]
"""A verification, a failed record or a finding, as JSON."""

FORMAT = 1
THRESHOLDS = (0.01, *(step / 20 for step in range(1, 20)), 0.99)


def claim_passes(finding: Saved, min_support: float | None) -> bool:
    """With no threshold its status decides. No support makes up for a wrong citation."""
    support = finding["result"].get("support")
    if finding.get("waived"):
        return True
    if min_support is None or support is None or finding.get("reason"):
        return bool(finding["status"] == "supported")
    return bool(support >= min_support)


def share_passing(findings: Sequence[Saved], min_support: float | None) -> float:
    """An answer that asserts nothing has no claim that fails."""
    return sum(claim_passes(each, min_support) for each in findings) / len(findings) if findings else 1


def calibrate(labelled: Sequence[tuple[Saved, bool]], min_score: float) -> dict[str, Any]:
    """Takes each answer with whether it is sound. The first row, with no threshold, is the verdicts' own."""
    rows = [_row(labelled, threshold, min_score) for threshold in (None, *THRESHOLDS)]
    most = max(row["balanced"] for row in rows[1:])
    # Of thresholds that do equally well, the middle one leaves most room on both sides.
    best = [row["min_support"] for row in rows[1:] if row["balanced"] == most]
    sound = sum(is_sound for _, is_sound in labelled)
    return {
        "format": FORMAT,
        "sound": sound,
        "flawed": len(labelled) - sound,
        "min_score": min_score,
        "best": best[len(best) // 2],
        "thresholds": rows,
    }


def _row(labelled: Sequence[tuple[Saved, bool]], threshold: float | None, min_score: float) -> dict[str, Any]:
    outcomes = [
        (share_passing(answer["findings"], threshold) >= min_score, sound) for answer, sound in labelled
    ]
    passed = accuracy([passes for passes, sound in outcomes if sound])
    blocked = accuracy([not passes for passes, sound in outcomes if not sound])
    return {
        "min_support": threshold,
        "passed": passed["accuracy"],
        "passed_interval": passed["interval"],
        "blocked": blocked["accuracy"],
        "blocked_interval": blocked["interval"],
        "balanced": (passed["accuracy"] + blocked["accuracy"]) / 2,
    }
