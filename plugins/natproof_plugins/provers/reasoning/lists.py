"""The word lists of `arithmetic.toml` and `records.toml`, in `lexicon/tables/`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

from natproof import Sentence, Token
from natproof.toolkit import words
from natproof_plugins.lexicon import listed, table


@cache
def section(name: str) -> Any:
    return _tables()[name]


@cache
def _tables() -> dict[str, Any]:
    return table("arithmetic") | table("records")


@cache
def words_of(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in listed(section(name)))


@cache
def keyed(name: str) -> dict[str, str]:
    """For each phrase of a section's lists, the key of its list."""
    return {phrase: key for key, phrases in section(name).items() for phrase in listed(phrases)}


def is_in(token: Token, *names: str) -> bool:
    return not words_of(*names).isdisjoint((token.norm, token.lemma))


def any_in(tokens: Iterable[Token], *names: str) -> bool:
    return any(is_in(token, *names) for token in tokens)


def has_any(text: str, *names: str) -> bool:
    return not words_of(*names).isdisjoint(words(text))


def is_withheld(unit: Sentence) -> bool:
    """Whether it stands under a heading or a lead-in that denies it or leaves it open: "Common myths"."""
    return any(
        has_any(label.wording, "hedges") for kind, label in unit.context if kind in ("heading", "lead-in")
    )
