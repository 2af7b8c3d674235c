"""Spells a sentence in a model's vocabulary, and remembers where a span may start and end."""

from __future__ import annotations

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from natproof import Sentence, Span
from natproof.toolkit import BRACKET_ESCAPE, BRACKET_ESCAPES, find_words, splits_word, unescape_brackets
from natproof_plugins.models.tokenizing import read_as_typed

_UNIT = re.compile(rf"{BRACKET_ESCAPE.pattern}|n['’]t\b|['’]s\b|\w+?(?=n['’]t\b)|\w+|\S")
_PLAIN = dict(BRACKET_ESCAPES)
_PLAIN |= {"’": "'", "‘": "'", "’s": "'s", "n’t": "n't", "“": '"', "”": '"', "–": "-", "—": "-", "`": "'"}
# FEVER puts spaces round punctuation. Closing them up gives the model fewer and more familiar tokens.
_NO_SPACE_BEFORE = {",", ".", ";", ":", "!", "?", ")", "]", "%", "'s", "n't"}
_NO_SPACE_AFTER = {"(", "[", "$"}
_CLOSING = re.compile(rf"\s*(\)|{BRACKET_ESCAPE.pattern})")
_LONGEST_WORD = 12
_MOST_MARKS = 3
LONGEST_STRIDE = _LONGEST_WORD * (_MOST_MARKS + 1)
"""The most tokens between one place where a span may end and the next."""


@dataclass(slots=True)
class TokenizedSentence:
    """A sentence's tokens from its first word to its last, and the punctuation after that in `tail`.

    `starts` and `ends` map each position where a span may start or end to its offset in the text.
    """

    sentence: Sentence
    tokens: list[int] = field(default_factory=list)
    starts: dict[int, int] = field(default_factory=dict)
    ends: dict[int, int] = field(default_factory=dict)
    tail: list[int] = field(default_factory=list)

    def span(self, start: int, end: int) -> Span:
        sentence, left, right = self.sentence, self.starts[start], self.ends[end]
        text = unescape_brackets(sentence.whole[left:right])
        bracket = _CLOSING.match(sentence.whole, right, sentence.end)
        if bracket and unescape_brackets(bracket[1]) == ")" and text.count("(") > text.count(")"):
            right = bracket.end()
        return Span(left, right, sentence.whole[left:right], sentence.passage, sentence.field)

    def locate(self, span: Span) -> tuple[int, int] | None:
        """The positions of the words that a span holds, if they are all in this strip."""
        if (span.passage, span.field) != (self.sentence.passage, self.sentence.field):
            return None
        found = list(find_words(span.text))
        if not found:
            return None
        left, right = span.start + found[0].start(), span.start + found[-1].end()
        start = max((at for at, offset in self.starts.items() if offset <= left), default=None)
        end = min((at for at, offset in self.ends.items() if offset >= right), default=None)
        return None if start is None or end is None else (start, end)

    def window(self, start: int, size: int) -> TokenizedSentence:
        """The whole words among `size` tokens from `start`, which is where a word starts."""
        end = max(at for at in self.ends if at <= start + size)
        starts = {at - start: offset for at, offset in self.starts.items() if start <= at < end}
        ends = {at - start: offset for at, offset in self.ends.items() if start < at <= end}
        return TokenizedSentence(self.sentence, self.tokens[start:end], starts, ends)


class Speller:
    """Tokenises word by word, so that no token straddles two words, whatever the tokeniser."""

    def __init__(self, tokenizer: Any) -> None:
        # A prompt's "</s>" is a marker, but in a user's text it is text.
        self.tokenizer, self._as_typed = tokenizer, deepcopy(tokenizer.backend_tokenizer)
        read_as_typed(self._as_typed)
        self._as_typed.no_truncation()
        self._as_typed.no_padding()
        self._word = lru_cache(maxsize=1 << 16)(self._spell)

    def encode(self, text: str) -> list[int]:
        return list(self._as_typed.encode(text, add_special_tokens=False).ids)

    def strip(self, sentence: Sentence) -> TokenizedSentence:
        strip = TokenizedSentence(sentence)
        marks: list[tuple[int, ...]] = []
        before, before_end = "", -1
        for start, end in _units(sentence):
            text = sentence.whole[start:end]
            shown = _PLAIN.get(text, text)
            joined = start == before_end or shown in _NO_SPACE_BEFORE or before in _NO_SPACE_AFTER
            before, before_end = shown, end
            if not any(find_words(text)):
                if strip.tokens and len(marks) < _MOST_MARKS:
                    marks.append(self._word(shown, joined))
                continue
            strip.tokens += (token for mark in marks for token in mark)
            marks.clear()
            strip.starts[len(strip.tokens)] = start
            strip.tokens += self._word(shown, joined and bool(strip.tokens))
            strip.ends[len(strip.tokens)] = end
        strip.tail = [token for mark in marks for token in mark]
        return strip

    def _spell(self, text: str, joined: bool) -> tuple[int, ...]:
        text = text[: 8 * _LONGEST_WORD]
        tokens = self.encode(" " + text)
        if joined:
            # Sentencepiece marks the start of any text as a new word, so the word is spelt behind another.
            lead, both = self.encode(" ~"), self.encode(" ~" + text)
            if both[: len(lead)] == lead:
                tokens = both[len(lead) :] or tokens
        return tuple(tokens[:_LONGEST_WORD] or self.encode(" ?"))


def _units(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """The offsets of words and punctuation marks. None splits a word, in the checker's sense."""
    start = None
    for match in _UNIT.finditer(sentence.whole, sentence.start, sentence.end):
        start = match.start() if start is None else start
        if match.end() == sentence.end or not splits_word(sentence.whole, match.end()):
            yield start, match.end()
            start = None
