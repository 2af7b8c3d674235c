"""Runs and times one system, inside the process that `isolation` starts for it."""

from __future__ import annotations

import random
import re
import sys
import time
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from natproof.api.models import Model, loaded_models
from natproof.api.result import Result
from natproof.apps.evaluation.citations import Citations, reprove
from natproof.apps.evaluation.systems import Judge, System, analyzer_of
from natproof.inputs.rows import Row
from natproof.logic.automaton import Verdict
from natproof.logic.proof import Passage

_MOST_ALONE = 100
_ONE_ALONE_IN = 5
# A paraphrase, so that a prover which loads its model only when its rules fail has to load it.
_WARM_UP = Row(
    0, "The firm had a good year.", (Passage("Profits at the company doubled over twelve months."),)
)


class Judged(NamedTuple):
    """A row's index and its outcome, as it would be saved."""

    at: int
    record: dict[str, Any]


class Reproved(NamedTuple):
    """A row's index, what became of its verdict on other evidence, and how many rows get this test."""

    at: int
    citations: Citations
    total: int


class Finished(NamedTuple):
    cost: dict[str, Any]
    models: list[Model]


Event = Judged | Reproved | Finished


class Trial:
    """Each call gives the next event. Only the first `timed` rows count towards the cost, or are reproved."""

    def __init__(self, system: System, rows: Sequence[Row], timed: int, seed: int) -> None:
        self._arguments = system, rows, timed, seed
        self._events: Iterator[Event] | None = None

    def __call__(self, _: None) -> Event:
        self._events = self._events or _events(*self._arguments)
        return next(self._events)


def _events(system: System, rows: Sequence[Row], timed: int, seed: int) -> Iterator[Event]:
    """A sample goes one at a time, for latency, and the rest in batches.

    No row is timed twice, since the second time would be answered from a cache.
    """
    _seed(seed)
    start = time.perf_counter()
    judge = system.load()
    _seed(seed)
    list(judge([_WARM_UP]))
    load_seconds = time.perf_counter() - start
    alone = random.Random(seed).sample(range(timed), min(_MOST_ALONE, -(-timed // _ONE_ALONE_IN)))
    batched = sorted(set(range(timed)) - set(alone))
    decided: dict[int, Result] = {}
    batch_seconds = yield from _run(judge, rows, batched, decided)
    latencies = []
    for at in alone:
        latencies.append((yield from _run(judge, rows, [at], decided)))
    median, slow = np.percentile(latencies, [50, 95]) * 1000
    cost = {
        "load_seconds": load_seconds,
        "claims_per_second": len(batched) / batch_seconds if batched else len(alone) / sum(latencies),
        "latency_median_ms": float(median),
        "latency_p95_ms": float(slow),
        "peak_memory_mb": _peak_bytes() / 1e6,
        "rows_batched": len(batched),
        "rows_alone": len(alone),
    }
    yield from _run(judge, rows, range(timed, len(rows)), {})
    if system.reproves and decided:
        analyzer = analyzer_of(system.recipe)
        for at, result in decided.items():
            yield Reproved(at, reprove(rows[at], result, judge, analyzer), len(decided))
    yield Finished(cost, loaded_models())


def _run(
    judge: Judge, rows: Sequence[Row], places: Sequence[int], decided: dict[int, Result]
) -> Generator[Judged, None, float]:
    """Returns the seconds spent in the system, leaving out those spent reporting. Adds to `decided`."""
    seconds, start = 0.0, time.perf_counter()
    for at, outcome in zip(places, judge(rows[at] for at in places), strict=True):
        seconds += time.perf_counter() - start
        if isinstance(outcome, Result) and outcome.verdict is not Verdict.NOT_ENOUGH_INFO:
            decided[at] = outcome
        yield Judged(at, outcome.to_dict())
        start = time.perf_counter()
    return seconds


def _seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    if sys.platform == "linux":
        # Here `ru_maxrss` is never less than the parent's.
        return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
