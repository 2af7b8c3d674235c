"""Reads a glossary's rows: term, relation, term."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from natproof import InputError, NatOp
from natproof.toolkit import Cells, column_name, read_cells
from natproof_plugins.sources.chains import INSIDE

MAX_ROWS = 500_000
MAX_TERM_CHARS = 200
_MOST_REPORTED = 10

# How the first term stands to the second.
_SPELLINGS = {
    "=": "same as, same, synonym, synonym of, means, equals, equivalent, equivalent to, short for",
    "<": "a, an, isa, are, kind of, type of, instance of, subclass of, more specific, more specific than",
    ">": "includes, more general, more general than",
    "|": "excludes, opposite of, opposite, antonym, antonym of, not a, not an, incompatible with",
    "!": "negation of, negation",
    "u": "cover",
    "#": "independent, independent of, unrelated to",
}
_RELATIONS = {spelling: op.value for op in NatOp for spelling in (op, op.symbol, *_SPELLINGS[op].split(", "))}
_RELATIONS |= dict.fromkeys(("part of", "located in", "in", "inside", "within"), INSIDE)
_FILLER = re.compile(r"^(is )?((an?|the) (?=\S))?")
_HEADINGS = {"relation", "relationship", "rel", "predicate", "op", "operator", "natop"}
_FIRST = {"term", "term1", "terma", "firstterm", "subject", "left", "source", "from"}
_SECOND = {
    "term2",
    "termb",
    "secondterm",
    "other",
    "otherterm",
    "relatedterm",
    "object",
    "right",
    "target",
    "to",
}


class Fact(NamedTuple):
    """A row. `kind` is how `first` stands to `second`, and `wording` is how the row puts it."""

    line: int
    first: str
    kind: str
    second: str
    wording: str

    def __str__(self) -> str:
        return f"{self.first} {self.wording} {self.second} (line {self.line})"


def read_facts(path: str) -> list[Fact]:
    rows = list(islice(read_cells(path), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise InputError(f"{path} has more than {MAX_ROWS:,} rows; split it, and name each part as a source")
    columns, rows = _layout(rows)
    facts, faults, skipped = [], [], []
    for row in rows:
        first, wording, second = (" ".join("".join(row.cells[at : at + 1]).split()) for at in columns)
        if not row.fault and sum(bool(cell.strip()) for cell in row.cells) == 1:
            skipped.append(row.line)
        elif (op := _operator(wording)) and first and second and not (row.fault or _too_long(first, second)):
            facts.append(Fact(row.line, first, op, second, wording))
        elif column_name(wording) not in _HEADINGS:
            faults.append(f"line {row.line}: {row.fault or _fault(first, wording, second)}")
    if faults:
        raise InputError(report(f"{path} has rows that cannot be read", faults))
    if not facts:
        raise InputError(f"{path} has no rows of term, relation, term, such as: poodle,is a,dog")
    if skipped:
        lines = ", ".join(map(str, skipped[:_MOST_REPORTED])) + ", …" * (len(skipped) > _MOST_REPORTED)
        logging.getLogger("natproof").warning("%s: skipped as notes, having one cell: line %s", path, lines)
    return facts


def report(heading: str, faults: Sequence[str]) -> str:
    more = [f"and {len(faults) - _MOST_REPORTED} more"] if len(faults) > _MOST_REPORTED else []
    return "\n  ".join([f"{heading}:", *faults[:_MOST_REPORTED], *more])


def _operator(wording: str) -> str | None:
    # A spreadsheet takes a lone = for a formula, so people type '= instead.
    plain = " ".join(re.sub(r"[-_'.]", " ", wording.casefold()).split())
    return _RELATIONS.get(_FILLER.sub("", plain))


def _layout(rows: list[Cells]) -> tuple[tuple[int, int, int], list[Cells]]:
    """The columns of the first term, the relation and the second term, and the rows below any header."""
    votes = Counter(at for row in rows[:200] for at, cell in enumerate(row.cells) if _operator(cell))
    # The middle column wins a tie: "vitamin C, same as, a" could be read no other way.
    relation = max(votes, key=lambda at: (votes[at], at == 1), default=1)
    names: list[str] = []
    for number, row in enumerate(rows):
        cell = "".join(row.cells[relation : relation + 1])
        if _operator(cell):
            break
        if column_name(cell) in _HEADINGS:
            names, rows = [re.sub(r"[\W_]", "", column_name(cell)) for cell in row.cells], rows[number + 1 :]
            break
    firsts, seconds = ([at for at, name in enumerate(names) if name in known] for known in (_FIRST, _SECOND))
    if len(firsts) == 2 and not seconds:
        return (firsts[0], relation, firsts[1]), rows
    if len(firsts) == len(seconds) == 1:
        return (firsts[0], relation, seconds[0]), rows
    if relation == 0:
        return (1, 0, 2), rows
    last = relation > 1 and not any(cell.strip() for row in rows[:200] for cell in row.cells[relation + 1 :])
    return (relation - 2, relation, relation - 1) if last else (relation - 1, relation, relation + 1), rows


def _too_long(*terms: str) -> bool:
    return max(map(len, terms)) > MAX_TERM_CHARS


def _fault(first: str, wording: str, second: str) -> str:
    if wording and not _operator(wording):
        return (
            f"unknown relation {wording[:60]!r}; write 'is a', 'same as', 'part of', 'excludes' or "
            f"one of {' '.join(NatOp)} (in a header, 'relation'), and put quotes around a term that "
            "holds the separator"
        )
    if _too_long(first, second):
        return f"a term is longer than {MAX_TERM_CHARS} characters"
    return "it needs three cells: term, relation, term"
