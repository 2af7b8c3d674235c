"""Finds the marks inside a Markdown paragraph or cell: emphasis, links, escapes, tags and struck-out text.

markdown-it gives no offsets inside a paragraph, so its inline rules are wrapped to note where they match.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from natproof.evidence.blocks import JOIN, Edit, raised
from natproof.evidence.html import KNOWN_TAGS, hides

_Rule = Callable[[StateInline, bool], bool]
_RULES: dict[str, _Rule] = {
    "escape": rules_inline.escape,
    "backticks": rules_inline.backtick,
    "strikethrough": rules_inline.strikethrough.tokenize,
    "emphasis": rules_inline.emphasis.tokenize,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "autolink": rules_inline.autolink,
    "html_inline": rules_inline.html_inline,
    "entity": rules_inline.entity,
}
_ANY_MARK = re.compile(r"[*_`\\\[]|~~|<[a-zA-Z/!]|&#?\w+;")
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*)(?=[\s/>])")
_LONE_TAG = re.compile(r"(?:(?<=\w )|^(?=\S+ [a-z]))</?[a-z]+\d?>(?:(?P<named> (?:tag|element)s?\b)|[ .,])")
_SHIFTED = re.compile(r"<(sub|sup)>([\w,–−-]{1,20})</\1>")
# `` and '' are quotation marks in tokenised text, and two of the first do not enclose code.
_TEX_QUOTE = re.compile(r"`+[^`]*'")
_NUMBERS = r"\d{1,3}(?:, ?\d{1,3}){0,9}\]"
_FOOTNOTE = r"\[\^\w{1,20}\]:?"
_CITATION = re.compile(rf"{_FOOTNOTE}|\[(?<!\w\[){_NUMBERS}")
_CITATION_AFTER_STOP = re.compile(
    rf"{_FOOTNOTE}|\[(?:(?<=[.,;!?]\[)|(?<=[.!?] \[)){_NUMBERS}(?:\[{_NUMBERS}){{0,9}}"
)


class InlineMarks:
    """Collects the edits for one text's paragraphs and cells, which are given in order.

    Outside a `document`, "[1, 2]" is as likely to be what the sentence is about, unless it follows a stop.
    """

    def __init__(self, text: str, references: dict[str, Any], document: bool) -> None:
        self.edits: list[Edit] = []
        self._text = text
        self._environment = {"references": references, "marks": self}
        self._citation = _CITATION if document else _CITATION_AFTER_STOP
        self._unclosed: set[str] = set()
        self._hidden_until = 0
        self._source, self._offset = "", 0
        self._delimiters: list[tuple[Token, int, int]] = []

    def read(self, source: str, offset: int) -> None:
        if not _ANY_MARK.search(source):
            return
        self._source, self._offset, self._delimiters = source, offset, []
        parser = _parser()
        parser.inline.parse(source, parser, self._environment, [])
        self._pair_delimiters()
        for citation in self._citation.finditer(source):
            self._edit(*citation.span())

    def note(self, rule: str, state: StateInline, start: int, matched: bool) -> None:
        """Called after a rule was tried at `start`."""
        if state.src is not self._source:
            return  # An image's description is parsed on its own.
        if rule == "html_inline" and state.src.startswith("<!--", start):
            self._hide(start, "-->")
        if not matched:
            return
        end, written = state.pos, state.src[start : state.pos]
        if rule in ("emphasis", "strikethrough"):
            width = 1 if rule == "emphasis" else 2
            for back in range(1, len(written) // width + 1):
                self._delimiters.append((state.tokens[-back], end - back * width, end - (back - 1) * width))
        elif rule == "image":
            self._edit(start, end)
        elif rule == "link":
            self._edit(start, start + 1)
            self._edit(state.md.helpers.parseLinkLabel(state, start), end)
        elif rule == "html_inline":
            self._tag(written, start)
        elif rule == "autolink" or (rule == "backticks" and written.strip("`")):
            if not (_TEX_QUOTE.match(written) and written.endswith((" `", " ``"))):
                width = len(written) - len(written.lstrip("`")) or 1
                self._edit(start, start + width)
                self._edit(end - width, end)
        elif rule != "backticks" and (rendered := state.tokens[-1].content) != written:
            self._edit(start, end, rendered.strip(), JOIN if rendered.strip() else " ")

    def _edit(self, start: int, end: int, text: str = "", padding: str = " ") -> None:
        self.edits.append(Edit(self._offset + start, self._offset + end, text, padding))

    def _tag(self, written: str, start: int) -> None:
        """A tag that HTML does not have, as in "List<String>", is text. So is one that stands as a word."""
        tag = _TAG.match(written)
        if tag and (name := tag[2].lower()) in KNOWN_TAGS and not self._is_word(name, start):
            if shifted := _SHIFTED.match(self._source, start):
                before = self._source[max(0, start - 4) : start]
                after = self._source[shifted.end() : shifted.end() + 1]
                shown = raised(before, shifted[2], after) if name == "sup" else shifted[2]
                self._edit(start, shifted.end(2), shown, JOIN if shown else " ")
            self._edit(start, start + len(written))
            if not tag[1] and hides(written):
                self._hide(start, f"</{name}>")

    def _is_word(self, name: str, start: int) -> bool:
        """As in "The <b> tag": it stands apart and nothing closes it, or the two stand together."""
        if not (alone := _LONE_TAG.match(self._source, start)):
            return False
        if alone["named"] or re.search(rf"<{name}>(?: and |\W*)</{name}>", self._source):
            return True
        return name != "br" and not (f"</{name}>" in self._text and re.search(rf"<{name}\b", self._text))

    def _hide(self, start: int, closer: str) -> None:
        """Up to the closer, in whichever paragraph that is."""
        start += self._offset
        if closer in self._unclosed or start < self._hidden_until:
            return
        if close := re.compile(closer, re.IGNORECASE).search(self._text, start):
            self._hidden_until = close.end()
            self.edits.append(Edit(start, close.end()))
        else:
            self._unclosed.add(closer)

    def _pair_delimiters(self) -> None:
        """The parser has emptied the delimiters that it paired."""
        opened: list[tuple[int, int]] = []
        for token, start, end in sorted(self._delimiters, key=lambda delimiter: delimiter[1]):
            if token.tag == "strong":
                start, end = (start - 1, end) if token.nesting > 0 else (start, end + 1)
            if token.nesting > 0:
                opened.append((start, end))
            elif token.nesting < 0 and opened:
                opener = opened.pop()
                if token.tag == "s":
                    self._edit(opener[0], end)
                else:
                    self._emphasis(opener, (start, end))

    def _emphasis(self, *pair: tuple[int, int]) -> None:
        """The stars of "2*3*4" are arithmetic, and "un**safe**" is one word."""
        beside = [self._source[start - 1 : start] + self._source[end : end + 1] for start, end in pair]
        inside = [len(two) == 2 and two.isalnum() for two in beside]
        for (start, end), two, within in zip(pair, beside, inside, strict=True):
            if within and not (two.isalpha() and end - start == 2):
                return
        for (start, end), within in zip(pair, inside, strict=True):
            self._edit(start, end, "", JOIN if within else " ")


def _noting(name: str, rule: _Rule) -> _Rule:
    def noted(state: StateInline, silent: bool) -> bool:
        start = state.pos
        matched = rule(state, silent)
        if not silent and (matched or name == "html_inline"):
            state.env["marks"].note(name, state, start, matched)
        return matched

    return noted


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("strikethrough").disable("fragments_join")
    for name, rule in _RULES.items():
        parser.inline.ruler.at(name, _noting(name, rule))
    parser.parseInline("")  # Compiles the rule chain before any thread can race to.
    return parser
