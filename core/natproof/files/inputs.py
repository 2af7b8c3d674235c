"""Keeps a command from overwriting or deleting what it reads.

Inside `guarding()`, every file that `files.text` opens is an input, as is whatever is passed to `protect`.
`files.output.replacing` asks here before it replaces anything. Outside that block nothing is recorded: a
program may well read a file, and later mean to replace it.
"""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from natproof.api.errors import InputError

_Path = str | os.PathLike[str]
# A device and an inode, which are the same under every name and link that a file has.
_FileId = tuple[int, int]

_inputs: ContextVar[dict[_FileId, str] | None] = ContextVar("inputs", default=None)


@contextmanager
def guarding() -> Iterator[None]:
    token = _inputs.set({})
    try:
        yield
    finally:
        _inputs.reset(token)


def protect(*paths: _Path | None) -> None:
    """Record files or folders as inputs. `-` is standard input; what names no file is passed over."""
    if (inputs := _inputs.get()) is not None:
        for path in filter(None, paths):
            if found := _identify(path, sys.stdin):
                inputs[found] = "standard input" if os.fspath(path) == "-" else os.fspath(path)


def refuse_overwriting(*outputs: _Path | None, ours: bool = False) -> None:
    """Raise if an output is an input, or a file in an input folder. `-` is standard output.

    `ours` says that an earlier run of the command wrote them, so that they are no part of such a folder.
    """
    inputs = _inputs.get() or {}
    for output in filter(None, outputs):
        name = "standard output" if os.fspath(output) == "-" else os.fspath(output)
        if (found := _identify(output, sys.stdout)) in inputs:
            raise _refusal(f"{name} is also an input{'' if inputs[found] == name else f' ({inputs[found]})'}")
        if not ours and os.path.isfile(output):
            # The working folder holds all sorts of files, even if a setting names it, as for a cache.
            folders = (folder for folder in Path(output).resolve().parents if not folder.samefile("."))
            for folder in _among(inputs, folders):
                raise _refusal(f"{name} is in {folder}, which is an input")


def refuse_deleting(folder: _Path) -> None:
    """Raise if the folder holds an input, at any depth."""
    if inputs := _inputs.get():
        held = (Path(root, name) for root, folders, files in os.walk(folder) for name in (*folders, *files))
        for name in _among(inputs, held):
            raise _refusal(f"{folder} holds an input ({name})")


def same_file(path: _Path, other: _Path) -> bool:
    """Under any name or link. `-` is standard input."""
    found = _identify(path, sys.stdin)
    return found is not None and found == _identify(other, sys.stdin)


def _among(inputs: dict[_FileId, str], paths: Iterable[Path]) -> Iterator[str]:
    return (inputs[found] for path in paths if (found := _identify(path.absolute(), None)) in inputs)


def _identify(path: _Path, standard: IO[Any] | None) -> _FileId | None:
    """`None` unless it is a file or a folder: a pipe or a terminal loses nothing by being written."""
    with suppress(OSError, ValueError):
        status = os.fstat(standard.fileno()) if standard and os.fspath(path) == "-" else os.stat(path)
        if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _refusal(cause: str) -> InputError:
    return InputError(f"{cause}, and would be lost; write to another name")
