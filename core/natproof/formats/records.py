"""Reads a file of answers: JSON Lines, JSON, CSV or TSV, as ragas, deepeval and pandas write them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from natproof.api.errors import InputError
from natproof.api.result import Failure
from natproof.files import tables
from natproof.files.objects import Item, objects, opening
from natproof.files.text import PathLike, join_lines, name_of, pieces
from natproof.formats.claims import is_json
from natproof.formats.columns import chosen, expecting
from natproof.inputs.records import RECORD_FIELDS, AnswerRecord, field_name, read_record, rows_in_columns
from natproof.inputs.rows import row_id


def read_answers(
    path: PathLike, columns: Mapping[str, str] = {}, *, retrieves: bool = False
) -> Iterator[AnswerRecord | Failure]:
    """Records in order, lazily. A bad one is a `Failure` that names its line; a bad file raises."""
    number = 0
    for number, (line, value, fault) in enumerate(
        expecting(columns, _items(path, columns), name_of(path)), 1
    ):
        if isinstance(value, Mapping):
            value = _renamed(value, columns)
        elif not fault:
            fault = f"a record must be an object with an answer, not {type(value).__name__}"
        if fault:
            yield Failure(row_id(value, number), f"line {line}: {fault}")
        else:
            yield read_record(value, number, f"line {line}", retrieves=retrieves)
    # An export that came out empty must not pass a gate.
    if not number:
        raise InputError(f"{name_of(path)} has no records")


def _items(path: PathLike, columns: Mapping[str, str]) -> Iterator[Item]:
    start, parts = opening(pieces(path))
    if is_json(path, start):
        items = objects(start, parts)
        first = list(islice(items, 2))
        return chain(_within(first[0]) if len(first) == 1 else first, items)
    names = [field_name(columns["answer"])] if "answer" in columns else [*RECORD_FIELDS["answer"]]
    names.append(field_name(columns.get("messages", "messages")))

    def is_header(row: Sequence[str]) -> bool:
        return any(field_name(cell) in names for cell in row)

    wanted = f"a column {' or '.join(names)}; name the answers' column with --field answer=COLUMN"
    return (Item(*row) for row in tables.records(join_lines(parts), name_of(path), is_header, wanted))


def _within(whole: Item) -> list[Item]:
    """The records of a file that is one object: a deepeval test run, or a table written column by column."""
    match whole.value:
        case {"testRunData": {"testCases": list(rows)}} | {"testCases": list(rows)}:
            return [Item(whole.line, row) for row in rows]
        case dict(table) if listed := rows_in_columns(table):
            return [Item(whole.line, row) for row in listed]
    return [whole]


def _renamed(record: Mapping[str, Any], columns: Mapping[str, str]) -> dict[str, Any]:
    """A column that is chosen for a name takes the place of all that name's spellings."""
    replaced = {spelling for name in columns for spelling in RECORD_FIELDS[name]}
    fields = {field_name(name): value for name, value in record.items()}
    fields |= dict.fromkeys([field_name(columns["messages"])] if "messages" in columns else [])
    return fields | dict.fromkeys(replaced & fields.keys()) | chosen(record, columns)
