"""One run, from a file of rows to lines of output."""

from __future__ import annotations

import logging
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from natproof.api.errors import InputError
from natproof.api.problem import Progress
from natproof.apps.running.batches import Batch, Output, Worker, batches
from natproof.apps.running.identity import identity
from natproof.apps.running.journal import Journal
from natproof.apps.running.pool import WorkerPool, in_order
from natproof.apps.running.recipe import Recipe
from natproof.apps.running.tasks import Proving, Task
from natproof.files.inputs import protect, refuse_overwriting
from natproof.files.text import name_of, read_lines

_log = logging.getLogger("natproof")
_FAILURES_SHOWN = 10


@dataclass(frozen=True)
class Job:
    """`workers` is by default one or, on the Ray cluster at the address `ray`, one for each CPU."""

    file: str
    recipe: Recipe
    task: Task = field(default_factory=Proving)
    limit: int | None = None
    workers: int | None = None
    ray: str | None = None
    ray_gpus: float = 0
    watch: Callable[[str], None] | None = None
    """Is given each line of the output, those from before a resume too."""

    def run(self, output: Path | None, progress: Progress, *, resume: bool = False) -> Counter[str]:
        """Write to `output`, or to standard output. Returns the task's counts, and how many rows failed."""
        described = identity(self.file, self.recipe, self.task.options)
        protect(self.file)
        if self.ray_gpus and not self.ray:
            raise InputError("--ray-gpus is for Ray's workers; add --ray ADDRESS")
        if output is None or output.is_char_device() or output.is_fifo():
            if resume:
                raise InputError("--resume needs a file to go on with; name it with -o")
            refuse_overwriting(output or "-")
            return self._stream(output, progress)
        journal = Journal(output, self.task, described, resume=resume)
        rows = self._rows()
        journal.skip(rows, progress)
        try:
            with closing(self._outputs(rows)) as outputs:
                for batch, done in outputs:
                    journal.write(batch, done)
                    progress("proving", journal.checkpoint.rows, self.limit)
            if not journal.would_lose_results:
                journal.finish()
        except BaseException:
            if journal.abandon():
                _log.warning("the results so far are in %s; add --resume to go on", journal.partial)
            raise
        if journal.would_lose_results and not journal.checkpoint.rows:
            raise InputError(f"no row was read from {name_of(self.file)}, so {output} is kept as it was")
        if self.watch:
            for _, line in read_lines(
                journal.partial if journal.would_lose_results else journal.output, sys.maxsize
            ):
                self.watch(line)
        if journal.would_lose_results:
            journal.withdraw()
            _log.warning("every row failed, so %s is kept as it was", output)
        return Counter(journal.checkpoint.counts)

    def _stream(self, device: Path | None, progress: Progress) -> Counter[str]:
        counts: Counter[str] = Counter()
        rows = 0
        with (
            device.open("w", encoding="utf-8") if device else nullcontext(sys.stdout) as out,
            closing(self._outputs(self._rows())) as outputs,
        ):
            for batch, done in outputs:
                out.write(done.text)
                out.flush()
                if self.watch:
                    for line in done.text.splitlines():
                        self.watch(line)
                counts += done.counts
                rows += len(batch)
                progress("proving", rows, self.limit)
        return counts

    def _rows(self) -> Iterator[Any]:
        return islice(self.task.read(self.file, self.recipe), self.limit)

    def _outputs(self, rows: Iterator[Any]) -> Generator[tuple[Batch, Output], None, None]:
        unreadable: list[InputError] = []

        def readable() -> Iterator[Any]:
            """A file that breaks off still gives the results of the rows before the break."""
            try:
                yield from rows
            except InputError as error:
                unreadable.append(error)

        work = batches(self.task, readable())
        if pool := self._pool():
            with closing(pool):
                yield from _reported(in_order(pool, work, self.task))
        else:
            worker = Worker(self.recipe, self.task)
            yield from _reported((batch, worker(batch)) for batch in work)
        if unreadable:
            raise unreadable[0]

    def _pool(self) -> WorkerPool | None:
        if self.ray:
            from natproof.apps.running.actors import ActorPool

            return ActorPool(self.recipe, self.task, self.ray, self.workers, self.ray_gpus)
        if self.workers and self.workers > 1:
            from natproof.apps.running.processes import ProcessPool

            return ProcessPool(Worker(self.recipe, self.task), self.workers)
        return None


def _reported(outputs: Iterable[tuple[Batch, Output]]) -> Iterator[tuple[Batch, Output]]:
    shown = 0
    for batch, done in outputs:
        for failure in done.failures[: _FAILURES_SHOWN - shown]:
            _log.warning("id %.80s failed: %s", failure.id, failure.error)
            shown += 1
        yield batch, done
