"""Finds structure that plain text has and Markdown does not: "(a)" and "•" lists, and delimited tables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from natproof.evidence import delimited
from natproof.evidence.blocks import Block, Edit

_COUNTER = r"\d{1,2}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}"
_MARKER = re.compile(
    rf"[ \t]*+(?:(?P<bullet>[•‣◦▪●○■·]|[-*–](?= (?!\d)))\s*"
    rf"|(?P<counter>\((?:{_COUNTER})\)|(?:{_COUNTER})\)|(?:\d{{1,2}}|[a-z]|[ivx]{{2,5}})\.)[ \t]+"
    r"|(?P<section>\d{1,2}(?:\.\d{1,2})+)\.?[ \t]+(?=[A-Z][a-z]{2}))(?=\S)"
)
_BRACKETED = re.compile(rf"(?P<stop>:|[;,](?: \w{{1,6}})?)[ \t]+(?P<counter>\((?:{_COUNTER})\))[ \t]+(?=\S)")
# "…; or" comes before an item. "within thirty" before "(30) days" does not.
_CLAUSE_END = re.compile(r"(?:[:;.,—–-][\"”’)]?|[;,] \w{1,6})$")
_LINE = re.compile(r"[^\n]+")
# Hard wrapping fills its lines to about this length.
_WRAPPED = range(45, 100)
_TITLE_LINES = 3


def refine(text: str, written: str, blocks: Iterable[Block], edits: list[Edit]) -> Iterator[Block]:
    """Cut paragraphs, which are rendered already, into their lists and tables."""
    counters = _Counters()
    for block in blocks:
        if block.kind != "paragraph":
            yield block
        elif found := _table_in(text, written, block):
            table, quotes = found
            edits += quotes
            if text[block.start : table.start].strip("+-= \n"):
                yield replace(block, end=table.start)
            yield replace(table, depth=block.depth)
        else:
            for piece in _items(text, block, counters):
                yield from _inline_items(text, piece, counters)


def _table_in(text: str, written: str, block: Block) -> tuple[Block, list[Edit]] | None:
    start = block.start
    for _ in range(_TITLE_LINES):
        if found := delimited.read(text, start, block.end):
            return found
        # In the rendered text, marks leave gaps too.
        if aligned := delimited.read_aligned(written, start, block.end):
            return aligned, []
        if not (start := text.find("\n", start, block.end) + 1):
            break
    return None


class _Counters:
    """Gives the markers of one list one name: "(b)" and "(c)" are both "(a)", and "(iv)" is "(i)"."""

    def __init__(self) -> None:
        self._letter = ""

    def style(self, counter: str) -> str:
        count = counter.strip("().")
        if count.isdigit():
            return counter.replace(count, "1")
        follows = len(count) == 1 and self._letter == chr(ord(count) - 1)
        first = "i" if not count.lower().strip("ivx") and not follows else "a"
        if first == "a":
            self._letter = count
        return counter.replace(count, first.upper() if count.isupper() else first)


def _items(text: str, block: Block, counters: _Counters) -> Iterator[Block]:
    piece, above = block, ""
    for match in _LINE.finditer(text, block.start, block.end):
        line, start = match[0].strip(), match.start()
        marker = _MARKER.match(text, start, match.end())
        if marker and _opens_item(marker, above, bool(piece.marker)):
            style = marker["bullet"] or (
                counters.style(marker["counter"])
                if marker["counter"]
                else "1" + ".1" * marker["section"].count(".")
            )
            # In "- (a) dogs", the list is Markdown's.
            following = replace(block, start=marker.end(), marker=style if above else block.marker or style)
        elif piece.marker and above and match[0][0].isupper() and _ends_item(above, line):
            following = replace(block, start=start, marker="", depth=0)
        else:
            above = line
            continue
        if above:
            yield replace(piece, end=start)
        piece, above = following, line
    yield piece


def _opens_item(marker: re.Match[str], above: str, in_list: bool) -> bool:
    """A wrapped line may begin as an item does: "She died aged" over "12. Nobody knew"."""
    if marker["bullet"] or not above or _CLAUSE_END.search(above[-12:]):
        return True
    first = marker["section"] or marker["counter"].strip("().") in "1aAiI"
    return len(above) not in _WRAPPED and (in_list or bool(first))


def _ends_item(above: str, line: str) -> bool:
    """Whether a line that is not indented is the text after a list, and not the rest of its last item."""
    if above.endswith((",", ":")):
        return False
    if len(above) in _WRAPPED:
        return line.endswith(":") and (above.endswith(".") or len(line) < _WRAPPED.start)
    return True


def _inline_items(text: str, block: Block, counters: _Counters) -> Iterator[Block]:
    """Cut "shall not: (a) copy it; or (b) sell it" after its colon and before each later counter."""
    piece, styles = block, {block.marker}
    for marker in _BRACKETED.finditer(text, block.start, block.end):
        if marker["stop"] != ":" and piece is block:
            continue
        style = counters.style(marker["counter"])
        if marker["stop"] == ":" or style in styles:
            styles.add(style)
            yield replace(piece, end=marker.end("stop"))
            piece = replace(block, start=marker.end(), marker=style)
    yield piece
