"""`natproof train lattice`: read, encode in resumable batches, fit, save."""

from __future__ import annotations

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random

from safetensors.numpy import save

from natproof import Engine, Failure, InputError, Progress
from natproof.toolkit import read_claims, replacing, sentences_of
from natproof_plugins.models.encoder import Encoder
from natproof_plugins.models.weights import weights_hash
from natproof_plugins.provers.lattice.head import FILE, FORMAT, SIZES, Head
from natproof_plugins.provers.lattice.training.batches import encode_batch
from natproof_plugins.provers.lattice.training.example import Example
from natproof_plugins.provers.lattice.training.examples import derived_examples, example_of, sentence_examples

_BATCH_ROWS, _FEWEST_BATCHES = 32, 10
_DONORS = 4
_FEWEST_TO_FIT = 3


@dataclass(frozen=True)
class Recipe:
    seed: int
    encoder: str
    rows: int | None
    epochs: int
    edits: float
    teacher: float
    scratch: bool

    def __post_init__(self) -> None:
        if self.epochs < 1 or (self.rows is not None and self.rows < 1):
            raise InputError("--epochs and --rows must be at least 1")
        if not 0 <= self.teacher <= 1 or not 0 <= self.edits <= 3:
            raise InputError("--teacher must be from 0 to 1, and --edits from 0 to 3")


def train(inputs: Sequence[Path], output: Path, recipe: Recipe, progress: Progress) -> Mapping[str, object]:
    from natproof_plugins.provers.lattice.training.fitting import fit, names_in

    groups = read_groups(inputs, recipe)
    shipped = () if recipe.scratch else map(Head.load, SIZES.values())
    start = next((head for head in shipped if head.encoder == recipe.encoder), None)
    encoder = Encoder(recipe.encoder, start.layers if start else None)
    encoder_hash = weights_hash(encoder.folder)
    start = start if start and start.encoder_hash == encoder_hash else None
    work = _work_folder(output, groups, recipe, encoder_hash)
    paths = encode(groups, encoder, recipe, work, progress)
    if len(paths) < _FEWEST_TO_FIT:
        raise InputError(
            "too few rows to train on: a row needs a claim of one sentence, evidence and a label"
        )
    names = names_in(paths[0])
    features = tuple(names["tokens"]), tuple(names["phrases"])
    fitted = fit(
        paths, start.weights if start else None, recipe.epochs, recipe.teacher, recipe.seed, progress
    )
    name = str(Path(recipe.encoder).resolve()) if Path(recipe.encoder).is_dir() else recipe.encoder
    head = Head(name, encoder.layers, fitted.weights, encoder_hash, *features)
    replace(head, temperature=fitted.temperature, threshold=fitted.threshold).save(output)
    shutil.rmtree(work)
    return {
        "head": str(output / FILE),
        "rows": sum(map(len, groups)),
        "held-out rows": fitted.held_out,
        "held-out accuracy": round(fitted.accuracy, 3),
        "temperature": round(fitted.temperature, 3),
        "threshold": round(fitted.threshold, 3),
    }


def read_groups(inputs: Sequence[Path], recipe: Recipe) -> list[list[Example]]:
    """The labelled rows, shuffled into batches."""
    examples: list[Example] = []
    for path in inputs:
        read = []
        for row in islice(read_claims(path), recipe.rows):
            if isinstance(row, Failure):
                raise InputError(f"{row.error}. Mend or remove that row, and train again.")
            try:
                read.append(example_of(row))
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
        if not any(read):
            raise InputError(f"{path} has no row with both a label and evidence")
        if unusable := read.count(None):
            logging.getLogger("natproof").warning("%s: %d rows lack a label or evidence.", path, unusable)
        examples += filter(None, read)
    Random(recipe.seed).shuffle(examples)
    size = max(1, min(_BATCH_ROWS, len(examples) // _FEWEST_BATCHES))
    return [examples[at : at + size] for at in range(0, len(examples), size)]


def encode(
    groups: Sequence[Sequence[Example]], encoder: Encoder, recipe: Recipe, work: Path, progress: Progress
) -> list[Path]:
    """A file for each batch that has an example to learn from. Those already in `work` are kept."""
    engine, paths = Engine(None), [work / f"{at}.safetensors" for at in range(len(groups))]
    for at, (group, path) in enumerate(zip(groups, paths, strict=True)):
        if not path.is_file():
            made = _with_edits(engine, group, groups[at - 1], recipe.edits, Random(f"{recipe.seed} {at}"))
            if batch := encode_batch(engine, encoder, list(made)):
                with replacing(path) as draft:
                    draft.write_bytes(save(batch[0], {"names": json.dumps(batch[1])}))
        progress("encoding", at + 1, len(groups))
    return [path for path in paths if path.is_file()]


def _with_edits(
    engine: Engine, group: Sequence[Example], others: Sequence[Example], edits: float, rng: Random
) -> Iterator[Example]:
    for example in (one for each in group for one in sentence_examples(engine, each)):
        yield example
        lenders = rng.sample(others, min(len(others), _DONORS)) if edits else ()
        donors = [sentence for other in lenders for sentence in sentences_of(other.claim, engine.analyzer)]
        yield from derived_examples(engine, example, donors, rng, edits)


def _work_folder(
    output: Path, groups: Sequence[Sequence[Example]], recipe: Recipe, encoder_hash: str
) -> Path:
    """Named after all that the batches depend on, so that a run never picks up another's."""
    digest = hashlib.sha256(repr((recipe.seed, encoder_hash, recipe.edits)).encode())
    for group in groups:
        digest.update(
            repr(
                [
                    (e.claim, e.evidence, sorted(e.verdicts), e.wrong, e.derived, e.scope, e.domain)
                    for e in group
                ]
            ).encode()
        )
    work = output / f"encoded-{FORMAT}-{digest.hexdigest()[:12]}"
    try:
        work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {output}: {error.strerror}") from None
    return work
