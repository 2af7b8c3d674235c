"""Runs a request's work in a thread. When the request is cancelled, the work stops at its next checkpoint."""

from __future__ import annotations

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from natproof.api.errors import PluginError
from natproof.api.result import Failure, Result
from natproof.api.stopping import Stopped, stop_when
from natproof.engine.engine import Engine
from natproof.inputs.rows import Row

T = TypeVar("T")

# A batch is answered together, so a claim with more text than this is not put beside others.
_BATCH_CHARS = 100_000


async def in_thread(threads: Executor, work: Callable[[], T]) -> T:
    abandoned = threading.Event()

    def run() -> T:
        try:
            with stop_when(abandoned.is_set):
                return work()
        except SystemExit as error:
            raise PluginError(f"the engine stopped with {error!r}") from error

    try:
        return await asyncio.wrap_future(threads.submit(run))
    finally:
        abandoned.set()


class _Job(NamedTuple):
    row: Row
    outcome: Future[Result | Failure]

    @property
    def size(self) -> int:
        return len(self.row.claim) + sum(len(passage.text) for passage in self.row.evidence)


class Batcher:
    """Gathers the claims that arrive while an engine is at work into its next batch. A lone one never waits.

    A job's future stays pending while it is proved, so that a cancelled request can still cancel it.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._waiting: deque[_Job] = deque()
        self._thread = ThreadPoolExecutor(1, f"natproof-{engine.prover_name}")

    async def prove(self, row: Row) -> Result | Failure:
        job = _Job(row, Future())
        self._waiting.append(job)
        self._thread.submit(self._prove_next_batch)
        return await asyncio.wrap_future(job.outcome)

    def _prove_next_batch(self) -> None:
        batch = self._take_batch()
        while batch := [job for job in batch if not job.outcome.cancelled()]:
            try:
                outcomes = self._prove(batch)
            except Stopped:
                continue
            for job, outcome in zip(batch, outcomes, strict=True):
                if job.outcome.set_running_or_notify_cancel():
                    job.outcome.set_result(outcome)
            return

    def _take_batch(self) -> list[_Job]:
        batch: list[_Job] = []
        size = 0
        while self._waiting and len(batch) < self._engine.batch_size:
            size += self._waiting[0].size
            if batch and size > _BATCH_CHARS:
                break
            batch.append(self._waiting.popleft())
        return batch

    def _prove(self, batch: list[_Job]) -> list[Result | Failure]:
        """Stops if any job is cancelled, since that may be the slow one. The others then start again."""
        cancelled = threading.Event()
        for job in batch:
            job.outcome.add_done_callback(lambda _: cancelled.set())
        try:
            with stop_when(cancelled.is_set):
                return list(self._engine.prove_many(job.row for job in batch))
        except Stopped:
            raise
        except BaseException as error:  # Even a plugin's sys.exit() must not leave clients waiting for ever.
            return [Failure(job.row.id, f"the engine stopped with {error!r}") for job in batch]
