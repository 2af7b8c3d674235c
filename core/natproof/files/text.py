"""The one place that opens a user's text file: UTF-8, plain or gzipped, and `-` for standard input."""

from __future__ import annotations

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from natproof.api import limits
from natproof.api.errors import InputError
from natproof.files.inputs import protect

PathLike = str | os.PathLike[str]

# Around data that was pasted from a chat or from Markdown.
FENCE = re.compile(r"```\w*\s*")

_PIECE = 1 << 16
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile)
_UNDECODED = re.compile("[\udc80-\udcff]")
_RESAVE = 'save the file as UTF-8 (in a spreadsheet, "CSV UTF-8")'
_NOT_UTF8 = {
    (b"\xff\xfe", b"\xfe\xff"): "UTF-16 text",
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook, an office document or a zip archive",
    (b"%PDF-",): "a PDF",
}
# PNG, JPEG, GIF, TIFF, WebP, HEIC and AVIF, and BMP.
_PICTURE = re.compile(
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|mif1|avif)|BM....\0\0\0\0"
)


class Line(NamedTuple):
    """A line with its ending, and its number from 1. One that cannot be used has a `fault` instead."""

    number: int
    text: str
    fault: str | None = None


@dataclass(frozen=True, slots=True)
class Upload:
    """A file's name and bytes. It can be read wherever a path can, and nothing is opened."""

    name: str
    content: bytes

    def __fspath__(self) -> str:
        return self.name


def name_of(path: PathLike) -> str:
    """What a message calls the file."""
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def suffix_of(path: PathLike) -> str:
    """The extension that says what the file holds: `.csv` for `Claims.CSV.gz`."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


def read_text(path: PathLike, limit: int = limits.MAX_EVIDENCE_CHARS) -> str:
    """A whole document, with its line endings as they are."""
    kept, size = [], 0
    for piece in pieces(path):
        size += len(piece.text)
        if size > limit:
            raise InputError(f"{name_of(path)} is over the limit of {limit:,} characters; split it")
        if fault := decoding_fault(piece.text):
            raise InputError(f"{name_of(path)}, line {piece.number}: {fault}")
        kept.append(piece.text)
    return "".join(kept)


def read_bytes(path: PathLike, limit: int) -> bytes:
    """A whole file that is not text."""
    content = bytearray()
    with _opened(path) as file:
        try:
            # Asked for the limit at once, Python would set aside that much memory.
            while len(content) <= limit and (piece := file.read(1 << 16)):
                content += piece
        except _DAMAGE as error:
            raise InputError(f"{name_of(path)} is damaged or cut off: {error}") from None
    if len(content) > limit:
        raise InputError(f"{name_of(path)} is over the limit of {limit:,} bytes; split it")
    return bytes(content)


def read_lines(path: PathLike, limit: int = limits.MAX_LINE_CHARS) -> Iterator[tuple[int, str]]:
    """Each line's number and its text without the ending. Raises `InputError` at a line that is unusable."""
    for line in join_lines(pieces(path), limit):
        if line.fault:
            raise InputError(f"{name_of(path)}, line {line.number}: {line.fault}")
        yield line.number, line.text.rstrip("\r\n")


def pieces(path: PathLike) -> Iterator[Line]:
    """The file line by line, a long line in several pieces, so that none is held whole."""
    number, last = 1, ""
    try:
        with _opened(path) as file, _decoded(file, path) as text:
            while piece := text.readline(_PIECE):
                if last == "\r" and piece == "\n":
                    continue  # The end of a piece fell inside a Windows line ending.
                yield Line(number, piece)
                last = piece[-1]
                number += last in "\r\n"
    except _DAMAGE as error:
        raise InputError(f"{name_of(path)} is damaged or cut off near line {number}: {error}") from None


def join_lines(parts: Iterable[Line], limit: int = limits.MAX_LINE_CHARS) -> Iterator[Line]:
    """Whole lines. One that is too long is reported as soon as that is known, and the rest passed over."""
    kept: list[str] = []
    number = size = 0
    for number, text, _ in parts:
        ended = text[-1] in "\r\n"
        if size <= limit:
            size += len(text.rstrip("\r\n"))
            kept.append(text)
            if size > limit:
                kept.clear()
                yield Line(number, "", too_long(limit))
            elif ended:
                yield joined(number, kept)
        if ended:
            size = 0
    if kept:
        yield joined(number, kept)


def joined(number: int, kept: list[str]) -> Line:
    """Empty `kept` into one line."""
    text = "".join(kept)
    kept.clear()
    return Line(number, text, decoding_fault(text))


def too_long(limit: int) -> str:
    return f"it is over the limit of {limit:,} characters"


def decoding_fault(text: str) -> str | None:
    if not text.isascii() and (found := _UNDECODED.search(text)):
        return f"byte 0x{ord(found[0]) & 0xFF:02X} is not UTF-8; {_RESAVE}"
    return f"it holds a NUL byte; remove it, or {_RESAVE}" if "\0" in text else None


@contextmanager
def _opened(path: PathLike) -> Iterator[Any]:
    file: Any
    try:
        with ExitStack() as stack:
            if isinstance(path, Upload):
                file = io.BufferedReader(io.BytesIO(path.content))
            else:
                protect(path)
                file = sys.stdin.buffer if os.fspath(path) == "-" else stack.enter_context(open(path, "rb"))
            if file.peek(2).startswith(b"\x1f\x8b"):
                file = stack.enter_context(gzip.GzipFile(fileobj=file))
            yield file
    except gzip.BadGzipFile:
        raise
    except OSError as error:
        raise InputError(f"cannot read {name_of(path)}: {error.strerror or error}") from None


@contextmanager
def _decoded(file: Any, path: PathLike) -> Iterator[io.TextIOWrapper]:
    for starts, kind in _NOT_UTF8.items():
        if file.peek(5).startswith(starts):
            raise InputError(f"{name_of(path)} is {kind}; {_RESAVE}")
    if _PICTURE.match(file.peek(12)):
        raise InputError(
            f"{name_of(path)} is a picture, and natproof reads only text; give the text, as from OCR"
        )
    # Undecodable bytes are carried along so that they cost only the line that holds them.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape", newline="")
    try:
        yield text
    finally:
        text.detach()
