"""Reads a person's labels of whole answers: which are sound, and which are flawed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from natproof.api.errors import InputError
from natproof.files import tables
from natproof.files.objects import Item, objects, opening
from natproof.files.text import PathLike, join_lines, name_of, pieces
from natproof.formats.claims import is_json
from natproof.formats.columns import Columns, chosen, expecting
from natproof.inputs.rows import read_label
from natproof.logic.automaton import Verdict

LABEL_FIELDS = ("id", "label")
_LABEL_COLUMNS = ("label", "expect")
# Beside the spellings of the verdicts, which include yes, no, true and false.
_SOUND = ("pass", "sound", "good", "correct", "grounded", "faithful", "1")
_FLAWED = (
    "fail",
    "flawed",
    "bad",
    "incorrect",
    "ungrounded",
    "hallucinated",
    "unsupported",
    "not supported",
    "0",
)


def read_labels(path: PathLike, columns: Columns) -> dict[str, bool]:
    """Whether the answer with each id is sound. A row with a blank label is left out."""
    labels: dict[str, bool] = {}
    for number, (line, value, fault) in enumerate(
        expecting(columns, iter(_items(path, columns)), name_of(path)), 1
    ):
        where = f"{name_of(path)}, line {line}"
        if fault or not isinstance(value, Mapping):
            raise InputError(f"{where}: {fault or 'a row must be an object with an id and a label'}")
        fields = {tables.column_name(str(name)): each for name, each in value.items()} | chosen(
            value, columns
        )
        given = next((fields[name] for name in _LABEL_COLUMNS if name in fields), None)
        if given is None or not str(given).strip():
            continue
        known, sound = (
            id_text(number if fields.get("id") in (None, "") else fields["id"]),
            _is_sound(given, where),
        )
        if labels.setdefault(known, sound) != sound:
            raise InputError(f"{where}: the id {known!r:.80} has both labels; keep one")
    if not labels:
        raise InputError(f"{name_of(path)} has no labels; name their column with --field label=COLUMN")
    return labels


def id_text(known: object) -> str:
    """An id as a table spells it. pandas writes 2 as 2.0 in a column that has a gap."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", str(known).strip())


def _items(path: PathLike, columns: Columns) -> Iterable[Item]:
    start, parts = opening(pieces(path))
    if is_json(path, start):
        return objects(start, parts)
    names = [tables.column_name(columns["label"])] if "label" in columns else _LABEL_COLUMNS

    def is_header(row: Sequence[str]) -> bool:
        return any(cell in names for cell in row)

    wanted = f"a column {' or '.join(names)}; name the labels' column with --field label=COLUMN"
    return (Item(*row) for row in tables.records(join_lines(parts), name_of(path), is_header, wanted))


def _is_sound(label: object, where: str) -> bool:
    word = id_text(label).lower()
    if word not in (*_SOUND, *_FLAWED) and read_label(word) is None:
        raise InputError(f"{where}: write the label as pass or fail, not {label!r:.40}")
    return word in _SOUND or read_label(word) is Verdict.SUPPORTS
