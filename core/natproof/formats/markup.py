"""ProoFVer's markup for a proof: `{ claim span } [ evidence span ] op`, step after step."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from natproof.formats.printable import printable
from natproof.logic.checker import ProofError
from natproof.logic.natop import NatOp
from natproof.logic.proof import Field, Mutation, Passage, Span
from natproof.logic.words import find_words, splits_word

_PREFIX = re.compile(r"\s*(?:([^\t{]*)\t)?\s*\^?")
# Possessive, so that an unclosed bracket fails at once.
_STEP = re.compile(r"\s*+\{((?:\\.|[^\\}])*+)\}\s*+\[((?:\\.|[^\\\]])*+)\]\s*+([^\s{]*+)", re.DOTALL)
_ESCAPED = re.compile(r"\\(?:([\\{}\[\]])|x[0-9a-f]{2}|u[0-9a-f]{4})")
_INSERTION, _DELETION = "INS", "DEL"


class Marked(NamedTuple):
    """A step as markup has it: words without offsets, and `None` for a missing side."""

    claim: str | None
    evidence: str | None
    op: NatOp


def write_markup(mutations: Iterable[Mutation]) -> str:
    return " ".join(
        f"{{ {_escape(m.claim, _INSERTION)} }} [ {_escape(m.evidence, _DELETION)} ] {m.op.value}"
        for m in mutations
    )


def split_prefix(line: str) -> tuple[str | None, str]:
    """The id, if the line starts `ID<TAB>^` as published files' do, and the markup."""
    prefix = _PREFIX.match(line)
    assert prefix  # Every part of it is optional.
    return prefix[1] or None, line[prefix.end() :].strip()


def parse_markup(markup: str) -> list[Marked]:
    """The steps, not yet matched to any text. Raises `ProofError`."""
    _, markup = split_prefix(markup)
    steps: list[Marked] = []
    at = 0
    while at < len(markup):
        where = f"step {len(steps) + 1}"
        step = _STEP.match(markup, at)
        if not step:
            raise ProofError(
                f"{where}: expected {{ claim }} [ evidence ] op, not {markup[at:].strip()[:60]!r}"
            )
        if step[3] not in set(NatOp):
            raise ProofError(f"{where}: unknown operator {step[3]!r}; the operators are {' '.join(NatOp)}")
        steps.append(Marked(_unescape(step[1], _INSERTION), _unescape(step[2], _DELETION), NatOp(step[3])))
        at = step.end()
    return steps


def read_markup(markup: str, claim: str, evidence: Sequence[Passage]) -> list[Mutation]:
    """Mutations for the checker. Raises `ProofError` if the markup is broken or a span is not in its text.

    A claim span is the first match after the one before; an evidence span is the first match in any passage.
    """
    claimed = _Text(claim)
    citable = [_Text(passage.text, at, "text") for at, passage in enumerate(evidence)]
    citable += [_Text(passage.title, at, "title") for at, passage in enumerate(evidence) if passage.title]
    mutations, covered = [], 0
    for number, step in enumerate(parse_markup(markup), 1):
        mine = cited = None
        if step.claim is not None:
            found = filter(
                None, [claimed.exactly(step.claim, covered), claimed.by_words(step.claim, covered)]
            )
            mine = min(found, key=lambda span: span.start, default=None)
            if mine is None:
                place = "the rest of the claim" if covered else "the claim"
                raise ProofError(f"step {number}: claim span {step.claim!r} is not in {place}")
            covered = mine.end
        if step.evidence is not None:
            spans = (
                find(text, step.evidence, 0) for find in (_Text.exactly, _Text.by_words) for text in citable
            )
            cited = next(filter(None, spans), None)
            if cited is None:
                raise ProofError(f"step {number}: {step.evidence!r} is not one span of the evidence")
        mutations.append(Mutation(mine, cited, step.op, "markup"))
    return mutations


def _escape(span: Span | None, missing: str) -> str:
    if span is None:
        return missing
    text = re.sub(r"[\\{}\[\]]", r"\\\g<0>", " ".join(span.text.split()))
    text = printable(text)  # Markup is often piped on to a terminal.
    return f"\\{text}" if text == missing else text


def _unescape(side: str, missing: str) -> str | None:
    side = side.strip()
    if side in (missing, ""):
        return None
    return missing if side == f"\\{missing}" else _ESCAPED.sub(_character, side)


def _character(escape: re.Match[str]) -> str:
    """Only what `_escape` would write is an escape: other programs' markup may have bare backslashes."""
    if escape[1]:
        return escape[1]
    character = chr(int(escape[0][2:], 16))
    return character if printable(character) == escape[0] else escape[0]


class _Text:
    """A text in which to look for spans."""

    def __init__(self, text: str, passage: int | None = None, field: Field = "text") -> None:
        self.text, self.passage, self.field = text, passage, field

    def exactly(self, wanted: str, start: int) -> Span | None:
        """The same characters, with any white space where `wanted` has some."""
        pattern = re.compile(r"\s+".join(map(re.escape, wanted.split())))
        while found := pattern.search(self.text, start):
            if not splits_word(self.text, found.start()) and not splits_word(self.text, found.end()):
                return self._span(*found.span())
            start = found.start() + 1
        return None

    def by_words(self, wanted: str, start: int) -> Span | None:
        """The same words, whatever their case and the spacing and punctuation between them."""
        keys = [key for key, _, _ in _units(wanted)]
        for at, (key, first, _) in enumerate(self._words if keys else ()):
            if key == keys[0] and first >= start:
                run = self._words[at : at + len(keys)]
                if [key for key, _, _ in run] == keys:
                    return self._span(first, run[-1][2])
        return None

    @cached_property
    def _words(self) -> list[tuple[str, int, int]]:
        return list(_units(self.text))

    def _span(self, start: int, end: int) -> Span:
        return Span(start, end, self.text[start:end], self.passage, self.field)


def _units(text: str) -> Iterator[tuple[str, int, int]]:
    """Words as a span may hold them: with their combining marks, and "didn't" as "did n't" is."""
    end = 0
    for word in find_words(text):
        if word.start() < end:
            continue
        end = word.end()
        while splits_word(text, end):
            end += 1
        clitic = [at for at in (end - 3, end - 1) if at > word.start() and not splits_word(text, at)]
        for first, last in pairwise([word.start(), *clitic, end]):
            yield unicodedata.normalize("NFC", text[first:last]).casefold(), first, last
