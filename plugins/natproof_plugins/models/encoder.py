"""One pass of a pretrained NLI encoder over (evidence, claim), giving a vector for each word piece."""

from __future__ import annotations

import hashlib
import json
import logging
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from natproof import InputError
from natproof_plugins.models import deberta, pretrained
from natproof_plugins.models.caches import cache_folder
from natproof_plugins.models.classifier import classifier_of
from natproof_plugins.models.tokenizing import read_as_typed

DEFAULT_ENCODER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
RUNTIMES = ("auto", "onnx", "torch")
_GRAPH_FORMAT = 3
# Relative positions have no limit of their own, but attention grows with the square of the length.
_MOST_RELATIVE_PIECES = 2048
_GPU_BATCH = 32

Floats = NDArray[np.float32]


class Encoded(NamedTuple):
    """`states` is pieces × layers × width. `sides` is 0 for evidence, 1 for the claim, -1 for a marker."""

    states: Floats
    sides: NDArray[np.int64]
    offsets: NDArray[np.int64]

    @classmethod
    def of(cls, pieces: Any, states: Floats) -> Encoded:
        return cls(
            states, np.array([-1 if s is None else s for s in pieces.sequence_ids]), np.array(pieces.offsets)
        )


Runtime = Callable[[Sequence[Any]], list[Future[Encoded]]]


