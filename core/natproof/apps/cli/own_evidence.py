"""Keeps a text from being proved from itself, as it would be if it lies among the documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from natproof.api.errors import InputError
from natproof.api.problem import Retriever
from natproof.apps.cli.exits import say
from natproof.files.inputs import same_file
from natproof.files.text import name_of
from natproof.logic.proof import Passage


def without_file(file: str, passages: Sequence[Passage]) -> list[Passage]:
    others = [passage for passage in passages if not _is_from(file, passage)]
    if passages and not others:
        raise InputError(f"{name_of(file)} is its own only evidence; give the documents to check it against")
    if len(others) < len(passages):
        say(f"Note: {name_of(file)} is the text to check, so it is left out of the evidence.")
    return others


@dataclass(frozen=True)
class RetrieverWithoutFile:
    retriever: Retriever
    file: str

    def retrieve(self, claim: str, limit: int) -> list[Passage]:
        """Asks for more until there are enough from other files, or there are no more."""
        asked = limit
        while True:
            found = list(self.retriever.retrieve(claim, asked))
            others = [passage for passage in found if not _is_from(self.file, passage)]
            if len(others) >= limit or len(found) < asked:
                return others[:limit]
            asked *= 4


def _is_from(file: str, passage: object) -> bool:
    origin = passage.origin if isinstance(passage, Passage) else None
    return origin is not None and same_file(file, origin.document)
