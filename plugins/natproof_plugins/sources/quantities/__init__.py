"""The `quantities` source: numbers, measures and dates, compared as intervals."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from natproof import NatOp, Quantity, Relation
from natproof_plugins.english.quantities.dates import DATE, YEARLESS
from natproof_plugins.english.quantities.finder import find
from natproof_plugins.english.quantities.vocabulary import TABLES
from natproof_plugins.lexicon import singular, text_key, word_list
from natproof_plugins.sources.quantities.compare import CERTAIN, compare

# A longer text is a passage, not a phrase, and the cache should not hold it.
_LONGEST_PHRASE = 300
_SLIGHT = frozenset(TABLES["slight"].split())
_SLIGHT_WITH_DATES = _SLIGHT | frozenset(TABLES["slight_with_dates"].split())
_OPERATORS = frozenset(TABLES["operators"].split())
_DOTTED = re.compile(r"\D*\d+\.(\d+)\D*")
_REASONS = {
    NatOp.EQUIVALENT: "{evidence} is the same as {claim}",
    NatOp.SPECIFIC: "{evidence} falls within {claim}",
    NatOp.GENERAL: "{evidence} is less precise than {claim}",
    NatOp.NEGATION: "{evidence} is the negation of {claim}",
    NatOp.ALTERNATION: "{evidence} rules out {claim}",
    NatOp.COVER: "{evidence} and {claim} overlap, and leave nothing out",
    NatOp.INDEPENDENT: "{evidence} only overlaps {claim}",
}


class _Phrase(NamedTuple):
    """A phrase's quantities, and the words that matter before, between and after them."""

    quantities: list[Quantity]
    rest: list[str]


class Quantities:
    """Numbers, money, units, ranges, bounds and dates."""

    def relate(self, claim: str, evidence: str) -> Relation | None:
        if len(claim) > _LONGEST_PHRASE or len(evidence) > _LONGEST_PHRASE:
            return None
        if not (wanted := _read(claim)) or not (given := _read(evidence)) or wanted.rest != given.rest:
            return None
        found = []
        for one, other in zip(wanted.quantities, given.quantities, strict=True):
            if versions := _versions(claim, one, evidence, other):
                found.append(versions)
                continue
            if (compared := compare(one, other)) is None:
                return None
            op, confidence = compared
            reason = _REASONS[op].format(claim=_shown(claim, one), evidence=_shown(evidence, other))
            found.append(Relation(op, reason if confidence == CERTAIN else f"{reason}, roughly", confidence))
        differing = [relation for relation in found if relation.op is not NatOp.EQUIVALENT]
        if not differing:
            return min(found, key=lambda relation: relation.confidence)
        governed = any(word in _OPERATORS for word in wanted.rest)
        return differing[0] if len(differing) == 1 and not governed else None


def _versions(claim: str, one: Quantity, evidence: str, other: Quantity) -> Relation | None:
    """Python 3.10 is not Python 3.1, and comes after Python 3.9, so the two are not compared as decimals."""
    minors = _minor_version(claim, one), _minor_version(evidence, other)
    if not all(minors) or len(minors[0]) == len(minors[1]):
        return None
    op = NatOp.INDEPENDENT if one.bounded or other.bounded else NatOp.ALTERNATION
    return Relation(op, f"{_shown(evidence, other)} is another version than {_shown(claim, one)}")


def _minor_version(phrase: str, quantity: Quantity) -> str:
    label = phrase[: quantity.start].split()[-1:]
    dotted = _DOTTED.fullmatch(phrase, quantity.start, quantity.end)
    if not label or not dotted or quantity.kind != "number":
        return ""
    # A capital that opens a longer phrase marks no name.
    named = label[0][0].isupper() and (" " in phrase[: quantity.start].strip() or quantity.end == len(phrase))
    return dotted[1] if named or label[0].lower() in word_list("version_labels") else ""


@lru_cache(maxsize=8192)
def _read(phrase: str) -> _Phrase | None:
    quantities = find(phrase)
    if not quantities:
        return None
    dated = any(m.kind in (DATE, YEARLESS) for quantity in quantities for m in quantity.measures)
    slight = _SLIGHT_WITH_DATES if dated else _SLIGHT
    edges = [0, *(edge for quantity in quantities for edge in (quantity.start, quantity.end)), len(phrase)]
    # A quantity is left as a digit, since only beside one is a dash a minus, or a quotation mark an inch.
    rest = text_key("0".join(phrase[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
    return _Phrase(
        quantities, [singular(word) if word.islower() else word for word in rest if word not in slight]
    )


def _shown(phrase: str, quantity: Quantity) -> str:
    text = phrase[quantity.start : quantity.end]
    first, _, rest = text.partition(" ")
    return rest if first.lower() in _SLIGHT_WITH_DATES - _SLIGHT and not quantity.bounded else text
