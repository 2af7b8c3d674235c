"""The task of `natproof verify --records`."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from natproof.api.result import Failure
from natproof.apps.running.recipe import Recipe
from natproof.engine.engine import Engine
from natproof.engine.verification import Verification
from natproof.formats.records import read_answers
from natproof.formats.waivers import Waiver, with_waivers
from natproof.inputs.records import AnswerRecord


@dataclass(frozen=True)
class Verifying:
    columns: Mapping[str, str] = field(default_factory=dict)
    citations: bool = False
    waivers: Sequence[Waiver] = ()

    # An answer is a batch of claims already.
    batch_rows: ClassVar[int] = 1

    @property
    def options(self) -> Mapping[str, Any]:
        options = {"command": "verify", "fields": dict(self.columns), "citations": self.citations}
        digest = hashlib.sha256(ascii([tuple(each) for each in self.waivers]).encode()).hexdigest()[:16]
        return options | ({"waivers": f"content-{digest}"} if self.waivers else {})

    def read(self, file: str, recipe: Recipe) -> Iterator[AnswerRecord | Failure]:
        return read_answers(file, self.columns, retrieves=recipe.retrieves)

    def content(self, item: AnswerRecord) -> str:
        # With no documents named, the text is that of earlier releases, whose runs can then be resumed.
        return repr(item) + (repr(item.documents) if item.documents else "")

    def process(self, engine: Engine, items: Sequence[AnswerRecord]) -> Iterator[Verification | Failure]:
        """An answer with a sentence that must be tried again later fails as a whole, which stops the run."""
        for item, outcome in zip(items, engine.verify_many(items, citations=self.citations), strict=True):
            parts = [f.outcome for f in outcome.findings] if isinstance(outcome, Verification) else []
            down = [part.error for part in parts if isinstance(part, Failure) and part.unavailable]
            if isinstance(outcome, Verification):
                outcome = with_waivers(outcome, self.waivers, engine.analyzer)
            yield Failure(item.id, down[0], unavailable=True) if down else outcome

    def line(self, outcome: Verification | Failure) -> tuple[Mapping[str, Any], Iterable[str]]:
        # Without the mark, `report` could not tell a file of failed records from one of failed claims.
        return outcome.to_dict() | ({"kind": "answer"} if isinstance(outcome, Failure) else {}), ()
