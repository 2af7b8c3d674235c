"""Facts about English words, as data. The analyser, the sources and the provers share them."""

from natproof_plugins.lexicon.dictionary import PARTS, lemmatize, lexicon
from natproof_plugins.lexicon.lists import listed, table, word_classes, word_list, word_lists
from natproof_plugins.lexicon.sameness import (
    forms,
    same_text,
    same_word,
    signs,
    singular,
    text_key,
    unaccented,
)
from natproof_plugins.lexicon.stems import stem

__all__ = [
    "PARTS",
    "forms",
    "lemmatize",
    "lexicon",
    "listed",
    "same_text",
    "same_word",
    "signs",
    "singular",
    "stem",
    "table",
    "text_key",
    "unaccented",
    "word_classes",
    "word_list",
    "word_lists",
]
