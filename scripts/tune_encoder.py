"""Tunes the shipped head's adapter: `python -m scripts.tune_encoder ROWS CHECKPOINT`.

It makes one pass over the rows, in their order, and the same command goes on from the checkpoint. Train the
head again afterwards.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from scripts.upper_layers import UpperLayers
from torch.nn.functional import softplus

from natproof import Engine, Verdict
from natproof.toolkit import read_claims, replacing
from natproof_plugins.models.encoder import Encoder
from natproof_plugins.provers.lattice.head import SHIPPED, Head
from natproof_plugins.provers.lattice.packing import pack
from natproof_plugins.provers.lattice.reading import Request
from natproof_plugins.provers.lattice.training.examples import example_of, pose, sentence_examples

FROZEN, TOP = 6, 12
BATCH, STEPS_BETWEEN_SAVES = 16, 25
RATE, WARMING_STEPS = 4e-4, 30
TEACHER, FAULT_WEIGHT, HEAVIEST = 0.15, 0.3, 3.0


class Row(NamedTuple):
    """`wanted` is the first piece and the claim's, and `wrong` says which of the claim's are faults."""

    states: torch.Tensor
    wanted: torch.Tensor
    wrong: torch.Tensor
    right: torch.Tensor
    verdict: torch.Tensor
    weight: float


def loss_of(layers, probe, rows):
    """The classifier learns the verdict, and a probe on each piece of the claim learns the fault's place."""
    total = 0
    for row, top in zip(
        rows, layers([row.states for row in rows], [row.wanted for row in rows]), strict=True
    ):
        taught = (row.verdict / 1.5).softmax(0)
        right = row.right * (taught + 0.05)
        target = torch.lerp(right / right.sum(), taught, 0.0 if row.wrong.any() else TEACHER)
        total = total - row.weight * target @ layers.classify(top[:1])[0].log_softmax(0)
        if row.wrong.any() or row.right[0]:
            faults = probe(top[1:])[:, 0]
            for side in (-faults[row.wrong], faults[~row.wrong]):
                total = total + FAULT_WEIGHT * softplus(side).sum() / max(len(side), 1)
    return total / len(rows)


def balance(examples):
    """For a domain's true claims and its false ones, the weight that evens them out."""
    sizes = Counter((each.domain, Verdict.SUPPORTS in each.verdicts) for each in examples)
    real = {each.domain for each in examples if not each.derived}
    return {
        (domain, true): min(HEAVIEST, (size + sizes[domain, not true]) / (2 * size))
        if domain in real
        else 1.0
        for (domain, true), size in sizes.items()
    }


def rows_of(engine, encoder, examples, weights):
    posed = [
        (each, Request.of(problem, pack(problem))) for each in examples if (problem := pose(engine, each))
    ]
    for (example, request), encoded in zip(posed, encoder.encode([r.texts for _, r in posed]), strict=True):
        pieces = enumerate(zip(encoded.sides, encoded.offsets, strict=True))
        origins = {
            at: request.claim.origins[end - 1]
            for at, (side, (start, end)) in pieces
            if side == 1 and start < end
        }
        claim = {at: (start, end) for at, (sentence, start, end) in origins.items() if sentence == 0}
        yield Row(
            torch.from_numpy(encoded.states[:, 0]),
            torch.tensor([0, *claim]),
            torch.tensor(
                [any(a < end and start < b for a, b in example.wrong) for start, end in claim.values()]
            ),
            torch.tensor([verdict in example.verdicts for verdict in Verdict]),
            torch.from_numpy(encoder.classify(encoded.states[:1, -1])[0]),
            weights[example.domain, Verdict.SUPPORTS in example.verdicts],
        )


def tune(rows, checkpoint, name):
    engine, encoder = Engine(None), Encoder(name, (FROZEN, TOP), "onnx")
    examples = [one for row in read_claims(rows) for one in sentence_examples(engine, example_of(row))]
    weights, steps = balance(examples), -(-len(examples) // BATCH)
    torch.manual_seed(0)
    layers, probe = UpperLayers(encoder.folder, encoder.config, FROZEN), torch.nn.Linear(encoder.width, 1)
    for weight in probe.parameters():
        torch.nn.init.zeros_(weight)
    both = torch.nn.ModuleList([layers, probe])
    optimizer, done = torch.optim.AdamW(both.parameters(), RATE, (0.9, 0.99), weight_decay=0.0), 0
    if checkpoint.exists():
        done = restore(checkpoint, both, optimizer)
    for step in range(done, steps):
        optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / WARMING_STEPS, 1, 2 * (1 - step / steps))
        optimizer.zero_grad()
        batch = examples[step * BATCH : (step + 1) * BATCH]
        loss_of(layers, probe, list(rows_of(engine, encoder, batch, weights))).backward()
        torch.nn.utils.clip_grad_norm_(both.parameters(), 1.0)
        optimizer.step()
        if (step + 1) % STEPS_BETWEEN_SAVES == 0:
            store(checkpoint, both, optimizer)
            print(f"step {step + 1} of {steps}", file=sys.stderr)
    return layers.adapter()


def store(checkpoint, model, optimizer):
    moments = {
        f"{name}/{key}": value
        for name, weight in model.named_parameters()
        for key, value in optimizer.state[weight].items()
    }
    with replacing(checkpoint) as draft:
        save_file(model.state_dict() | moments, draft)


def restore(checkpoint, model, optimizer):
    """Returns the number of steps made."""
    stored = load_file(checkpoint)
    model.load_state_dict({name: value for name, value in stored.items() if "/" not in name})
    for name, weight in model.named_parameters():
        optimizer.state[weight] = {key: stored[f"{name}/{key}"] for key in ("step", "exp_avg", "exp_avg_sq")}
    return max(int(state["step"]) for state in optimizer.state.values())


if __name__ == "__main__":
    head = Head.load(SHIPPED)
    replace(head, adapter=tune(Path(sys.argv[1]), Path(sys.argv[2]), head.encoder)).save(SHIPPED)
