"""Reads files and folders as passages."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from natproof.api import limits
from natproof.api.errors import InputError, PluginError, blame
from natproof.evidence import data
from natproof.evidence.draft import Draft
from natproof.evidence.readers import Reader, default_reader, named_reader, reader_suffixes, reading_with
from natproof.evidence.unstated import without_comments
from natproof.files.folders import files_in
from natproof.files.text import PathLike, Upload, name_of, read_bytes, read_text, suffix_of
from natproof.logic.proof import Anchor, Origin, Passage

_PLAIN = (".txt", ".text", ".md", ".markdown")
_JSON = (".json", ".jsonl", ".ndjson")
_SAVE_AS = {
    ".doc": ".docx",
    ".odt": ".docx",
    ".rtf": ".docx",
    ".xls": ".xlsx",
    ".ods": ".xlsx",
    ".ppt": ".pptx",
    ".odp": ".pptx",
    ".msg": ".eml",
}

log = logging.getLogger("natproof")


def read_document(
    path: PathLike, content: bytes | None = None, *, readers: Iterable[str | Reader] = ()
) -> Passage | list[Passage]:
    """A file as one passage, or a folder as a list of them. Either can be given as evidence.

    With `content`, nothing is opened, and `path` only names the file and its type. `readers` take the files
    of their types, in place of the default ones.
    """
    with reading_with(readers):
        return read_documents([path]) if content is None and os.path.isdir(path) else read_file(path, content)


def document_suffixes() -> list[str]:
    return list(dict.fromkeys([*_PLAIN, *_JSON, *reader_suffixes()]))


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
            kinds = " ".join(document_suffixes())
            raise InputError(f"{name_of(path)} has no documents; the types are {kinds}")
    return passages


def documents_in(folder: Path, skip: Callable[[Path], bool] = lambda path: False) -> list[Path]:
    """The documents among the files that `files_in` gives. A warning counts the files of other types."""
    documents, others, suffixes = list[Path](), list[Path](), document_suffixes()
    for path in files_in(folder):
        if not skip(path):
            (documents if suffix_of(path) in suffixes else others).append(path)
    if others:
        kinds = " ".join(suffixes)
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
    if found := named_reader(suffix) or (suffix not in _PLAIN + _JSON and default_reader(suffix)):
        return _extracted(*found, name, read_bytes(file, limits.MAX_FILE_BYTES))
    if suffix in _SAVE_AS:
        raise InputError(f"cannot read {name}: save it as {_SAVE_AS[suffix]}")
    text = read_text(file)
    if suffix in _JSON and (fault := data.json_fault(text)):
        raise InputError(f"{name}, {fault}")
    return _passage(name, text if suffix in _PLAIN + _JSON else without_comments(name, text))


def _extracted(plugin: str, reader: Reader, name: str, content: bytes) -> Passage:
    try:
        found = reader.read(name, content)
    except InputError as fault:
        is_named = str(fault).startswith((f"{name}, ", f"{name} is "))
        raise InputError(str(fault) if is_named else f"cannot read {name}: {fault}") from None
    except Exception as error:
        raise blame(f"for {name}, reader {plugin!r}", error) from error
    if not isinstance(found, Draft | str):
        raise PluginError(f"reader {plugin!r} returned {found!r:.80} for {name}, not a Draft or a string")
    return _passage(name, found) if isinstance(found, str) else _passage(name, found.text, found.anchors)


def _passage(name: str, text: str, anchors: Iterable[Anchor] = ()) -> Passage:
    if not text.strip():
        log.warning("%s has no text", name)
    return Passage(text, origin=Origin(name), anchors=tuple(anchors))
