"""A run's output file, kept so that the run can go on after any interruption.

Lines go to `OUT.partial`, which becomes `OUT` when the run ends. `OUT.run` says which run it is, and how
much of the output is safely on disk.
"""

from __future__ import annotations

import gzip
import json
import logging
import os
import re
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from io import FileIO
from itertools import islice
from pathlib import Path
from typing import Any

from natproof.api.errors import InputError
from natproof.api.problem import Progress
from natproof.apps.running.batches import FAILED, Batch, Output, checksum
from natproof.apps.running.identity import difference, sealed
from natproof.apps.running.tasks import Task
from natproof.files.inputs import refuse_overwriting
from natproof.files.locks import try_lock
from natproof.files.output import keep_access, replacing

FORMAT = 1
_SECONDS_BETWEEN_SAVES = 1.0
# An unfinished run of this many rows is not thrown away just because --resume was forgotten.
PROTECTED_ROWS = 10_000
_HOW_TO_RESTART = "leave out --resume to start again, or choose another output"


@dataclass(frozen=True)
class Checkpoint:
    """How far a run has come, with checksums of the rows read and of the bytes written up to there."""

    rows: int = 0
    rows_crc: int = 0
    size: int = 0
    size_crc: int = 0
    counts: dict[str, int] = field(default_factory=dict)

    @property
    def successes(self) -> int:
        return self.rows - self.counts.get(FAILED, 0)


