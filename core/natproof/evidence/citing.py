"""Turns spans of a text as it renders back into spans of the text as the user wrote it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from natproof.api.analysis import KEY_BREAK
from natproof.api.problem import Problem
from natproof.logic.operands import splits_operand
from natproof.logic.proof import Mutation, Span
from natproof.logic.words import splits_word

Splits = Callable[[str, int], bool]


def as_written(mutations: Sequence[Mutation], problems: Sequence[Problem]) -> list[Mutation]:
    """A span that is wrong in the rendered text is left as it is, for the checker to refuse."""
    texts = {
        unit.passage: (unit.whole, problem.passages[unit.passage].text)
        for problem in problems
        for unit in problem.evidence
        if unit.passage is not None
    }

    plain = {passage for passage, (rendered, written) in texts.items() if rendered == written}

    def restored_span(span: Span, splits: Splits = splits_word) -> Span:
        if span.field == "text" and type(span.passage) is int:
            rendered, written = texts.get(span.passage, ("", ""))
            if _is_in(span, rendered):
                return written_span(span, rendered, written, splits)
        return span

    def restored(mutation: Mutation) -> Mutation:
        if computed := mutation.computed:
            operands = tuple(
                each
                if each.span.passage in plain
                else each._replace(span=restored_span(each.span, splits_operand))
                for each in computed.operands
            )
            mutation = replace(mutation, computed=replace(computed, operands=operands))
        if inference := mutation.inference:
            premises = (
                each._replace(span=each.span and restored_span(each.span)) for each in inference.premises
            )
            mutation = replace(mutation, inference=inference._replace(premises=tuple(premises)))
        return replace(mutation, evidence=restored_span(mutation.evidence)) if mutation.evidence else mutation

    return list(map(restored, mutations))


def written_span(span: Span, rendered: str, written: str, splits: Splits = splits_word) -> Span:
    """A span grows to take in the whole of an escape, such as `&eacute;`, or of a key of several words."""
    start, end = span.start, span.end
    if rendered[start] not in (written[start], " ") and not written[start].isspace():
        while start and rendered[start - 1] == " " and not written[start - 1].isspace():
            start -= 1
    moved = rendered[end - 1] not in (written[end - 1], " ") or splits(written, end)
    if moved and not splits(rendered, end):
        while end < len(written) and rendered[end] == " " and not written[end].isspace():
            end += 1
    if _may_grow(rendered, span.start):
        while splits(written, start):
            start -= 1
    if _may_grow(rendered, span.end):
        while splits(written, end):
            end += 1
    return replace(span, start=start, end=end, text=written[start:end])


def _may_grow(rendered: str, at: int) -> bool:
    """To the checker, the cells of "1991,2014" are one number, as the words of `giftWrapped` are one word."""
    return (
        not splits_word(rendered, at)
        or bool(KEY_BREAK.match(rendered, at))
        or "," in rendered[at - 1 : at + 1]
    )


def _is_in(span: Span, text: str) -> bool:
    inside = type(span.start) is type(span.end) is int and 0 <= span.start < span.end <= len(text)
    return inside and text[span.start : span.end] == span.text
