"""Finds the words that only the same characters support: code, names in programs, addresses, quotations."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from rapidfuzz import fuzz, process

from natproof.evidence.layout import layout_of
from natproof.logic.proof import Passage, Span
from natproof.logic.words import find_words, words

MARKUP = re.compile(
    r"(?<!`)(?P<ticks>`++)(?P<code>[^\n]+?)(?<!`)(?P=ticks)(?!`)"
    r"|\[[^\[\]]*\]\(<?(?P<link>(?:[^\s()<>]|\([^\s()]*\))++)[^()]*\)"
)
"""A code span or a link."""

_ADDRESS = r"(?:\bhttps?://|\bwww\.)[^\s<>\"`\]()]*[\w/]|(?<![\w.+-])\w[\w.+-]*+@[\w-]++(?:\.[\w-]++)+"
_FLAG = r"(?<![^\s(\[`\"'*])(?:--[a-z][\w-]*\w|-[a-zA-Z]{1,4}(?![\w-]))"
_PATH = (
    r"(?<![\w/.])(?:(?:~|\.\.?|\$\w+)/|/(?=[a-z][\w.-]*+/\w|(?:etc|home|opt|tmp|usr|var)\b)"
    r"|(?:[A-Z]:|%\w+%)\\)[\w./\\-]*\w"
)
_FILE = (
    r"(?<![\w./-])(?:[a-z][\w/-]*+\.(?:cfg|conf|ini|json|log|py|sh|toml|txt|xml|ya?ml)"
    r"|\w[\w/-]*+\.(?:csv|docx|exe|md|pdf|pptx|xlsx|zip))\b"
)
_SITE = r"(?<![\w./@-])(?:[a-z][a-z\d-]*+\.)+(?:com|dev|edu|gov|io|net|org|uk)\b(?:/[\w/-]*\w)?"
_VARIABLE = (
    r"\$[A-Z]{2}[A-Z_]++(?!\d)"
    r"|\b(?:[A-Z][A-Z\d]*+(?:_[A-Z\d]++)+|[a-z][a-z\d]*+(?:_[a-z\d]++)+|[a-z]{3,}+(?:[A-Z][a-z]{2,}+)+)\b"
)
_LITERAL = re.compile(
    "|".join([f"(?P<address>{_ADDRESS})", _FLAG, _PATH, _FILE, _SITE, _VARIABLE, r"</?[a-z][a-z\d]*>"])
)
_SCHEME = re.compile(r"\Amailto:|\Ahttps?://")
_PLACEHOLDER = r"""["']?(?:<[\w -]+>|\{\w+\}|[A-Z][A-Z_]++(?![a-z]))"""
# A sentence may hold only the start of a quotation.
_QUOTATION = re.compile(
    r"“([^“”]+)(?:”|$)|(?<!\w)\"([^\"]+)\"|(?<!\S)\"(\w[^\"]*)$|(?<![^\s(])['‘](?!s\b)(\w.*?)(?<!\s)['’](?!\w)"
)
_TITLE = re.compile(r"\s*[A-Z]\S*(?: +(?:[A-Z\d]\S*|\S{1,3}))*\s*")
_OMISSION = re.compile(r"\[[^\]]*\]|…|\. ?\. ?\.")
# Up to so many words in quotation marks are a title or a term, which may be inflected.
_LONGEST_TERM = 2
_BEFORE_FLAG = re.compile(r"\S.*?(?=\s+-|$)")

_FREE_IN_CODE = re.compile(r"""(?<!\S)(?:#|//) .*|(["'])(?:(https?://[^\s"']*)|(?!\1).)*+\1(?!\s*:)""")
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]+`")
_CALL_REACH = 300
_KEY = re.compile(r"""[\s"'-]*([\w-]+)["']?\s*[:=][^(]*$""")
_CALL = re.compile(r"(\w+)\((?:[^()]|\([^()]*\))*$")
_NAME_IN_CODE = re.compile(rf"{_ADDRESS}|{_FLAG}|{_PATH}|(?<![\w-])[A-Za-z_][\w-]*\w")
_NAME = re.compile(r"[\w-]+")
_COMPOUND = re.compile(r"\w[-_/.]\w|[a-z][A-Z]")
_COMMAND = re.compile(
    r"\s*(?:[$>] )?(?:sudo )?(?:\w+=\S+ )*(?!(?:cd|mkdir|echo|import|from)\b)"
    r"([a-z][\w-]+) +(?=[-\w])([a-z]+(?!\S))?"
)
_TOKEN = re.compile(r"[^\s`\"'“”()\[\]{},;=*|]*[^\s`\"'“”()\[\]{},;=*|.:!?]")
# How alike two names are, from 0 to 100, if one is worth showing for the other, is meant for it, or is it.
_NEAR, _MEANT, _MISSPELT = 55, 70, 75


