"""The training loop, with its validation and its resumable checkpoints."""

from __future__ import annotations

import hashlib
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from natproof import InputError, Progress
from natproof.toolkit import end_state, replacing
from natproof_plugins.models import pretrained, tuning
from natproof_plugins.provers.seq2seq import checkpoint
from natproof_plugins.provers.seq2seq.checkpoint import Design
from natproof_plugins.provers.seq2seq.decoding import decode
from natproof_plugins.provers.seq2seq.examples import Example, read_examples
from natproof_plugins.provers.seq2seq.grammar import Grammar
from natproof_plugins.provers.seq2seq.inputs import InputBuilder
from natproof_plugins.provers.seq2seq.loss import loss
from natproof_plugins.provers.seq2seq.network import Network

_STATE = "resume.safetensors"
_WARM_UP, _COOL_DOWN = 0.05, 0.6
_BUCKET = 8


@dataclass(frozen=True, slots=True)
class Plan:
    """The settings that decide what each step does. A run resumes only under the same ones."""

    epochs: int
    batch_size: int
    learning_rate: float
    dropout: bool
    unconstrained: float
    sentences: int
    validation: int
    seed: int


def train(
    inputs: Sequence[Path],
    output: Path,
    start: Design | Path,
    plan: Plan,
    *,
    save_every: int,
    resume: bool,
    progress: Progress,
) -> dict[str, object]:
    _check_output(output, resume)
    torch.manual_seed(plan.seed)
    design, network = checkpoint.load(start) if isinstance(start, Path) else (start, start.build())
    network.to(pretrained.device())
    if tuning.has_bfloat16(network.device):
        tuning.halve_frozen(network.model)
    examples = read_examples(inputs, InputBuilder(network.speller, design.prompt, plan.sentences), progress)
    taught, held = _split(examples, plan)
    batches = [batch for epoch in range(plan.epochs) for batch in _batches(taught, plan, epoch)]
    optimizer = torch.optim.AdamW(network.learnt().values(), plan.learning_rate, weight_decay=0, fused=True)
    run = _Run(output, design, network, optimizer, _fingerprint(design, plan, examples))
    done = run.resume() if resume and output.exists() else 0
    figures: dict[str, object] = {}
    recent: list[float] = []
    for step in range(done + 1, len(batches) + 1):
        recent.append(_learn(network, optimizer, batches[step - 1], plan, step, len(batches)))
        progress("training", step, len(batches))
        if step % save_every == 0 or step == len(batches):
            figures = {"training loss": round(sum(recent) / len(recent), 3)}
            recent.clear()
            if step == len(batches) or step // (len(batches) // plan.epochs) > done // (
                len(batches) // plan.epochs
            ):
                figures |= _validate(network, held, plan.batch_size, progress)
            run.save(step, figures, finished=step == len(batches))
            done = step
    return {"base": design.base, "examples": len(taught), "held out": len(held), "steps": done, **figures}


def _check_output(output: Path, resume: bool) -> None:
    """The folder is replaced whole at each checkpoint, so it must hold nothing else."""
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file; name a folder for the model")
    names = {path.name for path in output.iterdir()} if output.exists() else set()
    if others := names - {_STATE, *checkpoint.FILES}:
        raise InputError(f"{output} holds {min(others)}, which is no part of a model; name another folder")
    if _STATE in names and not resume:
        raise InputError(f"{output} holds an unfinished run; add --resume, or delete it")
    if names and _STATE not in names and resume:
        raise InputError(f"{output} holds a finished model; to go on from it, use --init {output}")


