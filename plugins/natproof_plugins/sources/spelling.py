"""One spelling for a term, whatever its case, article and inflection."""

from __future__ import annotations

import unicodedata

from natproof_kb.wordnet.index import irregular_forms, key
from natproof_plugins.sources.wordnet import shipped
from natproof_plugins.sources.wordnet.inflections import Inflections

_PUNCTUATION = str.maketrans("’‐–", "'--", "\u200b\ufeff\u00ad")


class Speller:
    def __init__(self) -> None:
        tables = shipped.tables()
        self.bases = Inflections(irregular_forms(shipped.INDEX), tables).bases
        self.function_words = frozenset(tables["function_words"].split())
        self._articles = tables["articles"]

    def spelling(self, phrase: str) -> str:
        spelling = key(unicodedata.normalize("NFKC", phrase).translate(_PUNCTUATION)).replace(" 's", "'s")
        spelling = spelling.rstrip(" .,;:") or spelling
        article, _, rest = spelling.partition(" ")
        return rest if rest and article in self._articles else spelling
