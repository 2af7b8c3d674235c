"""Reads YAML, TOML, INI and XML as JSON, so that each value has its keys and no comment counts."""

from __future__ import annotations

import configparser
import json
import re
import tomllib
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from xml.parsers import expat

import yaml

from natproof import InputError
from natproof.toolkit import Draft, FilePlace, Upload, read_text

# As deep as the core reads JSON.
_DEEPEST = 100
_COMMENTS = ("#", ";", "!", "//")
_BARE = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false")
_KEY = re.compile(r"""(?:^|[{,.\[])\s*["']?([^\s\[\]{},.=:"'][^\[\]{},.=:"']*+)["']?\s*(?=[=:.\]]|$)""")
_quoted = json.JSONEncoder(ensure_ascii=False).encode


class Node(NamedTuple):
    """A value as it is written, and the line that it starts on."""

    line: int
    value: str | list[Node] | dict[str, Node] | None


def _as_json(documents: Iterable[Node]) -> Draft:
    draft = Draft()
    for node in documents:
        if node.value:
            _write(draft, Node(node.line, [node]) if isinstance(node.value, str) else node, 0)
            draft.write("\n")
    return draft


def _write(draft: Draft, node: Node, depth: int, key: str = "") -> None:
    value, place = node.value, FilePlace("line", node.line)
    if depth >= _DEEPEST:
        raise InputError(f"at line {node.line} it is nested more than {_DEEPEST} deep")
    if not isinstance(value, list | dict):
        draft.write(key + (value if value and _BARE.fullmatch(value) else _quoted(value)), place)
        return
    members = value.items() if isinstance(value, dict) else ((None, each) for each in value)
    draft.write(key + ("{" if isinstance(value, dict) else "["), place)
    for at, (name, member) in enumerate(members):
        draft.write(",\n" if at else "\n")
        _write(draft, member, depth + 1, "" if name is None else f"{_quoted(name)}: ")
    draft.write("}" if isinstance(value, dict) else "]")


def from_yaml(file: Upload) -> Draft:
    """From the parser's events, which keep each value as written: `no` is not false, nor `1.10` 1.1."""
    events, anchors = yaml.parse(read_text(file), yaml.CSafeLoader), dict[str | None, Node]()
    starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
    return _as_json(node for _ in starts for node in _nodes(events, anchors))


def _nodes(events: Iterator[Any], anchors: dict[str | None, Node]) -> Iterator[Node]:
    """The nodes up to the end of their document, sequence or mapping."""
    while isinstance(event := next(events), yaml.NodeEvent):
        line = event.start_mark.line + 1  # type: ignore[union-attr]
        if isinstance(event, yaml.AliasEvent):
            yield anchors[event.anchor]
            continue
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in ("", "~", "null", "Null", "NULL")
            node = Node(line, None if is_null else event.value)
        else:
            inner = list(_nodes(events, anchors))
            node = Node(line, inner if isinstance(event, yaml.SequenceStartEvent) else _mapping(inner))
        anchors[event.anchor] = node
        yield node


def _mapping(nodes: list[Node]) -> dict[str, Node]:
    """The key `<<` brings in other mappings' members, where this one has none of the name."""
    members: dict[str, Node] = {}
    for key, node in zip(nodes[::2], nodes[1::2], strict=True):
        if isinstance(key.value, list | dict):
            raise InputError(f"the key at line {key.line} is not text; is it a template to be filled in?")
        if key.value != "<<":
            members[key.value or ""] = node
            continue
        for merged in node.value if isinstance(node.value, list) else [node]:
            if isinstance(merged.value, dict):
                members |= {name: each for name, each in merged.value.items() if name not in members}
    return members


def from_toml(file: Upload) -> Draft:
    text = read_text(file)
    return _as_json(
        [_placed(tomllib.loads(text, parse_float=lambda x: x.replace("_", "")), _key_lines(text))]
    )


def from_ini(file: Upload) -> Draft:
    """Each program has its own dialect, so this takes the widest: the last of a repeated key counts."""
    text = read_text(file)
    # With this default, [DEFAULT] is a section like any other, and keys above the first section have one.
    parser = configparser.RawConfigParser(
        allow_no_value=True,
        strict=False,
        comment_prefixes=_COMMENTS,
        inline_comment_prefixes=("#", ";"),
        default_section="\n",
    )
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    lines = text.splitlines()
    # An indented setting is one of its own, and not more of the value above.
    parser.read_file(["[\0]", *(x.lstrip() if re.match(r"\s*[\w.-]+ *=(?!=)", x) else x for x in lines)])
    sections: dict[str, Any] = {
        name: {key: "true" if value is None else value.strip('"') for key, value in parser.items(name)}
        for name in parser.sections()
    }
    return _as_json([_placed(sections.pop("\0") | sections, _key_lines(text))])


def _key_lines(text: str) -> dict[str, deque[int]]:
    """The lines on which each key stands. Python's parsers of TOML and INI do not say."""
    lines = defaultdict[str, deque[int]](deque)
    for number, line in enumerate(text.splitlines(), 1):
        if not line.lstrip().startswith(_COMMENTS):
            whole = re.split(r"[=:\]]", line, maxsplit=1)[0].strip(" \t[\"'")
            for key in {whole, *map(str.strip, _KEY.findall(line))}:
                lines[key].append(number)
    return lines


def _placed(value: object, lines: dict[str, deque[int]], line: int = 1) -> Node:
    if isinstance(value, list):
        return Node(line, [_placed(each, lines, line) for each in value])
    if not isinstance(value, dict):
        return Node(line, str(value).lower() if isinstance(value, bool) else str(value))
    return Node(
        line, {k: _placed(v, lines, lines[k].popleft() if lines.get(k) else line) for k, v in value.items()}
    )


def from_xml(file: Upload) -> Draft:
    """Attributes and child elements are members, and a name that is repeated is a list."""
    parser = expat.ParserCreate()
    # For each open element: its line, its members, its own text, and where its text starts in `pieces`.
    opened, pieces = [(1, dict[str, list[Node]](), list[str](), 0)], list[str]()

    def start(tag: str, attributes: dict[str, str]) -> None:
        line = parser.CurrentLineNumber
        if len(opened) > _DEEPEST:
            raise InputError(f"at line {line} it is nested more than {_DEEPEST} deep")
        given = (pair for pair in attributes.items() if not pair[0].startswith(("xmlns", "xsi:")))
        opened.append((line, {name: [Node(line, value)] for name, value in given}, [], len(pieces)))

    def text(piece: str) -> None:
        opened[-1][2].append(piece)
        pieces.append(piece)

    def end(tag: str) -> None:
        line, members, own, first = opened.pop()
        words = " ".join("".join(pieces[first:]).split()) if "".join(own).strip() else None
        if words and len(own) < len(pieces) - first:
            members = {}  # Its elements only mark up words of a sentence.
        value = {name: nodes[0] if len(nodes) == 1 else Node(line, nodes) for name, nodes in members.items()}
        if words and value:
            value["value"] = Node(line, words)
        opened[-1][1].setdefault(tag.rpartition(":")[2], []).append(Node(line, value or words))

    parser.StartElementHandler, parser.CharacterDataHandler, parser.EndElementHandler = start, text, end
    parser.Parse(file.content, True)
    return _as_json([Node(1, {name: root for name, [root] in opened[0][1].items()})])
