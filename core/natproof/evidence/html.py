"""Reads HTML in place as blocks: headings, paragraphs, list items and tables."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser
from typing import NamedTuple

from natproof.evidence.blocks import JOIN, Block, Edit, Extent, raised
from natproof.files.heads import count_heads

Attributes = dict[str, str | None]


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HIDDEN_TAGS = _names("del s strike script style template noscript svg iframe datalist annotation")
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_LISTS = _names("ul ol dl menu")
_BLOCK_TAGS = (_HEADINGS | _LISTS) | _names(
    """address article aside blockquote body button caption center dd details div dt fieldset figcaption
    figure footer form head header hr html legend li main nav p pre section summary table tbody
    td tfoot th thead title tr"""
)
_INLINE_TAGS = _names(
    "a abbr b bdi big cite data code em font i ins kbd mark q samp small span strong time tt u var wbr"
)
_VOID_TAGS = _names("area base br col embed hr img input link meta source track wbr")
_SHIFTING_TAGS = _names("sub sup")
KNOWN_TAGS = (
    _HIDDEN_TAGS | _BLOCK_TAGS | _INLINE_TAGS | _SHIFTING_TAGS | _names("br img option select textarea")
)
# A start tag ends these elements, if one is the innermost that is open.
_IMPLIED_ENDS = {
    "li": ("li",),
    "dt": ("dt", "dd"),
    "dd": ("dt", "dd"),
    "option": ("option",),
    "td": ("td", "th"),
    "th": ("td", "th"),
}
_IMPLIED_ENDS["tr"] = ("td", "th", "tr")
_HIDING_STYLE = re.compile(
    r"""display:none | visibility:(?:hidden|collapse) | line-through | (?<![\w-])color:transparent
    | (?<![\w-])opacity:0(?![.\d]*[1-9]) | (?:left|top|indent):-\d{3} | clip:rect\([01] | scale\(0\)
    | ^(?=.*overflow(?:-y)?:hidden) .*(?<![\w-])(?:max-)?(?:height|width):0(?![.\d]*[1-9])""",
    re.VERBOSE,
)
_FONT_SIZE = re.compile(r"font-size:(0(?![.\d]*[1-9]))?")
_ALIGNMENT = re.compile(r"vertical-align:(sup|sub)")
_SHEET_PART = re.compile(r"([^{}]*+)([{}]|\Z)")
_SHEET_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_VALUE = re.compile(r"""\svalue\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_AFTER_TAGS = re.compile(r"(?:</?\w{1,8}>){0,4}([^<]{0,8})")
_UNSHOWN_INPUTS = _names("hidden password submit reset button image file color range")
# The end of one text and the start of the next, which tags cut out of one word or one number.
_ONE_WORD = re.compile(r"[^\W\d]\0[^\W\d]|(?:\d[.,/:]?|[-−])\0\d|\d\0[.,/:](?:\d|$)")
_BLOCK_TAG = re.compile(rf"<(?:{'|'.join(sorted(_BLOCK_TAGS))})[\s>]", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_WIDEST_SPAN = 100
_DEEPEST = 200


def hides(start_tag: str) -> bool:
    """Whether what follows a start tag is not shown."""
    return not read(start_tag + "x", 0, len(start_tag) + 1)[0]


def _hides(tag: str, given: Attributes, style: str) -> bool:
    is_unchosen = tag == "option" and "selected" not in given
    is_closed = tag == "dialog" and "open" not in given
    is_hidden = tag in _HIDDEN_TAGS or "hidden" in given or _HIDING_STYLE.search(style) is not None
    return is_hidden or is_unchosen or is_closed


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """A style sheet's selectors, each with its style. Rules that depend on the medium are passed over."""
    opened: list[str] = []
    for text, brace in _SHEET_PART.findall(_SHEET_COMMENT.sub("", sheet)):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened and (selectors := opened.pop()) and not opened:
            yield from ((selector.strip(), text) for selector in selectors.split(","))


def has_blocks(text: str, start: int, end: int) -> bool:
    return _BLOCK_TAG.search(text, start, end) is not None


def read(text: str, start: int, end: int) -> tuple[list[Block], list[Edit]]:
    reader = _Reader(text[start:end], start)
    reader.feed(text[start:end])
    reader.close()
    return reader.blocks, reader.edits


@dataclass(slots=True)
class _Cell:
    columns: int
    rows: int
    heads: bool
    extent: Extent | None = None


@dataclass(slots=True)
class _Table:
    """`blocks` are its content as prose, which is how a table that only lays out the page is read."""

    rows: list[list[_Cell]] = field(default_factory=list)
    cell: _Cell | None = None
    blocks: list[Block] = field(default_factory=list)
    is_layout: bool = False


class _Look(NamedTuple):
    """What an element's text inherits. `shift` is "sup" or "sub"."""

    shift: str = ""
    has_no_size: bool = False


class _Reader(HTMLParser):
    def __init__(self, source: str, offset: int) -> None:
        super().__init__(convert_charrefs=True)
        self.blocks: list[Block] = []
        self.edits: list[Edit] = []
        self._source, self._offset = source, offset
        self._line_starts = [0, *(line.end() for line in re.finditer("\n", source))]
        self._open: list[str] = []
        self._looks = [_Look()]
        self._sheet: dict[str, str] = {}
        self._hidden_from: int | None = None
        self._tables: list[_Table] = []
        self._block: Block | None = None
        self._marker = ""
        self._text_from: int | None = None
        self._shown_until, self._tail = 0, ""
        self._joins = self._breaks = False

    def handle_data(self, data: str) -> None:
        if self._open[-1:] == ["style"]:
            for selector, style in _rules(data):
                self._sheet[selector] = f"{self._sheet.get(selector, '')};{style}"
        elif self._text_from is None and self._hidden_from is None and not self._looks[-1].has_no_size:
            self._text_from = self._position()

    def handle_comment(self, data: str) -> None:
        self._end_text(self._position())

    def handle_decl(self, decl: str) -> None:
        self.handle_comment(decl)

    handle_pi = unknown_decl = handle_comment

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._end_text(self._position())
        while self._open and (
            self._open[-1] in _IMPLIED_ENDS.get(tag, ()) or (self._open[-1] == "p" and tag in _BLOCK_TAGS)
        ):
            self._pop()
        self._boundary(tag)
        given = dict(attrs)
        style = self._style(tag, given)
        if (tag == "input" or "aria-checked" in given) and self._hidden_from is None:
            self._input(given, _hides(tag, given, style))
        if tag in _VOID_TAGS or len(self._open) >= _DEEPEST:
            return
        if tag == "table":
            self._tables.append(_Table())
        elif tag == "li" or tag == "dd":
            self._marker = tag
        elif self._tables and self._hidden_from is None:
            self._table_part(self._tables[-1], tag, given)
        if self._tables and (tag in _HEADINGS or tag == "table"):
            for table in self._tables[: -1 if tag == "table" else None]:
                table.is_layout = True
        if _hides(tag, given, style) and self._hidden_from is None:
            self._hidden_from = len(self._open)
        self._open.append(tag)
        outer, size, aligned = self._looks[-1], _FONT_SIZE.findall(style), _ALIGNMENT.search(style)
        shift = tag if tag in _SHIFTING_TAGS else aligned[1] if aligned else outer.shift
        self._looks.append(_Look(shift, bool(size[-1]) if size else outer.has_no_size))
        self._joins = self._joins and shift == outer.shift

    def _style(self, tag: str, given: Attributes) -> str:
        """Its own style after that of the page's rules for its id and classes, with no spaces."""
        names = [f"#{given.get('id')}", *(f".{name}" for name in (given.get("class") or "").split())]
        styles = [self._sheet.get(prefix + name, "") for name in names for prefix in ("", tag)]
        written = "".join(";".join([*styles, given.get("style") or ""]).lower().split())
        last = dict(declaration.partition(":")[::2] for declaration in written.split(";") if declaration)
        return ";".join(map(":".join, last.items()))

    def _input(self, given: Attributes, is_hidden: bool) -> None:
        """A box reads as its sign, even where the page draws another over it, and a field as its value."""
        start, written = self._position(), self.get_starttag_text() or ""
        kind = (given.get("type") or "").lower()
        if kind in ("checkbox", "radio") or "aria-checked" in given:
            is_ticked = "checked" in given or given.get("aria-checked") == "true"
            self._show(start, start + len(written), " ☒ " if is_ticked else " ☐ ")
        elif kind not in _UNSHOWN_INPUTS and not is_hidden and (value := _VALUE.search(written)):
            self._show(start + value.start(value.lastindex or 0), start + value.end(value.lastindex or 0))
        self._joins = False

    def handle_endtag(self, tag: str) -> None:
        self._end_text(self._position())
        while tag in self._open and self._pop() != tag:
            pass
        # MathML marks neither a power nor a fraction's bar: each comes after its element's first child.
        if self._open[-1:] == ["msup"]:
            self._looks[-1] = self._looks[-1]._replace(shift="sup")
        elif self._open[-1:] == ["mfrac"] and not self._looks[-1].shift and self._hidden_from is None:
            self._show(self._position(), self._position() + len(f"</{tag}>"), "/")
            self._looks[-1] = self._looks[-1]._replace(shift="sub")

    def close(self) -> None:
        super().close()
        self._end_text(len(self._source))
        while self._open:
            self._pop()
        self.edits.append(Edit(self._offset + self._shown_until, self._offset + len(self._source)))

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _written(self, cell: Extent) -> str:
        return unescape(self._source[cell.start - self._offset : cell.end - self._offset])

    def _boundary(self, tag: str) -> None:
        self._joins = self._joins and tag in _INLINE_TAGS
        self._breaks = self._breaks or tag == "br" or tag in _BLOCK_TAGS
        if tag in _BLOCK_TAGS:
            self._block = None

    def _pop(self) -> str:
        tag = self._open.pop()
        self._looks.pop()
        self._boundary(tag)
        if self._hidden_from == len(self._open):
            self._hidden_from = None
        if tag == "table":
            table = self._tables.pop()
            (self._tables[-1].blocks if self._tables else self.blocks).extend(
                _blocks_of(table, self._written)
            )
        elif tag in ("td", "th") and self._tables:
            self._tables[-1].cell = None
        return tag

    def _table_part(self, table: _Table, tag: str, given: Attributes) -> None:
        if tag == "tr" or (tag in ("td", "th") and not table.rows):
            table.rows.append([])
        if tag in ("td", "th"):
            heads = tag == "th" or "thead" in self._open[-2:]
            table.cell = _Cell(_span(given.get("colspan")), _span(given.get("rowspan")), heads)
            table.rows[-1].append(table.cell)

    def _end_text(self, end: int) -> None:
        start, self._text_from = self._text_from, None
        if start is not None:
            self._show(start, end)

    def _show(self, start: int, end: int, sign: str = "") -> None:
        text, offset, shift = self._source[start:end], self._offset, self._looks[-1].shift
        until = self._shown_until
        plain = shown = sign or unescape(text)
        if shift == "sup":
            after = _AFTER_TAGS.match(self._source, end)
            # A raised link is the mark of a note, and no power.
            shown = raised(
                self._tail * ("a" not in self._open[-3:]), plain, unescape(after[1]) if after else ""
            )
        is_shifted = bool(shift and shown[:1].strip() and not self._breaks)
        joins = is_shifted or (
            self._joins and _ONE_WORD.search(f"{self._tail[-2:]}\0{shown[:2]}") is not None
        )
        joins = joins or (shown[:1] in "/⁄" and self._tail[-1:].isdigit() and not self._breaks)
        gap, self._breaks = "\n" * self._breaks, False
        self._shown_until, self._joins, self._tail = end, not shift, (self._tail * joins + shown)[-4:]
        if sign or shown != plain:
            # A superscript may read longer than it is written; its tag has room.
            start, text = max(until, min(start, end - len(shown))), ""
            self.edits.append(
                Edit(offset + start, offset + end, shown, JOIN if is_shifted or sign == "/" else " ")
            )
        self.edits.append(Edit(offset + until, offset + start, gap, JOIN if joins else " "))
        start, end = offset + start, offset + end
        if "pre" not in self._open and "textarea" not in self._open:
            self.edits += (Edit(start + line.start(), start + line.end()) for line in re.finditer("\n", text))
        for entity in _ENTITY.finditer(text):
            if (rendered := unescape(entity[0]).strip()) != entity[0]:
                padding = JOIN if rendered else " "
                self.edits.append(Edit(start + entity.start(), start + entity.end(), rendered, padding))
        if shown.strip():
            self._extend(start, end)

    def _extend(self, start: int, end: int) -> None:
        table = self._tables[-1] if self._tables else None
        if self._block is None:
            self._block = self._new_block(start)
            in_caption = table and "caption" in self._open
            (table.blocks if table and not in_caption else self.blocks).append(self._block)
        self._block.end = end
        if table and table.cell:
            table.cell.extent = Extent(table.cell.extent.start if table.cell.extent else start, end)

    def _new_block(self, start: int) -> Block:
        depth = self._open.count("li") + self._open.count("dd")
        marker, self._marker = str(depth) if self._marker and depth else "", ""
        if heading := next((tag for tag in self._open if tag in _HEADINGS or tag == "title"), None):
            return Block("heading", start, start, level=1 if heading == "title" else int(heading[1]))
        return Block("code" if "pre" in self._open else "paragraph", start, start, 0, depth, marker)


def _span(given: str | None) -> int:
    return min(max(int(given[:4]), 1), _WIDEST_SPAN) if given and given.isdecimal() else 1


def _blocks_of(table: _Table, written: Callable[[Extent], str]) -> list[Block]:
    rows = [row for row in table.rows if row]
    if table.is_layout or not table.blocks or len(rows) < 2:
        return table.blocks
    start, end = table.blocks[0].start, table.blocks[-1].end
    grid: list[list[Extent]] = []
    above: dict[int, tuple[Extent, int]] = {}
    for number, row in enumerate(rows):
        placed = {at: extent for at, (extent, until) in above.items() if until > number}
        column = 0
        for cell in row:
            for _ in range(cell.columns if column < _WIDEST_SPAN else 1):
                while column in placed:
                    column += 1
                placed[column] = cell.extent or Extent(start, start)
                if cell.rows > 1 and column < _WIDEST_SPAN:
                    above[column] = placed[column], number + cell.rows
        grid.append([placed.get(at, Extent(start, start)) for at in range(max(placed) + 1)])
    head_rows = next((at for at, row in enumerate(rows) if not all(c.heads or not c.extent for c in row)), 1)
    if not head_rows and not (rows[0][0].heads and len(grid[0]) == 2):
        head_rows = count_heads(list(map(written, row)) for row in grid)
    return [Block("table", start, end, rows=grid, head_rows=head_rows)]
