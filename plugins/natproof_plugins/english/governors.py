"""Marks each token with the words that stand over it, from `tables/governors.toml`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from natproof import Governor, Polarity, Projection, Token
from natproof.toolkit import OPAQUE
from natproof_plugins.english.scopes import RULES, Scope
from natproof_plugins.english.tree import Tree
from natproof_plugins.lexicon import listed, table, word_list

# Entries with these rules are looked up by lemma.
_LEXICAL = frozenset({"complement", "object", "hindrance", "report"})
# Entries with these rules apply to a clause that no other entry stands over.
_DEFAULTS = frozenset({"unlisted", "content", "infinitive"})
# A presupposition survives these.
_HOLES = frozenset({"negation", "modal", "question", "condition"})


class GovernorRule(NamedTuple):
    words: tuple[str, ...]
    rule: str
    kind: str
    projection: Projection
    body: Projection | None
    settles: frozenset[str]
    only: str | None
    unlicensed: bool


class _Found(NamedTuple):
    trigger: range
    entry: GovernorRule
    scope: Scope


@cache
def _entries() -> dict[str, list[GovernorRule]]:
    """By first word, longest first."""
    content = table("governors")
    projections = {name: Projection(images) for name, images in content["projections"].items()}
    entries = defaultdict(list)
    for row in content["entry"]:
        first, body = projections[row.get("projection", "same")], projections.get(row.get("body"))
        limits = frozenset(row.get("settles", Polarity)), row.get("only"), row.get("unlicensed", False)
        for phrase in listed(row["words"]):
            words = tuple(phrase.split())
            entries[words[0]].append(
                GovernorRule(words, row["rule"], row.get("kind", ""), first, body, *limits)
            )
    return {word: sorted(found, key=lambda entry: -len(entry.words)) for word, found in entries.items()}


def govern(tokens: Sequence[Token]) -> None:
    """Fill in `governors`. The tokens are parsed."""
    # Outermost first, so that the polarity round each scope is known by its turn.
    for trigger, entry, scope in _scopes(tokens):
        projection = entry.body if scope.body else entry.projection
        above = [outer.token for outer in tokens[trigger[-1]].governors]
        inside = [at for at in scope.tokens if at not in trigger and at not in above]
        if projection is None or not inside:
            continue
        polarity = tokens[scope.tokens[0]].polarity
        if entry.only not in (None, polarity) or (entry.unlicensed and _is_licensed(tokens[trigger[-1]])):
            continue
        kind = scope.kind or entry.kind
        word = trigger[0] if entry.rule in _LEXICAL else trigger[-1]
        governor = Governor(
            word, kind, OPAQUE if kind == "question" else projection, polarity in entry.settles
        )
        for at in inside:
            outer = tokens[trigger[-1] if scope.inherits else at].governors
            if kind == "factive":
                outer = tuple(other for other in outer if other.kind not in _HOLES)
            tokens[at].governors = (governor, *outer)


def _is_licensed(token: Token) -> bool:
    """A second negation further out does not take the licence away: "It is false that he has not got any"."""
    return any(governor.projection.polarity is Polarity.DOWN for governor in token.governors)


def _scopes(tokens: Sequence[Token]) -> list[_Found]:
    entries = _entries()
    candidates = [
        at
        for at, token in enumerate(tokens)
        if token.norm in entries or token.lemma in entries or token.tag in entries or token.role in entries
    ]
    if not candidates:
        return []
    tree = Tree(tokens)
    found: list[_Found] = []
    end = 0
    for at in candidates:
        if at < end or _in_name(tokens, at):
            continue
        for entry in _matching(tree, at):
            trigger = range(at, end := at + len(entry.words))
            if entry.rule == "none":
                break
            if scopes := list(RULES[entry.rule](tree, at, end - 1)):
                found += [_Found(trigger, entry, scope) for scope in scopes]
                break
    listed_clauses = {
        scope.anchor for _, entry, scope in found if entry.rule in _LEXICAL or entry.rule == "excess"
    }
    for at in candidates:
        for entry in entries.get(tokens[at].tag, []) + entries.get(tokens[at].role, []):
            for scope in RULES[entry.rule](tree, at, at) if entry.rule in _DEFAULTS else ():
                if scope.anchor not in listed_clauses:
                    listed_clauses.add(scope.anchor)
                    head = tokens[scope.anchor].head
                    found.append(_Found(range(head, head + 1), entry, scope))
    # A clause that is called true or false is not merely reported as well.
    judged = [scope.tokens for _, entry, scope in found if entry.rule == "judgement"]
    found = [one for one in found if not any(_reports(one, clause) for clause in judged)]
    return sorted(found, key=lambda one: _rank(tree, one))


def _reports(found: _Found, clause: Sequence[int]) -> bool:
    outside = found.trigger[-1] < clause[0] or found.trigger[0] > clause[-1]
    embeds = found.entry.kind in ("report", "attitude") or found.entry.rule == "complement"
    return outside and embeds and clause[0] in found.scope.tokens


def _matching(tree: Tree, at: int) -> Iterator[GovernorRule]:
    token, entries = tree.tokens[at], _entries()
    candidates = entries.get(token.norm, [])
    if token.lemma != token.norm:
        candidates = candidates + [entry for entry in entries.get(token.lemma, ()) if entry.rule in _LEXICAL]
    for entry in candidates + entries.get(token.tag, []):
        following = all(tree.norm(after) == word for after, word in enumerate(entry.words[1:], at + 1))
        if following and entry.rule not in _DEFAULTS:
            yield entry


def _in_name(tokens: Sequence[Token], at: int) -> bool:
    """Whether a word is part of a title, as in "Say Never", where it governs nothing."""
    token = tokens[at]
    capital = token.text.istitle() and (at > 0 or token.norm not in word_list("nameless"))
    return token.pos == "PROPN" and (capital or token.role == "flat")


def _rank(tree: Tree, found: _Found) -> tuple[int, float]:
    trigger, entry, scope = found
    depth = tree.depth(scope.anchor) if scope.anchor >= 0 else -1
    if scope.kind == "consequence" or entry.rule in _LEXICAL or entry.rule in _DEFAULTS:
        return depth, -1
    # "Cannot" is "not can".
    return depth, trigger.start + 1.5 * (entry.rule == "ability" and tree.norm(trigger.stop) == "not")
