"""The trained head: for each phrase, the probability that the evidence contradicts it or leaves it open."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from natproof import InputError
from natproof.toolkit import replacing
from natproof_plugins.provers.lattice.features import Inputs
from natproof_plugins.provers.lattice.network import Batch, Logits, logits
from natproof_plugins.provers.lattice.reading import Reading

FORMAT = 3
_TINY = 1e-12
FILE = "head.safetensors"
SHIPPED = Path(__file__).parent / "weights"
SIZES = {"base": SHIPPED, "large": SHIPPED / "large"}

# The columns of a head's scores. Faults come in runs, so a first one and a further one have a column each.
CONTRADICTED, FIRST_OPEN, FURTHER_OPEN = range(3)


@dataclass(frozen=True)
class Head:
    """`encoder_hash` identifies the encoder's weights. A head of format 1 has no hash and no feature names.

    The logit of support is less the `threshold`, over the `temperature`.
    """

    encoder: str
    layers: tuple[int, ...]
    weights: Mapping[str, NDArray[Any]]
    encoder_hash: str | None = None
    token_features: tuple[str, ...] = ()
    phrase_features: tuple[str, ...] = ()
    format: int = FORMAT
    temperature: float = 1.0
    threshold: float = 0.0

    @property
    def width(self) -> int:
        """Of the encoder that it was trained on."""
        return len(self.weights["summary_centre"])

    def score(self, reading: Reading, settled: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Phrases × 3 of probabilities. Those of being left open are given that it is not contradicted.

        The claim's probabilities are shared among its phrases, so that theirs multiply back to the claim's.
        The `settled` phrases are known to be supported, and the doubt that fell on them is lifted.
        """
        found = Logits(
            *(each.astype(np.float64) for each in logits(np, self.weights, self._batch(reading.inputs)))
        )
        faults = sigmoid(found.fault)
        failed = sigmoid((self.threshold - found.supported[0]) / self.temperature)
        blame = [
            np.exp(scores - np.logaddexp.reduce(scores)) * ~settled
            for scores in (found.contradicted, found.first_fault)
        ]
        kept = [max(shares.sum(), (faults * ~settled).max()) for shares in blame]
        refuted, unsettled = failed * sigmoid(found.refuted[0] * np.array([1, -1])) * np.minimum(kept, 1)
        contradicted, first = (shares / max(shares.sum(), _TINY) for shares in blame)
        unrefuted = max(1 - refuted, _TINY)
        supported = max(1 - unsettled / unrefuted, _TINY)
        return np.stack([1 - unrefuted**contradicted, 1 - supported**first, faults], 1)

    def _batch(self, inputs: Inputs) -> Batch:
        size = len(inputs.phrase_features)
        return Batch(
            inputs.vectors,
            select(inputs.token_features, inputs.token_names, self.token_features),
            select(inputs.phrase_features, inputs.phrase_names, self.phrase_features),
            inputs.summary[None],
            inputs.verdict[None],
            (np.arange(size)[:, None] == inputs.owners).astype(np.float32),
            (inputs.owners[None] < 0).astype(np.float32),
            np.ones((1, size), np.float32),
            np.eye(size, k=-1, dtype=np.float32),
        )

    def save(self, folder: Path) -> None:
        about = {
            "format": FORMAT,
            "encoder": self.encoder,
            "encoder_hash": self.encoder_hash,
            "layers": self.layers,
            "token_features": self.token_features,
            "phrase_features": self.phrase_features,
            "temperature": self.temperature,
            "threshold": self.threshold,
        }
        with replacing(folder / FILE) as draft:
            draft.write_bytes(save(dict(self.weights), {"natproof": json.dumps(about)}))

    @classmethod
    def load(cls, folder: Path) -> Head:
        try:
            with safe_open(folder / FILE, "np") as file:
                about = json.loads(file.metadata()["natproof"])
                weights = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
            if about["format"] > FORMAT:
                raise InputError(
                    f"{folder} has a head of format {about['format']}; upgrade natproof to read it"
                )
            return cls(
                about["encoder"],
                tuple(about["layers"]),
                weights,
                about.get("encoder_hash"),
                tuple(about.get("token_features", ())),
                tuple(about.get("phrase_features", ())),
                about["format"],
                about.get("temperature", 1.0),
                about.get("threshold", 0.0),
            )
        except InputError:
            raise
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{folder} holds no readable {FILE} ({error}); `natproof train lattice FILE -o DIR` makes "
                "one. An encoder's folder goes in --set lattice.encoder=FOLDER or hybrid.encoder=FOLDER."
            ) from None


def sigmoid(values: Any) -> Any:
    return 1 / (1 + np.exp(-np.clip(values, -30, 30)))


def select(values: NDArray[np.float32], names: Sequence[str], wanted: Sequence[str]) -> NDArray[np.float32]:
    """The columns that a head was trained on, so that it outlives the addition of others."""
    if unknown := [name for name in wanted if name not in names]:
        raise InputError(
            f"the head reads the feature {unknown[0]!r}, which this version lacks; upgrade natproof"
        )
    return values[:, [names.index(name) for name in wanted]]
