"""The hidden folder in which an output is made, and the clearing of those that a killed process left."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from io import FileIO
from pathlib import Path

from natproof.api.errors import InputError
from natproof.files.locks import try_lock

_PREFIX = ".natproof-draft-"
# A draft's owner locks this file and then writes to it. The system frees the lock when the owner dies.
_LOCK = ".lock"


@contextmanager
def draft_folder(output: str | os.PathLike[str]) -> Iterator[Path]:
    """A folder beside `output`, which is deleted when the block ends or, after a kill, by a later call."""
    parent = Path(output).resolve().parent
    _clear_dead_drafts(parent)
    try:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    except OSError as error:
        raise InputError(f"cannot write {output} in {parent}: {error.strerror}") from None
    try:
        with FileIO(folder / _LOCK, "w") as lock:
            # Where files cannot be locked, this one stays empty and the draft is never taken for dead.
            with suppress(OSError):
                if try_lock(lock):
                    lock.write(b"natproof\n")
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def keep_if_killed(folder: Path) -> None:
    """For a draft folder that is about to hold the only copy of something."""
    os.truncate(folder / _LOCK, 0)


# Once for each folder, since a run saves its record every second.
@lru_cache(maxsize=64)
def _clear_dead_drafts(parent: Path) -> None:
    with suppress(OSError):
        for folder in parent.glob(f"{_PREFIX}*"):
            if _is_dead(folder):
                shutil.rmtree(folder, ignore_errors=True)


def _is_dead(folder: Path) -> bool:
    try:
        with FileIO(folder / _LOCK, "r+") as lock:
            return bool(os.fstat(lock.fileno()).st_size and try_lock(lock))
    except OSError:
        return False
