"""The retriever plugin."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path

from natproof import Passage, Progress
from natproof_plugins.english import English
from natproof_plugins.retrieval.corpus import corpus_files, read_corpus
from natproof_plugins.retrieval.ranking import Search
from natproof_plugins.retrieval.store import Store, read_manifest, write_index


class Bm25:
    """Searches an index made by `natproof index`."""

    def __init__(self, index: str | os.PathLike[str]) -> None:
        self._store = Store(Path(index))

    def retrieve(self, claim: str, limit: int) -> list[Passage]:
        return Search(self._store, claim).best(limit)

    def within(self, documents: Sequence[str]) -> Bm25:
        narrowed = copy(self)
        narrowed._store = self._store.within(documents)
        return narrowed

    @staticmethod
    def build(inputs: Sequence[Path], output: Path, *, progress: Progress) -> Mapping[str, object]:
        files, named, analyzer = corpus_files(inputs), set(inputs), English()

        def documents() -> Iterator[list[Passage]]:
            done = 0
            for path in files:
                for passages in read_corpus(path, analyzer, path in named):
                    yield passages
                    done += len(passages)
                    progress("sentences indexed", done, None)

        return write_index(documents(), output)

    @staticmethod
    def info(path: Path) -> Mapping[str, object] | None:
        return read_manifest(Path(path))
