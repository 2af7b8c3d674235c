"""A parser may read the same words in two ways. These are other readings, under which two trees can meet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from natproof import Token
from natproof.toolkit import CONTENT_POS
from natproof_plugins.lexicon import word_list

Parse = Sequence[Token]
_TRAILING = frozenset({"obl", "nmod", "acl", "advcl"})
_LEADING = frozenset({"compound", "amod", "det", "case"})


def parsed_like(model: Parse, tokens: Parse) -> list[Token] | None:
    """The tokens with the model's parse, if they are the model with words swapped or phrases left out."""
    places: dict[int, int] = {}
    diff = SequenceMatcher(None, [t.norm for t in model], [t.norm for t in tokens], autojunk=False)
    for _, start, end, first, last in diff.get_opcodes():
        if last - first > end - start:
            return None
        # The head of a phrase is its last word, and an article is its first.
        article = first < last and {model[start].norm, tokens[first].norm} <= word_list("articles")
        places |= {start: first} if article else {}
        places |= zip(range(end - 1, -1, -1), range(last - 1, first + article - 1, -1), strict=False)
    triggers = [{each.token for token in parse for each in token.governors} for parse in (model, tokens)]
    found = []
    for at, own in sorted(places.items()):
        like, token = model[at], tokens[own]
        swapped = like.norm != token.norm and not {like.norm, token.norm} <= word_list("articles")
        plain = (
            like.pos in CONTENT_POS
            and token.pos in CONTENT_POS
            and token.norm not in word_list("function_words")
        )
        if swapped and (not plain or at in triggers[0] or own in triggers[1]):
            return None
        over = [g for g in like.governors if g.token in places or model[g.token].norm != "not"]
        if any(each not in places for each in (like.head, *(g.token for g in over)) if each >= 0):
            return None
        governors = tuple(each._replace(token=places[each.token]) for each in over)
        lemma = token.lemma if like.norm != token.norm else like.lemma
        head = places.get(like.head, -1)
        found.append(
            replace(
                token, lemma=lemma, pos=like.pos, tag=like.tag, role=like.role, head=head, governors=governors
            )
        )
    return found if found != list(tokens) else None


def attached_like(model: Parse, tokens: Parse) -> list[Token] | None:
    """The tokens with each modifier hung where the model hangs the same word, if it can be.

    "With a knife" may belong to the cutting or to the tomato. Subjects never move.
    """
    diff = SequenceMatcher(None, [t.norm for t in model], [t.norm for t in tokens], autojunk=False)
    twins = {b + at: a + at for a, b, size in diff.get_matching_blocks() for at in range(size)}
    lemmas = [token.lemma for token in model]
    twins = {at: lemmas.index(t.lemma) for at, t in enumerate(tokens) if lemmas.count(t.lemma) == 1} | twins
    # "In Austria" answers to "in Kufstein".
    marked = {
        tokens[at].head: model[twin].head
        for at, twin in twins.items()
        if tokens[at].role == model[twin].role == "case"
    }
    twins = {at: twin for at, twin in marked.items() if twin not in twins.values()} | twins
    places = {twin: at for at, twin in twins.items()}
    found = list(tokens)
    for at, twin in sorted(twins.items()):
        like, token = model[twin], tokens[at]
        head = places.get(like.head)
        if head is None or (head, like.role) == (token.head, token.role) or at in _above(found, head):
            continue
        same_run = [t.norm for t in tokens[min(at, head) : max(at, head)]] == [
            t.norm for t in model[min(twin, like.head) : max(twin, like.head)]
        ]
        opening = next((each for each in range(at - 1, -1, -1) if at not in _above(found, each)), 0)
        trailing = like.role in _TRAILING and token.role in _TRAILING and head in _above(found, opening)
        inside = (
            same_run and (head < at or like.role in _LEADING) and not token.role.startswith(("nsubj", "root"))
        )
        if (trailing or inside) and not any(
            each.token == at for other in tokens for each in other.governors if like.pos == token.pos
        ):
            found[at] = replace(token, head=head, role=like.role, pos=like.pos, tag=like.tag)
    return found if found != list(tokens) else None


def _above(tokens: Parse, at: int) -> list[int]:
    """A token and all that it depends on."""
    return [at, *_above(tokens, tokens[at].head)] if at >= 0 else []
