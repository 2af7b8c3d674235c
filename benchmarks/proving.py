"""Proves rows for a benchmark whose figures mean nothing if some of them fail."""

from collections.abc import Iterable

from natproof import Engine, Failure, Result
from natproof.inputs.rows import Row


def proved(engine: Engine, rows: Iterable[Row]) -> list[Result]:
    results = list(engine.prove_many(rows))
    if failed := [result for result in results if isinstance(result, Failure)]:
        raise RuntimeError(f"{len(failed)} rows failed; the first, {failed[0].id}: {failed[0].error}")
    return results
