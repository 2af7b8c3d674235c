"""Reads the word lists in `tables/`."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

# The files whose lists share one set of names, so that a list may include any other.
_LIST_FILES = ("words", "rules")


def table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "tables" / f"{name}.toml").read_text("utf-8"))


def listed(phrases: str) -> list[str]:
    """The items of a list, which commas separate. `@name` stands for the items of that list."""
    items = (" ".join(phrase.split()) for phrase in phrases.split(","))
    return [each for item in items for each in (listed(_lists()[item[1:]]) if item[:1] == "@" else [item])]


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(listed(_lists()[name]))


def word_lists(name: str) -> dict[str, frozenset[str]]:
    """The lists of one section, by their keys."""
    return {key: frozenset(listed(words)) for key, words in _lists()[name].items()}


@cache
def word_classes(name: str) -> dict[str, str]:
    """For each word in a section, the key of the list that has it."""
    return {word: key for key, words in _lists()[name].items() for word in listed(words)}


@cache
def _lists() -> dict[str, Any]:
    return {name: words for file in _LIST_FILES for name, words in table(file).items()}
