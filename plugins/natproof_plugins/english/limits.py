"""Marks the bounds that are limits, which may be neither widened nor narrowed.

"The firm has more than 500 staff" reports a figure, so it has more than 300. "You can claim up to $300" and
"orders over $50 ship free" set a rule, and no other figure follows from theirs.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import isinf

from natproof import Governor, Projection, Quantity, Token
from natproof_plugins.lexicon import word_list

# Figures that exclude each other still do: "at least 12" is not "at most 5".
_EXACT = Projection("=##||##")


def mark_limits(tokens: Sequence[Token], quantities: Sequence[Quantity]) -> None:
    """Give each token of a limit a governor of the kind "limit". The tokens are parsed."""
    # Most sentences have no figure, and are spared the search for quantities.
    if not any(token.pos == "NUM" for token in tokens):
        return
    for quantity in quantities:
        inside = [at for at, token in enumerate(tokens) if quantity.start <= token.start < quantity.end]
        if inside and _is_one_sided(quantity) and _sets_rule(tokens, inside[0]):
            # The word that takes the limit stands for the rule.
            governor = Governor(inside[0] - 1 if inside[0] else len(tokens) - 1, "limit", _EXACT)
            for at in inside:
                tokens[at].governors = (governor, *tokens[at].governors)


def _is_one_sided(quantity: Quantity) -> bool:
    return any(isinf(end[0]) for measure in quantity.measures[:1] for end in measure.core)


def _sets_rule(tokens: Sequence[Token], start: int) -> bool:
    before = tokens[:start]
    if any(not word_list("limit_words").isdisjoint((token.norm, token.lemma)) for token in before):
        return True
    if any(token.tag == "VBD" for token in tokens) or tokens[start].norm in ("after", "before", "by"):
        return False
    said = " ".join(token.norm for token in tokens[start : start + 3]) + " "
    imperative = next((token.tag for token in before if token.pos != "PUNCT"), "") == "VB"
    return imperative or said.startswith(tuple(word_list("limit_bounds"))) or _picks_cases(tokens, start)


def _picks_cases(tokens: Sequence[Token], start: int) -> bool:
    """Whether it says which things are meant: "orders over $50", "staff who work more than 30 hours".

    "Scientists from more than 20 countries" and "losses of over $5 million" count over them all.
    """
    before = tokens[max(0, start - 3) : start]
    if not before or before[-1].norm in word_list("cumulative_words"):
        return False
    if before[-1].norm == "of":
        return not any(token.norm in word_list("existential_words") for token in tokens)
    related = any(
        token.norm in ("who", "that", "which", "with") or token.tag == "VBG" for token in before[-2:]
    )
    return before[-1].pos == "NOUN" or (related and any(token.tag == "NNS" for token in before))
