"""Reads a claims file: JSON Lines, a JSON array, CSV or TSV."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from natproof.api.errors import InputError
from natproof.api.limits import MAX_LINE_CHARS
from natproof.api.result import Failure
from natproof.files import tables
from natproof.files.objects import Item, objects, opening
from natproof.files.text import Line, PathLike, join_lines, name_of, pieces, suffix_of
from natproof.formats.columns import chosen, expecting
from natproof.inputs.cells import read_cell
from natproof.inputs.layouts import evidence_fields, layout_of
from natproof.inputs.rows import NEEDS_INDEX, Row, row_id
from natproof.logic.checker import ProofError

T = TypeVar("T")
_LIST_COLUMNS = ("distractors", "rationale", "accept", "gold_ops", "wrong")
CLAIM_FIELDS = ("claim", "evidence", "question", "id", "label", *_LIST_COLUMNS, "is_important")


def read_claims(path: PathLike, columns: Mapping[str, str] = {}) -> Iterator[Row | Failure]:
    """Rows in order, lazily. A bad row is a `Failure` that names its line; a bad file raises `InputError`."""
    yield from each_read(read_records(path, columns), Row.read)


def each_read(items: Iterable[Item], read: Callable[[object, int], T]) -> Iterator[T | Failure]:
    """What `read` makes of each value and its number, or a `Failure` that names its line."""
    for number, item in enumerate(items, 1):
        try:
            if item.fault:
                raise InputError(item.fault)
            yield read(item.value, number)
        except (InputError, ProofError) as fault:
            yield Failure(row_id(item.value, number), f"line {item.line}: {fault}")


def expect_evidence(first: Row, path: PathLike) -> None:
    """For a run with no index, which would otherwise go through a whole file and prove nothing."""
    if first.gold_sets is not None:
        raise InputError(f"{name_of(path)}: {NEEDS_INDEX}")
    if first.claim and not evidence_fields(first.fields):
        logging.getLogger("natproof").warning(
            "%s has no evidence in its first row (its fields are: %.200s); "
            'call that field "evidence", name it with --field evidence=COLUMN, or give --index',
            name_of(path),
            ", ".join(first.fields),
        )


def read_records(path: PathLike, columns: Mapping[str, str] = {}) -> Iterator[Item]:
    """Each row's fields, whatever the file's format, before they are checked."""
    return records(path, *opening(pieces(path)), columns=columns)


def records(
    path: PathLike,
    start: str,
    parts: Iterator[Line],
    limit: int = MAX_LINE_CHARS,
    columns: Mapping[str, str] = {},
) -> Iterator[Item]:
    """`read_records` for what `opening` gave."""
    if is_json(path, start):
        items = expecting(columns, objects(start, parts, limit), name_of(path))
        return (item._replace(value=_renamed(item.value, columns)) for item in items)

    def is_header(row: Sequence[str]) -> bool:
        return tables.column_name(columns["claim"]) in row if "claim" in columns else bool(layout_of(row))

    wanted = f"the column {columns['claim']!r}" if "claim" in columns else "a claim column"
    rows = (Item(*row) for row in tables.records(join_lines(parts), name_of(path), is_header, wanted))
    return (
        with_lists(tables.Record(line, _renamed(fields, columns), fault))
        for line, fields, fault in expecting(columns, rows, name_of(path))
    )


def _renamed(record: Any, columns: Mapping[str, str]) -> Any:
    """A row in a published layout stays in it, so that its other columns keep their meaning."""
    if not (columns and isinstance(record, Mapping)):
        return record
    fields = {tables.column_name(name): value for name, value in record.items()}
    layout = layout_of(fields)
    places = {"claim": layout.claim, "evidence": layout.evidence} if layout else {}
    return fields | {places.get(name, name): value for name, value in chosen(record, columns).items()}


def is_json(path: PathLike, start: str) -> bool:
    """By how the file starts where that is plain, since standard input has no name; else by its name."""
    if start == "{" or start.startswith('{"'):
        return True
    suffix = suffix_of(path)
    return suffix in (".json", ".jsonl", ".ndjson") or (start[:1] in "{[" and suffix not in (".csv", ".tsv"))


def with_lists(record: tables.Record) -> Item:
    """A table's row, with the lists and objects read out of the cells that may hold them."""
    fields: dict[str, Any] = dict(record.fields)
    for name in {*evidence_fields(fields), *_LIST_COLUMNS} & fields.keys():
        try:
            fields[name] = read_cell(fields[name])
        except InputError as error:
            return Item(record.line, record.fields, record.fault or f"in the column {name!r}, {error}")
    return Item(record.line, fields, record.fault)
