"""A parser chooses each word's head alone, so where it errs, the whole is seldom a possible sentence."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from natproof import Token
from natproof_plugins.lexicon import word_list

_SINGLE = ("nsubj", "nsubj:pass", "obj")


def has_doubtful_scope(tokens: Sequence[Token]) -> bool:
    """Without a quantifier or a condition, a word in the wrong place seldom changes what follows."""
    return any(token.norm in word_list("scoping_words") for token in tokens) and not _is_grammatical(tokens)


def _is_grammatical(tokens: Sequence[Token]) -> bool:
    below: list[list[int]] = [[] for _ in range(len(tokens) + 1)]
    for at, token in enumerate(tokens):
        below[token.head].append(at)
    slots = [(token.head, token.role) for token in tokens if token.role in _SINGLE]
    return (
        len(slots) == len(set(slots))
        and all(_may_hang_there(tokens, below, at) for at in range(len(tokens)))
        and not any(_is_missed_verb(*pair) for pair in pairwise(tokens))
    )


def _may_hang_there(tokens: Sequence[Token], below: Sequence[Sequence[int]], at: int) -> bool:
    token = tokens[at]
    if token.pos == "DET" and token.norm not in word_list("articles"):
        return tokens[token.head].role != "amod"
    if token.role not in ("conj", *_SINGLE):
        return True
    if tokens[token.head].role in ("case", "mark") and token.role != "conj":
        return False  # A link has no subject or object.
    left, right = sorted((at, token.head))
    between = tokens[left + 1 : right]
    if any(each.pos == "PUNCT" for each in between):
        return True  # Lists and asides are set off by it, and may interrupt a phrase.
    if any(not left <= each.head <= right for each in between):
        return False  # Phrases do not overlap.
    passed = {tokens[each].role for each in below[token.head] if left < each < right}
    if token.role != "conj":
        return token.role != "obj" or "conj" not in passed  # "Barks and chases cats".
    # In "A unless B and C", C may go with either.
    return "advcl" not in passed and any(tokens[each].role == "cc" for each in below[at])


def _is_missed_verb(before: Token, token: Token) -> bool:
    """ "Dogs like cats" may be a sentence, whatever else it may be."""
    may_be_finite = before.tag == "NNS" or before.pos == "CCONJ"
    return may_be_finite and token.role == "case" and token.norm in word_list("verb_prepositions")
