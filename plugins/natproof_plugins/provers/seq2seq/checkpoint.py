"""A generator on disk: `seq2seq.json`, which names the base model, and what training changed in it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from natproof import InputError
from natproof.toolkit import note_model
from natproof_plugins.models import pretrained
from natproof_plugins.models.weights import require_weights, weights_hash

if TYPE_CHECKING:
    from torch import Tensor

    from natproof_plugins.provers.seq2seq.network import Network

FORMAT = 1
SHIPPED = Path(__file__).with_name("adapter")
DESCRIPTION = "seq2seq.json"
_WEIGHTS = "weights.safetensors"
HISTORY = "history.jsonl"
FILES = (DESCRIPTION, _WEIGHTS, HISTORY)


@dataclass(frozen=True, slots=True)
class Design:
    """What is needed to make the network again. `lora` is the rank, or 0 for full fine-tuning."""

    base: str
    lora: int
    freeze_encoder: bool
    prompt: str

    def build(self) -> Network:
        from natproof_plugins.provers.seq2seq.network import Network

        network = Network(self.base)
        network.adapt(self.lora, self.freeze_encoder)
        return network


def read_design(folder: Path) -> Design:
    return _read_description(folder)[0]


def _read_description(folder: Path) -> tuple[Design, str | None]:
    """With the hash of the base model's weights, which release 0.1.0 did not record."""
    path = folder / DESCRIPTION
    if not path.is_file():
        raise InputError(
            f"{folder} has no {DESCRIPTION}; make it with: natproof train seq2seq FILE -o {folder}"
        )
    try:
        saved = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    match saved:
        case {"format": int(version)} if version > FORMAT:
            raise InputError(f"{folder} is in format {version}, but this natproof reads {FORMAT}; upgrade it")
        case {
            "format": 1,
            "base": str(base),
            "lora": int(lora),
            "freeze_encoder": bool(frozen),
            "prompt": str(prompt),
        }:
            return Design(base, lora, frozen, prompt), str(saved.get("base_hash") or "") or None
    raise InputError(f"{path} is damaged: it must give format, base, lora, freeze_encoder and prompt")


def load(folder: Path) -> tuple[Design, Network]:
    design = read_design(folder)
    weights = read_tensors(folder / _WEIGHTS)
    note_model("seq2seq adapter", files=[folder / _WEIGHTS])
    require_base(folder)
    network = design.build()
    restore(network, weights, folder)
    return design, network


def require_base(folder: Path) -> None:
    """Another model of the same shape would take the adapter's weights, and write nonsense."""
    design, base_hash = _read_description(folder)
    require_weights(pretrained.fetch(design.base), base_hash, f"the adapter in {folder}")


def restore(network: Network, weights: dict[str, Tensor], folder: Path) -> None:
    learnt = network.learnt()
    if {name: w.shape for name, w in weights.items()} != {name: w.shape for name, w in learnt.items()}:
        raise InputError(f"the weights in {folder} do not fit the model that its {DESCRIPTION} describes")
    for name, weight in learnt.items():
        weight.data.copy_(weights[name])


def read_tensors(path: Path) -> dict[str, Tensor]:
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    try:
        return load_file(path)
    except (SafetensorError, OSError) as error:
        raise InputError(f"{path} is missing or damaged: {error}") from None


def write_tensors(tensors: dict[str, Tensor], path: Path) -> None:
    from safetensors.torch import save_file

    save_file({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, path)
    # safetensors makes a file that only its owner can read.
    path.chmod(path.parent.stat().st_mode & 0o666)


def save(folder: Path, design: Design, network: Network) -> None:
    """LoRA matrices are small corrections, so half precision is enough for them."""
    description = {"format": FORMAT, **asdict(design), "base_hash": weights_hash(network.folder)}
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=1) + "\n")
    write_tensors({n: w.half() if design.lora else w for n, w in network.learnt().items()}, folder / _WEIGHTS)
