"""Runs systems on the same rows, sets saved results beside them, and gives the comparison."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from natproof.api.credentials import masked_settings
from natproof.api.errors import InputError, PluginError
from natproof.api.problem import Progress
from natproof.api.result import Failure
from natproof.apps.evaluation import gold, provenance, saved
from natproof.apps.evaluation.claims import Claims
from natproof.apps.evaluation.comparison import Comparison, Run
from natproof.apps.evaluation.isolation import run_isolated
from natproof.apps.evaluation.measures import stability
from natproof.apps.evaluation.outcomes import Outcome
from natproof.apps.evaluation.slices import NEGATION, Negation, Slices, by_field
from natproof.apps.evaluation.systems import System, analyzer_of
from natproof.apps.running.recipe import Recipe
from natproof.files.text import name_of
from natproof.formats.claims import expect_evidence
from natproof.inputs.rows import Row
from natproof.loading.registry import split_spec

_log = logging.getLogger("natproof")


def compare(
    files: Sequence[str],
    systems: Sequence[System] = (),
    results: Sequence[str] = (),
    *,
    by: Sequence[str] = (),
    columns: Mapping[str, str] = {},
    limit: int | None = None,
    seed: int = 0,
    progress: Progress = lambda job, done, total: None,
    read_saved: Callable[[str], list[saved.Saved]] = saved.read_saved,
) -> Comparison:
    """With no claims `files`, the rows are those that the saved `results` hold.

    Whatever can be refused is refused before the first system is run.
    """
    kept = [read_saved(path) for path in results]
    claims = Claims.read(files, limit, columns) if files else Claims(saved.rows_in(kept)[:limit])
    if not all(system.recipe.retrieves for system in systems):
        for file in dict.fromkeys(claims.files):
            expect_evidence(claims.rows[claims.files.index(file)], file)
    fields = dict.fromkeys([*(["file"] if len(files) > 1 else []), *(name.strip().lower() for name in by)])
    slices = {name: by_field(claims, name) for name in fields if name != NEGATION}
    negation = _negation(claims.rows, systems) if NEGATION in fields else None
    names = saved.names_for(results, kept, [system.name for system in systems])
    earlier = [_saved_run(*entry, claims, limit) for entry in zip(names, results, kept, strict=True)]
    inputs = [{"path": name_of(p), "sha256": provenance.sha256(Path(p))} for p in (*files, *results)]

    runs, failed = [], {}
    judge, judged = "", {}
    for system in systems:
        judging = negation if system.kind == "prover" and not judge else None
        try:
            run, after = _run(system, claims, judging.affirmed if judging else (), seed, progress)
        except PluginError as error:
            failed[system.name] = str(error)
            continue
        runs.append(run)
        if judging:
            judge, judged = system.name, judging.judged(run.outcomes, after)
    if not runs and not earlier:
        raise PluginError("\n".join(failed.values()))
    notes = []
    if negation:
        slices[NEGATION] = negation.slices(judged)
        notes += _importance_notes(slices[NEGATION], negation.labels, judge)
    about = _provenance(inputs, systems, limit, seed)
    return Comparison(claims.rows, [*runs, *earlier], about, slices, notes, failed, claims.by_file)


def _run(
    system: System, claims: Claims, affirmed: Sequence[tuple[int, Row]], seed: int, progress: Progress
) -> tuple[Run, list[Outcome]]:
    """The run, and the outcomes of the rows with a negation taken out."""
    readable = {at: row for at, row in enumerate(claims.rows) if at not in claims.faults}
    distracted = {at: more for at, row in readable.items() if (more := gold.with_distractors(row, seed))}
    untimed = [*distracted.values(), *(row for _, row in affirmed)]
    found, citations, finished = run_isolated(system, list(readable.values()), untimed, seed, progress)
    remaining = iter(found)
    outcomes = [
        next(remaining) if at in readable else Failure(row.id, claims.faults[at])
        for at, row in enumerate(claims.rows)
    ]
    changes = stability([(outcomes[at], next(remaining)) for at in distracted]) if distracted else None
    settings = {"kind": system.kind, **masked_settings(system.recipe.to_dict())}
    places = list(readable)
    run = Run(system.name, outcomes, settings, finished.cost, changes, system.ablates)
    run.citations = {places[at]: tested for at, tested in citations.items()}
    run.models = provenance.describe_models(finished.models)
    return run, list(remaining)


def _saved_run(name: str, path: str, kept: Sequence[saved.Saved], claims: Claims, limit: int | None) -> Run:
    outcomes, strays = saved.align(claims.rows, kept)
    if claims.files and not any(outcomes):
        raise InputError(
            f"no result in {name_of(path)} has the id, claim and evidence of a row in the claims"
        )
    if strays and limit is None:
        first = f"the first has the id {strays[0].row.id!r:.80}"
        _log.warning("%s: results that match no row are left out: %d; %s", name_of(path), len(strays), first)
    return Run(name, outcomes, {"kind": "saved", "path": name_of(path)})


def _negation(rows: Sequence[Row], systems: Sequence[System]) -> Negation:
    return Negation(rows, analyzer_of(systems[0].recipe if systems else Recipe()))


def _importance_notes(slices: Slices, labels: Mapping[int, bool], judge: str) -> list[str]:
    settled = [*slices["important"], *slices["unimportant"]]
    labelled = sum(at in labels for at in settled)
    counts = {
        "is the file's own label": labelled,
        f"is the judgement of {judge}, whose verdict did or did not change without it": len(settled)
        - labelled,
        "is not known": len(slices["any"]) - len(settled),
    }
    total = len(slices["any"])
    return [
        f"Whether a negation is important {how} ({n:,} of {total:,} rows)." for how, n in counts.items() if n
    ]


def _provenance(
    inputs: list[dict[str, Any]], systems: Sequence[System], limit: int | None, seed: int
) -> dict[str, Any]:
    """Files that a prover or a source names, such as a glossary, are inputs too."""
    specs = [spec for system in systems for spec in (system.recipe.prover, *system.recipe.sources)]
    located = dict.fromkeys(location for spec in specs if (location := split_spec(spec)[1]))
    named = [
        {"path": path, "sha256": digest} for path in located if (digest := provenance.sha256(Path(path)))
    ]
    return {
        "inputs": inputs + named,
        "limit": limit,
        "seed": seed,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": provenance.versions(),
        "hardware": provenance.hardware(),
    }
