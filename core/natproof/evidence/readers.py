"""Chooses the plugin that reads each type of file."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Protocol

from natproof.api.errors import PluginError
from natproof.evidence.draft import Draft
from natproof.loading.assembly import Assembly
from natproof.loading.registry import OWN_PACKAGE, Entry, installed


class Reader(Protocol):
    @property
    def suffixes(self) -> Sequence[str]:
        """The endings of the files that it reads, in lower case: `(".png", ".jpg")`. Set it on the class."""

    def read(self, name: str, content: bytes) -> Draft | str:
        """A file's text: a `Draft`, which keeps each part's place, or else Markdown."""


_named: ContextVar[Sequence[tuple[str, Reader]]] = ContextVar("readers", default=())


@contextmanager
def reading_with(
    readers: Iterable[str | Reader], settings: Mapping[str, object] | None = None
) -> Iterator[None]:
    """Inside this block these readers, each `NAME[:LOCATION]` or an object, take the files of their types."""
    assembly = Assembly(installed(), settings or {})
    made = [
        assembly.make("reader", choice) for choice in ([readers] if isinstance(readers, str) else readers)
    ]
    assembly.finish()
    token = _named.set([*made, *_named.get()])
    try:
        yield
    finally:
        _named.reset(token)


def named_reader(suffix: str) -> tuple[str, Reader] | None:
    return next(((name, reader) for name, reader in _named.get() if suffix in reader.suffixes), None)


@cache
def default_reader(suffix: str) -> tuple[str, Reader] | None:
    """A built-in reader or, for a type that has none, the one installed reader of it."""
    for ours in (True, False):
        match _offers(ours).get(suffix):
            case [entry]:
                return entry.name, installed().create("reader", entry.name)
            case [*rivals]:
                names = " and ".join(entry.name for entry in rivals)
                raise PluginError(f"the readers {names} each read {suffix} files; choose one with --reader")
    return None


def reader_suffixes() -> list[str]:
    named = (suffix for _, reader in _named.get() for suffix in reader.suffixes)
    return [*_offers(True), *_offers(False), *named]


@cache
def _offers(ours: bool) -> dict[str, list[Entry]]:
    """The built-in readers of each type, or those of other packages, which are imported only if need be."""
    offers: dict[str, list[Entry]] = {}
    for entry in installed().entries.values():
        if entry.kind == "reader" and (entry.package == OWN_PACKAGE) == ours:
            try:
                for suffix in entry.factory().suffixes:
                    offers.setdefault(suffix, []).append(entry)
            except (PluginError, AttributeError, TypeError) as fault:
                logging.getLogger("natproof").warning("%s is not used: %s", entry, fault)
    return offers
