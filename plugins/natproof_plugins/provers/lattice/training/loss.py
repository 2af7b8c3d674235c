"""What training minimises."""

from __future__ import annotations

from types import SimpleNamespace

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from natproof_plugins.provers.lattice.network import Logits

_TINY = 1e-6
_MARKED_WEIGHT, _GUESSED_WEIGHT, _FAULT_WEIGHT = 0.5, 0.15, 0.25
_SOFTENING = 1.5


def log_verdicts(found: Logits) -> Tensor:
    """Claims × verdicts."""
    failed = logsigmoid(-found.supported)
    refuted, unsettled = logsigmoid(found.refuted), logsigmoid(-found.refuted)
    return torch.stack([logsigmoid(found.supported), failed + refuted, failed + unsettled], 1)


def targets(rows: SimpleNamespace, teacher: float) -> Tensor:
    """The encoder's own verdict chooses among the right ones, and softens a label that marks no fault."""
    taught = (rows.verdict / _SOFTENING).softmax(1)
    right = rows.right * (taught + 0.05)
    right = right / right.sum(1, keepdim=True)
    marked = rows.in_claim @ rows.wrong.float() > 0
    return torch.lerp(right, taught, float(teacher) * (~rows.derived & ~marked)[:, None])


def loss(found: Logits, rows: SimpleNamespace, teacher: float) -> Tensor:
    wanted, members = targets(rows, teacher), rows.in_claim
    verdicts = log_verdicts(found)
    total = -(rows.weight[:, None] * wanted * verdicts).sum()
    # To call a true claim refuted is worse than to leave it open.
    total -= (verdicts[:, [0, 2]].logsumexp(1) * ~rows.right[:, 1] * rows.right[:, 0]).sum()
    # Where no fault is marked, it is probably in a phrase whose words the evidence lacks.
    marked = members @ rows.wrong.float() > 0
    suspects = members * torch.where(marked[rows.example], rows.wrong, ~rows.restated)
    weight = torch.where(marked, _MARKED_WEIGHT, _GUESSED_WEIGHT * ~rows.right[:, 0]) * suspects.any(1)
    for scores, share in ((found.first_fault, 1), (found.contradicted, rows.right[:, 1] * wanted[:, 1])):
        odds = (scores - 1e4 * (1 - members)).softmax(1)
        total -= (weight * share * ((odds * suspects).sum(1) + _TINY).log()).sum()
    known = marked[rows.example].float()
    faults = binary_cross_entropy_with_logits(found.fault, rows.wrong.float(), known, reduction="sum")
    mean: Tensor = (total + _FAULT_WEIGHT * faults) / len(wanted)
    return mean
