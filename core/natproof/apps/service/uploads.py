"""Reads uploaded files in processes of their own, since only a process can be stopped inside a parser."""

from __future__ import annotations

import asyncio
import atexit
from collections.abc import Sequence

from natproof.api.errors import InputError, NatproofError
from natproof.apps.running.pool import WorkerDied
from natproof.apps.running.processes import WorkerProcess
from natproof.evidence.documents import read_file
from natproof.files.text import Upload
from natproof.logic.proof import Passage

# A small Word file can unpack to hundreds of megabytes, so only a few are parsed at once.
_MOST_PROCESSES = 2


class UploadReader:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(_MOST_PROCESSES)
        self._idle: list[WorkerProcess] = []
        atexit.register(self._close_idle)

    async def read(self, uploads: Sequence[Upload]) -> list[Passage]:
        """If the request is cancelled, the process is killed, which frees its memory too."""
        if not uploads:
            return []
        async with self._places:
            process = self._idle.pop() if self._idle else WorkerProcess(_read, {})
            try:
                passages: list[Passage] = await asyncio.to_thread(process, uploads)
            except WorkerDied as death:
                names = ", ".join(upload.name for upload in uploads)
                raise InputError(f"cannot read {names:.300}: the reader stopped, since {death}") from None
            except NatproofError:
                self._idle.append(process)
                raise
            except BaseException:
                process.close()
                raise
            self._idle.append(process)
            return passages

    def _close_idle(self) -> None:
        for process in self._idle:
            process.close()


def _read(uploads: Sequence[Upload]) -> list[Passage]:
    return [read_file(upload.name, upload.content) for upload in uploads]
