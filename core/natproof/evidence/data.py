"""Reads JSON in place, and the way Python prints the same objects. `json` itself gives no offsets."""

from __future__ import annotations

import json
import re
from collections import deque

from natproof.evidence.blocks import JOIN, Block, Edit, Extent, Member, Value

_DEEPEST = 100
_TOKEN = re.compile(
    r"""\s*+(?:(?P<mark>[\[\]{}:,])
    | (?P<string>"(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+')
    | (?P<null>null|None|NaN|nan|-?Infinity)\b
    | (?P<scalar>-?\d++(?:\.\d++)?(?:[eE][-+]?\d++)? | [tT]rue\b | [fF]alse\b))""",
    re.VERBOSE,
)
_OBJECT = re.compile(r"""(?:\[\s*+)?\{\s*+["']""")
_OPENER = re.compile(r"\s*+[\[{]")
_LINE = re.compile(r"[^\n]+")
_FIELD = re.compile(
    r"(?P<indent> *+)(?P<key>[^\W\d][\w.-]{0,40}(?: [\w()%$]{1,20}){0,2}):(?: ++|$)(?P<value>.*)"
)
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\.")
_SPACES = {"n": "\n", "r": "", "t": "", "b": "", "f": ""}
_BROKEN = re.compile("[\0\ud800-\udfff]")


class _NotData(Exception):
    pass


def read(text: str, start: int, end: int) -> tuple[Block, list[Edit]] | None:
    """A stretch that is nothing but objects or arrays. Several, as in JSON Lines, are one array."""
    found = _Parser(text, start, end).block() if _OPENER.match(text, start, end) else None
    return found if found and not text[found[0].end : end].strip() else None


def find(text: str, start: int, end: int) -> tuple[Block, list[Edit]] | None:
    """Objects in a paragraph, at the start of a line or after a colon."""
    opener = _OBJECT.search(text, start, end)
    before = text[start : opener.start()].rstrip(" \t") if opener else ""
    if not opener or (before and before[-1] not in ":\n"):
        return None
    return _Parser(text, opener.start(), end).block()


def read_fields(text: str, start: int, end: int) -> Block | None:
    """Lines of `key: value`, nested by indentation, as YAML and document loaders write a record."""
    fields = []
    for line in _LINE.finditer(text, start, end):
        if not (field := _FIELD.fullmatch(text, *line.span())):
            return None
        fields.append(field)
    # With capitals they may be headings or talk, and each is a sentence anyway.
    if len(fields) < 2 or not any(field["key"][0].islower() for field in fields):
        return None
    pending = deque(fields)
    value = _members(pending, 0)
    return None if pending else Block("data", start, end, value=value)


def _members(fields: deque[re.Match[str]], depth: int) -> tuple[Member, ...]:
    members, keys, indent = [], set(), len(fields[0]["indent"])
    while fields and len(fields[0]["indent"]) == indent and fields[0]["key"] not in keys:
        field = fields.popleft()
        keys.add(field["key"])
        value: Value = Extent(*field.span("value")) if field["value"] not in ("", "null", "None") else None
        if not field["value"] and fields and len(fields[0]["indent"]) > indent and depth < _DEEPEST:
            value = _members(fields, depth + 1)
        members.append(Member(Extent(*field.span("key")), value))
    return tuple(members)


def json_fault(text: str) -> str | None:
    """For a text that starts as JSON does, the line where it cannot be read as JSON, and why."""
    parser = _Parser(text, 0, len(text))
    found = parser.block()
    if not _OPENER.match(text) or (found and not text[found[0].end :].strip()):
        return None
    line = text.count("\n", 0, len(text) - len(text[parser.reached :].lstrip())) + 1
    if parser.too_deep:
        return f"line {line}: its JSON is nested more than {_DEEPEST} levels deep; flatten it"
    return f"line {line}: it is not JSON from here; is it cut off or damaged?"


class _Parser:
    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._start, self.reached, self._end = text, start, start, end
        self._edits: list[Edit] = []
        self.too_deep = False

    def block(self) -> tuple[Block, list[Edit]] | None:
        values, end, kept = list[Value](), self._start, 0
        try:
            while _OPENER.match(self._text, end, self._end):
                values.append(self._value(self._next(), 0))
                end, kept = self.reached, len(self._edits)
        except _NotData:
            pass
        if not values:
            return None
        value = values[0] if len(values) == 1 else values
        return Block("data", self._start, end, value=value), self._edits[:kept]

    def _next(self) -> re.Match[str]:
        token = _TOKEN.match(self._text, self.reached, self._end)
        if not token:
            raise _NotData
        self.reached = token.end()
        return token

    def _value(self, token: re.Match[str], depth: int) -> Value:
        if token["null"]:
            return None
        if not token["mark"]:
            return self._scalar(token)
        if token["mark"] not in "[{" or depth > _DEEPEST:
            self.too_deep = token["mark"] in "[{"
            raise _NotData
        closer, members, elements = "]" if token["mark"] == "[" else "}", list[Member](), list[Value]()
        token = self._next()
        while token["mark"] != closer:
            if closer == "]":
                elements.append(self._value(token, depth + 1))
            else:
                members.append(self._member(token, depth + 1))
            token = self._next()
            if token["mark"] == ",":
                token = self._next()
            elif token["mark"] != closer:
                raise _NotData
        return elements if closer == "]" else tuple(members)

    def _member(self, token: re.Match[str], depth: int) -> Member:
        if token["mark"] or token["null"] or self._next()["mark"] != ":":
            raise _NotData
        return Member(self._scalar(token), self._value(self._next(), depth))

    def _scalar(self, token: re.Match[str]) -> Extent:
        if token["scalar"]:
            return Extent(*token.span("scalar"))
        start, end = token.start("string") + 1, token.end() - 1
        for escape in _ESCAPE.finditer(self._text, start, end):
            rendered = _unescaped(escape[0])
            self._edits.append(Edit(*escape.span(), rendered, JOIN if rendered.strip().strip('"') else " "))
        return Extent(start, end)


def _unescaped(escape: str) -> str:
    if len(escape) == 2:
        return _SPACES.get(escape[1], escape[1])
    rendered = chr(int(escape[2:], 16)) if escape[1] == "x" else json.loads(f'"{escape}"')
    return _BROKEN.sub("\ufffd", rendered)
