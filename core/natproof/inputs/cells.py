"""Reads a table's cell that holds a list or an object, as JSON or as Python, pandas and NumPy print them.

Python's own parser will not do: NumPy prints `['born in 1815' '3 children']` with no commas, and Python
would join the two strings.
"""

from __future__ import annotations

import json
import re
import warnings
from contextlib import suppress

from natproof.api.errors import InputError

_MISSING = ("None", "null", "nan", "NaN", "NaT", "<NA>")
_CONSTANTS = {**dict.fromkeys(_MISSING), "True": True, "False": False}
# What NumPy prints around a value: array(['a'], dtype=object), np.str_('a').
_WRAPPER = r"(?:array|list|np\.\w+)\("
# A cell such as "[1]" or "[sic]" is text.
_OPENING = re.compile(rf"""\s*(?:[\[({{]\s*(?:[\[\]{{"']|{"|".join(_MISSING)}|{_WRAPPER})|{_WRAPPER})""")
_TOKEN = re.compile(
    rf"""\s*(?:
    (?P<string>'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")
    |(?P<number>-?\d+(?:\.\d*)?(?:e[-+]?\d+)?)
    |(?P<option>(?:dtype|shape)=(?:'[^']*'|\([\d, ]*\)|\w+))
    |(?P<mark>{_WRAPPER}|{"|".join(_CONSTANTS)}|\.\.\.|[\[\](){{}},:]|\Z))""",
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {"[": "]", "(": ")", "{": "}"}


def read_cell(cell: str) -> object:
    """The list or object in a cell, or else its text. An empty cell and a missing number are `None`."""
    if not cell.strip():
        return None
    if _OPENING.match(cell):
        with suppress(ValueError, RecursionError):
            return json.loads(cell, parse_constant=lambda _: None)
        with suppress(SyntaxError, UnicodeError, RecursionError):
            return _Parser(cell).whole()
    return cell


class _Parser:
    """Raises `SyntaxError` where the text is not a printed value."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._end = 0
        self._abridged = False
        self._advance()

    def whole(self) -> object:
        value = self._value()
        if self._token:
            raise SyntaxError
        if self._abridged:
            raise InputError(
                'NumPy left items out of its list and wrote "..."; save the table as JSON Lines instead'
            )
        return value

    def _advance(self) -> None:
        if not (found := _TOKEN.match(self._text, self._end)):
            raise SyntaxError
        self._kind, self._token, self._end = found.lastgroup, found[0].lstrip(), found.end()

    def _take(self, mark: str) -> bool:
        if taken := self._token == mark:
            self._advance()
        return taken

    def _value(self) -> object:
        kind, token = self._kind, self._token
        self._advance()
        if kind == "string":
            return _unescaped(token[1:-1])
        if kind == "number":
            return int(token) if token.lstrip("-").isdecimal() and len(token) < 100 else float(token)
        if token == "..." or kind == "option" or token in _CONSTANTS:
            self._abridged |= token == "..."
            return _CONSTANTS.get(token)
        if token[-1:] not in _CLOSERS:
            raise SyntaxError
        return self._container(token)

    def _container(self, opener: str) -> object:
        items, fields, commas = [], {}, False
        while not self._take(_CLOSERS[opener[-1]]):
            value = self._value()
            if opener == "{" and self._take(":"):
                fields[str(value)] = self._value()
            else:
                items.append(value)
            commas |= self._take(",")
        # ("Hello") is a remark in brackets, not a tuple.
        if (fields and items) or (opener == "(" and not commas) or (opener not in _CLOSERS and not items):
            raise SyntaxError
        if opener not in _CLOSERS:
            return items[0]
        return fields if opener == "{" and not items else items


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    with warnings.catch_warnings(action="ignore"):
        return text.encode("latin-1", "backslashreplace").decode("unicode_escape")
