"""Makes units of table cells and JSON values, under the heads, keys and names that say what each is."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, chain, islice, pairwise

from natproof.api.analysis import Context, Record, Sentence, Table
from natproof.evidence.blocks import Block, Extent, Member, Value, trimmed
from natproof.evidence.builder import Builder, Contexts
from natproof.evidence.draft import ABOVE, LEFT
from natproof.files.heads import is_head

_MOST_NAMING_COLUMNS = 3
_LONGEST_NAME = 100
# The first records of an array decide which field names them all.
_SAMPLE = 8


def add_table(builder: Builder, block: Block, context: Contexts) -> None:
    rows = _merged(builder.text, block.rows)
    first = [builder.text[start:end] for start, end in rows[0]]
    is_pair = len(first) == 2 == max(map(len, rows)) and not is_head(first)
    head_rows = 0 if is_pair else block.head_rows
    body = [row for row in rows[head_rows:] if any(start < end for start, end in row)]
    width = max(map(len, rows))
    columns = [_column(builder, rows[:head_rows], at) for at in range(width)]
    if not body:
        for cell in dict.fromkeys(cell for row in rows for cell in row):
            builder.add_value(cell, "cell", context, Record())
    elif width == 2 and all(
        builder.label_kind(head.sentence) == "generic" for head in columns[0] + columns[1]
    ):
        _add_pairs(builder, body, context)
    else:
        _add_rows(builder, body, columns, context)


def _merged(text: str, given: Sequence[Sequence[Extent]]) -> list[list[Extent]]:
    """The cells, trimmed. One that is marked as merged is its neighbour again."""
    rows = [[trimmed(text, *cell) for cell in row] for row in given]
    for above, row in pairwise([[], *rows]):
        for at, (start, end) in enumerate(row):
            if text[start:end] == ABOVE and at < len(above):
                row[at] = above[at]
            elif text[start:end] == LEFT and at:
                row[at] = row[at - 1]
    return rows


def _column(builder: Builder, head: Sequence[Sequence[Extent]], at: int) -> Contexts:
    labels = (builder.label(cell, "key") for cell in dict.fromkeys(row[at] for row in head if at < len(row)))
    return tuple(Context("column", label) for label in labels if label)


def _add_pairs(builder: Builder, rows: Sequence[Sequence[Extent]], context: Contexts) -> None:
    """A table of fields and their values is one record, like a JSON object."""
    record = Record()
    for row in rows:
        key = builder.label(row[0], "key") if row[1:] and row[0] != row[1] else None
        builder.add_value(row[-1], "cell", (*context, Context("key", key)) if key else context, record)


def _add_rows(
    builder: Builder, rows: Sequence[Sequence[Extent]], columns: Sequence[Contexts], context: Contexts
) -> None:
    table, heads = Table(), _section_heads(builder.text, rows)
    naming = _naming_columns(builder.text, rows, heads, len(columns))
    named = (
        at for at, head in enumerate(columns) if head and builder.label_kind(head[-1].sentence) == "name"
    )
    naming = sorted({*naming, *islice(named, 1)} if len(columns) > _MOST_NAMING_COLUMNS else naming)
    section: Contexts = ()
    for row, is_section in zip(rows, heads, strict=True):
        if is_section:
            section = (Context("heading", builder.add(row[0], "heading", context)),)
            continue
        record = Record(table)
        table.records.append(record)
        cells = [builder.add_value(cell, "cell", (), record) for cell in row]
        names = [(at, Context("row", cells[at][0])) for at in naming if at < len(cells) and cells[at]]
        for at, units in enumerate(cells):
            # A name is under the names before it, so that following contexts never leads in a circle.
            over = (name for column, name in names if at not in naming or column < at)
            own = (*context, *section, *over, *columns[at])
            for unit in units:
                unit.context = own


def _section_heads(text: str, rows: Sequence[Sequence[Extent]]) -> list[bool]:
    """Which rows head those below: one cell across the table, or a name alone, as "Assets" is.

    A name alone may be a row with no data instead, unless the table opens with one or the other names repeat.
    """
    alone = [len(row) > 2 and all(start == end for start, end in row[1:]) for row in rows]
    names = [text[row[0].start : row[0].end] for row, bare in zip(rows, alone, strict=True) if not bare]
    sectioned = bool(names) and (alone[0] or len(set(names)) < len(names))
    return [
        (len(row) > 1 and len(set(row)) == 1) or (bare and sectioned)
        for row, bare in zip(rows, alone, strict=True)
    ]


def _naming_columns(
    text: str, rows: Sequence[Sequence[Extent]], heads: Sequence[bool], width: int
) -> list[int]:
    """The first columns, as many as it takes to tell the rows apart. A rank or an id alone names nothing."""
    most = min(_MOST_NAMING_COLUMNS, width - 1)
    sections = [number for number, is_section in zip(accumulate(heads), heads, strict=True) if not is_section]
    body = (row for row, is_section in zip(rows, heads, strict=True) if not is_section)
    firsts = [tuple(text[start:end] for start, end in row[:most]) for row in body]
    naming, distinct = list[int](), 0
    for at in range(most):
        count = len({(section, first[: at + 1]) for section, first in zip(sections, firsts, strict=True)})
        values = [first[at] for first in firsts if first[at:]]
        figures = 2 * sum(value[:1].isdigit() for value in values) > len(values)
        named = any(
            not first[column].isdigit() for first in firsts[:1] for column in naming if first[column:]
        )
        nameless = any(not any(first[:at]) for first in firsts)
        if any(values) and (not naming or count > distinct or not (figures or (named and not nameless))):
            naming.append(at)
        distinct = count
    return naming


def add_data(builder: Builder, block: Block, context: Contexts) -> None:
    _Data(builder).add(block.value, context, Record(), siblings=[block.value])


class _Data:
    def __init__(self, builder: Builder) -> None:
        self._builder, self._text = builder, builder.text

    def add(self, value: Value, context: Contexts, record: Record, siblings: Sequence[Value] = ()) -> None:
        """`siblings` are the records of which this is one; an object inside a record has none."""
        if isinstance(value, Extent):
            self._builder.add_value(value, "value", context, record)
        elif rows := self._as_table(value):
            add_table(self._builder, Block("table", rows[0][0].start, rows[-1][-1].end, rows=rows), context)
        elif isinstance(value, list):
            table, sample = Table(), value[:_SAMPLE]
            for element in value:
                self.add(element, context, _new_record(table), sample)
        elif value:
            self._add_object(value, context, record, siblings)

    def _as_table(self, value: Value) -> list[list[Extent]]:
        """Arrays of one length, such as `[["name", "age"], ["Ada", 36]]`: text heads a column of figures."""
        if not isinstance(value, list) or len(value) < 2 or not isinstance(head := value[0], list):
            return []
        arrays = [row for row in value if isinstance(row, list) and len(row) == len(head)]
        flat = len(arrays) == len(value) and all(isinstance(x, Extent | None) for x in chain(*arrays))
        rows = [list(map(_scalar, row)) for row in arrays]
        quoted = [[self._is_text(cell) for cell in row] for row in rows[:2]]
        return rows if flat and all(quoted[0]) and not all(quoted[1]) else []

    def _add_object(
        self, members: tuple[Member, ...], context: Contexts, record: Record, siblings: Sequence[Value]
    ) -> None:
        keys = [self._builder.label(member.key, "key") for member in members]
        paths = [(Context("key", key),) if key else () for key in keys]
        naming = self._naming_member(members, keys, siblings)
        name = None if naming is None else self._builder.label(_scalar(members[naming].value), "value")
        named = context
        if naming is not None and name:
            name.context, name.record = (*context, *paths[naming]), record
            named = (*context, Context("row", name))
        # {"Oslo": {…}, "Madrid": {…}} is a table as much as an array is.
        table = Table() if self._are_alike(members) else None
        for at, member in enumerate(members):
            if at == naming and name:
                self._builder.append(name)
            else:
                self.add(member.value, (*named, *paths[at]), _new_record(table) if table else record)

    def _are_alike(self, members: tuple[Member, ...]) -> bool:
        objects = [_members(member.value) for member in members]
        return len(objects) > 1 and all(objects) and len({self._written(o[0].key) for o in objects}) == 1

    def _naming_member(
        self, members: tuple[Member, ...], keys: Sequence[Sentence | None], siblings: Sequence[Value]
    ) -> int | None:
        """A name or an id if there is one; or else the first text that differs between the siblings."""
        short = [
            at for at, member in enumerate(members) if 0 < len(self._written(member.value)) <= _LONGEST_NAME
        ]
        texts = [at for at in short if self._is_text(_scalar(members[at].value))]
        kinds = {at: self._builder.label_kind(keys[at]) for at in short}
        for kind in ("name", "id") if siblings else ("name",):
            if named := [at for at in texts if kinds[at] == kind]:
                return named[0]
        if len(siblings) < 2:
            return texts[0] if siblings and texts[:1] == [0] else None
        worded = [at for at in texts if not self._written(members[at].value)[0].isdigit()]
        varying = (at for at in dict.fromkeys(worded + texts + short) if self._tells_apart(at, siblings))
        return next(varying, texts[0] if texts else None)

    def _tells_apart(self, at: int, siblings: Sequence[Value]) -> bool:
        values = {self._written(other[at].value) for other in map(_members, siblings) if at < len(other)}
        return len(values) == len(siblings)

    def _is_text(self, scalar: Extent) -> bool:
        written = self._written(scalar)
        quoted = self._text[scalar.start - 1] in "\"'"
        return quoted or (written[:1].isalpha() and written.strip().lower() not in ("true", "false"))

    def _written(self, value: Value) -> str:
        start, end = _scalar(value)
        return self._text[start:end]


def _scalar(value: Value) -> Extent:
    return value if isinstance(value, Extent) else Extent(0, 0)


def _members(value: Value) -> tuple[Member, ...]:
    return value if isinstance(value, tuple) and not isinstance(value, Extent) else ()


def _new_record(table: Table) -> Record:
    table.records.append(Record(table))
    return table.records[-1]
