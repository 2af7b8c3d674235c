"""Fits the head's weights to encoded batches, and its temperature and threshold to held-out domains."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import compress
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, dropout

from natproof import Progress
from natproof_plugins.models import pretrained
from natproof_plugins.provers.lattice.network import Batch, Logits, logits, shapes
from natproof_plugins.provers.lattice.training.loss import log_verdicts, loss

_RATE, _TUNING_RATE, _DROPOUT = 2e-3, 1e-3, 0.3
# A head that fits its training rows closely is too sure of itself on other kinds of text.
_DECAY, _TUNING_DECAY = 1.5, 0.1
_FEWEST_STEPS = 200
_FOLDS = 3
_HEAVIEST = 3.0
# Fewer held-out rows than this say too little about a threshold.
_FEWEST_TO_CALIBRATE = 200
_FIXED = ("centre", "spread", "summary_centre", "summary_spread")

Weights = Mapping[str, NDArray[Any]]


class Fitted(NamedTuple):
    """`accuracy` is over the `held_out` rows that no edit made, each judged by a head that never saw it."""

    weights: Weights
    temperature: float
    threshold: float
    accuracy: float
    held_out: int


def names_in(path: Path) -> dict[str, list[str]]:
    with safe_open(path, "np") as file:
        return dict(json.loads(file.metadata()["names"]))


def fit(
    paths: Sequence[Path], start: Weights | None, epochs: int, teacher: float, seed: int, progress: Progress
) -> Fitted:
    """One head is fitted without each fold of the rows and judges that fold. The last is fitted to all."""
    folds, balance, judged = _folds(paths), _balance(paths), []
    rounds = max(epochs, -(-_FEWEST_STEPS // len(paths)))
    rng = Random(seed)
    order = [path for _ in range(rounds) for path in rng.sample(paths, len(paths))]
    for fold in range(_FOLDS + 1):
        torch.manual_seed(seed)
        weights = (
            _fresh(paths[:40]) if start is None else {name: torch.tensor(w) for name, w in start.items()}
        )
        weights = {name: weight.to(pretrained.device()) for name, weight in weights.items()}
        steps = [(path, balance[path] * (folds[path] != fold)) for path in order]
        _descend(weights, steps, start is not None, teacher)
        with torch.no_grad():
            for rows in (load(path, folds[path] == fold) for path in paths if (folds[path] == fold).any()):
                verdicts, real = log_verdicts(forward(weights, rows)), ~rows.derived
                judged.append((verdicts[real].cpu(), rows.right[real].cpu()))
        progress("fitting", fold + 1, _FOLDS + 1)
    verdicts, right = (torch.cat(column) for column in zip(*judged, strict=True))
    accuracy = float(right.gather(1, verdicts.argmax(1, keepdim=True)).float().mean())
    arrays = {name: weight.detach().cpu().numpy() for name, weight in weights.items()}
    return Fitted(arrays, *_calibration(verdicts, right[:, 0]), accuracy, len(right))


def _folds(paths: Sequence[Path]) -> dict[Path, Tensor]:
    """Each row's fold. A domain stays in one fold, unless there are too few domains to share out."""
    domains = {path: names_in(path)["domains"] for path in paths}
    sizes = Counter(domain for each in domains.values() for domain in each)
    if len(sizes) < _FOLDS:
        return {path: torch.full((len(domains[path]),), at % _FOLDS) for at, path in enumerate(paths)}
    fold_of = {domain: at % _FOLDS for at, (domain, _) in enumerate(sizes.most_common())}
    return {path: torch.tensor([fold_of[domain] for domain in each]) for path, each in domains.items()}


def _balance(paths: Sequence[Path]) -> dict[Path, Tensor]:
    """Each row's weight. A domain's true and false claims weigh the same, so its style is no guide to them.

    A domain of generated rows alone keeps the mix that it was given.
    """
    classes, real = {}, set()
    for path in paths:
        domains = names_in(path)["domains"]
        with safe_open(path, "np") as file:
            classes[path] = list(zip(domains, file.get_tensor("right")[:, 0].tolist(), strict=True))
            real |= set(compress(domains, ~file.get_tensor("derived")))
    sizes = Counter(each for rows in classes.values() for each in rows)
    weight = {
        (domain, true): min(_HEAVIEST, (size + sizes[domain, not true]) / (2 * size))
        if domain in real
        else 1.0
        for (domain, true), size in sizes.items()
    }
    return {path: torch.tensor([weight[each] for each in rows]) for path, rows in classes.items()}


