"""What a run does with its rows. `Job` supplies the rest: order, workers, the output file and resuming."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Protocol

from natproof.api.result import Failure, Result
from natproof.apps.running.recipe import Recipe
from natproof.engine.engine import Engine
from natproof.formats.claims import expect_evidence, read_claims
from natproof.formats.fever import submission
from natproof.inputs.rows import Row

Form = Literal["results", "fever"]


class Task(Protocol):
    """A task and its items are sent to workers, so they must pickle. An item has an `id`."""

    batch_rows: ClassVar[int]
    """The most items that go to a worker at once."""

    @property
    def options(self) -> Mapping[str, Any]:
        """The choices that change its output, as JSON. A run is resumed only with the same ones."""

    def read(self, file: str, recipe: Recipe) -> Iterator[Any]:
        """The file's items, with a `Failure` in place of each that cannot be read."""

    def content(self, item: Any) -> str:
        """All that an item's output depends on. Resuming compares its checksum; its length sizes batches."""

    def process(self, engine: Engine, items: Sequence[Any]) -> Iterable[Any]:
        """An outcome or a `Failure` for each item, in order."""

    def line(self, outcome: Any) -> tuple[Mapping[str, Any], Iterable[str]]:
        """What to write for an outcome or a `Failure`, and the names to count it under if it is not one."""


@dataclass(frozen=True)
class Proving:
    """The task of `natproof run`. It counts verdicts."""

    form: Form = "results"
    columns: Mapping[str, str] = field(default_factory=dict)

    batch_rows: ClassVar[int] = 16

    @property
    def options(self) -> Mapping[str, Any]:
        return {"output format": self.form, "fields": dict(self.columns)}

    def read(self, file: str, recipe: Recipe) -> Iterator[Row | Failure]:
        for at, row in enumerate(read_claims(file, self.columns)):
            if at == 0 and isinstance(row, Row) and not recipe.retrieves:
                expect_evidence(row, file)
            # No result holds the other fields, so they need not travel to a worker.
            yield replace(row, fields={}) if isinstance(row, Row) else row

    def content(self, item: Row) -> str:
        # Without a question, the text is that of release 0.1.0, whose runs can then be resumed.
        return repr((item.id, item.claim, item.evidence, item.label)) + (item.question or "")

    def process(self, engine: Engine, items: Sequence[Row]) -> Iterable[Result | Failure]:
        return engine.prove_many(items)

    def line(self, outcome: Result | Failure) -> tuple[Mapping[str, Any], Iterable[str]]:
        record = submission(outcome) if self.form == "fever" else outcome.to_dict()
        return record, [outcome.verdict.value] if isinstance(outcome, Result) else []
