"""What counts as a word: a proof must cover each word of the claim, and no span may split one."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from natproof.logic.treebank import CLITIC, blank_brackets

_NUMBER = r"(?:(?:^|(?<=[\s(]))[-−])?\d+(?:[.,]\d+)*"
_WORD = re.compile(rf"{_NUMBER}|[^\W\d_]+|[%$¢£¤¥\u20a0-\u20c0]")
# Looking this far around an offset decides whether it is inside a word, however long the text is.
_REACH = 12


def find_words(text: str) -> Iterator[re.Match[str]]:
    """Runs of letters, numbers with their sign and decimals, currency signs and `%`."""
    return _WORD.finditer(blank_brackets(text))


def has_words(text: str) -> bool:
    return any(find_words(text))


def words(text: str) -> list[str]:
    """The words of a text in a form that compares equal whatever their case."""
    return [word.casefold() for word in _WORD.findall(blank_brackets(text))]


def splits_word(text: str, at: int) -> bool:
    """Whether offset `at` is inside a word."""
    if not 0 < at < len(text) or CLITIC.match(text, at):
        return False
    if text[at - 1].isalpha() and unicodedata.category(text[at]).startswith("M"):
        return True
    start = max(0, at - _REACH)
    return any(word.start() < at - start < word.end() for word in find_words(text[start : at + _REACH]))
