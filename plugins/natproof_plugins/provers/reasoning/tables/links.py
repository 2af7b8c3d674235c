"""Says what each phrase of a claim is to a table: a cell's value, a column's name, an amount or a cue."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from operator import itemgetter

from natproof import Problem, Quantity, Span
from natproof.toolkit import extras_of
from natproof_plugins.lexicon import listed
from natproof_plugins.provers.reasoning.lists import has_any, keyed, section, words_of
from natproof_plugins.provers.reasoning.numbers import offered
from natproof_plugins.provers.reasoning.steps import cite
from natproof_plugins.provers.reasoning.tables.grid import Column, Grid, Word, words_in

_ITEM_BREAK = re.compile(r"[;/()\[\]]|,(?!\d)| and ")
_LONGEST_CUE = 3
# Of phrases of one length, the reading with the lowest number is taken.
_HEAD, _AMOUNT, _CELL, _CUE, _SCOPE, _PART_OF_HEAD, _WEAK_CUE, _PART_OF_CELL = range(8)


@dataclass(eq=False)
class Link:
    """Words `start` to `end` of the claim. `role` is value, name, amount, degree, scope, unknown, or a cue's.

    It is not `exact` if it has only a part of a head or a cell. `texts` has the cells that a value may be.
    """

    start: int
    end: int
    role: str
    rank: int = _CUE
    exact: bool = True
    columns: Sequence[Column] = ()
    texts: dict[Column, list[str]] = field(default_factory=dict)
    quantity: Quantity | None = None
    cited: Span | None = None


def links_of(problem: Problem, words: Sequence[Word], grid: Grid) -> list[Link]:
    """Links that cover the words, in order. Longer phrases are linked first."""
    found = [
        *_amounts(problem, words),
        *_values(problem, words, grid),
        *_names(words, grid),
        *_scope(words, grid),
        *_cues(problem, words),
    ]

    def order(link: Link) -> tuple[int, int, int]:
        return (
            -max(1, sum(not word.is_stop for word in words[link.start : link.end])),
            link.rank,
            link.start - link.end,
        )

    taken: dict[int, Link] = {}
    for link in sorted(found, key=order):
        if taken.keys().isdisjoint(range(link.start, link.end)):
            taken |= dict.fromkeys(range(link.start, link.end), link)
    return list(dict.fromkeys(taken.get(at) or Link(at, at + 1, "unknown") for at in range(len(words))))


def _amounts(problem: Problem, words: Sequence[Word]) -> Iterator[Link]:
    claim = problem.claim
    for quantity in extras_of(claim.analyzer).quantities(claim.text, claim.start):
        inside = [
            at for at, word in enumerate(words) if quantity.start <= word.start and word.end <= quantity.end
        ]
        inside = inside[3:] if [words[at].text for at in inside[:3]] == ["a", "total", "of"] else inside
        if inside and quantity.measures:
            # "4–1" and "1998–99" are more often a cell's text than a range.
            rank = _PART_OF_CELL if quantity.measures[0].frame == "from" else _AMOUNT
            yield Link(inside[0], inside[-1] + 1, "amount", rank, quantity=quantity)


def _runs(words: Sequence[Word], theirs: Sequence[Word]) -> Iterator[tuple[int, int, int]]:
    """Each run of the claim's words that is also a run of theirs, and where it starts among those."""
    for start, word in enumerate(words):
        for at in (at for at, other in enumerate(theirs) if word.forms & other.forms):
            for end, (ours, other) in enumerate(zip(words[start:], theirs[at:], strict=False), start + 1):
                if not ours.forms & other.forms:
                    break
                yield start, end, at


def _values(problem: Problem, words: Sequence[Word], grid: Grid) -> Iterator[Link]:
    """Each run of words that is a cell or an item of one, or that ends only one cell, as a surname does."""
    found: dict[tuple[int, int, bool], dict[Column, list[str]]] = {}
    for column in () if grid.is_list else grid.columns:
        for text, rows in column.rows_by_text.items():
            terms = column.cells[rows[0]][0].terms if len(column.cells[rows[0]]) == 1 else ()
            if (terms and problem.claim.terms.isdisjoint(terms)) or text.lower() in words_of("summaries"):
                continue
            cell = words_in(text)
            items = [] if has_any(text, "hedges") else [words_in(item) for item in _ITEM_BREAK.split(text)]
            for item in [cell, *(items if column.is_text else ())]:
                for start, end, at in _runs(words, item):
                    said, left_out = words[start:end], " ".join(word.text for word in item[:at])
                    if at + end - start < len(item) or all(word.is_stop for word in said) or column.is_flag:
                        continue
                    if not at or (
                        column.is_text and items and at < 3 and not has_any(left_out, "qualifiers")
                    ):
                        found.setdefault((start, end, not at), {}).setdefault(column, []).append(text)
    for (start, end, whole), texts in found.items():
        if whole or all(len(set(each)) == 1 for each in texts.values()):
            yield Link(start, end, "value", _CELL if whole else _PART_OF_CELL, whole, [*texts], texts)


