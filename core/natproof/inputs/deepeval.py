"""Undoes what deepeval does to contexts when it saves them."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Any

_SOURCED = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)
# A table's head, and the rule under it.
_RULE = re.compile(r"^(.*)\n[ \t]*(\|(?: *:?-+:? *\|)+)", re.MULTILINE)
# "Pricing | Acme" is one context.
_JOINT = re.compile(r"(?<! )\||\|(?! )")


def contexts(given: Any) -> Any:
    """In CSV and JSON Lines they are joined with "|", and in every format a context's source is a prefix."""
    listed = _split(given) if isinstance(given, str) else given
    return [_titled(context) for context in listed] if isinstance(listed, list) else listed


def _split(text: str) -> list[str]:
    """Cuts at no bar of a Markdown table, each of whose rows has as many as its rule."""
    in_tables: set[int] = set()
    for rule in _RULE.finditer(text):
        bars = rule[2].count("|")
        rows = re.compile(rf"(?:[ \t\r]*\n[ \t]*\|(?:[^|\n]*\|){{{bars - 1}}})*").match(text, rule.end())
        in_tables.update(_bars(text, *rule.span(1))[-bars:])
        in_tables.update(_bars(text, rule.start(2), (rows or rule).end()))
    cuts = [joint.start() for joint in _JOINT.finditer(text) if joint.start() not in in_tables]
    return [text[start + 1 : end] for start, end in pairwise([-1, *cuts, len(text)])]


def _bars(text: str, start: int, end: int) -> list[int]:
    return [at for at in range(start, end) if text[at] == "|"]


def _titled(context: Any) -> Any:
    if isinstance(context, str) and (found := _SOURCED.fullmatch(context)):
        return {"title": found[1], "text": found[2]}
    if hasattr(context, "source") and hasattr(context, "context"):
        return {"title": context.source, "text": context.context}
    return context
