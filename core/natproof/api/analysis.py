"""What an analysis holds. An analyser fills it in; provers read it. The text is never changed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, cast

from natproof.api.quantities import Quantity
from natproof.api.stopping import checkpoint
from natproof.logic.natop import TRANSPARENT, Polarity, Projection
from natproof.logic.proof import Field, Span
from natproof.logic.words import words

T = TypeVar("T")

CONTENT_POS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})
# Between the words of "unit_price" and "OutdoorSeating", but not inside "WiFi" or "kWh".
KEY_BREAK = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


class Governor(NamedTuple):
    """A word that stands over a position and changes what follows from it: "not", "every", "if", "fail".

    `token` is its index in the sentence, and `kind` the analyser's name for its class. `asserts` is false if
    what stands under it is neither stated nor denied, as under a report, a modal, a condition or a question.
    """

    token: int
    kind: str
    projection: Projection
    asserts: bool = True


@dataclass(slots=True)
class Token:
    """A word or a punctuation mark. No token splits a word, in the checker's sense.

    `start` and `end` are offsets into the whole claim, passage or title, and `text` is what stands there.
    `norm` is its comparable form: lower case, composed, straight quotes, `-LRB-` as `(`, `n't` as `not`.
    `pos` and `role` are a Universal Dependencies tag and relation, `tag` is the language's own finer tag, and
    `head` is the index of the token that it depends on, -1 for the root. `governors` go innermost first.
    """

    start: int
    end: int
    text: str
    norm: str
    lemma: str = ""
    pos: str = "X"
    tag: str = ""
    head: int = -1
    role: str = "dep"
    governors: tuple[Governor, ...] = ()

    @property
    def projection(self) -> Projection:
        return reduce(lambda inner, outer: outer.projection.over(inner), self.governors, TRANSPARENT)

    @property
    def polarity(self) -> Polarity:
        return self.projection.polarity


class Chunk(NamedTuple):
    """Tokens `start` to `end` (exclusive) that form a flat phrase round the token `head`."""

    start: int
    end: int
    head: int


class Cue(NamedTuple):
    """A word or idiom that negates, or a word whose affix does. `start` and `end` are offsets in the text."""

    token: int
    start: int
    end: int
    kind: Literal["syntactic", "affixal", "lexical"]


class Name(NamedTuple):
    """Tokens `start` to `end` (exclusive) that are one proper name."""

    start: int
    end: int


class Lazy(Sequence[T]):
    """A sequence that `compute` makes on first use, for the parts of an analysis that not everyone reads."""

    def __init__(self, compute: Callable[[], Iterable[T]]) -> None:
        self._compute = compute

    @cached_property
    def _items(self) -> list[T]:
        return list(self._compute())

    def __getitem__(self, at: Any) -> Any:
        return self._items[at]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == list(other)

    def __repr__(self) -> str:
        return repr(self._items)


@dataclass(frozen=True, slots=True)
class Analysis:
    """What an analyser finds in one sentence, each kind in order. The chunks cover every token once.

    A quantity's offsets are into the whole claim, passage or title, as a token's are.
    """

    tokens: Sequence[Token]
    chunks: Sequence[Chunk]
    cues: Sequence[Cue] = ()
    quantities: Sequence[Quantity] = ()
    names: Sequence[Name] = ()


class Turn(NamedTuple):
    """A label such as "[10:02] Agent (Sofia):", from `start` to `speech`, and the offsets of each name in it.

    A label such as "Q:" has no speakers.
    """

    start: int
    speech: int
    speakers: tuple[tuple[int, int], ...] = ()


LabelKind = Literal["name", "id", "generic"]


class Framing(NamedTuple):
    """Offsets `start` to `end` of an answer are no part of what it claims, for this `reason`.

    A `remark`, such as a greeting, stands by itself, as a `yes` or a `no` does. The other kinds go with a
    claim. `cites` has the numbers, from 1, of the passages that it names.
    """

    start: int
    end: int
    kind: Literal["mark", "label", "citation", "phrase", "remark", "yes", "no"]
    reason: str
    cites: tuple[int, ...] = ()


class Completion(NamedTuple):
    """The statement that a fragment makes: spans of the fragment, in order, among words that are added.

    A span's text may be changed, as in its case. `used` has the context whose words are all taken up.
    """

    parts: Sequence[Span | str]
    used: Sequence[Sentence] = ()


class Analyzer(Protocol):
    """Reads one language. It may also have any of the methods of `AnalyzerExtras`."""

    def split(self, text: str) -> Sequence[tuple[int, int]]:
        """The offsets of each sentence, in order, with no word left out. It runs on whole documents."""

    def analyze(self, sentence: Sentence) -> Analysis:
        """Called only for the sentences that a prover looks at."""


class AnalyzerExtras:
    """An analyser's optional methods. Each body here is what is used if the analyser lacks the method."""

    def terms(self, text: str) -> Sequence[str]:
        """The stems that a search for a text should match."""
        return words(text)

    def quantities(self, text: str, offset: int = 0) -> Sequence[Quantity]:
        """The quantities in a text that starts at `offset`, without the cost of an analysis."""
        return ()

    def resolve(self, sentence: Sentence) -> Mapping[int, Span]:
        """What the pronoun at each token index stands for."""
        return {}

    def inflect(self, name: str, reference: Token) -> str:
        """The form that a name takes in place of a word that refers to it, such as a possessive pronoun."""
        return name

    def affirm(self, sentence: Sentence, cue: Cue) -> str | None:
        """The sentence's text with that one negation taken out."""
        return None

    def names_section(self, heading: str) -> bool:
        """Whether a heading is only one such as "Summary", and so no title."""
        return False

    def names_subject(self, heading: str, below: str) -> bool:
        """Whether a subheading says who the text `below` is about: "Ada Lovelace", but not "Early life"."""
        return False

    def turns(self, text: str) -> Sequence[Turn]:
        """The labels that open turns of talk in a whole passage, in order."""
        return ()

    def announces(self, sentence: str) -> bool:
        """Whether a sentence points forward to a list: "The following are not covered."."""
        return False

    def label_kind(self, label: str) -> LabelKind | None:
        """Whether a key's value names or identifies its record, or the label is as empty as "Value"."""
        return None

    def unreadable(self, text: str) -> str | None:
        """What a sentence is, such as "not English", if the analyser would misread it."""
        return None

    def framing(self, sentence: Sentence) -> Sequence[Framing]:
        """The words of a claim or an answer that assert nothing, in order and without overlap."""
        return ()

    def restriction(self, scope: Sentence) -> str:
        """The words of a heading, a lead-in or a label that narrow what is under it. "Summary" has none."""
        return scope.wording

    def told(self, remark: Sentence, evidence: Sequence[Sentence]) -> Sentence | None:
        """For a remark that the evidence is silent about something, a unit that is not."""
        return None

    def standalone(self, question: Sentence, earlier: Sequence[str]) -> str:
        """A question with "it" or "the second one" spelt out, from the turns of talk before it."""
        return question.text

    def reports_user(self, claim: str) -> bool:
        """Whether an assistant's claim is about what the user said: "You mentioned a leak"."""
        return False

    def calls_needed(self, claim: str, calls: Sequence[str]) -> Sequence[int] | None:
        """For a claim to have done something, which of the tools with these names could have done it."""
        return None

    def complete(self, sentence: Sentence) -> Completion | None:
        """What a list item, a cell or a short answer says with its context; `None` if it stands alone."""
        used = [each.sentence for each in sentence.context if each.kind not in ("heading", "question")]
        labels = [each.wording.rstrip(" :.") + ": " for each in used]
        return Completion([*labels, sentence.span()], used) if used else None