class Encoder:
    """Runs in int8 on ONNX Runtime where it can, and otherwise through transformers, on CUDA if present."""

    def __init__(self, name: str, layers: Sequence[int] | None = None, runtime: str = "auto") -> None:
        if runtime not in RUNTIMES:
            raise InputError(f"the runtime must be one of {', '.join(RUNTIMES)}, not {runtime!r}")
        self.folder = pretrained.fetch(name)
        self.config = json.loads((self.folder / "config.json").read_text(encoding="utf-8"))
        depth = self.config.get("num_hidden_layers") or self.config.get("n_layers") or 0
        self.width: int = self.config.get("hidden_size") or self.config.get("dim") or 0
        self.layers = tuple(layers or (max(1, round(depth * sixths / 6)) for sixths in (3, 4, 5, 6)))
        if not self.width or max(self.layers) > depth or self.config.get("is_encoder_decoder"):
            raise pretrained.ModelError(
                f"{name} is not a text encoder with at least {max(self.layers)} layers"
            )
        relative = deberta.supports(self.config)
        self.most_pieces = (
            _MOST_RELATIVE_PIECES if relative else self.config.get("max_position_embeddings", 512) - 2
        )
        compilable = relative and all(
            (self.folder / f).is_file() for f in ("model.safetensors", "tokenizer.json")
        )
        if runtime == "onnx" and not compilable:
            raise pretrained.ModelError(f"only DeBERTa-v3 encoders run on onnx, and {name} is not one")
        onnx = runtime == "onnx" or (runtime == "auto" and compilable and not _has_cuda())
        self._classifier = classifier_of(self.folder, self.config) if max(self.layers) == depth else None
        with ThreadPoolExecutor(1) as aside:
            tokenizer = aside.submit(_tokenizer, self.folder)
            self._run = self._onnx() if onnx else self._torch()
        self._tokenizer = tokenizer.result()

    def classify(self, vectors: Floats) -> Floats:
        """The model's own logits for top-layer vectors, in the order of `Verdict`; zeros if it has none."""
        return self._classifier(vectors) if self._classifier else np.zeros((len(vectors), 3), np.float32)

    def encode(self, pairs: Sequence[tuple[str, str]]) -> list[Encoded]:
        return [future.result() for future in self.start(pairs)]

    def start(self, pairs: Sequence[tuple[str, str]]) -> list[Future[Encoded]]:
        """Encodes (evidence, claim) pairs in the background, where the runtime can."""
        inputs = [self._tokenizer.encode(evidence, claim) for evidence, claim in pairs]
        if (longest := max(map(len, inputs), default=0)) > self.most_pieces:
            raise InputError(
                f"a claim sentence and its evidence make {longest:,} word pieces and the encoder takes "
                f"{self.most_pieces:,}; shorten the sentences or use --prover symbolic"
            )
        return self._run(inputs)

    def _onnx(self) -> Runtime:
        try:
            session = _session(self._compiled())
        except _Unreadable as damaged:
            damaged.path.unlink()
            session = _session(self._compiled())
        weights = safe_open(self.folder / "model.safetensors", "np")
        table = weights.get_slice(next(n for n in weights.keys() if n.endswith(deberta.EMBEDDINGS)))  # noqa: SIM118
        order = [sorted(set(self.layers)).index(layer) for layer in self.layers]

        def run(one: Any) -> Encoded:
            words = np.concatenate([table[at : at + 1] for at in one.ids], dtype=np.float32)
            states = session.run(None, {"words": words, **deberta.positions(self.config, len(one))})
            return Encoded.of(one, np.stack([states[at] for at in order], axis=1))

        # A whole input for each core beats a padded batch across them, and no row can affect another.
        pool = ThreadPoolExecutor(pretrained.threads())
        return lambda inputs: [pool.submit(run, one) for one in inputs]

    def _compiled(self) -> Path:
        weights = (self.folder / "model.safetensors").resolve()
        identity = repr(
            (str(weights), weights.stat().st_size, weights.stat().st_mtime_ns, sorted(self.layers))
        )
        cache = cache_folder()
        path = cache / f"encoder-{_GRAPH_FORMAT}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.onnx"
        if not path.is_file():
            logging.getLogger("natproof").warning("Compiling the encoder to int8, once, into %s.", cache)
            # In a process of its own, so that the memory that compiling takes is given back.
            module = "natproof_plugins.models.compilation"
            command = [
                sys.executable,
                "-P",
                "-m",
                module,
                str(self.folder),
                str(path),
                *map(str, self.layers),
            ]
            done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            if done.returncode:
                cause = (done.stderr.strip() or "it was killed").splitlines()[-1]
                raise pretrained.ModelError(
                    f"could not compile the encoder into {cache} ({cause}). Name another folder in "
                    "NATPROOF_CACHE, or use --prover symbolic."
                )
        return path

    def _torch(self) -> Runtime:
        import torch
        from transformers import AutoModel

        device = pretrained.device()
        model = pretrained.load(
            AutoModel, self.folder, dtype=torch.float32, num_hidden_layers=max(self.layers)
        )
        model.to(device).eval()
        size = _GPU_BATCH if device == "cuda" else 1

        def run(inputs: Sequence[Any]) -> list[Future[Encoded]]:
            futures: list[Future[Encoded]] = [Future() for _ in inputs]
            by_length = sorted(range(len(inputs)), key=lambda at: len(inputs[at]))
            for first in range(0, len(inputs), size):
                batch = by_length[first : first + size]
                columns = {"input_ids": "ids", "attention_mask": "attention_mask"}
                columns |= {"token_type_ids": "type_ids"} if self.config.get("type_vocab_size", 0) > 1 else {}
                tensors = {
                    name: torch.nn.utils.rnn.pad_sequence(
                        [torch.tensor(getattr(inputs[at], column)) for at in batch], batch_first=True
                    ).to(device)
                    for name, column in columns.items()
                }
                with torch.inference_mode():
                    hidden = model(**tensors, output_hidden_states=True).hidden_states
                stacked = torch.stack([hidden[layer] for layer in self.layers], dim=2).cpu().numpy()
                for row, at in enumerate(batch):
                    futures[at].set_result(Encoded.of(inputs[at], stacked[row, : len(inputs[at])]))
            return futures

        return run


class _Unreadable(pretrained.ModelError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"the compiled encoder {path} cannot be read; delete it, or name another NATPROOF_CACHE"
        )
        self.path = path


def _session(path: Path) -> Any:
    import onnxruntime
    from onnxruntime.capi.onnxruntime_pybind11_state import (
        Fail,
        InvalidArgument,
        InvalidGraph,
        InvalidProtobuf,
    )

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    # On ARM processors with SME, the KleidiAI kernels quantise in another way, and would give other vectors.
    options.add_session_config_entry("mlas.disable_kleidiai", "1")
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except (Fail, InvalidArgument, InvalidGraph, InvalidProtobuf):
        raise _Unreadable(path) from None


def _has_cuda() -> bool:
    """Importing torch takes seconds, so it is asked only where both a driver and a CUDA build may be."""
    try:
        possible = shutil.which("nvidia-smi") and not metadata.version("torch").endswith("+cpu")
        return bool(possible) and pretrained.device() == "cuda"
    except (ImportError, OSError):  # Removed, or without the CUDA libraries that it links to.
        return False


def _tokenizer(folder: Path) -> Any:
    if (folder / "tokenizer.json").is_file():
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    else:
        from transformers import AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(folder).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    read_as_typed(tokenizer)
    return tokenizer
