"""The phrases that the lattice reasons about, cut from an analyser's chunks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from natproof import Sentence, Span, Token
from natproof.toolkit import BRACKET_ESCAPES, CONTENT_POS, words
from natproof_plugins.lexicon import word_list

_NAMING_POS = CONTENT_POS | {"PRON", "X"}
_LIGHT_LEMMAS = word_list("light")
_NAME_ROLES = frozenset({"flat", "compound", "nummod"})
_ROOT_LETTERS = 4


def is_word(token: Token) -> bool:
    return token.text.isalnum() or bool(words(token.text))


def is_content(token: Token) -> bool:
    """A word that names something, and so needs a counterpart in the evidence."""
    light = token.role in ("expl", "cop", "mark") or (token.pos == "PRON" and token.role == "nmod:poss")
    return token.pos in _NAMING_POS and not light and token.lemma not in _LIGHT_LEMMAS and is_word(token)


def is_asserted(token: Token) -> bool:
    return all(governor.asserts for governor in token.governors)


def begin_alike(one: Token, other: Token) -> bool:
    """Whether two words may have one root."""
    return one.norm[:_ROOT_LETTERS] == other.norm[:_ROOT_LETTERS]


def _is_sign(tokens: Sequence[Token], at: int) -> bool:
    """Whether it is a symbol that belongs to a word: "< 5", "A+"."""
    before_figure = at + 1 < len(tokens) and tokens[at + 1].pos in ("NUM", "SYM")
    return tokens[at].pos == "SYM" and (before_figure or (at > 0 and tokens[at - 1].end == tokens[at].start))


@dataclass(frozen=True)
class Phrase:
    """Tokens `start` to `end` of a sentence."""

    sentence: Sentence
    start: int
    end: int

    @classmethod
    def of(cls, sentence: Sentence, start: int, end: int) -> Phrase | None:
        """Without the punctuation at either end, but with a sign that belongs to a word."""
        tokens = sentence.tokens
        inside = [at for at in range(start, end) if is_word(tokens[at]) or _is_sign(tokens, at)]
        if not any(is_word(tokens[at]) for at in inside):
            return None
        return cls(sentence, inside[0], inside[-1] + 1)

    @cached_property
    def span(self) -> Span:
        """With the bracket that closes one which it opens."""
        after = self.sentence.tokens[self.end : self.end + 1]
        marks = [BRACKET_ESCAPES.get(token.text, token.text) for token in (*self.tokens, *after)]
        closes = bool(after) and marks[-1] == ")" and marks.count("(") == marks.count(")")
        return self.sentence.span(self.start, self.end + closes)

    @cached_property
    def words(self) -> list[str]:
        return words(self.span.text)

    @cached_property
    def tokens(self) -> list[Token]:
        return list(self.sentence.tokens[self.start : self.end])

    @cached_property
    def content(self) -> list[int]:
        """The indexes of its content words, or of all its words if it has none."""
        inside, tokens = range(self.start, self.end), self.sentence.tokens
        found = [at for at in inside if is_content(tokens[at])] or [
            at for at in inside if is_word(tokens[at])
        ]
        return found or list(inside)

    @cached_property
    def head_index(self) -> int:
        tokens = self.sentence.tokens
        outward = (at for at in reversed(self.content) if not self.start <= tokens[at].head < self.end)
        return next(outward, self.content[-1])

    @property
    def head(self) -> Token:
        return self.sentence.tokens[self.head_index]

    @cached_property
    def negated(self) -> bool:
        """Whether it holds an odd number of negation cues."""
        return sum(self.start <= cue.token < self.end for cue in self.sentence.cues) % 2 == 1

    @cached_property
    def quantities(self) -> list[str]:
        """The quantities that it holds a part of, whole: with their bounds and units."""
        found, span = self.sentence.quantities, self.span
        return [
            self.sentence.whole[q.start : q.end] for q in found if q.start < span.end and span.start < q.end
        ]

    @property
    def is_subject(self) -> bool:
        return any(token.role.startswith("nsubj") for token in self.tokens)

    def overlaps(self, other: Phrase) -> bool:
        return self.sentence is other.sentence and self.start < other.end and other.start < self.end

    def through(self, other: Phrase) -> Phrase:
        return Phrase(self.sentence, min(self.start, other.start), max(self.end, other.end))


def phrases_of(sentence: Sentence) -> list[Phrase]:
    """The sentence's chunks, joined where one has no content word or would cut a name, number or address."""
    tokens, whole = sentence.tokens, unbreakable(sentence)
    cuts = [0]
    for chunk in sentence.chunks:
        if chunk.end not in whole and any(map(is_content, tokens[cuts[-1] : chunk.end])):
            cuts.append(chunk.end)
    cuts[max(1, len(cuts) - 1) :] = [len(tokens)]
    return [phrase for start, end in pairwise(cuts) if (phrase := Phrase.of(sentence, start, end))]


def unbreakable(sentence: Sentence) -> set[int]:
    """The tokens that go on with the name, number or address before them."""
    tokens = sentence.tokens
    inside = {at for name in sentence.names for at in range(name.start + 1, name.end)}
    bounds = [(quantity.start, quantity.end) for quantity in sentence.quantities]
    for at, (left, right) in enumerate(pairwise(tokens), 1):
        # "example.com/a", "well-known" and "3:15" have no space in them.
        glued = left.end == right.start and at + 1 < len(tokens) and right.end == tokens[at + 1].start
        glued = glued or (left.end == right.start and is_word(right) and left.text not in "\"“'‘([{—")
        named = {left.pos, right.pos} <= {"PROPN", "NUM"} and not _NAME_ROLES.isdisjoint(
            (left.role, right.role)
        )
        # "Bank of America"
        named = named or (
            right.norm in word_list("between_names")
            and {t.pos for t in tokens[at - 1 : at + 2 : 2]} == {"PROPN"}
        )
        if glued or named or any(start < left.end and right.start < end for start, end in bounds):
            inside.add(at)
    return inside
