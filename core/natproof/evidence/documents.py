"""Reads files and folders as passages."""

from __future__ import annotations

import importlib.util
import io
import logging
import os
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from natproof.api import limits
from natproof.api.errors import InputError, missing_extra
from natproof.evidence import data
from natproof.evidence.extraction.draft import Draft
from natproof.files.folders import files_in
from natproof.files.text import PathLike, Upload, name_of, read_bytes, read_text, suffix_of
from natproof.logic.proof import Anchor, Origin, Passage

_PLAIN = (".txt", ".text", ".md", ".markdown", ".rst")
_JSON = (".json", ".jsonl", ".ndjson")
_HTML = (".html", ".htm", ".xhtml")
_DELIMITED = (".csv", ".tsv")
# What each is called, and the library that reads it.
_BINARY = {
    ".pdf": ("PDF", "pdfminer"),
    ".docx": ("Word document", "docx"),
    ".xlsx": ("Excel workbook", "openpyxl"),
    ".xlsm": ("Excel workbook", "openpyxl"),
}
_SAVE_AS = {
    ".doc": ".docx",
    ".odt": ".docx",
    ".rtf": ".docx",
    ".xls": ".xlsx",
    ".ods": ".xlsx",
    ".pptx": ".pdf",
}
DOCUMENT_SUFFIXES = (*_PLAIN, *_JSON, *_HTML, *_DELIMITED, *_BINARY)
# Office keeps an encrypted document in a container of its older format.
_OLE = b"\xd0\xcf\x11\xe0"

log = logging.getLogger("natproof")


def read_document(path: PathLike, content: bytes | None = None) -> Passage | list[Passage]:
    """A file as one passage, or a folder as a list of them. Either can be given as evidence.

    With `content`, nothing is opened, and `path` only names the file and its type.
    """
    return read_documents([path]) if content is None and os.path.isdir(path) else read_file(path, content)


def read_documents(paths: Iterable[PathLike]) -> list[Passage]:
    """A passage for each file, and for each document in each folder."""
    passages, size = list[Passage](), 0
    for path in paths:
        is_folder, before = os.path.isdir(path), len(passages)
        found = map(read_found, documents_in(Path(path))) if is_folder else [read_file(path)]
        for passage in filter(None, found):
            passages.append(passage)
            size += len(passage.text)
            if size > limits.MAX_EVIDENCE_CHARS:
                raise InputError(
                    f"with {name_of(path)}, the documents are over the limit of "
                    f"{limits.MAX_EVIDENCE_CHARS:,} characters; build an index of them with `natproof index`"
                )
        if len(passages) == before:
            raise InputError(f"{name_of(path)} has no documents; the types are {' '.join(DOCUMENT_SUFFIXES)}")
    return passages


def documents_in(folder: Path, skip: Callable[[Path], bool] = lambda path: False) -> list[Path]:
    """The documents among the files that `files_in` gives. A warning counts the files of other types."""
    documents, others = list[Path](), list[Path]()
    for path in files_in(folder):
        if not skip(path):
            (documents if suffix_of(path) in DOCUMENT_SUFFIXES else others).append(path)
    if others:
        kinds = " ".join(DOCUMENT_SUFFIXES)
        log.warning(
            "left out %d files, such as %s; folders are searched for %s", len(others), others[0], kinds
        )
    return documents


def read_found(path: Path) -> Passage | None:
    """A file that was found in a folder. One scan does not stop the rest: a warning gives the cause."""
    try:
        return replace(read_file(path), in_folder=True)
    except InputError as fault:
        if suffix_of(path) in _PLAIN:
            raise
        log.warning("left out a file: %s", fault)
        return None


def read_file(path: PathLike, content: bytes | None = None) -> Passage:
    """Text, Markdown and JSON are unchanged, so a proof's offsets are the file's. The rest is extracted."""
    file = path if content is None else Upload(os.fspath(path), content)
    name, suffix = name_of(file), suffix_of(file)
    if suffix in _SAVE_AS:
        raise InputError(f"cannot read {name}: save it as {_SAVE_AS[suffix]}")
    if suffix in _BINARY:
        draft = _from_binary(read_bytes(file, limits.MAX_FILE_BYTES), name, suffix)
    elif suffix in _HTML:
        from natproof.evidence.extraction.web import from_html

        draft = from_html(read_text(file))
    elif suffix in _DELIMITED:
        from natproof.evidence.extraction.sheets import from_delimited

        draft = from_delimited(file)
    else:
        text = read_text(file)
        if suffix in _JSON and (line := data.faulty_line(text)):
            raise InputError(f"{name}, line {line}: it is not JSON from here; is it cut off or damaged?")
        return _passage(name, text)
    return _passage(name, draft.text, draft.anchors)


def _passage(name: str, text: str, anchors: Iterable[Anchor] = ()) -> Passage:
    if not text.strip():
        log.warning("%s has no text", name)
    return Passage(text, origin=Origin(name), anchors=tuple(anchors))


def _from_binary(content: bytes, name: str, suffix: str) -> Draft:
    from natproof.evidence.extraction import sheets, word

    kind, library = _BINARY[suffix]
    if importlib.util.find_spec(library) is None:
        raise missing_extra(f"to read {name}, install the document readers", "documents")
    try:
        if suffix == ".pdf":
            from natproof.evidence.extraction.pdf import from_pdf

            return from_pdf(content, name)
        _check_archive(content)
        return word.from_word(content) if suffix == ".docx" else sheets.from_workbook(content)
    except InputError as fault:
        raise InputError(f"cannot read {name}: {fault}") from None
    except Exception as error:  # A damaged file raises errors of any type from inside these libraries.
        raise InputError(f"cannot read {name}: it is damaged, or is no {kind} ({error!s:.200})") from None


def _check_archive(content: bytes) -> None:
    if content.startswith(_OLE):
        raise InputError("it is encrypted, or in Office's older format; save a copy without the password")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # `zipfile` never unpacks more than a member declares.
        size = sum(member.file_size for member in archive.infolist())
    if size > limits.MAX_FILE_BYTES:
        raise InputError(f"it unpacks to {size:,} bytes; the limit is {limits.MAX_FILE_BYTES:,}")
