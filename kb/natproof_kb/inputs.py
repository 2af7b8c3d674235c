"""Streams the lines of a store's input files, and keeps count of what became of them."""

from __future__ import annotations

import bz2
import gzip
import io
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from natproof_kb.errors import StoreError

Progress = Callable[[str, int, int | None], None]
"""Takes a job's name, how much of it is done, and the total if that is known."""

MAX_LINE_CHARS = 32_000_000
_BLOCK_CHARS = 1_000_000
# A dump of the wrong kind may take hours to read to its end, so it is judged by its beginning.
_PATIENCE = 1_000
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open}


class Input:
    """One plain, gzip or bzip2 file of UTF-8 lines. Its reader calls `skip` or `reject` for unused lines."""

    def __init__(self, path: Path, expected: str, progress: Progress) -> None:
        self.path = path
        self.number = 0
        self.skipped: Counter[str] = Counter()
        self._expected = expected
        self._progress = progress
        self._first_rejected = 0
        self._unterminated = False

    def __iter__(self) -> Iterator[str]:
        for block in self._blocks():
            for line in block:
                self.number += 1
                if line := line.strip():
                    yield line
                else:
                    self.skip("blank lines")
        if not self._understood:
            raise self._wrong_kind() if self._first_rejected else StoreError(f"{self.path} is empty")

    def whole(self) -> bytes:
        """All of the file as UTF-8, for a parser that does not read by lines."""
        data = b"\n".join("\n".join(block).encode() for block in self._blocks() if block)
        if not data.strip():
            raise StoreError(f"{self.path} is empty")
        return data

    def skip(self, what: str) -> None:
        """Count something well-formed that the store has no use for."""
        self.skipped[what] += 1

    def reject(self) -> None:
        """Count the current line as malformed, unless that shows the whole file to be unusable."""
        self.skip("malformed lines")
        self._first_rejected = self._first_rejected or self.number
        if not self._understood and self.number >= _PATIENCE:
            raise self._wrong_kind()
        if self._understood and self._unterminated:
            raise self.cut_off("it ends in the middle of a line")

    def cut_off(self, sign: str) -> StoreError:
        return StoreError(f"{self.path} is cut off after {self.number:,} lines: {sign}; get the whole file")

    def summary(self) -> dict[str, object]:
        found: dict[str, object] = {"file": self.path.name, "lines": self.number}
        return found | ({"first malformed line": self._first_rejected} if self._first_rejected else {})

    @property
    def _understood(self) -> bool:
        return self.number > self.skipped["malformed lines"] + self.skipped["blank lines"]

    def _wrong_kind(self, sign: str = "") -> StoreError:
        sign = sign or f"no line from line {self._first_rejected} to line {self.number} is in that format"
        return StoreError(f"{self.path} is the wrong kind of file: it is not {self._expected}; {sign}")

    def _blocks(self) -> Iterator[list[str]]:
        try:
            with self.path.open("rb") as raw:
                size = self.path.stat().st_size
                decompress = _DECOMPRESSORS.get(raw.peek(3)[:3], lambda plain: plain)
                with io.TextIOWrapper(decompress(raw), encoding="utf-8-sig") as text:
                    while block := text.read(_BLOCK_CHARS):
                        *lines, last = self._complete(block, text).split("\n")
                        done, total = (raw.tell(), size) if raw.seekable() else (self.number, None)
                        self._progress(f"reading {self.path.name}", done, total)
                        yield lines
                        if last:
                            self._unterminated = True
                            yield [last]
        except EOFError as error:
            raise self.cut_off("the compressed data stops before its end") from error
        except UnicodeDecodeError as error:
            raise self._wrong_kind("it is neither UTF-8 text nor gzip or bzip2 of that") from error
        except (OSError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or f"the compressed data is damaged ({error})"
            raise StoreError(f"cannot read {self.path}: {reason}") from error

    def _complete(self, block: str, text: io.TextIOWrapper) -> str:
        rest = text.readline(MAX_LINE_CHARS)
        if len(rest) == MAX_LINE_CHARS:
            raise self._wrong_kind(f"it has a line of over {MAX_LINE_CHARS:,} characters")
        return block + rest


def inputs_for(output: Path, paths: Sequence[Path], expected: str, progress: Progress) -> list[Input]:
    """The inputs of a build. A mistake in the last name shows before the first file is read."""
    if not paths:
        raise StoreError(f"name at least one file of {expected}")
    for path in paths:
        if not path.exists():
            raise StoreError(f"cannot read {path}: there is no such file")
        if output.exists() and output.samefile(path):
            raise StoreError(f"{output} is both an input and the output; choose another name for the store")
    return [Input(path, expected, progress) for path in paths]


def provenance(inputs: Sequence[Input]) -> dict[str, object]:
    """What a store was built from, and what was left out."""
    skipped = sum((one.skipped for one in inputs), Counter[str]())
    return {"built from": [one.summary() for one in inputs], "skipped": dict(skipped.most_common())}
