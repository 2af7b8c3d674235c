"""What the rest of the evidence says of a thing: what it is, where it lies, and its headings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from natproof import NatOp, Sentence
from natproof.toolkit import extras_of
from natproof_plugins.lexicon import word_list
from natproof_plugins.provers.symbolic.edit import Edit, Ground
from natproof_plugins.provers.symbolic.names import Name, names_of
from natproof_plugins.provers.symbolic.tree import THINGS, Node

_MOST_HOPS = 2
_SUPPOSING = ("condition", "disjunction")


class Background:
    def __init__(self, stated: Iterable[Node], evidence: Sequence[Sentence]) -> None:
        self._evidence = evidence
        self._kinds: dict[Name, list[Node]] = defaultdict(list)
        self._places: dict[Name, list[Node]] = defaultdict(list)
        for clause in stated:
            subject, predicate = clause.subject, clause.child("is")
            if clause.key != "be" or clause.operators or subject is None:
                continue
            kinds = [] if predicate is None else predicate.members if predicate.key == "and" else [predicate]
            kinds = [
                kind for kind in kinds if kind.kind in THINGS and not kind.operators and not kind.members
            ]
            for name in names_of(subject)[-1:]:
                self._kinds[name] += kinds
                self._places[name] += (place for each in (clause, *kinds) for place in _places_of(each))

    def descriptions(self, thing: Node) -> list[Node]:
        """Other nouns and names for it."""
        apposed = [c for c in thing.children if c.label == "aside" and c.kind in THINGS and not c.operators]
        return [*apposed, *(kind for name in names_of(thing)[-1:] for kind in self._kinds[name])]

    def surroundings(self, place: Node, hops: int = _MOST_HOPS) -> Iterator[Node]:
        """The places that it lies in."""
        stated = (each for name in names_of(place)[-1:] for each in self._places[name])
        for outer in (*_places_of(place), *stated) if hops else ():
            yield outer
            yield from self.surroundings(outer, hops - 1)

    def has_instances(self, noun: Node) -> bool:
        """A plain noun is taken to be true of something. A longer phrase is only if that is said."""
        if not noun.children:
            return True
        phrase = replace(noun, marks=[]).phrase.lower()
        said = (each for each in self._evidence if f"some {phrase}" in each.text.lower())
        return any(
            not any(g.kind in _SUPPOSING for token in each.tokens for g in token.governors) for each in said
        )


def _places_of(node: Node) -> Iterator[Node]:
    for child in node.children:
        inside = child.label == "in" or (child.label == "of" and node.key in word_list("place_parts"))
        if inside and child.kind == "name" and not child.members and not child.operators:
            yield child


def under_heading(phrase: Node, host: Node) -> Edit | None:
    """A heading says where, when or of what a sentence holds, unless the sentence says that itself."""
    sentence = host.sentence
    if phrase.label not in word_list("context_links") or any(each.operators for each in phrase.walk()):
        return None
    if phrase.label != "mod" and any(
        child.label in word_list("context_links") - {"mod"} for child in host.children
    ):
        return None
    terms = set(extras_of(sentence.analyzer).terms(replace(phrase, marks=[]).phrase))
    for heading in (*(each.sentence for each in reversed(sentence.context)), *filter(None, [sentence.title])):
        if (
            terms
            and terms <= heading.terms
            and not heading.cues
            and phrase.key not in word_list("hedging_words")
        ):
            reason = f"the evidence has this under “{heading.text}”"
            return Edit(phrase, None, NatOp.EQUIVALENT, reason, Ground.USUAL, cite=heading.span())
    return None