def load(path: Path, weight: Tensor) -> SimpleNamespace:
    """A batch's arrays for the examples that have a `weight`, with the matrices of a `Batch`."""
    rows = SimpleNamespace(**load_file(path, pretrained.device()))
    rows.weight = weight.to(rows.example.device)
    kept = rows.weight > 0
    examples, phrases, tokens = kept.nonzero(), kept[rows.example], kept[rows.token_example]
    owners = rows.owners[tokens]
    rows.in_phrase = (phrases.nonzero() == owners).float()
    rows.in_scope = ((examples == rows.token_example[tokens]) & (owners < 0)).float()
    rows.in_claim = (examples == rows.example[phrases]).float()
    rows.before = (rows.in_claim.T @ rows.in_claim).tril(-1).triu(-1)
    rows.example = rows.in_claim.argmax(0)
    masks: dict[Collection[str], Tensor] = {
        ("vectors", "tokens"): tokens,
        ("phrases", "restated", "wrong"): phrases,
        ("summary", "verdict", "right", "derived", "weight"): kept,
    }
    vars(rows).update({name: getattr(rows, name)[mask] for names, mask in masks.items() for name in names})
    rows.vectors, rows.summary = rows.vectors.float(), rows.summary.float()
    return rows


def forward(weights: Mapping[str, Tensor], rows: SimpleNamespace) -> Logits:
    return logits(torch, weights, Batch(*(getattr(rows, name) for name in Batch._fields)))


def _descend(
    weights: dict[str, Tensor], steps: Sequence[tuple[Path, Tensor]], tuning: bool, teacher: float
) -> None:
    rate, decay = (_TUNING_RATE, _TUNING_DECAY) if tuning else (_RATE, _DECAY)
    groups = [
        # Each unit sums thousands of an encoder's values, so those weights need far smaller steps.
        {"params": [weight.requires_grad_()], "lr": rate / 8 if name.endswith(".vectors") else rate}
        | ({} if weight.dim() > 1 else {"weight_decay": 0.0})
        for name, weight in weights.items()
        if name not in _FIXED
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 20, 1 - step / len(steps))
    )
    for rows in (load(path, weight) for path, weight in steps if weight.any()):
        # One mask for the batch costs far less than one for each vector, and serves as well.
        masked = {
            n: weights[n] / dropout(torch.ones_like(weights[n]), _DROPOUT) for n in _FIXED if "spread" in n
        }
        optimizer.zero_grad()
        loss(forward(weights | masked, rows), rows, teacher).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 5.0)
        optimizer.step()
        schedule.step()


def _fresh(sample: Sequence[Path]) -> dict[str, Tensor]:
    """A head that gives the encoder's own verdict."""
    batches = [load_file(path) for path in sample]
    vectors, summary = (
        torch.cat([batch[name] for batch in batches]).float() for name in ("vectors", "summary")
    )
    widths = (batches[0][name].shape[1] for name in ("vectors", "summary", "tokens", "phrases"))
    weights = {
        name: torch.randn(shape) * 0.5 / shape[0] ** 0.5 * (len(shape) > 1 and not name.startswith("verdict"))
        for name, shape in shapes(*widths).items()
    }
    scales = (vectors.mean(0), vectors.std(0) + 0.05, summary.mean(0), summary.std(0) + 0.05)
    return weights | {"trust": torch.full((2,), 0.6)} | dict(zip(_FIXED, scales, strict=True))


def _calibration(verdicts: Tensor, supported: Tensor) -> tuple[float, float]:
    """The temperature and threshold that make `support` a probability, where half the claims are true."""
    if min(supported.sum(), (~supported).sum()) < _FEWEST_TO_CALIBRATE / 2:
        return 1.0, 0.0
    margins = verdicts[:, 0] - verdicts[:, 1:].logsumexp(1)
    weight = torch.where(supported, 1 / supported.sum(), 1 / (~supported).sum())
    log_temperature, threshold = fitted = [torch.zeros((), requires_grad=True) for _ in range(2)]
    optimizer = torch.optim.Adam(fitted, 0.02)
    for _ in range(300):
        optimizer.zero_grad()
        scaled = (margins - threshold) / log_temperature.exp()
        binary_cross_entropy_with_logits(scaled, supported.float(), weight, reduction="sum").backward()
        optimizer.step()
    return log_temperature.exp().item(), threshold.item()
