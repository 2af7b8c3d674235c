"""Snowball stems, for search alone: "general" and "generally" meet. To compare words, use `same_word`."""

from __future__ import annotations

from functools import lru_cache

import Stemmer

from natproof_plugins.lexicon.dictionary import lexicon
from natproof_plugins.lexicon.sameness import singular, unaccented

# An index stores stems, so it records who made them.
STEMMER = f"snowball {Stemmer.version()}"


@lru_cache(maxsize=1 << 13)
def stem(word: str) -> str:
    if not word.isalpha():
        return word.replace(",", "")
    word, irregular = unaccented(word), lexicon().irregular
    word = irregular["VERB"].get(word) or irregular["NOUN"].get(word) or word
    if word.endswith(("er", "ers", "or", "ors")) and singular(word) in lexicon().persons:
        return singular(word)  # The manager is not the managed.
    # A stemmer has state and may not be shared between threads. One with no cache costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))
