"""Workers that are processes on this machine.

Each has a pipe of its own. In a `ProcessPoolExecutor` they share one, and a worker that is killed while it
writes there leaves the parent waiting for ever.
"""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from natproof.apps.running.batches import Batch, Output, Worker
from natproof.apps.running.pool import WorkerDied
from natproof.apps.running.replies import Reply

_SECONDS_TO_EXIT = 5
# SIGKILL, for which Python has no name on Windows.
_KILLED = 9


def thread_share(workers: int) -> int:
    """Each worker's share of `OMP_NUM_THREADS` or, if that is not set, of the cores that we may use."""
    given = os.environ.get("OMP_NUM_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, (int(given) if given.isdecimal() else cores) // workers)


class WorkerProcess:
    """Runs a function that pickles in a process of its own, with more variables in its `environment`."""

    def __init__(self, function: Callable[[Any], Any], environment: Mapping[str, str]) -> None:
        # Not forked, since a fork would copy the locks that other threads hold.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, function))
        with _exported(environment):
            self._process.start()
        theirs.close()
        self.dead = False

    def __call__(self, argument: object) -> Any:
        """What the function returns there, or the `NatproofError` that it raises; or else `WorkerDied`."""
        try:
            self._pipe.send(argument)
            while isinstance(reply := self._pipe.recv(), str):
                logging.getLogger("natproof").warning("%s", reply)
        except (EOFError, OSError):
            self.dead = True
            self._process.join(_SECONDS_TO_EXIT)
            raise WorkerDied(_ending(self._process.exitcode)) from None
        return reply.result()

    def close(self) -> None:
        self._process.kill()
        self._process.join()


class ProcessPool:
    def __init__(self, worker: Worker, size: int) -> None:
        self.size = size
        self._arguments = worker, {"OMP_NUM_THREADS": str(thread_share(size))}
        self._processes = [WorkerProcess(*self._arguments) for _ in range(size)]
        self._threads = ThreadPoolExecutor(size)
        self.replace_dead()

    def submit(self, batch: Batch) -> Future[Output]:
        return self._threads.submit(self._call, batch)

    def replace_dead(self) -> None:
        self._idle: SimpleQueue[WorkerProcess] = SimpleQueue()
        for at, process in enumerate(self._processes):
            if process.dead:
                process.close()
                self._processes[at] = WorkerProcess(*self._arguments)
            self._idle.put(self._processes[at])

    def close(self) -> None:
        for process in self._processes:
            process.close()
        self._threads.shutdown(cancel_futures=True)

    def _call(self, batch: Batch) -> Output:
        process = self._idle.get()
        try:
            output: Output = process(batch)
            return output
        finally:
            self._idle.put(process)


@contextmanager
def _exported(variables: Mapping[str, str]) -> Iterator[None]:
    """`multiprocessing` takes no environment, and some variables are read as Python starts."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def _ending(status: int | None) -> str:
    if status is None or status >= 0:
        return f"it exited with status {status}"
    hint = ", as when memory runs out" if -status == _KILLED else ""
    return f"it got signal {-status}, {signal.strsignal(-status)}{hint}"


def _serve(pipe: Connection, function: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent answers it.
    os.dup2(2, 1)  # Whatever a plugin prints goes with the messages, not among the results.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(Reply.of(function, pipe.recv(), warn=pipe.send))


def _end_with_parent() -> None:
    """No worker outlives a run that is killed, even in the middle of a long batch."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
