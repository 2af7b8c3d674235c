"""Reads what each number of a sentence counts, and the part that it plays in its clause."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import Literal

from natproof import Quantity, Sentence, Span, Token
from natproof.toolkit import extras_of
from natproof_plugins.provers.reasoning.lists import is_in, words_of
from natproof_plugins.provers.reasoning.notation import unit_above
from natproof_plugins.provers.reasoning.numbers import COUNT, DATE, PERCENT, POINTS, Number, numbers_of
from natproof_plugins.provers.reasoning.steps import is_within

Role = Literal["level", "change", "to", "from"]
NOUNS = ("NOUN", "PROPN")
CHANGES = ("rises", "falls", "raises", "lowers", "moves", "rise_nouns", "fall_nouns")
_BREAKS = frozenset([",", ";", ":", "(", ")", "—", "--", "and", "but", "while", "whereas", "plus"])
_LOG_LINE = re.compile(r"(?<=\n)\[?(?:\d{4}-\d\d-\d\d.)?\d\d:\d\d")
# Governors that leave a figure stated as it stands: "each box holds 6", "only 6 came".
_HARMLESS = ("restrictor", "body", "factive", "conjunction", "generic", "only", "past", "comparative")


def stems(sentence: Sentence, tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset(extras_of(sentence.analyzer).terms(" ".join(token.text for token in tokens)))


def is_date(quantity: Quantity) -> bool:
    return any(measure.kind.startswith(DATE) for measure in quantity.measures)


@dataclass(eq=False)
class Segment:
    """Tokens between two commas or conjunctions, which a parse of many figures gets wrong more often.

    `shared` has its subject and verb, which may be a neighbour's, and a phrase that opens the sentence.
    """

    sentence: Sentence
    tokens: list[Token]
    verb: Token | None = None
    subject: list[Token] = field(default_factory=list)
    shared: list[Token] = field(default_factory=list)

    @cached_property
    def words(self) -> list[Token]:
        """All that holds for it, less any amount."""
        amounts = [each for each in self.sentence.quantities if not is_date(each)]
        said = [*self.shared, *self.subject, *filter(None, [self.verb]), *self.tokens]
        return [t for t in said if not is_within(t, amounts)]

    @cached_property
    def terms(self) -> frozenset[str]:
        """With those of the names that its pronouns stand for."""
        sentence = self.sentence
        pronouns = [
            at for at, token in enumerate(sentence.tokens) if token.pos == "PRON" and token in self.words
        ]
        names = " ".join(span.text for at in pronouns if (span := sentence.referents.get(at)))
        return stems(sentence, self.words).union(extras_of(sentence.analyzer).terms(names))

    @property
    def setting(self) -> frozenset[str]:
        """With the terms of the titles and headings over it."""
        over = filter(None, [self.sentence.title, *(each.sentence for each in self.sentence.context)])
        return self.terms.union(*(each.terms for each in over))

    @property
    def agent(self) -> frozenset[str]:
        """The names in its subject."""
        return stems(self.sentence, (token for token in self.subject if token.pos == "PROPN"))

    def does(self, *lists: str) -> bool:
        return self.verb is not None and is_in(self.verb, *lists)

    def clashes(self, other: Segment) -> bool:
        """Whether the two have one verb, but another agent, or one is past and the other to come."""
        if not self.verb or not other.verb or self.verb.lemma != other.verb.lemma:
            return False
        times = {t.lemma if t.tag == "MD" else t.tag for each in (self, other) for t in each.words}
        strangers = self.agent and other.agent and self.agent.isdisjoint(other.agent)
        return bool(strangers) or {"will", "VBD"} <= times

    def states(self, span: Span) -> bool:
        """Whether no negation, condition, report or modal but "can" or "will" stands over the words."""
        tokens = self.sentence.tokens
        # A speaker's label has the time of all that is said.
        own = [token for token in tokens if token.start < span.end and span.start < token.end] or self.tokens
        governors = (governor for token in own for governor in token.governors)
        return all(g.kind in _HARMLESS or is_in(tokens[g.token], "ignorable", "periods") for g in governors)


@lru_cache(maxsize=32)
def segments_of(sentence: Sentence) -> list[Segment]:
    runs: list[list[Token]] = [[]]
    for token in sentence.tokens:
        logged = _LOG_LINE.match(sentence.whole, token.start)
        if logged or (token.norm in _BREAKS and not is_within(token, sentence.quantities)):
            runs.append([])
        runs[-1].append(token)
    segments = [Segment(sentence, run) for run in runs if run]
    opening: list[Token] = []
    last: Segment | None = None
    for segment in segments:
        verbs = [t for t in segment.tokens if t.pos in ("VERB", "AUX") and t.role not in ("amod", "case")]
        if verbs:
            segment.verb = next((t for t in verbs if t.role not in ("aux", "aux:pass")), verbs[0])
            own = [token for token in segment.tokens if token.start < verbs[0].start]
            named = any(token.pos in (*NOUNS, "PRON", "NUM") for token in own)
            segment.subject = own if named or not last else last.subject
        elif last:
            segment.verb, segment.subject = last.verb, last.subject
        else:
            opening += segment.tokens
            continue
        # In "40 boys and 117 girls on the playground", the boys are on it too.
        if (
            last
            and not verbs
            and any(token.pos == "NUM" for token in last.tokens[-3:])
            and last.tokens[-1].tag == "NNS"
        ):
            last.shared = [*opening, *dropwhile(lambda token: token.pos != "ADP", segment.tokens)]
        segment.shared, last = opening, segment
    return segments


@dataclass(eq=False)
class Mention:
    """A number at tokens `start` to `end`. `noun` says what it counts: "adult members", "slices of pizza"."""

    number: Number
    start: int
    end: int
    segment: Segment
    noun: list[Token] = field(default_factory=list)
    role: Role = "level"
    direction: int = 0
    counted: frozenset[str] = frozenset()

    @property
    def sentence(self) -> Sentence:
        return self.segment.sentence

    def beside(self, step: int) -> Token:
        """The token so many places after it or, if negative, before it."""
        at, tokens = step + (self.start if step < 0 else self.end - 1), self.sentence.tokens
        return tokens[at] if 0 <= at < len(tokens) else Token(0, 0, "", "")

    @property
    def is_part(self) -> bool:
        """As in "41 of the markers", "of which 41" and "and 41 are red"."""
        partitive = self.beside(1).norm == "of" and self.beside(2).pos in ("DET", "PRON")
        bare = not self.noun and self.number.kind == COUNT and self.beside(1).pos in ("AUX", "VERB")
        return partitive or bare or self.beside(-1).norm in ("which", "whom", "including")

    @property
    def is_stated(self) -> bool:
        return self.segment.states(self.sentence.span(self.start, self.end))


def mentions_of(sentence: Sentence) -> list[Mention]:
    tokens, found, segments = sentence.tokens, [], segments_of(sentence)
    unit = unit_above(sentence)
    for quantity in sentence.quantities:
        numbers = numbers_of(sentence, quantity)
        for number in numbers:
            left, right = (
                (number.span.start, number.span.end) if numbers[1:] else (quantity.start, quantity.end)
            )
            inside = [at for at, token in enumerate(tokens) if token.start < right and left < token.end]
            if not inside or tokens[inside[0]].start < left or tokens[inside[-1]].end > right:
                continue  # Part of a name, such as "B-52".
            segment = next(each for each in segments if each.tokens[-1].end > left)
            mention = Mention(number, inside[0], inside[-1] + 1, segment)
            mention.noun = _noun([token for token in segment.tokens if token.start >= right])
            if not _is_label(mention, quantity):
                mention.role, mention.direction = _role(mention)
                ends = pairwise([*mention.noun, Token(0, 0, "of", "of")])
                heads = [t for t, after in ends if after.norm == "of" and t.pos in NOUNS]
                mention.counted = stems(
                    sentence, (t for t in heads if not is_in(t, "totals", "more", "ones"))
                )
                mention.number = number if mention.counted else number.in_unit(unit)
                found.append(mention)
    return found


def _is_label(mention: Mention, quantity: Quantity) -> bool:
    """As a year is, and the figures of "Company 207", "74 Middagh Street" and a score of "2-0"."""
    if mention.number.kind != COUNT or any(token.tag == "NNS" for token in mention.noun[:2]):
        return False
    named = mention.noun[-1].pos == "PROPN" if mention.noun else mention.beside(-1).pos == "PROPN"
    return is_date(quantity) or named or "-" in (mention.beside(-1).norm, mention.beside(1).norm)


def _noun(following: list[Token]) -> list[Token]:
    noun: list[Token] = []
    for token in takewhile(lambda each: each.pos != "NUM" and not is_in(each, "each"), following):
        last = noun[-1] if noun else Token(0, 0, "", "")
        nominal = token.pos in NOUNS and last.tag != "NNS" and not is_in(token, "totals", "present")
        modifier = token.pos == "ADJ" or token.role in ("amod", "compound") or is_in(token, "more", "fewer")
        linked = token.norm in ("of", "-") or (token.pos in ("DET", "PRON") and last.norm == "of")
        if not (linked or nominal or (modifier and last.pos not in NOUNS)):
            break
        noun.append(token)
    return noun


def _direction(token: Token) -> int:
    return is_in(token, "rises", "raises", "rise_nouns") - is_in(token, "falls", "lowers", "fall_nouns")


def _role(mention: Mention) -> tuple[Role, int]:
    before, earlier, after = map(mention.beside, (-1, -2, 1))
    leading = [token for token in mention.segment.words if token.start < mention.number.span.start]
    change = next((token for token in reversed(leading) if is_in(token, *CHANGES)), None)
    direction = _direction(change) if change else 0
    if {before.norm, f"{earlier.norm} {before.norm}"} & words_of("baselines"):
        return "from", direction
    if before.norm == "to" and change:
        return "to", direction
    # "Picked up 5 cans" and "grew 5 carrots" are no changes.
    counts = mention.number.kind == COUNT and bool(mention.noun)
    percent = mention.number.kind in (PERCENT, POINTS)
    if (
        (before.norm == "by" and direction)
        or (before.norm == "of" and is_in(earlier, "rise_nouns", "fall_nouns"))
        or (is_in(before, "rises", "falls") and not counts)
        or (is_in(before, "raises", "lowers") and percent and after.norm != "of")
    ):
        return "change", direction
    if is_in(after, "rise_nouns", "fall_nouns") and after.pos == "NOUN" and mention.beside(2).pos != "NOUN":
        return "change", _direction(after)
    return "level", 0
