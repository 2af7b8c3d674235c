"""The head's arithmetic, written once so that it runs on NumPy and trains on torch."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple


class Batch(NamedTuple):
    """The `Inputs` of some claims, end to end, with the matrices that say what belongs together.

    `in_phrase` is phrases × tokens, `in_scope` claims × tokens, and `in_claim` claims × phrases, all of 0
    and 1. `before` is phrases × phrases, and picks the phrase before each in its claim.
    """

    vectors: Any
    tokens: Any
    phrases: Any
    summary: Any
    verdict: Any
    in_phrase: Any
    in_scope: Any
    in_claim: Any
    before: Any


class Logits(NamedTuple):
    """For each claim: that it is supported and, if not, that it is refuted.

    The rest are for each phrase, given that its claim fails. `contradicted` and `first_fault` compete among
    a claim's phrases, and `fault` is that the phrase is one of the faults.
    """

    supported: Any
    refuted: Any
    contradicted: Any
    first_fault: Any
    fault: Any


def encoder_logits(xp: Any, verdict: Any) -> tuple[Any, Any]:
    """The encoder's own verdict, in the form of `Logits.supported` and `Logits.refuted`."""
    return verdict[:, 0] - xp.logaddexp(verdict[:, 1], verdict[:, 2]), verdict[:, 1] - verdict[:, 2]


def logits(xp: Any, weights: Mapping[str, Any], batch: Batch) -> Logits:
    """`xp` is numpy or torch. The verdict is the encoder's own, plus a correction."""

    def layer(name: str, **inputs: Any) -> Any:
        total = sum(values @ weights[f"{name}.{part}"] for part, values in inputs.items())
        return total + weights[f"{name}.bias"]

    def pooled(members: Any, values: Any) -> Any:
        """The mean, and the root mean square, which lets one bad word stand out among many."""
        shares = members / members.sum(1)[:, None].clip(min=1)
        return xp.concatenate([shares @ values, (shares @ values**2 + 1e-4) ** 0.5], 1)

    vectors = (batch.vectors - weights["centre"]) / weights["spread"]
    summary = (batch.summary - weights["summary_centre"]) / weights["summary_spread"]
    words = layer("word", vectors=vectors, features=batch.tokens).clip(min=0)
    scope = pooled(batch.in_scope, words)
    own = layer("phrase", words=pooled(batch.in_phrase, words), features=batch.phrases).clip(min=0)
    whole = layer("claim", phrases=pooled(batch.in_claim, own), scope=scope, vectors=summary).clip(min=0)
    around = {"before": batch.before @ own, "after": batch.before.T @ own, "claim": batch.in_claim.T @ whole}
    hidden = own + layer("context", own=own, **around).clip(min=0)
    blame = layer("blame", hidden=hidden, features=batch.phrases).clip(-20, 20)
    worst = xp.log(batch.in_claim @ xp.exp(blame[:, 3]))
    features = batch.in_claim @ batch.phrases / batch.in_claim.sum(1)[:, None]
    correction = layer("verdict", claim=whole, features=features)
    supported, refuted = encoder_logits(xp, batch.verdict)
    return Logits(
        weights["trust"][0] * supported + correction[:, 0] - worst,
        weights["trust"][1] * refuted + correction[:, 1],
        blame[:, 0],
        blame[:, 1] + blame[:, 3],
        blame[:, 2],
    )


def shapes(vector: int, summary: int, tokens: int, phrases: int) -> dict[str, tuple[int, ...]]:
    """Of the layers' weights, for inputs of these widths."""
    word, hidden = 64, 96
    layers = {
        "word": (word, {"vectors": vector, "features": tokens}),
        "phrase": (hidden, {"words": 2 * word, "features": phrases}),
        "claim": (hidden, {"phrases": 2 * hidden, "scope": 2 * word, "vectors": summary}),
        "context": (hidden, dict.fromkeys(("own", "before", "after", "claim"), hidden)),
        "blame": (4, {"hidden": hidden, "features": phrases}),
        "verdict": (2, {"claim": hidden, "features": phrases}),
    }
    found: dict[str, tuple[int, ...]] = {f"{name}.bias": (width,) for name, (width, _) in layers.items()}
    return found | {
        f"{name}.{part}": (size, width)
        for name, (width, parts) in layers.items()
        for part, size in parts.items()
    }
