"""The `lexical` source: what two phrases' own words say, with no store behind it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from natproof import NatOp, Relation
from natproof_plugins.lexicon import forms, signs, text_key, word_list

_NEGATORS = frozenset({"not", "no", "never", "non"})
_SLIGHT = word_list("articles") | word_list("do_support")
_CONTRACTIONS = {"can": "can not", "won": "will not", "shan": "shall not"}
_CONTRACTED = re.compile(r"\b([a-z]+n)['’]t\b|\bcannot\b", re.IGNORECASE)
_NOT_NARROWING = word_list("not_narrowing")
_LONGEST_PHRASE = 400


class _Phrase(NamedTuple):
    words: tuple[str, ...]
    forms: tuple[frozenset[str], ...]
    negations: int
    named: bool


class Lexical:
    """Same words and their forms, a modifier added or dropped, and a negation."""

    def relate(self, claim: str, evidence: str) -> Relation | None:
        if len(claim) > _LONGEST_PHRASE or len(evidence) > _LONGEST_PHRASE:
            same = _words(claim) == _words(evidence) != []
            return Relation(NatOp.EQUIVALENT, "same words") if same else None
        ours, theirs = _read(claim), _read(evidence)
        if not ours.words or not theirs.words or signs(claim) != signs(evidence):
            return None
        if len(ours.words) != len(theirs.words):
            return _modified(ours, theirs)
        if not _are_forms(ours.forms, theirs.forms):
            return None
        if ours.negations != theirs.negations:
            odd = (ours.negations - theirs.negations) % 2
            return Relation(NatOp.NEGATION, "same words but for a negation") if odd else None
        if ours.negations and _words(claim).index(_negator(claim)) != _words(evidence).index(
            _negator(evidence)
        ):
            return None
        if ours.words == theirs.words:
            return Relation(NatOp.EQUIVALENT, "same words")
        return Relation(NatOp.EQUIVALENT, "forms of the same words", 0.9)


def _negator(phrase: str) -> str:
    return next((word for word in _words(phrase) if word in _NEGATORS), _words(phrase)[0])


def _words(phrase: str) -> list[str]:
    def spelt_out(found: re.Match[str]) -> str:
        stem = (found[1] or "can").lower()
        return _CONTRACTIONS.get(stem, f"{stem[:-1]} not")

    return list(text_key(_CONTRACTED.sub(spelt_out, phrase)))


@lru_cache(maxsize=8192)
def _read(phrase: str) -> _Phrase:
    found = _words(phrase)
    kept = [word for word in found if word not in _NEGATORS]
    kept = [word for word in kept if word not in _SLIGHT] or kept or found
    negations = sum(word in _NEGATORS for word in found) if kept is not found else 0
    named = phrase.split()[-1][0].isupper() if found else False
    lemmas = tuple(frozenset({word}) if named else forms(word) for word in kept)
    return _Phrase(tuple(kept), lemmas, negations, named)


def _are_forms(ours: tuple[frozenset[str], ...], theirs: tuple[frozenset[str], ...]) -> bool:
    return all(not one.isdisjoint(other) for one, other in zip(ours, theirs, strict=True))


def _modified(ours: _Phrase, theirs: _Phrase) -> Relation | None:
    """One phrase is the other with words before its head."""
    short, long = sorted((ours, theirs), key=lambda phrase: len(phrase.words))
    if ours.negations or theirs.negations or long.named or not _are_forms(short.forms[-1:], long.forms[-1:]):
        return None
    rest = iter(long.words[:-1])
    if not all(word in rest for word in short.words[:-1]):
        return None
    added = [word for word in long.words[:-1] if word not in short.words]
    if not added or not all(map(str.isalpha, long.words)) or not _NOT_NARROWING.isdisjoint(long.words[:-1]):
        return None
    side = "evidence" if long is theirs else "claim"
    op = NatOp.SPECIFIC if long is theirs else NatOp.GENERAL
    return Relation(op, f"the {side} adds “{' '.join(added)}”", 0.85)
