"""The rows of a comparison, read from one or more claims files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from natproof.api.errors import InputError
from natproof.apps.evaluation import gold
from natproof.files.text import name_of
from natproof.formats.claims import read_records
from natproof.inputs.layouts import given_label, layout_of
from natproof.inputs.rows import Row, by_lower_name, read_label, row_id


@dataclass
class Claims:
    """`files` has each row's file, and `faults` says, by a row's place, why it could not be read.

    Such a row stays, with its label and no claim, and counts as wrong for every system.
    """

    rows: list[Row] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)

    @property
    def by_file(self) -> dict[str, list[int]]:
        """The places of each file's rows, in the order of the files."""
        places: dict[str, list[int]] = {}
        for at, file in enumerate(self.files):
            places.setdefault(file, []).append(at)
        return places

    @classmethod
    def read(cls, paths: Sequence[str], limit: int | None = None, columns: Mapping[str, str] = {}) -> Claims:
        """The first `limit` rows of each file."""
        claims = cls()
        short = [Path(name_of(path)).name for path in paths]
        for path, brief in zip(paths, short, strict=True):
            name, first = name_of(path), len(claims.rows)
            for number, item in enumerate(islice(read_records(path, columns), limit), 1):
                row, fault = row_or_stand_in(item.value, number)
                where = f"{name}, line {item.line}"
                if item.fault or fault:
                    claims.faults[len(claims.rows)] = f"{where}: {item.fault or fault}"
                    row = Row(row.id, "", (), row.label, row.fields)
                try:
                    gold.vet(row)
                except InputError as error:
                    raise InputError(f"{where}: {error}") from None
                claims.rows.append(row)
                claims.files.append(brief if short.count(brief) == 1 else name)
            if not any(row.claim for row in claims.rows[first:]):
                raise InputError(claims.faults.get(first, f"{name} has no rows"))
        return claims


def row_or_stand_in(record: object, number: int) -> tuple[Row, str | None]:
    """The row, or else one with only its id, label and fields, and what is wrong with it."""
    try:
        return Row.read(record, number), None
    except InputError as error:
        fields = by_lower_name(record) if isinstance(record, Mapping) else {}
        layout = layout_of(fields)
        label = given_label(fields, layout) if layout else fields.get("label")
        return Row(row_id(record, number), "", (), read_label(label) or label, fields), str(error)
