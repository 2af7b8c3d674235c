"""One difference between the claim and the evidence, and what a comparison of two phrases gives."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from natproof import Fact, NatOp, Span
from natproof_plugins.provers.symbolic.relations import Holds
from natproof_plugins.provers.symbolic.tree import Node

SUPPORTING = frozenset({NatOp.EQUIVALENT, NatOp.SPECIFIC})
REFUTING = frozenset({NatOp.NEGATION, NatOp.ALTERNATION})


class Ground(IntEnum):
    """Why an edit has its operator: by logic, by a rule that is usually right, or for want of any."""

    SOUND = 0
    USUAL = 1
    UNKNOWN = 2


class Edit(NamedTuple):
    """A phrase of the claim and one of the evidence, with their relation before it is projected.

    With no `claim`, the evidence's phrase is dropped from the claim's node `host`. An `aside` is asserted
    on its own account, outside all that stands over its noun. `cite` is cited in place of the evidence.
    """

    claim: Node | None
    evidence: Node | None
    op: NatOp
    reason: str
    ground: Ground = Ground.SOUND
    source: str = ""
    fact: Fact | None = None
    host: Node | None = None
    aside: bool = False
    cite: Span | None = None


class Fit(NamedTuple):
    holds: Holds
    edits: tuple[Edit, ...] = ()

    @classmethod
    def of(cls, edit: Edit) -> Fit:
        return cls(Holds.of(edit.op), (edit,))

    @property
    def score(self) -> float:
        """How much the two phrases have in common."""
        paired = (
            edit for edit in self.edits if edit.claim and edit.evidence and edit.ground < Ground.UNKNOWN
        )
        return sum(1.0 if edit.op in SUPPORTING else 0.8 for edit in paired) - len(self.edits) / 100

    def with_edits(self, edits: Iterable[Edit]) -> Fit:
        return Fit(self.holds, (*self.edits, *edits))

    def doubted(self) -> Fit:
        return Fit(
            self.holds, tuple(edit._replace(ground=max(edit.ground, Ground.USUAL)) for edit in self.edits)
        )
