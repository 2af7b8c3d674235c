"""What bears meaning in a text. This is more than the checker's words: "<5 mg" is not ">5 mg"."""

from __future__ import annotations

import re
import unicodedata

from natproof.logic.treebank import unescape_brackets

_DASH = "[-−–‐‑]"
_CURRENCY = "[$¢£¤¥\u20a0-\u20c0]"
_SYMBOL = re.compile(
    rf"""(?P<number>(?:(?<![\w.)])\.)?\d+(?:[.,]\d+)*)
    | (?P<word>[^\W\d_]+)
    | (?P<link>(?<=\d)(?:\ ?(?:--|—|{_DASH})\ ?(?<!\ {_DASH})|\ (?:--|—|{_DASH})\ )(?={_CURRENCY}?\d))
    | (?P<minus>(?<![\w)\]%-]){_DASH}(?={_CURRENCY}?\.?\d) | (?<=[^\W_])[-−](?![-\w]))
    | (?P<sign>[<>!=]= | (?<=\d)[:*](?=\d) | (?<=\d)['"′″](?![^\W\d]) | [%‰\#/&@?^] | ~(?=\ ?{_CURRENCY}?\d))
    | (?P<other>[^\w\s])""",
    re.VERBOSE,
)
_SPELLINGS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "′": "'", "″": '"'}
# In Unicode these are symbols, but they only mark text up or decorate it.
_MARKUP = frozenset("`|~©®™´¨¯\ufffd")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
# A milliwatt is no megawatt, and a gigabit no gigabyte. In one case throughout, a unit has its usual sense.
_CASED_UNIT = re.compile("m(?:W|Wh|V|J|Hz|Pa|Ω)|[KMGTP]b|[kKMGT]Bps")


def symbols(text: str) -> tuple[str, ...]:
    """The words, numbers and signs of a text, in a form that is equal only if the meaning is.

    Case, spacing and the punctuation of a sentence are left out, but for a question mark and a unit's case.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    elif text.isalpha():
        return (_word(text),)
    found = []
    for match in _SYMBOL.finditer(unescape_brackets(text)):
        written, kind = match[0], match.lastgroup
        if kind == "word":
            found.append(_word(written))
        elif kind == "number":
            number = written.replace(",", "") if _GROUPED.fullmatch(written) else written
            found.append(f"0{number}" if number[0] == "." else number)
        elif kind in ("link", "minus"):
            found.append("–" if kind == "link" else "-")
        elif kind == "sign" or (unicodedata.category(written)[0] in "SM" and written not in _MARKUP):
            found.append(_SPELLINGS.get(written, written))
    return tuple(found)


def _word(written: str) -> str:
    return written if len(written) <= 4 and _CASED_UNIT.fullmatch(written) else written.casefold()
