"""A table, a JSON array or object, or a list as rows and columns. A column is read when it is asked for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from natproof import Quantity, Record, Sentence, Span, Table
from natproof.toolkit import Measure, extras_of, splits_word
from natproof_plugins.lexicon import forms, word_list
from natproof_plugins.provers.reasoning.lists import has_any, is_withheld, keyed, words_of
from natproof_plugins.provers.reasoning.notation import date_readings, unit_above, unit_in
from natproof_plugins.provers.reasoning.numbers import DATE, YEARLESS, Number
from natproof_plugins.provers.reasoning.steps import cite

STOP_WORDS = word_list("stop")
# "C++" is not "C#", nor "A−" "A+".
_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*(?:[+#]+(?!\w)|(?<=\b[A-Z])[-−](?!\w))?|[$€£¥%<>≤≥≠]")
_REMARK = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_LONGEST_CELL = 200


class Word(NamedTuple):
    start: int
    end: int
    text: str

    @property
    def forms(self) -> frozenset[str]:
        return forms(self.text)

    @property
    def is_stop(self) -> bool:
        return self.text.lower() in STOP_WORDS and not (self.text.isupper() and self.start)


def words_in(text: str, offset: int = 0) -> list[Word]:
    found: list[Word] = []
    for match in _WORD.finditer(text):
        start, end = match.span()
        while not text.isascii() and splits_word(text, end):
            end += 1  # A combining mark.
        if not found or found[-1].end <= offset + start:
            found.append(Word(offset + start, offset + end, text[start:end]))
    return found


@dataclass(eq=False)
class Column:
    """`heads` has the keys over it, outermost first. A row has several units if its cell is an array."""

    heads: Sequence[Sentence]
    cells: dict[int, list[Sentence]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return " ".join(head.wording for head in self.heads)

    @property
    def under(self) -> str:
        """Where a reason says that a cell is."""
        return f" under “{self.name}”" if self.heads else ""

    @cached_property
    def words(self) -> list[Word]:
        """Those of its own head that a claim must have, which a unit is not."""
        said = words_in(_REMARK.sub("", self.heads[-1].wording)) if self.heads else []
        said = said[:-1] if said[1:] and said[-1].text.lower() in keyed("units") else said
        return [word for word in said if word.text.lower() not in ("a", "the", "of", "at", "on", "is", "has")]

    def is_of(self, *lists: str) -> bool:
        return any(word.forms & words_of(*lists) for word in self.words)

    @cached_property
    def rows_by_text(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for row, units in self.cells.items():
            for unit in units:
                found.setdefault(unit.text, []).append(row)
        return found

    @cached_property
    def _quantities(self) -> dict[str, tuple[Quantity, str]]:
        """For each text that is one quantity, with the words after it. In accounts, "(40)" is not 40."""
        find, found = extras_of(next(iter(self.cells.values()))[0].analyzer).quantities, {}
        order = [text for text in self.rows_by_text if len(date_readings(text)) == 1]
        for text in self.rows_by_text:
            bare = _REMARK.split(text)[0] if len(text) < _LONGEST_CELL else ""
            dates = date_readings(bare, order[:: max(1, len(order) // 20)])
            quantities = find(dates[0] if len(dates) == 1 else bare)
            dated = bool(quantities) and quantities[0].kind in (DATE, YEARLESS)
            if (
                quantities
                and quantities[0].measures
                and (dated or (len(quantities) == 1 and not quantities[0].start))
            ):
                found[text] = quantities[0], "" if dated else bare[quantities[0].end :].strip()
        return found if 5 * len(found) >= 3 * sum(not is_blank(text) for text in self.rows_by_text) else {}

    @cached_property
    def noun(self) -> str:
        """The words after its figures, such as a unit that the analyser does not know."""
        return next(iter(Counter(noun for _, noun in self._quantities.values()).most_common(1)), [""])[0]

    @cached_property
    def unit(self) -> Measure | None:
        """That of its head, or of a note above the table."""
        first = next(iter(self.cells.values()))[0]
        labels = [*self.heads[::-1], *(each.sentence for each in first.context[::-1])]
        return next(filter(None, map(unit_in, labels)), None) or (
            unit_above(first) if first.kind == "cell" else None
        )

    @cached_property
    def numbers(self) -> dict[int, Number]:
        """Each row's amount, unless that is a bound or a range."""
        found = {}
        for row, (unit, *more) in self.cells.items():
            quantity, noun = self._quantities.get(unit.text, (None, ""))
            for measure in quantity.measures[:1] if quantity and noun == self.noun and not more else ():
                if quantity and len(measure.written) == 1 and not measure.bounded:
                    number = Number(
                        cite(unit, unit.start, unit.start + quantity.end), measure, measure.written[0]
                    )
                    found[row] = number if row in self.dates else number.in_unit(self.unit)
        return found

    @cached_property
    def dates(self) -> dict[int, Measure]:
        """Under a unit, 1250 is no year."""
        read = {text: quantity.measures for text, (quantity, _) in self._quantities.items()}
        if any(map(str.isdecimal, read)) and self.unit and not self.is_of("dated"):
            return {}
        found = {
            row: m
            for row, units in self.cells.items()
            for m in read.get(units[0].text, ())
            if m.kind in (DATE, YEARLESS)
        }
        return (
            found if 5 * len(found) >= 3 * sum(units[0].text in read for units in self.cells.values()) else {}
        )

    @property
    def is_text(self) -> bool:
        return not self._quantities and not self.is_flag

    @cached_property
    def is_flag(self) -> bool:
        said = {text.lower().strip(" .\ufe0f") for text in self.rows_by_text if not is_blank(text)}
        return bool(said) and said <= words_of("yes", "no")

    def span(self, row: int) -> Span:
        return self.cells[row][0].span()


