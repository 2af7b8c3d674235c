"""A lock on an open file, which the system frees when the file is closed or its process dies."""

from __future__ import annotations

from io import FileIO


def try_lock(file: FileIO) -> bool | None:
    """False if another process holds it, and `None` where the file system has no locks."""
    import portalocker

    try:
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.LockException as error:
        return False if isinstance(error, portalocker.AlreadyLocked) else None
    return True
