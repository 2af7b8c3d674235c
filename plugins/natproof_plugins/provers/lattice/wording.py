"""The text that the encoder reads, with the way back from each of its characters to the user's text."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

from natproof import Sentence
from natproof.toolkit import BRACKET_ESCAPES
from natproof_plugins.provers.lattice.packing import labels_of

_PLAIN = BRACKET_ESCAPES | {"``": '"', "''": '"'}
_OPENING, _CLOSING = (
    "|".join(escape for escape, bracket in BRACKET_ESCAPES.items() if bracket in side)
    for side in ("([{", ")]}")
)
_STOPS = ".!?;:\"”’')"
_TRUTH = {"true": "yes", "false": "no"}
_NAMING_KINDS = ("key", "column")
# Encoders learnt from ordinary typing, not FEVER's. A very long run of characters, such as a URL, would fill
# their window, so they read its two ends; whether two spans have the same words is decided without them.
_UNUSUAL = re.compile(
    rf"(?P<opening>{_OPENING}|``|[(\[$])\s*|\s*(?P<closing>{_CLOSING}|''|[)\]%])"
    r"|\s+(?=[,.;:!?](?!\w)|['’]s\b|n['’]t\b)|(?P<space>\s{2,}|[^\S ])|(?P<run>(?<=\w{30})\w{20,}(?=\w{10}))"
)


class Swap(NamedTuple):
    """Words that the encoder reads in place of offsets `start` to `end` of a sentence's text."""

    start: int
    end: int
    text: str


@dataclass
class Wording:
    """`origins` has for each character the index of its sentence (-1 for none) and its offsets there."""

    text: str = ""
    sentences: list[Sentence] = field(default_factory=list)
    origins: list[tuple[int, int, int]] = field(default_factory=list)

    def add_glue(self, text: str) -> None:
        self.text += text
        self.origins += [(-1, 0, 0)] * len(text)

    def add(self, sentence: Sentence, swaps: Sequence[Swap] = ()) -> None:
        if sentence not in self.sentences:
            self.sentences.append(sentence)
        index, at = self.sentences.index(sentence), sentence.start
        for swap in sorted([*swaps, *_tidying(sentence), Swap(sentence.end, sentence.end, "")]):
            if swap.start >= at:
                self.text += sentence.whole[at : swap.start] + swap.text
                self.origins += [(index, offset, offset + 1) for offset in range(at, swap.start)]
                self.origins += [(index, swap.start, swap.end)] * len(swap.text)
                at = swap.end


def _tidying(sentence: Sentence) -> list[Swap]:
    if sentence.kind in ("cell", "value") and (truth := _TRUTH.get(sentence.text.lower())):
        return [Swap(sentence.start, sentence.end, truth)]
    swaps = []
    if sentence.kind == "key":
        # "OutdoorSeating" and "unit_price" are read as words.
        gaps = [
            (a.end, b.start) for a, b in pairwise(sentence.tokens) if a.text.isalpha() and b.text.isalpha()
        ]
        swaps += [Swap(start, end, " ") for start, end in gaps]
    for found in _UNUSUAL.finditer(sentence.whole, sentence.start, sentence.end):
        mark = found["opening"] or found["closing"] or (" " if found["space"] else "")
        swaps.append(Swap(*found.span(), _PLAIN.get(mark, mark)))
    return swaps


def word_claim(claim: Sentence) -> Wording:
    """The claim after its scope: its question, headings, lead-in and label. The claim is sentence 0."""
    wording = Wording(sentences=[claim])
    for scope in claim.context:
        wording.add(scope.sentence)
        wording.add_glue(" " if wording.text[-1:] in ":?." else "? " if scope.kind == "question" else ": ")
    wording.add(claim, _names_for_pronouns(claim, ()))
    return wording


def word_evidence(units: Sequence[Sentence], swaps: Mapping[Sentence, Sequence[Swap]]) -> Wording:
    """The units in order, each after as much of its context as the one before did not have."""
    wording, before, last = Wording(), list[str](), None
    governing = {label for unit in units for label in labels_of(unit)}
    for unit in (unit for unit in units if unit not in governing):
        # The sentences of one long value are named once.
        names = [] if last and last.context == unit.context else _naming(unit)
        scope = _scope(unit)
        texts = [label.text for label in scope]
        shared = next((at for at, text in enumerate(texts) if before[at : at + 1] != [text]), len(texts))
        if last:
            stops = ".!?" if last.kind in ("cell", "value") else _STOPS
            wording.add_glue(" " if wording.text[-1] in stops else ". ")
        # Coming back out of a section, the enclosing one is named again.
        for label in scope[shared - (shared == len(texts) < len(before)) :]:
            _add_named(wording, label, _naming(label)[-1:] if label.kind in ("cell", "value") else (), ())
            wording.add_glue(" " if wording.text[-1] in ":?" else ", " if label.record and names else ": ")
        before, last = texts, unit
        pronouns = () if unit.title else _names_for_pronouns(unit, units)
        _add_named(wording, unit, names, [*swaps.get(unit, ()), *pronouns])
    return wording


def _scope(unit: Sentence) -> list[Sentence]:
    """The labels read before a unit. A question that it answers comes first, under its own speaker."""
    labels = [label for label in labels_of(unit) if label.kind != "key"]
    speakers, questions = _context(unit, "speaker"), _context(unit, "question")
    asked = [label for question in questions for label in (*_context(question, "speaker"), question)]
    outer = [label for label in labels if label not in (*speakers, *questions)]
    return [*outer, *asked, *speakers] if speakers and questions else labels


def _context(unit: Sentence, kind: str) -> list[Sentence]:
    return [each.sentence for each in unit.context if each.kind == kind]


def _naming(unit: Sentence) -> list[Sentence]:
    """The column heads or keys that say what a cell or a value is."""
    innermost = takewhile(lambda each: each.kind in _NAMING_KINDS, reversed(unit.context))
    return [each.sentence for each in innermost][:2][::-1]


def _add_named(wording: Wording, unit: Sentence, names: Sequence[Sentence], swaps: Sequence[Swap]) -> None:
    for name in names:
        wording.add(name)
        wording.add_glue(": " if name is names[-1] else " ")
    wording.add(unit, swaps)


def _names_for_pronouns(sentence: Sentence, read: Sequence[Sentence]) -> list[Swap]:
    """An opening pronoun is read as its name, if that stands in a sentence which is not read."""
    if sentence.previous is None or sentence.previous in read or not sentence.tokens:
        return []
    token = sentence.tokens[0]
    # The speaker is read as a label before the turn.
    name = sentence.referents.get(0) if token.pos == "PRON" else None
    if name and any(name.text in speaker.text for speaker in _context(sentence, "speaker")):
        return []
    possessive = "'s" if token.role == "nmod:poss" else ""
    return [Swap(token.start, token.end, name.text + possessive)] if name else []