def is_blank(text: str) -> bool:
    return text.lower() in words_of("blanks") or not text.strip(" -–—?")


@dataclass(eq=False)
class Grid:
    """`scope` is the title, headings and lead-in over all of it. `rows` leaves out a row of totals."""

    columns: list[Column]
    scope: list[Sentence]
    rows: frozenset[int]
    summaries: frozenset[int]
    labels: dict[int, Span]
    is_list: bool
    is_whole: bool

    @cached_property
    def subject(self) -> Column | None:
        """The first column of text, which says what the rows are."""
        return next((column for column in self.columns if column.is_text), None)


@lru_cache(maxsize=8)
def grid_of(source: Table | Record) -> Grid | None:
    """`None` if it stands under words that deny it or leave it open."""
    records = [
        record for record in (source.records if isinstance(source, Table) else [source]) if record.units
    ]
    first, last = records[0].units[0], records[-1].units[-1]
    own = {unit for record in (records[0], records[-1]) for unit in record.units}
    # The key of an array stands over all its rows, and that of a field is a head.
    outer = first.context[: -1 if len(records[0].units) > 1 or len(records) == 1 else None]
    outer = outer if first.context and first.context[-1].kind in ("column", "key") else first.context
    shared = [c.sentence for c in outer if c.kind != "column" and c.sentence not in own and c in last.context]
    scope = [*filter(None, [first.title]), *shared]
    said = " ".join(sentence.wording for sentence in scope)
    if has_any(said, "hedges") or is_withheld(first):
        return None
    columns: dict[tuple[str, ...], Column] = {}
    for row, record in enumerate(records):
        # A section's heading, or the key of a whole record, is a cell with no head.
        over = (
            c.sentence
            for c in record.units[0].context
            if c.kind in ("heading", "key") and c in record.units[-1].context[:-1]
        )
        labels = [label for label in over if label not in shared]
        for unit in [*labels, *record.units]:
            heads = [c.sentence for c in unit.context if c.kind in ("column", "key") and unit not in labels]
            heads = [head for head in heads if head not in shared and head not in labels]
            column = columns.setdefault(tuple(head.text for head in heads), Column(heads))
            column.cells.setdefault(row, []).append(unit)
    names = {row: record.units[0].span() for row, record in enumerate(records)}
    summaries = frozenset(row for row in names if names[row].text.lower() in words_of("summaries"))
    whole = (
        len(records) > 1
        and not has_any(said, "excerpts")
        and all(n.text not in ("...", "…", "⋮") for n in names.values())
    )
    return Grid(
        [*columns.values()],
        scope,
        frozenset(names) - summaries,
        summaries,
        names,
        first.kind == "item",
        whole,
    )