def _split(examples: Sequence[Example], plan: Plan) -> tuple[list[Example], list[Example]]:
    """Proofs of one claim stay on one side. At most a tenth of the claims are held out."""
    claims = sorted({example.encoder_input.problem.claim.whole for example in examples})
    held = set(random.Random(plan.seed).sample(claims, min(plan.validation, len(claims) // 10)))
    sides: dict[bool, list[Example]] = {False: [], True: []}
    for example in examples:
        sides[example.encoder_input.problem.claim.whole in held].append(example)
    return sides[False], sides[True]


def _batches(examples: Sequence[Example], plan: Plan, epoch: int) -> list[list[Example]]:
    """In random order, each of examples that are alike in length, so that little is spent on padding."""
    chance = random.Random(f"{plan.seed}/{epoch}")
    batches = [
        batch
        for pool in _cut(chance.sample(examples, len(examples)), plan.batch_size * _BUCKET**2)
        for bucket in _cut(sorted(pool, key=lambda e: len(e.target)), plan.batch_size * _BUCKET)
        for batch in _cut(sorted(bucket, key=lambda e: len(e.encoder_input.tokens)), plan.batch_size)
    ]
    return chance.sample(batches, len(batches))


def _cut(examples: list[Example], size: int) -> Iterator[list[Example]]:
    return (examples[at : at + size] for at in range(0, len(examples), size))


def _learn(
    network: Network,
    optimizer: torch.optim.Optimizer,
    batch: list[Example],
    plan: Plan,
    step: int,
    steps: int,
) -> float:
    # Seeding each step lets a resumed run draw the same dropout as an unbroken one.
    torch.manual_seed(plan.seed + step)
    network.train(plan.dropout)
    pace = min(1.0, step / (_WARM_UP * steps), (steps + 1 - step) / (_COOL_DOWN * steps))
    for group in optimizer.param_groups:
        group["lr"] = plan.learning_rate * pace
    with _precision(network):
        total = loss(network, batch, plan.unconstrained)
    if not total.isfinite():
        raise InputError(f"training diverged at step {step}; lower --learning-rate")
    total.backward()
    torch.nn.utils.clip_grad_norm_(network.learnt().values(), 1.0)
    optimizer.step()
    optimizer.zero_grad()
    return total.item()


def _precision(network: Network) -> torch.autocast:
    return torch.autocast(network.device.type, torch.bfloat16, enabled=tuning.has_bfloat16(network.device))


@torch.no_grad()
def _validate(network: Network, held: list[Example], size: int, progress: Progress) -> dict[str, float]:
    network.eval()
    total = right = done = 0.0
    for batch in _cut(held, size):
        with _precision(network):
            total += loss(network, batch).item() * len(batch)
            proofs = decode(network, [Grammar(example.encoder_input) for example in batch])
        right += sum(end_state(proof) is example.end for proof, example in zip(proofs, batch, strict=True))
        done += len(batch)
        progress("validating", int(done), len(held))
    return (
        {"validation loss": round(total / done, 3), "validation accuracy": round(right / done, 3)}
        if held
        else {}
    )


def _fingerprint(design: Design, plan: Plan, examples: Sequence[Example]) -> torch.Tensor:
    digest = hashlib.sha256(json.dumps([asdict(design), asdict(plan)]).encode())
    for example in examples:
        digest.update(repr((example.encoder_input.tokens, example.target)).encode())
    return torch.tensor(list(digest.digest()), dtype=torch.uint8)


class _Run:
    """Every checkpoint is a usable model. Until the last, it also holds what resuming needs."""

    def __init__(
        self,
        folder: Path,
        design: Design,
        network: Network,
        optimizer: torch.optim.Optimizer,
        mark: torch.Tensor,
    ) -> None:
        self._folder = folder
        self._design = design
        self._network = network
        self._optimizer = optimizer
        self._mark = mark
        self._history = ""

    def save(self, step: int, figures: dict[str, object], *, finished: bool) -> None:
        self._history += json.dumps({"step": step, **figures}) + "\n"
        state = {"fingerprint": self._mark, "step": torch.tensor(step)}
        for name, weight in self._network.learnt().items():
            state[f"weight/{name}"] = weight
            state |= {f"{part}/{name}": value for part, value in self._optimizer.state[weight].items()}
        with replacing(self._folder) as draft:
            draft.mkdir()
            checkpoint.save(draft, self._design, self._network)
            (draft / checkpoint.HISTORY).write_text(self._history)
            if not finished:
                checkpoint.write_tensors(state, draft / _STATE)

    def resume(self) -> int:
        if not any(self._folder.iterdir()):
            return 0
        checkpoint.require_base(self._folder)
        state = checkpoint.read_tensors(self._folder / _STATE)
        if not torch.equal(state.get("fingerprint", self._mark[:0]), self._mark):
            raise InputError(
                f"{self._folder} was begun with other proofs or options; resume it with the same"
            )
        for name, weight in self._network.learnt().items():
            weight.data.copy_(state[f"weight/{name}"])
            parts = [part for part in ("step", "exp_avg", "exp_avg_sq") if f"{part}/{name}" in state]
            self._optimizer.state[weight] = {
                p: state[f"{p}/{name}"].to(weight.device, copy=True) for p in parts
            }
        self._history = (self._folder / checkpoint.HISTORY).read_text()
        return int(state["step"])
