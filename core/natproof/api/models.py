"""The models that this process has loaded, so that a benchmark can say what it measured."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Model(NamedTuple):
    name: str
    revision: str | None
    files: tuple[Path, ...]


_loaded: dict[Model, None] = {}


def note_model(name: str, *, revision: str | None = None, files: Iterable[Path] = ()) -> None:
    """Say that a model, a head or an adapter is in use. `bench` records it, with the hash of each file."""
    _loaded[Model(name, revision, tuple(files))] = None


def loaded_models() -> list[Model]:
    return list(_loaded)
