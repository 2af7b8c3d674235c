"""The one notion of the same word, and of the same text."""

from __future__ import annotations

import unicodedata
from functools import lru_cache

from natproof.toolkit import symbols
from natproof_plugins.lexicon.dictionary import lemmatize, lexicon
from natproof_plugins.lexicon.lists import word_list

# Nouns of their own, though they look like plurals of other words.
_NOT_PLURALS = frozenset({"news", "goods", "means", "physics", "economics", "species", "series"})


def unaccented(text: str) -> str:
    """A text without its accents, as people type names."""
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


@lru_cache(maxsize=1 << 13)
def singular(word: str) -> str:
    """A noun in lower case, without accents or a plural ending: "Classes" gives "class", and "gas" stays."""
    word = unaccented(word.lower())
    if word in _NOT_PLURALS or word in word_list("stop"):
        return word
    plural = word.endswith("s") or word in lexicon().irregular["NOUN"]
    latin = word.endswith(("us", "is")) and not lexicon().inflection(word, "NOUN")
    return lemmatize(word, "NOUN", "NNS" if plural and not latin else "NN")


@lru_cache(maxsize=1 << 13)
def forms(word: str) -> frozenset[str]:
    """A word in lower case, with each lemma that it could be a form of, as a noun or as a verb."""
    word = unaccented(word.lower())
    inflected = word.endswith(("ed", "ing")) or lexicon().inflection(word, "VERB")
    return frozenset({word, singular(word), lemmatize(word, "VERB", "VBD") if inflected else word})


def same_word(one: str, other: str) -> bool:
    """Whether they are forms of one word: "class" and "classes", but not "car" and "care"."""
    return not forms(one).isdisjoint(forms(other))


@lru_cache(maxsize=1 << 12)
def text_key(text: str) -> tuple[str, ...]:
    """Equal for two texts only if `same_text` holds."""
    return symbols(text.replace("&", " and "))


def same_text(one: str, other: str) -> bool:
    """True for "Holt & Holt" and "holt and holt", but not for "<5" and ">5", nor for "MW" and "mW"."""
    return text_key(one) == text_key(other)


def signs(text: str) -> tuple[str, ...]:
    """Its symbols that are neither words nor numbers."""
    return tuple(symbol for symbol in text_key(text) if not symbol[0].isalnum())