class Journal:
    """Touches no file until the first lines are written."""

    def __init__(self, output: Path, task: Task, identity: Mapping[str, Any], *, resume: bool) -> None:
        self.output = output.resolve() if output.is_symlink() else output
        if self.output.is_dir():
            raise InputError(f"cannot write {output}: it is a folder; name a file")
        if not os.access(self.output.parent, os.W_OK):
            raise InputError(f"cannot write {output}: its folder does not exist or is read-only")
        self.partial, self._record = (Path(f"{self.output}.{end}") for end in ("partial", "run"))
        self._task, self._identity, self._sealed = task, identity, sealed(identity)
        self._file: FileIO | None = None
        self._saved_at = 0.0
        self.checkpoint = self._resumed() if resume else self._fresh()
        self._refuse_others_files(output)
        self._older_record = self._record.read_bytes() if self._record.exists() else b""
        self._replaces_results = self._holds_results()

    def skip(self, rows: Iterator[Any], progress: Progress) -> None:
        """Pass over the rows that are done, making sure that they are the same rows."""
        crc = count = 0
        for count, row in enumerate(islice(rows, self.checkpoint.rows), 1):
            crc = checksum(self._task, [row], crc)
            progress("finding where the run stopped", count, self.checkpoint.rows)
        if count < self.checkpoint.rows:
            raise self._refusal(f"it has {self.checkpoint.rows:,} rows, more than this run's {count:,}")
        if crc != self.checkpoint.rows_crc:
            raise self._refusal("it was made from other input")

    def write(self, batch: Batch, output: Output) -> None:
        file, checkpoint, data = self._file or self._begin(), self.checkpoint, self._encode(output.text)
        left = memoryview(data)
        try:
            while left:
                left = left[file.write(left) :]
        except OSError as error:
            raise InputError(f"cannot write {self.partial}: {error.strerror}") from None
        # One assignment, so that an interruption finds the checkpoint either before the batch or after it.
        self.checkpoint = Checkpoint(
            checkpoint.rows + len(batch),
            checksum(self._task, batch, checkpoint.rows_crc),
            checkpoint.size + len(data),
            zlib.crc32(data, checkpoint.size_crc),
            dict(Counter(checkpoint.counts) + output.counts),
        )
        if time.monotonic() - self._saved_at >= _SECONDS_BETWEEN_SAVES:
            self._save(file)

    @property
    def would_lose_results(self) -> bool:
        """Whether finishing would put nothing, or only failures, in the place of an older output."""
        return self._replaces_results and not self.checkpoint.successes

    def withdraw(self) -> None:
        """Leave the older output and its record as they were."""
        if self._file is None:
            return
        self._file.close()
        self.partial.unlink()
        if self._older_record:
            with replacing(self._record) as draft:
                draft.write_bytes(self._older_record)
        else:
            self._record.unlink()

    def finish(self) -> None:
        with self._file or self._begin() as file:
            self._save(file, finished=True)
        keep_access(self.output, self.partial)
        os.replace(self.partial, self.output)

    def abandon(self) -> bool:
        """Keep what can be kept. True if there is something to go on from."""
        if self._file is None:
            return False
        # On a full disk the last save stands, and resuming drops whatever follows it.
        with self._file as file, suppress(OSError, InputError, ValueError):
            file.truncate(self.checkpoint.size)
            self._save(file)
        return True

    def _refuse_others_files(self, output: Path) -> None:
        """The user named only the output. The two files beside it may go only if a run wrote them."""
        recorded = _is_record(self._record)
        refuse_overwriting(output, self.partial, self._record, ours=recorded)
        for path in () if recorded else (self._record, self.partial):
            if path.exists() and path.stat().st_size:
                raise InputError(
                    f"a run needs the name {path}, and no run is known to have written that file; "
                    "remove it, or choose another output"
                )

    def _holds_results(self) -> bool:
        with suppress(InputError):
            _, finished, checkpoint = self._load()
            if finished and not checkpoint.successes:
                return False
        return self.output.exists() and self.output.stat().st_size > 0

    def _encode(self, text: str) -> bytes:
        # Gzip members may follow one another, so each batch is one and the file can be cut between them.
        return gzip.compress(text.encode(), 6, mtime=0) if self.output.suffix == ".gz" else text.encode()

    def _begin(self) -> FileIO:
        if self.checkpoint.rows and not self.partial.exists():
            os.replace(self.output, self.partial)
        file = FileIO(self.partial, "a")
        if try_lock(file) is False:
            file.close()
            raise InputError(f"another run is writing {self.partial}; wait for it, or choose another output")
        self._file = file
        keep_access(self.output, self.partial, writable=True)
        self._save(file)
        file.truncate(self.checkpoint.size)
        self._saved_at = 0.0
        return file

    def _save(self, file: FileIO, *, finished: bool = False) -> None:
        os.fsync(file.fileno())
        record = {
            "format": FORMAT,
            "run": self._sealed,
            "finished": finished,
            "mark": asdict(self.checkpoint),
        }
        with replacing(self._record) as draft, draft.open("w", encoding="utf-8") as out:
            json.dump(record, out, indent=1)
            out.flush()
            os.fsync(out.fileno())
        self._saved_at = time.monotonic()

    def _load(self) -> tuple[dict[str, Any], bool, Checkpoint]:
        try:
            record = json.loads(self._record.read_bytes())
            if record["format"] == FORMAT:
                return dict(record["run"]), record["finished"], Checkpoint(**record["mark"])
        except (OSError, ValueError, KeyError, TypeError):
            raise self._refusal(
                f"{self._record}, which says how it was made, is missing or damaged"
            ) from None
        raise self._refusal(
            f"{self._record} is in format {record['format']}, but this natproof reads {FORMAT}"
        )

    def _fresh(self) -> Checkpoint:
        rows = 0
        with suppress(InputError):
            rows = self._load()[2].rows if self.partial.exists() else 0
        if rows >= PROTECTED_ROWS:
            raise InputError(
                f"{self.partial} holds {rows:,} rows of an unfinished run; "
                "add --resume to go on with it, or delete it to start again"
            )
        return Checkpoint()

    def _resumed(self) -> Checkpoint:
        kept = self.partial if self.partial.exists() else self.output
        if not kept.exists() or not (kept.stat().st_size or self._record.exists()):
            return Checkpoint()
        identity, finished, checkpoint = self._load()
        if changed := difference(identity, self._identity):
            raise self._refusal(changed)
        if (kept == self.partial or finished) and _crc_of_start(kept, checkpoint.size) == checkpoint.size_crc:
            return checkpoint
        logging.getLogger("natproof").warning("%s is not as the run left it, so the run starts again", kept)
        return Checkpoint()

    def _refusal(self, reason: str) -> InputError:
        return InputError(f"cannot resume {self.output}: {reason}; {_HOW_TO_RESTART}")


def _is_record(path: Path) -> bool:
    """Whether it starts as a run's record does, in whatever format and however damaged after that."""
    with suppress(OSError), path.open("rb") as file:
        return re.match(rb'\s*\{\s*"format":\s*\d+,\s*"run"', file.read(100)) is not None
    return False


def _crc_of_start(path: Path, size: int) -> int | None:
    crc = 0
    with path.open("rb") as file:
        while size and (block := file.read(min(size, 1 << 20))):
            crc, size = zlib.crc32(block, crc), size - len(block)
    return None if size else crc
