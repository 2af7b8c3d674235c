"""Reads a unit of the evidence with what governs it: its lead-in, its question, its headings, its speaker."""

from __future__ import annotations

from collections.abc import Sequence

from natproof import Sentence, Token
from natproof_plugins.lexicon import forms, singular, word_list
from natproof_plugins.provers.restated import Piece, Restated

_SCOPING = ("heading", "row", "column", "key")
_FINITE = frozenset({"VBZ", "VBP", "VBD", "MD"})
LONGEST_LABEL = 4


def terms_in_context(unit: Sentence) -> frozenset[str]:
    around = [each.sentence for each in unit.context] + ([unit.title] if unit.title else [])
    return unit.terms.union(*(sentence.terms for sentence in around))


def in_context(unit: Sentence) -> list[Sentence]:
    """What a unit states: an item is joined to its lead-in, and "Yes" or "No" answers its question."""
    stated = unit
    for kind, sentence in reversed(unit.context):
        if kind == "lead-in" and (pieces := _joined(sentence, stated)):
            stated = Restated(unit, pieces)
    question = next((each.sentence for each in unit.context if each.kind == "question"), None)
    answer = _answered(question, unit) if question else None
    return [answer, stated] if answer else [stated]


def withholding_label(unit: Sentence, claim: Sentence) -> Sentence | None:
    """A label over the unit such as "Myths" or "We do not know if:", which the claim leaves out."""
    for kind, label in (each for each in unit.context if not each.sentence.terms <= claim.terms):
        if kind == "lead-in" or (kind in _SCOPING and len(label.terms) <= LONGEST_LABEL):
            tokens = label.tokens
            # A heading is named by its last word: "Common myths", but not "Claim forms".
            words = tokens if kind == "lead-in" else tokens[_end(label) - 1 : _end(label)]
            denies = kind == "lead-in" and any(_withholds(token) for token in tokens)
            if denies or any(forms(token.norm) & word_list("unasserting_labels") for token in words):
                return label
    return None


def _withholds(token: Token) -> bool:
    return any(g.kind in ("condition", *word_list("negating_kinds")) for g in token.governors)


def speakers_of(unit: Sentence) -> list[Sentence]:
    return [each.sentence for each in unit.context if each.kind == "speaker"]


def _end(sentence: Sentence) -> int:
    """Where its tokens end, without the closing punctuation."""
    end = len(sentence.tokens)
    while end > 1 and sentence.tokens[end - 1].norm in ".:;,?!":
        end -= 1
    return end


def _is_clause(tokens: Sequence[Token]) -> bool:
    root = next(at for at, token in enumerate(tokens) if token.head < 0)
    below = [token for token in tokens if token.head == root]
    finite = any(t.tag in _FINITE for t in (tokens[root], *below) if t is tokens[root] or t.pos == "AUX")
    return finite and any(token.role.startswith(("nsubj", "expl")) for token in below)


def _joined(lead_in: Sentence, item: Sentence) -> list[Piece]:
    """The pieces of the one sentence that the two make, or none if the item stands on its own."""
    if item.kind in ("cell", "value", "code") or not lead_in.tokens or not item.tokens:
        return []
    end, tokens = _end(lead_in), lead_in.tokens
    whole, own, last = Piece.of(lead_in, 0, end), _in_running_text(item), tokens[end - 1]
    if _is_clause(item.tokens):
        if false := [
            at for at, token in enumerate(tokens) if singular(token.norm) in word_list("false_labels")
        ]:
            plain = not tokens[false[0]].governors and not any(t.norm in ("and", "or") for t in tokens)
            return [Piece.of(lead_in, false[0], false[0] + 1, "It is false that"), *own] if plain else []
        if last.pos == "VERB" and last.lemma != "follow" and _is_clause(tokens):
            return [whole, Piece.of(lead_in, end - 1, end, "that"), *own]
        return [whole, *own] if last.pos == "SCONJ" or last.norm in ("that", "when", "where") else []
    if placeholder := _placeholder(tokens[:end]):
        first, after = placeholder
        before = [Piece.of(lead_in, 0, first)] if first else []
        return [*before, *own, *([Piece.of(lead_in, after, end)] if after < end else [])]
    if last.pos in ("NOUN", "PROPN") and item.tokens[0].pos != "VERB":
        link = ", including" if _is_clause(tokens) else "include"
        return [whole, Piece.of(lead_in, end - 1, end, link), *own]
    return [whole, *own] if _is_clause(tokens) or last.pos in ("AUX", "PART", "ADP") else []


def _in_running_text(item: Sentence) -> list[Piece]:
    """An item without its closing punctuation, and without the capital that only opens it."""
    first, end = item.tokens[0], _end(item)
    end -= end > 1 and item.tokens[end - 1].pos == "CCONJ"
    if first.pos == "PROPN" or not first.text.istitle() or first.norm == "i":
        return [Piece.of(item, 0, end)]
    return [Piece.of(item, 0, 1, first.text.lower()), *([Piece.of(item, 1, end)] if end > 1 else [])]


def _placeholder(tokens: Sequence[Token]) -> tuple[int, int] | None:
    """The tokens of "the following items"."""
    norms = [token.norm for token in tokens]
    for phrase in map(str.split, sorted(word_list("placeholders"), key=len, reverse=True)):
        for start in range(len(norms)):
            if norms[start : (end := start + len(phrase))] == phrase:
                while end < len(tokens) and tokens[end].pos in ("NOUN", "ADJ", "NUM"):
                    end += 1
                return start, end
    return None


def _answered(question: Sentence, answer: Sentence) -> Restated | None:
    """ "Is it free?" and "No." say that it is not free."""
    reply, tokens = answer.tokens, question.tokens
    denies = reply[0].norm in word_list("no")
    if not (denies or reply[0].norm in word_list("yes")) or (len(reply) > 1 and reply[1].pos != "PUNCT"):
        return None
    hedged = any(t.norm in ("but", *word_list("exclusives")) or _is_supposed(t) for t in reply)
    if hedged or tokens[0].pos != "AUX" or question.cues or any(token.norm == "or" for token in tokens):
        return None
    subject, end = _subject_end(tokens), _end(question)
    if not 1 < subject < end:
        return None
    pieces = [Piece.of(question, 1, subject), Piece.of(question, 0, 1, tokens[0].norm)]
    pieces += [Piece.of(answer, 0, 1, "not")] if denies else []
    speakers = speakers_of(answer)
    return Restated(
        answer, [*pieces, Piece.of(question, subject, end)], speakers[-1].span() if speakers else None
    )


def _is_supposed(token: Token) -> bool:
    return any(governor.kind in ("condition", "exception") for governor in token.governors)


def _subject_end(tokens: Sequence[Token]) -> int:
    """Where the subject of a question ends, which starts after the opening auxiliary."""
    subject = next((at for at, t in enumerate(tokens) if t.role.startswith(("nsubj", "expl"))), None)
    if subject is None:
        return 0
    inside = {subject}
    for _ in range(4):
        inside |= {at for at, token in enumerate(tokens) if token.head in inside}
    return max(inside) + 1
