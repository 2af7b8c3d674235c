"""Which mentions in the evidence name the same thing: titles, pronouns and short forms of a name."""

from __future__ import annotations

import re
from functools import lru_cache

from natproof import Sentence
from natproof.toolkit import unescape_brackets
from natproof_plugins.lexicon import text_key, unaccented, word_list
from natproof_plugins.provers.symbolic.tree import GAP, Node

Name = tuple[str, ...]
_QUALIFIER = re.compile(r"\s*\(.*", re.DOTALL)


@lru_cache(maxsize=1 << 13)
def name_of(text: str) -> Name:
    return tuple(symbol for symbol in text_key(unaccented(text)) if symbol[0].isalnum())


def is_short_for(short: Name, full: Name) -> bool:
    """Whether `short` is `full` without some given names or, if it keeps two words, without its last ones."""
    rest = iter(full)
    if not short or len(short) >= len(full) or not all(word in rest for word in short):
        return False
    if full[0] in word_list("name_changers") and short[0] != full[0]:
        return False
    if full[0] == "the" and len(short) > 1 and short[0] not in full[:2]:
        return False  # "The Essential Neil Diamond" is no Neil Diamond.
    if any(word in word_list("name_prepositions") and word not in short for word in full):
        return False
    return short[-1] == full[-1] or (len(short) > 1 and short[0] == full[0] and short != full[: len(short)])


@lru_cache(maxsize=256)
def title_names(text: str) -> list[Name]:
    """A title as it stands, and without its qualifier: "Hush (2016 film)", "Hush"."""
    return [name for name in dict.fromkeys((name_of(text), name_of(_unqualified(text)))) if name]


def _unqualified(title: str) -> str:
    return _QUALIFIER.sub("", unescape_brackets(title))


def add_aliases(root: Node) -> None:
    """Say what each pronoun, and each short form of the title, stands for."""
    sentence = root.sentence
    for node in root.walk():
        if sentence.title and _is_topic(node, sentence.title):
            node.alias = sentence.title.span()
        elif node.kind != "clause" and node.key != GAP:
            node.alias = sentence.referents.get(node.start)


def names_of(node: Node) -> list[Name]:
    """What it is called, the plainest name last."""
    if node.alias:
        title = node.sentence.title
        return title_names(title.text if title and node.alias.field == "title" else node.alias.text)
    return [tuple(node.key.split())] if node.kind == "name" and not node.members else []


def _is_topic(node: Node, title: Sentence) -> bool:
    if node.kind != "name" and not (node.kind == "noun" and node.token.role.startswith("nsubj")):
        return False
    names, own = title_names(title.text), tuple(node.key.split())
    if not names:
        return False
    if node.kind == "noun":
        # "The poem", under the title "The Wallace (poem)".
        bare = node.start == 1 and node.sentence.tokens[0].norm == "the" and not node.children
        return bare and node.key == names[0][-1]
    if own in names or is_short_for(own, names[-1]):
        return True
    if not (node.token.role.startswith("nsubj") or node.start == 0):
        return False
    if is_short_for(names[-1], own):
        return True
    # A page opens with its subject's full name, then a bracket: "Timothy Simon Roth (born 1961)".
    following = [token.norm for token in node.sentence.tokens[node.end : node.end + 24]]
    if node.start > 1 or ("(" not in following[:1] and "known" not in following):
        return False
    stage_name = "known" in following and _unqualified(title.text) in node.sentence.text
    return stage_name or (following[0] == "(" and not set(own).isdisjoint(names[-1]))
