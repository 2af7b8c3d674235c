"""The NatOp between two quantities."""

from __future__ import annotations

from dataclasses import replace

from natproof import NatOp, Quantity
from natproof.toolkit import Interval, Measure
from natproof_plugins.english.quantities.dates import DATE, YEAR, YEARLESS

CERTAIN, ROUNDED = 1.0, 0.75


def compare(claim: Quantity, evidence: Quantity) -> tuple[NatOp, float] | None:
    """The operator and its confidence, or `None` for quantities of different kinds."""
    pairs = [(c, e) for c in claim.measures for e in evidence.measures if c.frame == e.frame]
    for wanted, given in pairs:
        if wanted.kind == given.kind:
            return _pairs(wanted, given) if wanted.frame == "from" else _values(wanted, given)
    for wanted, given in pairs:
        if (wanted.kind, given.kind) == (YEARLESS, DATE):
            return _within_year(wanted, given)
        if (wanted.kind, given.kind) == (DATE, YEARLESS) and (found := _within_year(given, wanted)):
            return found[0].converse, found[1]
    return None


def _values(claim: Measure, evidence: Measure) -> tuple[NatOp, float]:
    op = evidence.core.against(claim.core)
    if op not in (NatOp.ALTERNATION, NatOp.INDEPENDENT):
        return op, CERTAIN
    inside, around = (
        claim.rounding_interval.holds(evidence.core),
        evidence.rounding_interval.holds(claim.core),
    )
    if inside and around:
        return NatOp.EQUIVALENT, ROUNDED
    if inside or around:
        return (NatOp.SPECIFIC if inside else NatOp.GENERAL), ROUNDED
    # Rounding may have made the difference, as between "2 km" and "over 2 km".
    return op, ROUNDED if op is NatOp.ALTERNATION and _within_rounding(claim, evidence) else CERTAIN


def _within_rounding(one: Measure, other: Measure) -> bool:
    """Whether a rounded figure could be on either side. "358" cases are not "more than 358"."""
    counts = one.kind == "number" and not any(
        m.bounded and m.core != m.rounding_interval for m in (one, other)
    )
    return one.rounding_interval.meets(other.rounding_interval) and not counts


def _pairs(claim: Measure, evidence: Measure) -> tuple[NatOp, float] | None:
    """Two periods or scores agree only end for end. Dates of different precision say nothing."""
    if claim.core == evidence.core:
        return NatOp.EQUIVALENT, CERTAIN
    apart = max(
        abs(float(mine[0]) - float(theirs[0])) for mine, theirs in zip(claim.core, evidence.core, strict=True)
    )
    return None if claim.kind == DATE and apart < YEAR else (NatOp.ALTERNATION, ROUNDED)


def _within_year(claim: Measure, evidence: Measure) -> tuple[NatOp, float] | None:
    """A full date against a claim that has no year, and so can only say less."""
    if evidence.bounded or evidence.frame == "from":
        return None
    first, last = evidence.core.low[0], evidence.core.high[0]
    if last - first >= YEAR:
        return None
    days = Interval.before_end(first % YEAR, first % YEAR + last - first)
    op, confidence = _values(claim, replace(evidence, core=days, rounding_interval=days))
    return {NatOp.EQUIVALENT: NatOp.SPECIFIC, NatOp.GENERAL: NatOp.INDEPENDENT}.get(op, op), confidence
