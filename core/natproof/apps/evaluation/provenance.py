"""What a figure was measured with: versions, hardware and the inputs' hashes."""

from __future__ import annotations

import hashlib
import os
import platform
import re
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil

from natproof.api.models import Model
from natproof.loading.registry import installed

_LIBRARIES = ("numpy", "onnxruntime", "peft", "scipy", "torch", "transformers")
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "CUDA_VISIBLE_DEVICES")


def hardware() -> dict[str, Any]:
    # `platform.processor()` gives only the architecture on Linux.
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return {
        "cpu": named[1] if named else platform.processor() or platform.machine(),
        "cores": len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
        "system": f"{platform.system()} {platform.machine()}",
        "environment": {name: os.environ[name] for name in _THREAD_SETTINGS if name in os.environ},
    }


def describe_hardware(machine: Mapping[str, Any]) -> str:
    settings = "".join(f", {name}={value}" for name, value in machine["environment"].items())
    return "{cpu}, {cores} cores, {memory_gb} GB, {system}".format_map(machine) + settings


def versions() -> dict[str, str]:
    """Python's, each installed plugin package's, and those of the libraries that models run on."""
    found = {"python": platform.python_version(), "natproof": metadata.version("natproof")}
    found |= {entry.package: entry.version for entry in installed().entries.values()}
    return found | {name: d.version for name in _LIBRARIES for d in metadata.distributions(name=name)}


def describe_models(models: Iterable[Model]) -> list[dict[str, Any]]:
    return [
        {"name": name, "revision": revision, "sha256": {file.name: sha256(file) for file in files}}
        for name, revision, files in models
    ]


def sha256(path: Path) -> str | None:
    """`None` for a pipe, which cannot be read twice."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
