"""Writing files so that a failure leaves nothing half written."""

from __future__ import annotations

import json
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from operator import or_
from pathlib import Path

from natproof.api.errors import InputError
from natproof.files.drafts import draft_folder, keep_if_killed
from natproof.files.inputs import refuse_deleting, refuse_overwriting
from natproof.files.text import PathLike

# Legal inside a JSON string, but some readers end a line at them, and a terminal obeys the rest.
_ESCAPED = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029, *range(0xD800, 0xE000))}


def json_line(record: object) -> str:
    """One line of JSON Lines, with its ending."""
    line = json.dumps(record, ensure_ascii=False, default=str)
    return (line if line.isprintable() else line.translate(_ESCAPED)) + "\n"


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A path at which to make a file or a folder. It takes the place of `path` if the block succeeds.

    A folder that is already at `path` is replaced only by a folder: the caller checks that it may go.
    Under the command line, what the command has read is never replaced.
    """
    if Path(path).is_char_device() or Path(path).is_fifo():
        yield Path(path)
        return
    target = Path(path).resolve()
    _refuse_inputs(path)
    with draft_folder(path) as scratch:
        draft = scratch / "new" / target.name
        draft.parent.mkdir()
        yield draft
        _refuse_inputs(path)  # Again, since the block may have read more.
        if target.is_dir() != draft.is_dir() and target.exists():
            kind = "a folder" if target.is_dir() else "a file"
            raise InputError(f"cannot write {path}: it is {kind}; choose another name")
        keep_access(target, draft)
        if target.is_dir():
            keep_if_killed(scratch)
            target.rename(scratch / "old")
        os.replace(draft, target)


def keep_access(old: Path, new: Path, *, writable: bool = False) -> None:
    """Let nobody read `new` who could not read `old`, whose place it is to take, if there is one."""
    if not old.exists():
        return
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode) | stat.S_IWUSR * writable
    if status.st_gid != new.stat().st_gid:
        try:
            shutil.chown(new, group=status.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG
    if modes := [path.stat().st_mode for path in old.rglob("*") if path.is_file()]:
        allowed = reduce(or_, modes, stat.S_IRWXU)
        for path in filter(Path.is_file, new.rglob("*")):
            path.chmod(stat.S_IMODE(path.stat().st_mode & allowed))
    # Some file systems, such as a camera card's, have one mode for all files and refuse any other.
    with suppress(PermissionError):
        new.chmod(mode)


def _refuse_inputs(path: PathLike) -> None:
    refuse_overwriting(path, ours=True)
    refuse_deleting(path)
