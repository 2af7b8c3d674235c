"""Reads saved results, a prover's or a classifier's, and lines them up with their rows."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from natproof.api import limits
from natproof.api.errors import InputError
from natproof.api.result import FORMAT, Failure, Result
from natproof.apps.evaluation.claims import row_or_stand_in
from natproof.apps.evaluation.outcomes import Outcome, Prediction
from natproof.files.objects import Item, read_objects
from natproof.files.text import PathLike, name_of
from natproof.formats.results import check_record
from natproof.inputs.rows import Row, read_label, row_id
from natproof.logic.checker import ProofError


class Saved(NamedTuple):
    """An outcome, and as much of its row as it holds: a classifier's or a failure's has no claim."""

    row: Row
    outcome: Outcome


def read_saved(path: PathLike) -> list[Saved]:
    """Every proof is checked again. One that does not stand is a `Failure`."""
    return saved_in(list(read_objects(path, limits.MAX_RESULT_CHARS)), path)


def saved_in(items: Sequence[Item], path: PathLike) -> list[Saved]:
    """`read_saved` for a file that has been read."""
    records = [item.value for item in items if isinstance(item.value, Mapping)]
    if not any(map(is_result, records)):
        raise InputError(f"{name_of(path)} holds no results; make them with `natproof run FILE -o RESULTS`")
    for record in records:
        if record.get("format", FORMAT) != FORMAT:
            found = f"{name_of(path)} is in format {record['format']!r:.40}"
            raise InputError(f"{found}, but this natproof reads {FORMAT}; upgrade it")
    proofs = any("steps" in record or "proof" in record for record in records)
    return [_saved(item, number, proofs) for number, item in enumerate(items, 1)]


def is_result(record: object) -> bool:
    return isinstance(record, Mapping) and not record.keys().isdisjoint(
        {"verdict", "steps", "proof", "error"}
    )


def _saved(item: Item, number: int, proofs: bool) -> Saved:
    outcome = Failure(number, item.fault) if item.fault else read_outcome(item.value, number, proofs=proofs)
    if isinstance(outcome, Result):
        return Saved(Row(outcome.id, outcome.claim, outcome.evidence, outcome.label), outcome)
    if isinstance(outcome, Failure) and not (isinstance(item.value, Mapping) and "error" in item.value):
        outcome = Failure(outcome.id, f"line {item.line}: {outcome.error}")
    return Saved(row_or_stand_in(item.value, number)[0], outcome)


def read_outcome(record: Any, number: int, *, proofs: bool) -> Outcome:
    """Where `proofs` are expected, a verdict without one is a failure."""
    try:
        if proofs or not isinstance(record, Mapping) or "verdict" not in record:
            return check_record(record, number)
        verdict = read_label(record["verdict"])
        if verdict is None:
            raise InputError(f"{record['verdict']!r:.40} is not SUPPORTS, REFUTES or NOT ENOUGH INFO")
        chances = {name: record.get(name) for name in ("confidence", "support")}
        for name, chance in chances.items():
            if chance is not None and not (isinstance(chance, int | float) and 0 <= chance <= 1):
                raise InputError(f"its {name} must be a number from 0 to 1, not {chance!r:.40}")
        return Prediction(row_id(record, number), verdict, **chances)
    except (InputError, ProofError) as fault:
        return Failure(row_id(record, number), str(fault))


def names_for(paths: Sequence[str], files: Sequence[Sequence[Saved]], taken: Iterable[str] = ()) -> list[str]:
    """The provers' names if those tell the files apart, else the files' stems, else their paths."""
    stems = [Path(name_of(path).removesuffix(".gz")).stem for path in paths]
    provers = [{s.outcome.prover for s in saved if isinstance(s.outcome, Result)} for saved in files]
    inside = [
        next(iter(found)) if len(found) == 1 else stem for found, stem in zip(provers, stems, strict=True)
    ]
    for names in (inside, stems, paths):
        if len(set(names) - set(taken)) == len(paths):
            return list(names)
    return [f"{path} ({number})" for number, path in enumerate(paths, 1)]


def align(rows: Sequence[Row], saved: Sequence[Saved]) -> tuple[list[Outcome | None], list[Saved]]:
    """Each row's outcome, if it has one, and what was saved for no row.

    They are matched by id, a repeated one in order, and by claim and evidence where both sides hold those.
    """
    waiting: defaultdict[tuple[str, str | None], deque[int]] = defaultdict(deque)
    for at, row in enumerate(rows):
        waiting[str(row.id), None].append(at)
        waiting[str(row.id), row.claim].append(at)
    outcomes: list[Outcome | None] = [None] * len(rows)
    strays = []
    for entry in saved:
        key = str(entry.row.id)
        for queue in (waiting[key, entry.row.claim or None], waiting[key, ""]):
            while queue and outcomes[queue[0]] is not None:
                queue.popleft()
            if queue and _same_evidence(rows[queue[0]], entry.row):
                outcomes[queue.popleft()] = entry.outcome
                break
        else:
            strays.append(entry)
    return outcomes, strays


def rows_in(files: Sequence[Sequence[Saved]]) -> list[Row]:
    """Every row that any of the files speaks of. The file with the most claims in it sets the order."""
    rows: list[Row] = []
    for saved in sorted(files, key=lambda saved: -sum(bool(entry.row.claim) for entry in saved)):
        outcomes, strays = align(rows, saved)
        for at, outcome in enumerate(outcomes):
            if isinstance(outcome, Result) and not rows[at].claim:
                rows[at] = Row(outcome.id, outcome.claim, outcome.evidence, outcome.label)
        rows += (entry.row for entry in strays)
    return rows


def _same_evidence(row: Row, other: Row) -> bool:
    """A row with none may have had its evidence from an index."""
    texts = [[passage.text for passage in side.evidence if passage.text.strip()] for side in (row, other)]
    return not all(texts) or texts[0] == texts[1]
