"""Cuts a sentence into segments: terms, names, quantities and set phrases stay whole."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from natproof import Quantity, Sentence, Token
from natproof_plugins.lexicon import signs, word_classes, word_list
from natproof_plugins.provers.symbolic.names import Name, name_of

QUANTIFIERS = word_classes("quantifiers")
IGNORED = word_list("ignored_words")
_LONGEST_PHRASE, _LONGEST_NAME = 4, 16
# These part words even where no space does.
_SEPARATORS = frozenset({*',.;:!?()[]{}"', "'s", "not", "--", "—", "&"})
_INNER_ROLES = frozenset({"case", "det", "punct", "cc", "mark", "flat"})


@dataclass(eq=False, slots=True)
class Segment:
    """Tokens `start` to `end`, which hang from the rest of the sentence by the token `top`."""

    start: int
    end: int
    kind: str
    quantity: Quantity | None = None
    top: int = 0
    role: str = ""
    words: str = ""
    below: list[Segment] = field(default_factory=list)


def segmented(sentence: Sentence, tokens: Sequence[Token], whole: Collection[Name]) -> Segment:
    """The root of the parse `tokens`, as segments. The phrases in `whole` are never cut."""
    owners: list[Segment | None] = [None] * len(tokens)
    found = (
        *_listed(tokens, whole),
        *_quantities(sentence),
        *_set_phrases(tokens),
        *_names(sentence, tokens),
    )
    for segment in (*found, *(Segment(at, at + 1, "") for at in range(len(tokens)))):
        if not any(owners[segment.start : segment.end]):
            owners[segment.start : segment.end] = [segment] * (segment.end - segment.start)
    segments = _glued(sentence, list(dict.fromkeys(filter(None, owners))))
    owner = [segment for segment in segments for _ in range(segment.start, segment.end)]

    @cache
    def depth(at: int) -> int:
        return 0 if at < 0 else depth(tokens[at].head) + 1

    root = segments[0]
    for segment in segments:
        inside = range(segment.start, segment.end)
        segment.top = min(reversed(inside), key=lambda at: (depth(at), tokens[at].role in _INNER_ROLES))
        segment.role, segment.words = tokens[segment.top].role, " ".join(tokens[at].norm for at in inside)
        if tokens[segment.top].head < 0:
            root = segment
        else:
            owner[tokens[segment.top].head].below.append(segment)
    return root


def _listed(tokens: Sequence[Token], whole: Collection[Name]) -> Iterator[Segment]:
    """Titles, and the terms of the user's sources, whatever the tagger made of their words."""
    words = [name_of(token.text) for token in tokens] if whole else []
    openers = {name[0] for name in whole}
    for start in (at for at, word in enumerate(words) if word and word[0] in openers):
        for end in range(min(len(tokens), start + _LONGEST_NAME), start + 1, -1):
            if words[end - 1] and sum(words[start:end], ()) in whole:
                named = any(token.text[0].isupper() for token in tokens[max(1, start) : end])
                longer = any(_is_capitalised(tokens, at) for at in (start - 1, end))
                opened = sum((token.norm == "(") - (token.norm == ")") for token in tokens[start:end])
                # Under the title "The depot", "the" is still an article.
                if not (longer if named else tokens[start].pos == "DET"):
                    yield Segment(start, min(len(tokens), end + max(0, opened)), "name" if named else "noun")
                break


def _quantities(sentence: Sentence) -> Iterator[Segment]:
    tokens = sentence.tokens
    for quantity in sentence.quantities:
        inside = [at for at, t in enumerate(tokens) if t.start < quantity.end and quantity.start < t.end]
        if not inside or tokens[inside[0]].norm == "zero":
            continue
        start, end = inside[0], inside[-1] + 1
        start -= start > 0 and tokens[start - 1].norm in ("only", "just") and quantity.kind == "number"
        counts = tokens[end - 1].role == "nummod" and any(t.tag == "NNS" for t in tokens[end : end + 1])
        dated = quantity.kind in ("date", "ambiguous") or "year" in quantity.kind
        yield Segment(start, end, "date" if dated and not counts else "amount", quantity)


def _set_phrases(tokens: Sequence[Token]) -> Iterator[Segment]:
    norms = [token.norm for token in tokens]
    for start in range(len(tokens)):
        for end in range(min(len(tokens), start + _LONGEST_PHRASE), start + 1, -1):
            phrase = " ".join(norms[start:end])
            if phrase in QUANTIFIERS or phrase in IGNORED or phrase in word_list("set_phrases"):
                yield Segment(start, end, "")


def _is_capitalised(tokens: Sequence[Token], at: int) -> bool:
    if not 0 <= at < len(tokens):
        return False
    return tokens[at].text[0].isupper() and tokens[at].pos != "PRON" and (at > 0 or tokens[at].pos == "PROPN")


def _names(sentence: Sentence, tokens: Sequence[Token]) -> Iterator[Segment]:
    """The analyser's names, with the capitalised words round them: "West Virginia"."""
    shouted = sentence.text.isupper()
    for start, end in sentence.names:
        while not shouted and _is_capitalised(tokens, end):
            end += 1
        while not shouted and _is_capitalised(tokens, start - 1) and tokens[start - 1].pos != "DET":
            start -= 1
        if any(token.pos == "PROPN" for token in tokens[start:end]):
            yield Segment(start, end, "name")


def _glued(sentence: Sentence, segments: list[Segment]) -> list[Segment]:
    """Joins what a hyphen or a sign joins, so that no part is dropped: "half-brother", "C++", "< 5 mg/kg"."""
    tokens = sentence.tokens

    def is_sign(at: int) -> bool:
        return tokens[at].norm not in _SEPARATORS and not any(map(str.isalnum, tokens[at].norm))

    def joins(at: int) -> bool:
        before, after = tokens[at - 1], tokens[at]
        if before.end < after.start:
            return (is_sign(at - 1) and bool(signs(before.norm)) and after.norm[0].isdigit()) or "/" in (
                before.norm,
                after.norm,
            )
        if after.norm in "'\"" and before.norm[-1].isdigit():
            return all(token.norm != after.norm for token in tokens[:at])  # Feet or inches.
        quoted = "'" in (before.norm, after.norm)
        return (
            not quoted
            and (is_sign(at - 1) or is_sign(at))
            and _SEPARATORS.isdisjoint((before.norm, after.norm))
        )

    joined = segments[:1]
    for segment in segments[1:]:
        if joins(segment.start):
            kinds = (joined[-1].kind, segment.kind)
            joined[-1] = Segment(joined[-1].start, segment.end, kinds[0] or kinds[1])
        else:
            joined.append(segment)
    return joined