class _WithDefaults:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer

    def __getattr__(self, name: str) -> Any:
        return getattr(self._analyzer, name, None) or getattr(AnalyzerExtras(), name)


def extras_of(analyzer: Analyzer) -> AnalyzerExtras:
    """The analyser's optional methods, with the default for each that it lacks."""
    return cast(AnalyzerExtras, _WithDefaults(analyzer))


UnitKind = Literal["sentence", "heading", "item", "cell", "value", "turn", "code", "key"]
ContextKind = Literal["heading", "lead-in", "row", "column", "key", "speaker", "question"]


class Context(NamedTuple):
    """Words elsewhere in the document that govern a unit. A proof can cite them."""

    kind: ContextKind
    sentence: Sentence


class Scope(NamedTuple):
    """Words that a claim is read under: its question, a heading, a lead-in, or a label, which is a "key"."""

    kind: ContextKind
    text: str

    @property
    def shown(self) -> str:
        named = (
            "in answer to" if self.kind == "question" else f"under the {self.kind.replace('key', 'label')}"
        )
        return f"{named} “{self.text}”"


@dataclass(eq=False, repr=False)
class Table:
    """Sibling records: the rows of a table, the elements of a JSON array or the items of a list."""

    records: list[Record] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Record:
    """The units of one table row, JSON object or list item, in order."""

    table: Table | None = None
    units: list[Sentence] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Sentence:
    """Offsets `start` to `end` of `whole`, which is the claim, a passage or a title. Analysed on first use.

    `previous` is the sentence before it, across passages too, whether or not that bears on the claim.
    In evidence it is a unit of some `kind`, under its `context` (outermost first) and perhaps in a `record`.
    A claim's `context` is its scope, which is no part of `whole` and which no step covers.
    """

    whole: str
    start: int
    end: int
    analyzer: Analyzer
    passage: int | None = None
    field: Field = "text"
    title: Sentence | None = None
    previous: Sentence | None = None
    kind: UnitKind = "sentence"
    context: tuple[Context, ...] = ()
    record: Record | None = None

    def __post_init__(self) -> None:
        checkpoint()

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"

    @property
    def text(self) -> str:
        return self.whole[self.start : self.end]

    @property
    def wording(self) -> str:
        """Its text for a model to read: single spaces, and a key such as `OutdoorSeating` as words."""
        return " ".join((KEY_BREAK.sub(" ", self.text) if self.kind == "key" else self.text).split())

    @cached_property
    def analysis(self) -> Analysis:
        checkpoint()
        return self.analyzer.analyze(self)

    @cached_property
    def tokens(self) -> Sequence[Token]:
        return self.analysis.tokens

    @property
    def chunks(self) -> Sequence[Chunk]:
        return self.analysis.chunks

    @property
    def cues(self) -> Sequence[Cue]:
        return self.analysis.cues

    @property
    def quantities(self) -> Sequence[Quantity]:
        return self.analysis.quantities

    @property
    def names(self) -> Sequence[Name]:
        return self.analysis.names

    @cached_property
    def terms(self) -> frozenset[str]:
        """Its search terms, which cost far less than an analysis."""
        checkpoint()
        return frozenset(extras_of(self.analyzer).terms(self.wording if self.kind == "key" else self.text))

    @cached_property
    def referents(self) -> Mapping[int, Span]:
        """For the token index of a pronoun, the name or title that it stands for."""
        return extras_of(self.analyzer).resolve(self)

    def span(self, start: int | None = None, end: int | None = None) -> Span:
        """The span of tokens `start` to `end` (exclusive); with neither, of the whole sentence."""
        left = self.start if start is None else self.tokens[start].start
        right = self.end if end is None else self.tokens[end - 1].end
        return Span(left, right, self.whole[left:right], self.passage, self.field)

    def holds(self, span: Span) -> bool:
        """Whether a span starts in this sentence."""
        return (self.passage, self.field) == (
            span.passage,
            span.field,
        ) and self.start <= span.start < self.end


def sentences_of(
    text: str,
    analyzer: Analyzer,
    passage: int | None = None,
    title: Sentence | None = None,
    previous: Sentence | None = None,
) -> list[Sentence]:
    """Split a text, linking each sentence to the one before."""
    sentences = []
    for start, end in analyzer.split(text):
        previous = Sentence(text, start, end, analyzer, passage, "text", title, previous)
        sentences.append(previous)
    return sentences
