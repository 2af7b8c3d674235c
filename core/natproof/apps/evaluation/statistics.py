"""How far an accuracy, or a difference between two, can be trusted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any


def accuracy(rights: Sequence[bool]) -> dict[str, Any]:
    """With Wilson's 95% interval, which stays sound on few rows and near 0 and 1."""
    if not rights:
        return {"n": 0, "accuracy": None, "interval": None}
    right, count = sum(rights), len(rights)
    return {"n": count, "accuracy": right / count, "interval": list(_wilson(right, count))}


@cache
def _wilson(right: int, count: int) -> tuple[float, float]:
    low, high = _binomial(right, count).proportion_ci(method="wilson")
    return float(low), float(high)


def paired_test(first: Sequence[bool], second: Sequence[bool]) -> dict[str, Any]:
    """McNemar's exact test, two-sided: only the rows that just one of the two gets right tell them apart."""
    only_a = sum(a and not b for a, b in zip(first, second, strict=True))
    only_b = sum(b and not a for a, b in zip(first, second, strict=True))
    return {
        "difference": (only_a - only_b) / len(first),
        "only_a": only_a,
        "only_b": only_b,
        "p": float(_binomial(only_a, only_a + only_b).pvalue) if only_a + only_b else 1.0,
    }


def correct(tests: Iterable[dict[str, Any]]) -> None:
    """Give each test that has a `p` its `p_holm`, by Holm's correction for making all of them."""
    ranked = sorted((test for test in tests if "p" in test), key=lambda test: test["p"])
    least = 0.0
    for rank, test in enumerate(ranked):
        test["p_holm"] = least = max(least, min(1.0, (len(ranked) - rank) * test["p"]))


def _binomial(successes: int, trials: int) -> Any:
    # Importing scipy takes a second, which a mistyped command should not have to wait for.
    from scipy.stats import binomtest

    return binomtest(successes, trials)
