"""Where an operand may start and end: as any span may, and also between two fields of data.

A saved step does not say whether its passage was a table, so the checker must tell from the text that
"Staff,40,550" has the operand 550, and that "It cost 1,200 euros" has no operand 200.
"""

from __future__ import annotations

import re

from natproof.logic.words import splits_word

# Only data has a comma with no space between a word and what follows, or after an array's first number.
_BARE_COMMA = re.compile(r"""[^\s\d],["']?\w|\d,["']?[^\W\d]|\[-?[\d.]++,-?\d""")
_QUOTED = re.compile(r'"[^"\n]*"')
_LINE_REACH = 1000


def splits_operand(text: str, at: int) -> bool:
    return splits_word(text, at) and not _parts_fields(text, at)


def _parts_fields(text: str, at: int) -> bool:
    if "," not in text[at - 1 : at + 1]:
        return False
    before = text[max(0, at - _LINE_REACH) : at].rpartition("\n")[2]
    line = before + text[at : at + _LINE_REACH].partition("\n")[0]
    quoted = len(before) < _LINE_REACH and before.count('"') % 2
    return not quoted and ", " not in _QUOTED.sub("", line) and _BARE_COMMA.search(text) is not None
