"""Reads Markdown as blocks, with markdown-it. Plain text is Markdown with few marks.

CommonMark would take some plain text for marks, and lose it: the sign of ">5 mg", the year in "1815. Then",
the whole of "[Agent]: No." Each rule that could is tried only where its line has the usual form.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from natproof.evidence import data, delimited, html
from natproof.evidence.blocks import Block, Edit, Extent, trimmed
from natproof.evidence.inline import InlineMarks

_Rule = Callable[[StateBlock, int, int, bool], bool]

_LONGEST_HEADING = 120
_DEEPEST = 40
_GUARDS: dict[str, tuple[_Rule, str]] = {
    "blockquote": (rules_block.blockquote, r">(?!=| ?[-−$€£.]?\d++(?![.)] ))"),
    "list": (rules_block.list_block, r"[-+*]|\d{1,3}[.)][ \t]+\S"),
    "hr": (rules_block.hr, r"(?!(?:--+ +)+--)"),
    "reference": (rules_block.reference, r"\[[^\]^]+\]:\s*(?:<|#|\S*(?:/|\.[a-z]))"),
    "html_block": (rules_block.html_block, r"<(?!\?)"),
}
_INTERRUPTS = {
    "blockquote": ["paragraph", "reference", "blockquote", "list"],
    "list": ["paragraph", "reference", "blockquote"],
    "hr": ["paragraph", "reference", "blockquote", "list"],
    "html_block": ["paragraph", "reference", "blockquote"],
}
_FRONT_MATTER = re.compile(r"--- *\n\w[\w -]*:[\s\S]{0,5000}?\n---(?!\S)")
_CELL = re.compile(r"(?:\\.?|[^|\\])*+")
_CHECKBOX = re.compile(r"\[[xX]\][ \t]")
_TABLE_TAG = re.compile(r"<(/?)table\b", re.IGNORECASE)
_DELIMITED_LANGUAGES = ("csv", "tsv")


def read(text: str, document: bool) -> tuple[list[Block], list[Edit]]:
    """Every line break of `text` is a line feed."""
    return _Reader(text, document).read()


class _Reader:
    def __init__(self, text: str, document: bool) -> None:
        self._text = text
        self._line_starts = [0, *(line.end() for line in re.finditer("\n", text)), len(text) + 1]
        self._references: dict[str, Any] = {}
        self._marks = InlineMarks(text, self._references, document)
        self._edits = self._marks.edits
        self._blocks: list[Block] = []
        self._depth, self._marker = 0, ""
        self._read_until = 0
        self._tables_close = True

    def read(self) -> tuple[list[Block], list[Edit]]:
        source = self._text
        if front := _FRONT_MATTER.match(source):
            self._add(Block("code", 3, front.end() - 3))
            source = "\n" * front[0].count("\n") + source[front.end() :]
        tokens = _parser().parse(source, {"references": self._references})
        for at, token in enumerate(tokens):
            if token.type in ("list_item_open", "list_item_close"):
                self._depth += token.nesting
                self._marker = str(self._depth) if token.nesting > 0 else ""
            elif token.map and not token.nesting and self._line(token.map[0]).start >= self._read_until:
                self._leaf(token, tokens[at - 1], *token.map)
        return self._blocks, self._edits

    def _leaf(self, token: Token, opener: Token, first: int, last: int) -> None:
        if token.type == "inline" and opener.markup.startswith("#"):
            line = self._line(first)
            start = self._text.find(token.content, self._text.index("#", line.start) + len(opener.markup))
            self._prose([Extent(start, start + len(token.content))], int(opener.tag[1]))
        elif token.type == "inline":
            # Prose above a line of dashes is no heading, whatever CommonMark says: it has claims to check.
            heads = opener.type == "heading_open" and not token.content.endswith(".")
            self._prose(self._lines(token, first), int(opener.tag[1]) if heads else 0)
        elif token.type == "code_block":
            # Plain text is indented far more often than code is.
            self._prose(self._lines(token, first))
        elif token.type == "fence":
            self._code(self._lines(token, first + 1), token.info.strip().lower())
        elif token.type == "table":
            self._table([self._ending(number, row) for number, row in token.meta["rows"]])
        elif token.type == "html_block":
            self._html(self._lines(token, first))

    def _line(self, number: int) -> Extent:
        return Extent(self._line_starts[number], self._line_starts[number + 1] - 1)

    def _ending(self, number: int, content: str) -> Extent:
        """Where a line's content is: after the marks of its quotations and lists."""
        start, end = self._line(number)
        end = start + len(self._text[start:end].rstrip())
        return Extent(end - len(content.strip()), end)

    def _lines(self, token: Token, first: int) -> list[Extent]:
        contents = token.content.removesuffix("\n").split("\n") if token.content else []
        lines = [self._ending(number, content) for number, content in enumerate(contents, first)]
        for number, line in enumerate(lines[1:], first + 1):
            if self._text[self._line_starts[number] : line.start].strip():
                self._edits.append(Edit(self._line_starts[number], line.start))
        return lines

    def _add(self, block: Block) -> None:
        block.depth += self._depth
        if block.marker:
            block.marker = str(block.depth)
        block.marker, self._marker = block.marker or self._marker, ""
        self._blocks.append(block)

    def _prose(self, lines: list[Extent], level: int = 0) -> None:
        start, end = lines[0].start, lines[-1].end
        if not level and (found := data.find(self._text, start, end)):
            block, edits = found
            if self._text[start : block.start].strip():
                self._paragraph(start, block.start, 0)
            self._add(block)
            self._edits += edits
            self._read_until = block.end
            start, end = block.end, max(end, self._text.find("\n", block.end))
        elif self._marker and (box := _CHECKBOX.match(self._text, start, end)):
            start = box.end()
        if start < end:
            self._paragraph(start, end, level if end - start <= _LONGEST_HEADING else 0)

    def _paragraph(self, start: int, end: int, level: int) -> None:
        self._marks.read(self._text[start:end], start)
        self._add(Block("heading" if level else "paragraph", start, end, level))

    def _code(self, lines: list[Extent], language: str) -> None:
        if not lines:
            return
        start, end = lines[0].start, lines[-1].end
        found = data.read(self._text, start, end)
        if not found and language in _DELIMITED_LANGUAGES:
            found = delimited.read(self._text, start, end)
        self._add(found[0] if found else Block("code", start, end))
        self._edits += found[1] if found else ()

    def _table(self, lines: list[Extent]) -> None:
        rows = [self._cells(*line) for line in lines]
        self._add(Block("table", lines[0].start, lines[-1].end, rows=rows))

    def _cells(self, start: int, end: int) -> list[Extent]:
        cells, at = [], start + self._text.startswith("|", start)
        while at < end and (cell := _CELL.match(self._text, at, end)):
            self._marks.read(cell[0], at)
            cells.append(Extent(*cell.span()))
            at = cell.end() + 1
        return cells

    def _html(self, lines: list[Extent]) -> None:
        start, end = lines[0].start, lines[-1].end
        opens = [not tag[1] for tag in _TABLE_TAG.finditer(self._text, start, end)]
        if opens and opens[-1] and self._tables_close:
            # A blank line ends a block of HTML, but not its table.
            close = _TABLE_TAG.search(self._text, end)
            self._tables_close = close is not None
            end = self._text.find(">", close.end()) + 1 or end if close and close[1] else end
        if not opens and not html.has_blocks(self._text, start, end):
            self._paragraph(*trimmed(self._text, start, end), 0)
            return
        blocks, edits = html.read(self._text, start, end)
        for block in blocks:
            self._add(block)
        self._edits += edits
        self._read_until = end


