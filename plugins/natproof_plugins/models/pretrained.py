"""Finds a pretrained model: in a folder that the user names, in the cache, or on the Hugging Face hub."""

from __future__ import annotations

import json
import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from natproof import NatproofError
from natproof.toolkit import note_model

_SHARD_INDEX = "model.safetensors.index.json"
# Weights are read from safetensors alone: the older .bin files are pickles.
_FILES = ["config.json", "generation_config.json", "*token*.json", "vocab.*", "merges.txt", "*.model"]
_FILES += ["model*.safetensors", _SHARD_INDEX, "chat_template.jinja"]
# Any of these sets of files makes a tokenizer, and so does a SentencePiece .model file.
_TOKENIZERS = (["tokenizer.json"], ["vocab.txt"], ["vocab.json", "merges.txt"])
_DAMAGED = "is cut off or damaged"
# The default models are fixed, so that a change by their owners changes no result and breaks no shipped head.
_REVISIONS = {
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    "facebook/bart-base": "aadd2ab0ae0c8268c7c9693540e9904811f36177",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_log = logging.getLogger("natproof")


class ModelError(NatproofError):
    """A pretrained model cannot be had, or is of the wrong kind."""


def revision_of(name: str) -> tuple[str, str | None]:
    """The repository and revision of `NAME` or `NAME@REVISION`. With none, the hub gives the newest."""
    repository, _, revision = name.partition("@")
    return repository, revision or _REVISIONS.get(repository)


def cached(name: str | os.PathLike[str]) -> Path | None:
    """The model's folder, if using it needs no download."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    repository, revision = revision_of(str(name))
    try:
        # This compares the cache with the hub's list of files, where the download kept one.
        folder = Path(
            snapshot_download(repository, revision=revision, allow_patterns=_FILES, local_files_only=True)
        )
    except (OSError, ValueError):
        return None
    return None if _faults(folder) else folder


def fetch(name: str | os.PathLike[str]) -> Path:
    """The model's folder. A download says how large it is before it starts, and repairs a damaged copy."""
    folder = cached(name) or _download(str(name))
    if faults := _faults(folder):
        found = ", ".join(f"{file} {fault}" for file, fault in faults.items())
        raise ModelError(
            f"{name} is not a usable model: {found}. "
            "Copy it again: it needs config.json, a tokenizer and model.safetensors, as save_pretrained "
            "writes them. --prover symbolic needs no model."
        )
    if Path(name).is_dir():
        note_model(str(name), files=weight_files(folder))
    else:
        # The hub's cache names a snapshot's folder after its commit.
        note_model(str(name), revision=folder.name)
    return folder


def load(auto_class: Any, folder: Path, **options: Any) -> Any:
    """`from_pretrained`, reading no pickle and fetching no code: by default it gets kernels from the hub."""
    from natproof_plugins.models.quiet import quiet_loading

    with quiet_loading():
        return auto_class.from_pretrained(
            folder, use_safetensors=True, use_kernels=False, trust_remote_code=False, **options
        )


def weight_files(folder: Path) -> list[Path]:
    """The one file of weights, or else the shards that the index lists."""
    single = folder / "model.safetensors"
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        if not single.exists():
            shards = json.loads((folder / _SHARD_INDEX).read_bytes())["weight_map"]
            return sorted({folder / shard for shard in shards.values()})
    return [single]


def _faults(folder: Path) -> dict[str, str]:
    """What is wrong with each file that a model needs. Only headers and last bytes are read."""
    needed = [folder / "config.json", *weight_files(folder)]
    if not any(all((folder / file).exists() for file in files) for files in _TOKENIZERS):
        needed += [] if any(folder.glob("*.model")) else [folder / "tokenizer.json"]
    optional = [path for pattern in _FILES if pattern.endswith(".json") for path in folder.glob(pattern)]
    return {path.name: fault for path in [*needed, *optional] if (fault := _fault(path))}


def _fault(path: Path) -> str | None:
    from safetensors import SafetensorError, safe_open

    try:
        with path.open("rb") as file:
            if path.suffix == ".json":
                file.seek(max(0, path.stat().st_size - 64))
                return None if file.read().rstrip().endswith(b"}") else _DAMAGED
        with safe_open(path, "np"):
            return None
    except SafetensorError:
        return _DAMAGED
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read ({error.strerror or error})"


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    repository, revision = revision_of(name)
    try:
        with disable_progress_bars():
            files = snapshot_download(repository, revision=revision, allow_patterns=_FILES, dry_run=True)
        if size := sum(file.file_size or 0 for file in files if file.will_download):
            _log.warning("Downloading the model %s (%.0f MB). It is kept for later runs.", name, size / 1e6)
        folder = Path(snapshot_download(repository, revision=revision, allow_patterns=_FILES))
        for file, fault in _faults(folder).items():
            if fault == _DAMAGED:
                _log.warning("The cached %s of %s %s, so it is downloaded again.", file, name, fault)
                hf_hub_download(repository, file, revision=revision, force_download=True)
        return folder
    except Exception as error:
        raise ModelError(
            f"the model {name} is neither a folder here nor whole in the cache, and {_why_not(error)}. "
            "--prover symbolic needs no model."
        ) from error


def _why_not(error: BaseException) -> str:
    from huggingface_hub import errors

    # These two say only that the hub was not reached. Their cause says why.
    while isinstance(error, errors.DryRunError | errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    if isinstance(error, errors.OfflineModeIsEnabled):
        return (
            "HF_HUB_OFFLINE forbids a download. Unset it for one run, or copy the Hugging Face cache "
            "(HF_HOME) from a machine that has the model"
        )
    if isinstance(error, errors.GatedRepoError):
        return "the hub gives it only to those who accept its terms. Do that, and set HF_TOKEN"
    if isinstance(error, errors.RevisionNotFoundError):
        return "the Hugging Face hub has no such revision of it. Check what follows the @"
    if isinstance(error, errors.HFValidationError | errors.RepositoryNotFoundError):
        return "the Hugging Face hub has no public model of that name. Check the name"
    cause = (str(error).strip() or type(error).__name__).splitlines()[0]
    return f"it could not be downloaded ({cause}). Check the connection and the space on disk"


def device() -> str:
    """`cuda` where torch can use it, else `cpu`."""
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def threads() -> int:
    """How many cores this process may use: `OMP_NUM_THREADS` if it is set, else all that it has."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