def _names(words: Sequence[Word], grid: Grid) -> Iterator[Link]:
    """Each run of words from a head, with the columns whose heads the claim has most of."""
    fits: dict[tuple[int, int], dict[Column, tuple[bool, int]]] = {}
    for column in grid.columns:
        hits = [_named_by(word, column) for word in words]
        said = set().union(*hits)
        unsaid = [word.text for word in words_in(column.name) if word.text not in said]
        missing = [w for w in column.words if w.text in unsaid and not w.forms & words_of("attributes")]
        telling = {word.text for word in [w for w in column.words if not w.is_stop] or column.words}
        if (
            not said & telling
            or has_any(" ".join(unsaid), "qualifiers", "hedges")
            or any(w.is_stop for w in missing)
        ):
            continue
        outer = any(said.isdisjoint(w.text for w in words_in(head.wording)) for head in column.heads[:-1])
        for run in (
            [at for at, _ in run] for hit, run in groupby(enumerate(map(bool, hits)), itemgetter(1)) if hit
        ):
            elsewhere = telling.difference(*(hits[at] for at in run))
            fits.setdefault((run[0], run[-1] + 1), {})[column] = not missing and not outer, -len(elsewhere)
    for (start, end), fit in fits.items():
        exact, _ = best = max(fit.values())
        yield Link(
            start, end, "name", _HEAD if exact else _PART_OF_HEAD, exact, [c for c in fit if fit[c] == best]
        )


def _named_by(word: Word, column: Column) -> set[str]:
    """The words of a column's heads, or of its unit, that a word of the claim stands for."""
    own = [each.text for each in column.words]
    heads = [w for w in words_in(f"{column.name} {column.noun}") if not w.is_stop or w.text in own]
    meant = {head for head, others in section("heads").items() if word.forms.intersection(listed(others))}
    return {head.text for head in heads if head.forms & (word.forms | meant) and head.text[0].isalnum()}


def _scope(words: Sequence[Word], grid: Grid) -> Iterator[Link]:
    for sentence in grid.scope:
        theirs = words_in(sentence.text, sentence.start)
        for start, end, at in _runs(words, theirs):
            if not words[start].is_stop and not words[end - 1].is_stop:
                cited = cite(sentence, theirs[at].start, theirs[at + end - start - 1].end)
                dated = words[start].text.isdecimal() and len(words[start].text) == 4
                undated = dated and not any(column.dates for column in grid.columns)
                yield Link(start, end, "scope", _HEAD if undated else _SCOPE, cited=cited)


def _cues(problem: Problem, words: Sequence[Word]) -> Iterator[Link]:
    roles = {
        **keyed("cues"),
        **dict.fromkeys(degrees(), "degree"),
        **dict.fromkeys(offered(problem), "function"),
    }
    for start, word in enumerate(words):
        for end in range(start + 1, min(start + _LONGEST_CUE, len(words)) + 1):
            rest = "".join(f" {each.text.lower()}" for each in words[start + 1 : end])
            for role in {roles[form + rest] for form in word.forms if form + rest in roles}:
                weak = role in ("ignorable", "verb", "likely", "row") and not rest
                if not (start and word.text == "A"):
                    yield Link(start, end, role, _WEAK_CUE if weak else _CUE, role not in ("likely", "row"))


@cache
def degrees() -> dict[str, list[dict[str, int]]]:
    """For a word such as "cheapest", the way that it points under each head that it suits, or "" for any."""
    found: dict[str, list[dict[str, int]]] = {}
    for row in section("degree"):
        heads = dict.fromkeys(listed(row.get("heads", "")), 1)
        heads |= dict.fromkeys(listed(row["reversed"]), -1) if "reversed" in row else {}
        for side, sign in (("up", 1), ("down", -1)):
            for phrase in listed(row[side]):
                found.setdefault(phrase, []).append({head: sign * way for head, way in heads.items()})
    return found
