"""Restores the capitals of a sentence that is typed in one case, since the rules tell names by them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import fields, replace

from natproof import Sentence, Span, Token
from natproof_plugins.lexicon import PARTS, lexicon, word_list
from natproof_plugins.provers.restated import Restated

_WORD = re.compile(r"[^\W\d_]+")
_FEWEST_WORDS = 3


class Recased(Sentence):
    """A sentence with other capitals, whose spans have the text as it was typed."""

    def __init__(self, typed: Sentence, text: str) -> None:
        super().__init__(**{each.name: getattr(typed, each.name) for each in fields(Sentence)})
        self.whole, self._typed = typed.whole[: typed.start] + text + typed.whole[typed.end :], typed

    def span(self, start: int | None = None, end: int | None = None) -> Span:
        span = super().span(start, end)
        return replace(span, text=self._typed.whole[span.start : span.end])


def recased(sentence: Sentence, models: Iterable[Sentence] = ()) -> Sentence:
    """A word is spelt as in the `models` or, if they lack it, with a capital if it seems a name."""
    lower = sentence.text.lower()
    if not _is_one_case(sentence.text) or len(lower) != len(sentence.text) or isinstance(sentence, Restated):
        return sentence
    words = list(_WORD.finditer(lower))
    if len(words) < _FEWEST_WORDS or sentence.kind not in ("sentence", "item", "turn"):
        return sentence
    # Of two spellings, the first is kept.
    written = [word for model in (*filter(None, [sentence.title]), *models) for word in _as_written(model)]
    known = {word.lower(): word for word in reversed(written)}
    names = {t.start - sentence.start for t in Recased(sentence, lower).tokens if _is_name(t)}
    letters = list(lower)
    for word in words:
        norm = word[0]
        spelt = known.get(norm) or (norm.title() if word.start() in names or norm == "i" else norm)
        spelt = spelt[0].upper() + spelt[1:] if word is words[0] else spelt
        letters[word.start() : word.end()] = spelt if len(spelt) == len(norm) else norm
    return Recased(sentence, "".join(letters))


def _is_name(token: Token) -> bool:
    """A tagger takes most names in lower case for common words, so an unknown word counts as one too."""
    unknown = token.norm not in lexicon().levels and not any(
        lexicon().inflection(token.norm, p) for p in PARTS
    )
    return token.pos == "PROPN" or (unknown and token.pos in ("NOUN", "ADJ", "X"))


def _is_one_case(text: str) -> bool:
    return text.islower() or text.isupper()


def _as_written(model: Sentence) -> list[str]:
    """A model's content words and acronyms, without the capital that only opens a sentence."""
    words = [] if _is_one_case(model.text) else _WORD.findall(model.text)
    if words and model.field != "title" and model.tokens[0].pos != "PROPN":
        words = words[1:]
    return [word for word in words if word[1:].isupper() or word.lower() not in word_list("function_words")]
