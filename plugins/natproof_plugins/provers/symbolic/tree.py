"""What a sentence says, as a tree. Every word is a node, an operator or a feature, or may be ignored."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal, NamedTuple

from natproof import Projection, Sentence, Span, Token

Kind = Literal["clause", "noun", "name", "pronoun", "quality", "amount", "date", "word"]
THINGS = frozenset({"noun", "name", "pronoun"})
# The key of the pronoun that stands for a subject or an antecedent that is given higher in the tree.
GAP = "_"
NEGATION = "negation"
OUTERMOST = -1.0


class Operator(NamedTuple):
    """A word that stands over a node: "not", "may", "if". One at a lower `position` has the wider scope."""

    word: Node
    kind: str
    projection: Projection
    position: float


class Quantifier(NamedTuple):
    """`word` is a key of `quantifiers.MEANINGS`, or "count". Any other has no known meaning.

    A count is from `low` to `high`. It is `plain` if it has no bound: "three", but not "exactly three".
    """

    word: str
    phrase: Node | None = None
    low: float = 0
    high: float = inf
    plain: bool = False


@dataclass(eq=False, slots=True)
class Node:
    """Tokens `start` to `end` of a sentence: a word, a name, a term or a quantity. `token` is their head.

    `label` is its role in its parent, whatever the voice: `subj`, `obj`, `is`, `mod`, `relative`, `aside`,
    `complement`, a preposition or a conjunction. A list has `members`, and the key "and" or "or". A clause's
    `tense` and `aspect` are handed down to its phrases. `marks` are the function words that it has taken in.
    """

    sentence: Sentence
    start: int
    end: int
    token: Token
    kind: Kind
    key: str
    label: str = ""
    children: list[Node] = field(default_factory=list)
    members: list[Node] = field(default_factory=list)
    operators: list[Operator] = field(default_factory=list)
    quantifier: Quantifier | None = None
    marks: list[int] = field(default_factory=list)
    tense: str = ""
    aspect: str = ""
    passive: bool = False
    only: Node | None = None
    alias: Span | None = None

    def __repr__(self) -> str:
        features = [
            self.label,
            self.quantifier and self.quantifier.word,
            self.kind == "clause" and self.tense,
        ]
        operators = [f"{each.kind}:{each.word.key}" for each in self.operators]
        parts = [*filter(None, features), *operators, repr(self.key), *self.members, *self.children]
        return f"({' '.join(map(str, parts))})"

    @property
    def text(self) -> str:
        tokens = self.sentence.tokens
        return self.sentence.whole[tokens[self.start].start : tokens[self.end - 1].end]

    @property
    def extent(self) -> tuple[int, int]:
        """The tokens of the whole phrase."""
        edges = [
            at for node in self.walk() if node.key != GAP for at in (node.start, node.end - 1, *node.marks)
        ]
        return min(edges, default=self.start), max(edges, default=self.start) + 1

    @property
    def phrase(self) -> str:
        return self.sentence.span(*self.extent).text

    @property
    def refers(self) -> bool:
        """Whether it picks out given things, as a name or "the mill" does."""
        if self.quantifier is None:
            return self.key == "and" and all(member.refers for member in self.members)
        return self.quantifier.word == "the"

    @property
    def in_scene(self) -> bool:
        """In "A man is running", readers take "a man" to point at someone."""
        return self.aspect == "progressive" and self.tense in ("present", "")

    @property
    def in_rule(self) -> bool:
        """A rule is in the simple present or has a modal. A story is told in other tenses."""
        return self.tense in ("present", "modal", "order") and self.aspect in ("", "existential")

    @property
    def is_condition(self) -> bool:
        return any(each.kind == "condition" for each in self.operators)

    @property
    def subject(self) -> Node | None:
        """The subject as it is written."""
        return self.child("topic") or self.child("obj" if self.passive else "subj")

    def child(self, label: str) -> Node | None:
        return next((child for child in self.children if child.label == label), None)

    def walk(self) -> Iterator[Node]:
        yield self
        for below in (*self.members, *self.children):
            yield from below.walk()

    def gap(self, label: str) -> Node:
        return Node(self.sentence, self.start, self.end, self.token, "pronoun", GAP, label, quantifier=THE)

    def with_child(self, old: Node, new: Node) -> Node:
        return replace(self, children=[replace(new, label=c.label) if c is old else c for c in self.children])


THE = Quantifier("the")


def word_at(sentence: Sentence, at: int) -> Node:
    """A word that no rule takes in. It must be on both sides."""
    token = sentence.tokens[at]
    return Node(sentence, at, at + 1, token, "word", token.norm, "word")


def as_list(clause: Node, *, shares_subject: bool, lifted: Sequence[Operator]) -> Node:
    """A clause as a list of one. What would stand over a whole list stands over that: its conditions, its
    opening phrases, the `lifted` operators, and perhaps its subject.
    """
    subject = clause.subject
    opens = subject.extent[0] if subject and subject.key != GAP else 0
    edge = subject.start if subject and shares_subject else OUTERMOST
    over = [
        each
        for each in clause.operators
        if each.position <= edge or each in lifted or each.kind == "consequence"
    ]
    shared = [child for child in clause.children if child.start < opens or child.is_condition]
    shared = [child for child in shared if child is not subject and child.key != GAP]
    member = replace(
        clause,
        children=[child for child in clause.children if child not in shared],
        operators=[each for each in clause.operators if each not in over],
    )
    if subject and shares_subject:
        member = member.with_child(subject, clause.gap(""))
        shared.append(replace(subject, label="topic"))
    return replace(clause, key="and", members=[member], children=shared, operators=over, passive=False)
