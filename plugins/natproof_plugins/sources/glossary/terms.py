"""Matches a phrase to a glossary's term, whatever its case, article and inflection."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from natproof_plugins.sources.glossary.facts import Fact
from natproof_plugins.sources.spelling import Speller


class Terms:
    """Each term has one spelling, so that "Painkillers" in one row chains with "painkiller" in another."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self._speller = speller = Speller()
        self._written = {term: speller.spelling(term) for fact in facts for term in (fact.first, fact.second)}
        self._terms = {spelling: spelling for spelling in self._written.values()}
        # "AIDS" is not the plural of "aid", nor is "US" the word "us".
        acronyms = set(self._terms) - {each for term, each in self._written.items() if not term.isupper()}
        self._capitals_only = acronyms & speller.function_words
        singulars: dict[str, str] = {}
        for term in sorted(self._terms.keys() - acronyms, key=lambda term: (len(term), term)):
            for base in speller.bases(term, "n")[1:]:
                if base in self._terms:
                    self._terms[term] = self._terms[base]
                singulars.setdefault(base, self._terms[term])
        self._terms = singulars | self._terms

    def separate(self, facts: Iterable[Fact]) -> bool:
        """Stop reading the plurals in these rows as their singulars. False if there are none."""
        spellings = {self._written[term] for fact in facts for term in (fact.first, fact.second)}
        plurals = {spelling: spelling for spelling in spellings if self._terms[spelling] != spelling}
        self._terms |= plurals
        return bool(plurals)

    def of(self, term: str) -> str:
        """The spelling of a term that a row holds."""
        return self._terms[self._written[term]]

    def find(self, phrase: str) -> str | None:
        spelling = self._speller.spelling(phrase)
        if spelling in self._capitals_only and not phrase.split()[-1].isupper():
            return None
        bases = (base for pos in "nv" for base in self._speller.bases(spelling, pos))
        return next((self._terms[base] for base in bases if base in self._terms), None)
