"""Runs a system in a process of its own, so that its time and memory are its own, and so is a crash."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from natproof.api.errors import NatproofError, PluginError
from natproof.api.problem import Progress
from natproof.apps.evaluation.citations import Citations
from natproof.apps.evaluation.outcomes import Outcome
from natproof.apps.evaluation.saved import read_outcome
from natproof.apps.evaluation.systems import System
from natproof.apps.evaluation.trial import Finished, Reproved, Trial
from natproof.apps.running.pool import WorkerDied
from natproof.apps.running.processes import WorkerProcess
from natproof.inputs.rows import Row


def run_isolated(
    system: System, rows: Sequence[Row], untimed: Sequence[Row], seed: int, progress: Progress
) -> tuple[list[Outcome], dict[int, Citations], Finished]:
    """The outcomes of `rows` and then of `untimed`, each checked again here, and what else was measured."""
    every = [*rows, *untimed]
    trial = Trial(system, [replace(row, fields={}) for row in every], len(rows), seed)
    outcomes: dict[int, Outcome] = {}
    citations: dict[int, Citations] = {}
    progress(system.name, 0, len(every))
    with closing(WorkerProcess(trial, {"PYTHONHASHSEED": str(seed)})) as process:
        try:
            while not isinstance(event := process(None), Finished):
                if isinstance(event, Reproved):
                    citations[event.at] = event.citations
                    progress(f"{system.name}, on what it cited", len(citations), event.total)
                    continue
                outcomes[event.at] = read_outcome(event.record, event.at + 1, proofs=system.kind == "prover")
                progress(system.name, len(outcomes), len(every))
        except WorkerDied as cause:
            done = f"after {len(outcomes):,} of {len(every):,} rows"
            raise PluginError(f"the process of {system.name} died {done}: {cause}") from None
        except NatproofError as error:
            raise PluginError(f"{system.name} could not be run: {error}") from None
    return [outcomes[at] for at in range(len(every))], citations, event