def guard_plain_text(parser: MarkdownIt) -> None:
    """Keep a parser from taking plain text for marks."""
    for name, (rule, form) in _GUARDS.items():
        parser.block.ruler.at(name, _guarded(rule, re.compile(form)), {"alt": _INTERRUPTS.get(name, [])})


def _guarded(rule: _Rule, form: re.Pattern[str]) -> _Rule:
    def guarded(state: StateBlock, line: int, last: int, silent: bool) -> bool:
        usual = form.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
        # Past its own limit on nesting, markdown-it drops the rest of the text.
        return usual is not None and state.level < _DEEPEST and rule(state, line, last, silent)

    return guarded


def _table(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """markdown-it finds the table. Its three tokens for each cell have no offsets, so they are not made."""
    found = rules_block.table(state, first, last, True)
    if silent or not found:
        return found
    rows = []
    for number in range(first, last):
        row = state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]
        if number > first + 1 and ("|" not in row or state.sCount[number] < state.blkIndent):
            break
        rows.append((number, row))
    state.line = first + len(rows)
    token = state.push("table", "table", 0)
    token.map, token.meta = [first, state.line], {"rows": [rows[0], *rows[2:]]}
    return True


def _fence(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A fence that is left open ends at a blank line, where CommonMark takes all the rest for code."""
    found = rules_block.fence(state, first, last, silent)
    if found and not silent:
        blank = next((line for line in range(first + 2, state.line) if state.isEmpty(line)), state.line)
        closed = state.src[state.bMarks[state.line - 1] : state.eMarks[state.line - 1]].strip("> \t")
        if state.line == first + 1 or closed.strip(state.tokens[-1].markup[0]) or not closed:
            state.tokens.pop()
            return rules_block.fence(state, first, blank, silent)
    return found


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * _DEEPEST}).enable("table")
    parser.core.ruler.enableOnly(["block"])
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.at("fence", _fence, {"alt": _INTERRUPTS["hr"]})
    guard_plain_text(parser)
    parser.parse("a\nb")  # Compiles the rule chains before any thread can race to.
    return parser
