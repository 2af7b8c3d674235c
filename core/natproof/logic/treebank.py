"""The Penn Treebank's ways of writing, which FEVER and ProoFVer's proofs follow.

Saved proofs leave `-LRB-` uncovered and cut did|n't, and are checked with no analyser. So this closed list is
part of the form of a proof, and all that the checker knows of any language.
"""

from __future__ import annotations

import re

BRACKET_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
BRACKET_ESCAPE = re.compile("|".join(BRACKET_ESCAPES))
CLITIC = re.compile(r"n['’]t\b|(?<=\bcan)not\b", re.IGNORECASE)


def unescape_brackets(text: str) -> str:
    """The text with `(` for `-LRB-`, and so on. Offsets into it are not the original's."""
    return BRACKET_ESCAPE.sub(lambda escape: BRACKET_ESCAPES[escape[0]], text) if "B-" in text else text


def blank_brackets(text: str) -> str:
    """The text with spaces for each escape, so that offsets stay."""
    return BRACKET_ESCAPE.sub("     ", text) if "B-" in text else text