class Originals:
    """The evidence, as it is written and as it renders."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages

    @cached_property
    def _texts(self) -> list[str]:
        names = [f"{p.title or ''}\n{p.origin.document if p.origin else ''}" for p in self._passages]
        return [*(text for p in self._passages for text in {p.text, layout_of(p.text).text}), *names]

    @cached_property
    def _words(self) -> str:
        return " \n ".join(f" {' '.join(words(text))} " for text in self._texts)

    @cached_property
    def _code_names(self) -> set[str]:
        return {
            name for p in self._passages for code in _CODE.findall(p.text) for name in _NAME.findall(code)
        }

    def has(self, literal: str) -> bool:
        """An address may add "https://", and a command may fill in a placeholder: `--env NAME`."""
        if self._has(literal):
            return True
        if _SCHEME.match(literal):
            return self._has(_SCHEME.sub("", literal), before=r"(?<![\w./@-])")
        filled = re.fullmatch(r"(.+?) ?[ =] ?[^\s=-][^\s=]*", literal)
        return bool(filled and self._has(filled[1], after=rf" ?[ =] ?{_PLACEHOLDER}"))

    def calls(self, function: str) -> bool:
        return self._has(function, after=r"\((?!\)|\.\.\.)")

    def misspells(self, name: str) -> bool:
        """Whether it is very like a name in the evidence's code, and more than its plural."""
        found = process.extractOne(name, self._code_names, scorer=fuzz.ratio, score_cutoff=_MISSPELT)
        return bool(found and len(name) > 4 and found[0].lower().rstrip("s") != name.lower().rstrip("s"))

    def _has(self, literal: str, before: str = r"(?<![\w-])", after: str = "") -> bool:
        """As a whole name, however Markdown or JSON has escaped it, and with any spaces round a sign."""
        pieces = re.findall(r"\w+|\\+|\s+|.", literal.strip().removesuffix("()").rstrip("/") or literal)
        escaped = "".join(
            r"\s*" if piece.isspace() else r"\s*=\s*" if piece == "=" else r"\\+" if piece[0] == "\\"
            else re.escape(piece).replace("_", r"\\?_") if piece[-1].isalnum() else r"\\?" + re.escape(piece)
            for piece in pieces
        )  # fmt: skip
        if re.fullmatch(_ADDRESS, literal):
            before, after = rf"{before}(?<!\.)", rf"(?!/\w){after}"
        whole = re.compile(rf"{before if literal[0] != '<' else ''}{escaped}(?:(?<!\w)|(?![-.]?\w)){after}")
        return any(whole.search(text) for text in self._texts)

    def quotes(self, quotation: str) -> bool:
        """The same words in the same order, but for what the quotation says that it leaves out or adds."""
        parts = [words(part) for part in _OMISSION.split(quotation)]
        if sum(map(len, parts)) <= _LONGEST_TERM:
            return all(f" {word[: max(3, len(word) - 2)]}" in self._words for part in parts for word in part)
        return all(f" {' '.join(part)} " in self._words for part in parts if part)

    def nearest(self, literal: str, least: int = _NEAR) -> Span | None:
        """The stretch of the evidence, of as many names, that is most like it."""
        size = len(_TOKEN.findall(literal)) or 1
        best: tuple[float, Span | None] = (least, None)
        for number, passage in enumerate(self._passages):
            # A bare name is compared with each part of `client.fetch_all`.
            tokens = list((_NAME if _NAME.fullmatch(literal) else _TOKEN).finditer(passage.text))
            bounds = [
                (first.start(), last.end()) for first, last in zip(tokens, tokens[size - 1 :], strict=False)
            ]
            stretches = [passage.text[start:end] for start, end in bounds]
            if found := process.extractOne(literal, stretches, scorer=_likeness, score_cutoff=best[0]):
                best = (found[1], Span(*bounds[found[2]], found[0], number))
        return best[1]


