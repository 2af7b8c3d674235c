"""A claim as conditions on a table's rows, and the words that are left to choose an operation."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import TypeVar

from natproof import Computed, Mutation, NatOp, Problem, Span
from natproof.toolkit import Measure
from natproof_plugins.provers.reasoning.lists import words_of
from natproof_plugins.provers.reasoning.numbers import COUNT, DATE, YEARLESS, Number, measures_in
from natproof_plugins.provers.reasoning.steps import cite
from natproof_plugins.provers.reasoning.tables import conditions
from natproof_plugins.provers.reasoning.tables.conditions import Condition, meeting
from natproof_plugins.provers.reasoning.tables.grid import Column, Grid, words_in
from natproof_plugins.provers.reasoning.tables.links import Link, links_of

T = TypeVar("T")
SOURCE = "table"
# Links that say nothing which a row could fail to meet.
FILLERS = ("ignorable", "verb", "likely", "row", "scope")
COPULAS = ("is", "are", "was", "were", "be")


class Undecided(Exception):
    """The claim says something that the table cannot be asked, or that it leaves open."""


def require(condition: object) -> None:
    if not condition:
        raise Undecided


def only(items: Iterable[T]) -> T:
    found = list(dict.fromkeys(items))
    require(len(found) == 1)
    return found[0]


class Query:
    """`free` has the links that nothing has taken up yet. An operation must account for them all.

    `named` has the column that a link names, and `cited` the row whose cell a condition cites.
    """

    def __init__(self, problem: Problem, grid: Grid) -> None:
        self.problem, self.grid = problem, grid
        self.words = words_in(problem.claim.text, problem.claim.start)
        self.links = links_of(problem, self.words, grid)
        self.free = [link for link in self.links if link.role not in FILLERS]
        self.conditions: list[Condition] = []
        self.named: dict[Link, Column] = {}
        self.cited: dict[Condition, int] = {}
        self.exact = all(link.exact for link in self.links)

    def span(self, link: Link) -> Span:
        return cite(self.problem.claim, self.words[link.start].start, self.words[link.end - 1].end)

    def text(self, link: Link | None) -> str:
        return " ".join(word.text.lower() for word in self.words[link.start : link.end]) if link else ""

    def step(
        self, link: Link, holds: bool, cited: Span, reason: str, computed: Computed | None = None
    ) -> Mutation:
        return Mutation(
            self.span(link),
            cited,
            NatOp.SPECIFIC if holds else NatOp.ALTERNATION,
            SOURCE,
            reason,
            computed=computed,
        )

    def left(self, *roles: str) -> list[Link]:
        return [link for link in self.free if link.role in roles]

    def take(self, *links: Link | None) -> None:
        self.free = [link for link in self.free if link not in links]

    def beside(self, link: Link | None, step: int, over: Collection[str] = ()) -> Link | None:
        """The next link, or with a step of -1 the last, that has none of these roles or texts."""
        others = self.links[self.links.index(link) :: step][1:] if link else []
        return next((each for each in others if each.role not in over and self.text(each) not in over), None)

    def name(self, link: Link | None, column: Column) -> None:
        self.named |= {link: column} if link else {}
        self.take(link)

    def add(self, condition: Condition, name: Link | None = None) -> None:
        self.conditions = sorted([*self.conditions, condition], key=lambda each: each.link.start)
        self.take(condition.link)
        self.name(name, condition.columns[0])

    def split(self, link: Link) -> tuple[list[Condition], list[Condition]]:
        """The conditions before a link, and those after it."""
        before = [each for each in self.conditions if each.link.start < link.start]
        return before, self.conditions[len(before) :]

    def rows(self, wanted: Sequence[Condition]) -> frozenset[int]:
        """All the rows that meet some conditions. There must be one, and none that cannot be told."""
        rows = meeting(wanted, self.grid.rows)
        require(rows and rows == meeting(wanted, self.grid.rows, perhaps=True))
        self.cited |= {each: min(each.met.keys() & rows) for each in wanted if each.met.keys() & rows}
        return rows

    def date(self, link: Link) -> Measure | None:
        measures = link.quantity.measures if link.quantity else ()
        return next((measure for measure in measures if measure.kind in (DATE, YEARLESS)), None)

    def number(self, link: Link | None) -> Number | None:
        """The link as one figure. What the analyser takes for a year may be a number too."""
        if link is None or link.quantity is None:
            return None
        last = self.words[link.end - 1].text
        year = measures_in(self.problem.claim, last) if self.text(link) in (last, f"in {last}") else []
        measures = [m for m in (*link.quantity.measures, *year) if m.written and not m.frame]
        return Number(self.span(link), measures[0], measures[0].written[0]) if measures else None

    def is_row_noun(self, link: Link | None) -> bool:
        """Whether the words say what a row is: the head of the first column of text, or a word above it."""
        return link is not None and (
            link.role in ("row", "scope") or (link.role == "name" and self.grid.subject in link.columns)
        )

    def measures(self) -> list[Link]:
        """The free names of one column of figures or dates."""
        return [
            n
            for n in self.left("name")
            if len(n.columns) == 1 and (n.columns[0].numbers or n.columns[0].dates)
        ]

    def bind_values(self) -> None:
        """A value is in the column whose name stands nearest, and otherwise in any that has it."""
        for value in self.left("value"):
            names = [name for name in self.links if name.role == "name" and value.texts.keys() & name.columns]
            fitting = [name for name in names if self.is_row_noun(name) or self._is_value_of(value, name)]
            name = min(fitting, key=lambda each: abs(each.start - value.start), default=None)
            require(name or not names)
            columns = [column for column in (name or value).columns if column in value.texts]
            # "Maria Shah" is neither Maria Okafor nor Priya Shah.
            require(
                value.exact
                or not ((before := self.beside(value, -1)) and before.role in ("value", "unknown"))
            )
            self.add(conditions.of_value(value, columns, self.grid), name)
        for link in self.left("name"):
            if len(link.columns) == 1 and link.columns[0].is_flag:
                self.add(conditions.of_flag(link, self.grid), link)

    def _is_value_of(self, value: Link, name: Link) -> bool:
        """With Bob as Ann's manager, "Ann is the manager of Bob" has the same words and is false."""
        if value.start > name.start:
            after = self.beside(name, 1, ["a", "an", "the"])
            owns = self.text(after) in ("of", "for") and self.beside(after, 1, ["the"]) is value
            return (not owns or self._is_had(name)) and (
                after is value or not self.words[name.end - 1].is_stop
            )
        after, following = self.beside(value, 1), self.beside(name, 1, FILLERS)
        has_object = following is not None and following.role == "value"
        return self.text(after) != "s" and (self.text(after) in COPULAS or not has_object)

    def _is_had(self, name: Link) -> bool:
        return self.text(self.beside(name, -1, ["a", "an"])) in ("has", "have", "had", "with")

    def bind_amounts(self) -> None:
        """An amount is of the column named beside it, the only one named, or the only one of its unit."""
        for over in ((), (*FILLERS, "total")):
            for link in self.left("amount"):
                near = filter(None, (self.beside(link, step, over) for step in (1, -1)))
                names = [
                    name for name in near if name in self.left("name") and self._suited(link, name.columns)
                ]
                for name in names[:1]:
                    self.bind(link, self._suited(link, name.columns), name)
        for link in self.left("amount"):
            if names := [name for name in self.left("name") if self._suited(link, name.columns)]:
                self.bind(link, self._suited(link, only(names).columns), names[0])
            else:
                number = self.number(link)
                shown = self.date(link) or (number and number.kind != COUNT)
                columns = self._suited(link, self.grid.columns if shown else [*self.named.values()])
                self.bind(link, [only(columns)], None)

    def _suited(self, link: Link, columns: Sequence[Column]) -> list[Column]:
        """Those of the amount's own kind, or else those where one side has no unit."""
        number, kinds = (
            self.number(link),
            {c: cell.kind for c in columns for cell in islice(c.numbers.values(), 1)},
        )
        dated = [column for column in columns if column.dates and self.date(link)]
        if dated or not number:
            return dated
        alike = [column for column, kind in kinds.items() if kind == number.kind]
        return alike or [column for column, kind in kinds.items() if COUNT in (kind, number.kind)]

    def bind(self, link: Link, columns: Sequence[Column], name: Link | None) -> None:
        if (date := self.date(link)) and columns[0].dates:
            self.add(conditions.of_date(link, date, columns, self.grid), name)
        elif number := self.number(link):
            self.add(conditions.of_amount(link, number, columns, self.grid), name)

    def finish(self, *spare: str) -> None:
        """Make a condition of each amount that is left. Then only names for what is used may be left over."""
        self.bind_amounts()
        used = [*(column for each in self.conditions for column in each.columns), *self.named.values()]
        for link in self.left("name"):
            # "Has a manager" would need a look at the cell.
            subject = None if self._is_had(link) else self.grid.subject
            for column in [each for each in link.columns if each in used or each is subject][:1]:
                self.name(link, column)
        for condition in self.conditions:
            plain = (
                c
                for c in condition.columns
                if all(w.forms & words_of("attributes") for w in c.words) and len(c.heads) < 2
            )
            require({self.grid.subject, *self.named.values()}.intersection(condition.columns) or any(plain))
        require(all(link.role in ("and", "as", *spare) for link in self.free))
