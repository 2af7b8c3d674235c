"""Passages, spans, mutations and proofs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from natproof.logic.automaton import State
from natproof.logic.natop import NatOp

Field = Literal["text", "title"]
PlaceUnit = Literal["line", "page", "paragraph", "row", "slide"]


class Origin(NamedTuple):
    """Where a passage is from: a file or a page id.

    A retrieved one has its `sentence` number there, from 0, and its `start` offset if that is one text.
    """

    document: str
    sentence: int | None = None
    start: int | None = None


class Anchor(NamedTuple):
    """Where in its file extracted text is, from offset `start` on. `part` names a sheet or a table."""

    start: int
    unit: PlaceUnit
    number: int
    part: str = ""


@dataclass(frozen=True, slots=True)
class Passage:
    """One piece of evidence. `links` pairs an anchor text in it with the title that it points to.

    A file that was found `in_folder` was not chosen by anybody, so its text is saved only if it is cited.
    """

    text: str
    title: str | None = None
    links: tuple[tuple[str, str], ...] = ()
    origin: Origin | None = None
    anchors: tuple[Anchor, ...] = field(default=(), repr=False)
    in_folder: bool = field(default=False, repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Span:
    """Code points `start` to `end` of the claim or, with a `passage`, of that passage's text or title."""

    start: int
    end: int
    text: str
    passage: int | None = None
    field: Field = "text"


class Operand(NamedTuple):
    """A span of the evidence and its value: the number in its digits, times `scale`.

    The scale converts a unit or gives a sign. A number in words has the value that the step's source says.
    """

    span: Span
    value: Fraction
    scale: Fraction = Fraction(1)


class Figure(NamedTuple):
    """Words of the claim and their value, read as an operand is."""

    text: str
    value: Fraction
    scale: Fraction = Fraction(1)


class Claimed(NamedTuple):
    """The values that would make the claim true: "12%" allows 11.5 to 12.5, and "more" all above 0.

    An end is `None` where there is none. With `strict`, the ends themselves are left out.
    """

    low: Fraction | None
    high: Fraction | None
    strict: bool = False
    figure: Figure | None = None

    def holds(self, value: Fraction) -> bool:
        within = (self.low is None or self.low <= value) and (self.high is None or value <= self.high)
        return within and not (self.strict and value in (self.low, self.high))


@dataclass(frozen=True, slots=True)
class Computed:
    """A value worked out from the evidence: `function` of the operands, and `times` a count in the claim.

    `unit` is only shown. With `claimed`, the checker also holds the step's operator to the value.
    """

    function: str
    operands: tuple[Operand, ...]
    value: Fraction
    claimed: Claimed | None = None
    unit: str = ""
    times: Figure | None = None


class Bound(NamedTuple):
    """`upper` exceeds `lower` by at least `gap`, or with `strict` by more."""

    upper: str
    lower: str
    gap: Fraction
    strict: bool

    def denial(self) -> list[Bound]:
        return [Bound(self.lower, self.upper, -self.gap, not self.strict)]


class Implication(NamedTuple):
    """If all that is `given` holds, so does one of `then`. A fact has nothing given, a denial no `then`."""

    given: tuple[str, ...]
    then: tuple[str, ...]

    def denial(self) -> list[Implication]:
        held = [Implication((), (name,)) for name in self.given]
        return held + [Implication((name,), ()) for name in self.then]


Formula = Bound | Implication


class Premise(NamedTuple):
    """What a span of the evidence says. One with no span is the meaning of words: a poodle is a dog."""

    span: Span | None
    says: Formula


class Inference(NamedTuple):
    """Premises that give all that is `claimed`, or that rule it out."""

    premises: tuple[Premise, ...]
    claimed: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Mutation:
    """A claim span, an evidence span and the operator between them, already projected.

    A deletion has no evidence span and an insertion no claim span. `source` names who vouches for the
    operator; left empty, it is the prover. `stated` has the words that were proved, where a question or a
    lead-in supplied some of them.
    """

    claim: Span | None
    evidence: Span | None
    op: NatOp
    source: str = ""
    reason: str = ""
    probability: float | None = None
    computed: Computed | None = None
    inference: Inference | None = None
    stated: str = field(default="", kw_only=True)


@dataclass(frozen=True, slots=True)
class Step(Mutation):
    """A mutation that the checker has read, with the automaton's state after it."""

    state: State = field(kw_only=True)


class Fact(NamedTuple):
    """What a source said of a phrase of the claim and one of the evidence. `op` is not projected."""

    source: str
    claim: str
    evidence: str
    op: NatOp
    reason: str


class Usage(NamedTuple):
    """What a model was asked: how many times, and how many tokens it read and wrote."""

    calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0

    @classmethod
    def total(cls, usages: Iterable[Usage | None]) -> Usage | None:
        """The sum, or `None` if none was reported."""
        reported = [usage for usage in usages if usage]
        return cls(*map(sum, zip(*reported, strict=True))) if reported else None


@dataclass(frozen=True, slots=True)
class Proof:
    """What a prover proposes: mutations in claim order, and how sure it is of where they lead.

    `support` is its probability that the claim is supported, whatever the verdict, if it has one.
    `facts` has each answer of a source that the proof or its model used. `usage` is what it cost.
    """

    mutations: Sequence[Mutation]
    confidence: float = 1.0
    support: float | None = None
    facts: Sequence[Fact] = field(default=(), kw_only=True)
    usage: Usage | None = field(default=None, kw_only=True)