originals_of = lru_cache(maxsize=1)(Originals)


def _likeness(one: str, other: str, **_: object) -> float:
    """`PIP_TIMEOUT_DEFAULT` is very like `PIP_DEFAULT_TIMEOUT`."""
    one, other = _SCHEME.sub("", one), _SCHEME.sub("", other)
    parts = (re.sub(r"[\W_]", " ", text.lower()) for text in (one, other))
    return max(fuzz.ratio(one, other), fuzz.token_sort_ratio(*parts) - 1)


def inexact(written: str, rendered: str, originals: Originals, *, quotations: bool) -> Iterator[Span]:
    """What a stretch of prose has that must be exact, and that the evidence does not have."""
    rest = written
    for mark in MARKUP.finditer(written):
        if rendered[mark.start()] == " ":
            # A command and its flags may each be from a place of their own.
            for part in _BEFORE_FLAG.finditer(written, *mark.span(mark.lastgroup or 0)):
                if any(find_words(part[0])) and not originals.has(part[0]):
                    yield Span(*part.span(), part[0])
            rest = rest[: mark.start()] + " " * len(mark[0]) + rest[mark.end() :]
    for found in _LITERAL.finditer(rest):
        shown = found["address"] or not rendered[found.start()].isspace()
        if shown and not originals.has(found[0]):
            yield Span(*found.span(), found[0])
    for found in _QUOTATION.finditer(rendered) if quotations else ():
        start, end = found.span(found.lastindex or 0)
        quoted = rendered[start:end]
        # A title is a name, which may gain or lose a small word.
        parts = [word for word in words(quoted) if len(word) > 3] if _TITLE.fullmatch(quoted) else [quoted]
        if not all(map(originals.quotes, parts)):
            yield Span(start, end, written[start:end])


def misnamed(line: str, block: str, originals: Originals) -> Iterator[Span]:
    """The names in a line of code that were meant to be the evidence's, and are not.

    Those are the flags and the subcommand of a command that the evidence has, the keywords of a function that
    it has, and names that it nearly has. Strings, comments, what is added to one of the evidence's addresses,
    and variables that the `block` sets and then uses are the example's own.
    """
    code = _FREE_IN_CODE.sub(_address_only, line)
    command, key = _COMMAND.match(code), _KEY.match(code)
    known = command if command and originals.has(command[1]) else None
    for name in _NAME_IN_CODE.finditer(code):
        bases = [name[0][: cut.start()] for cut in re.finditer(r"(?<=\w)[/?]", name[0]) if "://" in name[0]]
        if any(map(originals.has, [name[0], *bases])):
            continue
        call = re.match("=(?!=)", code[name.end() :]) and _CALL.search(code[: name.start()][-_CALL_REACH:])
        taken = (call and originals.calls(call[1])) or (
            known and (name[0].startswith("-") or name.span() == known.span(2))
        )
        misspelt = (known or (key and key.span(1) == name.span())) and originals.misspells(name[0])
        if not (taken or misspelt or _COMPOUND.search(name[0])):
            continue
        own = re.search(
            rf"(?ms)^\s*(?:def |class )?{re.escape(name[0])}(?: =|\().*\b{re.escape(name[0])}\b", block
        )
        meant = None if own else originals.nearest(name[0], _MEANT)
        if taken or (meant and (misspelt or _COMPOUND.search(meant.text))):
            yield Span(*name.span(), name[0])


def _address_only(free: re.Match[str]) -> str:
    start, end = (at - free.start() for at in free.span(2)) if free[2] else (0, 0)
    return (" " * start + free[0][start:end]).ljust(len(free[0]))
