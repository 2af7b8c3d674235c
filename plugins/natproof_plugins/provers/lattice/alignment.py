"""For each phrase of the claim, the evidence phrase that would support it and the one that would deny it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from natproof import Answer, NatOp, Polarity, Sentence, Sources
from natproof.toolkit import words
from natproof_plugins.lexicon import same_text
from natproof_plugins.models.encoder import Floats
from natproof_plugins.provers.lattice.facts import TermFact, relate_words, uncut_phrases
from natproof_plugins.provers.lattice.links import Links
from natproof_plugins.provers.lattice.packing import labels_of
from natproof_plugins.provers.lattice.phrases import Phrase, is_content, unbreakable

LONGEST_SPAN = 10
_MOST_JOINED = 3
# What a span pays for each content word that the phrase does not account for, and what it gains from
# standing in the sentence that the rest of the claim is linked to.
_SPARE_WORD, _COHERENCE = 0.045, 0.35
# Below this, a phrase does not stand where the claim's does.
_SAME_PLACE = 0.55
_SOURCE_FLOOR = 0.6


@dataclass
class Pairing:
    """A claim phrase and an evidence span.

    `covered` is the share of the phrase's content words that the span has, and `covering` the share of the
    span's that the phrase has. `closeness` and `weakest` are the mean and the least of their links.
    `answer` is a source's, about the `whole` spans or else about their quantities or heads.
    """

    claim: Phrase
    evidence: Phrase
    covered: float
    covering: float
    closeness: float
    weakest: float
    answer: Answer | None = None
    whole: bool = False
    fact: TermFact | None = None

    @cached_property
    def exact_match(self) -> bool:
        return same_text(self.claim.span.text, self.evidence.span.text)

    @property
    def negation_differs(self) -> bool:
        """Whether one side holds a negation that the other lacks."""
        return self.claim.negated != (self.evidence.negated or denies(self.evidence.sentence))

    @property
    def restated(self) -> bool:
        """Whether the span has every content word of the phrase, and the same negation."""
        return self.covered == 1 and not self.negation_differs

    @property
    def by_pronoun(self) -> bool:
        """Whether the span is a pronoun, and the phrase a name that it stands for or could stand for."""
        span, head = self.evidence, self.claim.head
        if span.head.pos != "PRON" or head.pos != "PROPN" or len(span.content) > 1 or self.negation_differs:
            return False
        name = span.sentence.referents.get(span.head_index)
        return head.text in name.text if name else span.head.role == head.role and self.closeness >= 0.3

    @property
    def source_natop(self) -> NatOp | None:
        """What a source says of the pair, turned round if both sides are in a downward position."""
        answer = self.fact.answer if self.fact else self.answer
        if answer is None or answer.confidence < _SOURCE_FLOOR or self.negation_differs:
            return None
        downward = self.claim.head.polarity is self.evidence.head.polarity is Polarity.DOWN
        return self.claim.head.projection(answer.op) if downward else answer.op


class Counterparts(NamedTuple):
    """`nearest` is cited if the phrase is supported, and `rival` if it is contradicted.

    The rival differs from the phrase. Where the evidence has the phrase's own words, it is their negation
    or whoever has their role, and there may be none. `place` says how surely it stands where the phrase does.
    """

    nearest: Pairing
    rival: Pairing | None
    place: float


def denies(unit: Sentence) -> bool:
    """Whether a cell or a value says that its key does not hold: JSON's `false`, or a negation alone."""
    alone = unit.kind in ("cell", "value") and unit.text.isalpha()
    return alone and (unit.text.lower() == "false" or (not unit.terms and bool(unit.cues)))


class Aligner:
    """`contradiction_logits` says how strongly the encoder reads a denial at each evidence token."""

    def __init__(
        self, links: Links, sources: Sources, facts: Sequence[TermFact], contradiction_logits: Floats
    ) -> None:
        self.links, self._sources, self._facts = links, sources, facts
        self._claim, self._evidence = links.claim.sentences[0], links.evidence
        self._phrases = {each: uncut_phrases(each, sources, facts) for each in self._evidence.sentences}
        self._spans = [span for phrases in self._phrases.values() for span in _spans(phrases)]
        self._joined = np.array([span not in self._phrases[span.sentence] for span in self._spans])
        self._members = np.zeros((len(self._spans), len(self._evidence.tokens)), bool)
        for row, span in enumerate(self._spans):
            self._members[row, self._evidence.content(span)] = True
        standard = (contradiction_logits - contradiction_logits.mean()) / (contradiction_logits.std() + 1e-6)
        self._contradiction_logits = np.where(self._members, standard, -9).max(1)
        # The scores tell apart two sure links to the same word, of which one has the claim's neighbours.
        worth = links.strength + 0.025 * np.clip(links.scores, -12, 12)
        self._worth = np.stack([worth[:, members].max(1) for members in self._members], 1)
        self._owners = np.array([self._evidence.sentences.index(span.sentence) for span in self._spans])
        content = [at for at, token in enumerate(self._claim.tokens) if is_content(token)] or [0]
        owned = (self._evidence.owners == at for at in range(len(self._evidence.sentences)))
        self._by_sentence = np.array([links.strength[:, each].max(1, initial=0) for each in owned]).T
        # Claim tokens × sentences: how much of the claim round that token each sentence has.
        nearby = 1 / (3 + abs(np.arange(len(self._claim.tokens))[:, None] - np.array(content)))
        # A title or a key counts as part of the units that it governs.
        self.governs = governs = np.array(
            [[s is unit or s in labels_of(unit) for unit in self._phrases] for s in self._phrases]
        )
        with_labels = (self._by_sentence[content, :, None] * governs).max(1)
        self._nearby = nearby / nearby.sum(1, keepdims=True) @ with_labels
        self._coherence = (self._nearby[:, None] * governs).max(2)
        self._named = np.array([token.pos == "PROPN" for token in self._evidence.tokens])
        self._already_aligned = np.asarray(links.same[content].any(0))

    @cached_property
    def phrases(self) -> list[Phrase]:
        """The claim's phrases, with those joined that mean nothing apart."""
        found: list[Phrase] = []
        joined = False
        for phrase in uncut_phrases(self._claim, self._sources, self._facts):
            if found and self._is_one_title(found[-1].through(phrase)):
                found[-1] = found[-1].through(phrase)
            else:
                joined = bool(found) and not joined and self._must_merge(found[-1], phrase)
                found.append(found.pop().through(phrase) if joined else phrase)
        return found

    def _is_one_title(self, phrase: Phrase) -> bool:
        titles = (s.title.text for s in self._evidence.sentences if s.title)
        return any(words(title)[: len(phrase.words)] == phrase.words for title in titles)

    def _must_merge(self, left: Phrase, right: Phrase) -> bool:
        """An adverb keeps with it what it modifies, and a negation that the evidence lacks what it denies."""
        if all(self._claim.tokens[at].pos == "ADV" for at in left.content) and left.end == right.start:
            return True
        denied = left.negated and right.head.polarity is Polarity.DOWN
        matched = self.links.same[right.content].any(1).all()
        return denied and not matched and not any(s.cues for s in self._evidence.sentences)

    def counterparts(self, phrase: Phrase) -> Counterparts:
        fits, nearest = self._fits(phrase), self.nearest(phrase)
        if denial := self._denial(nearest):
            return Counterparts(nearest, self.pair(phrase, denial), 1.0)
        places = np.array([self._place(phrase, span) for span in self._spans])
        # A rival has something that the claim does not have.
        lacks = ~np.asarray((self._members @ self.links.same[phrase.content].T).all(1))
        if nearest.restated and not self._differs(nearest):
            row = int((places - 2 * (self._members @ self.links.same[phrase.content].any(0))).argmax())
            other = lacks[row] and places[row] >= _SAME_PLACE
            return Counterparts(nearest, self.pair(phrase, self._spans[row]) if other else None, places[row])
        fresh = self._members @ ~self._already_aligned
        telling = (
            0.25 * fresh
            + 0.5 * self._clashes(phrase)
            + 0.08 * self._contradiction_logits
            - 0.15 * self._joined
        )
        row = int((fits + 0.6 * places + telling).argmax())
        keep = nearest.negation_differs or nearest.restated or not lacks[row]
        rival = nearest if keep else self.pair(phrase, self._spans[row])
        # To say a part of what the claim says is not to deny it.
        partial = (
            rival.covering == 1
            and not rival.restated
            and not rival.negation_differs
            and not self._differs(rival)
        )
        return Counterparts(
            nearest, None if rival.exact_match or rival.by_pronoun or partial else rival, places[row]
        )

    def nearest(self, phrase: Phrase, unit: Sentence | None = None) -> Pairing:
        """The span that corresponds best, anywhere or in one unit."""
        elsewhere = self._owners != self._evidence.sentences.index(unit) if unit else 0
        row = int((self._fits(phrase) - 100 * elsewhere).argmax())
        return self.pair(phrase, self._tightened(phrase, self._spans[row]))

    def most_contradicting(self) -> Phrase:
        return self._spans[int((self._contradiction_logits - self._joined).argmax())]

    def unit_for(self, phrase: Phrase) -> Sentence:
        """The unit that has most of the phrase, and of the claim round it."""
        own = self._by_sentence[phrase.content].mean(0)
        nearby = self._nearby[phrase.content].mean(0)
        return self._evidence.sentences[int(self._owners[(own + nearby)[self._owners].argmax()])]

    def pair(self, phrase: Phrase, span: Phrase) -> Pairing:
        grid = np.ix_(phrase.content, self._evidence.content(span))
        same, strength = self.links.same[grid], self.links.strength[grid]
        best = np.maximum(strength, same).max(1)
        pairing = Pairing(phrase, span, same.any(1).mean(), same.any(0).mean(), best.mean(), best.min())
        if not pairing.exact_match:
            self._consult(pairing)
        return pairing

    def comparisons(self, phrase: Phrase) -> set[NatOp]:
        """How the evidence's quantities of the same kind stand to the phrase's, wherever they are."""
        units = self._evidence.sentences if phrase.quantities else []
        given = [unit.whole[q.start : q.end] for unit in units for q in unit.quantities]
        answers = (self._sources.relate(phrase.quantities[0], text) for text in given)
        return {answer.op for answer in answers if answer}

    def _fits(self, phrase: Phrase) -> np.ndarray:
        """For each span, how well it corresponds to the phrase."""
        used = np.maximum(self.links.strength, self.links.same)[phrase.content].max(0)
        # A name with a word more is another name.
        renamed = self._named & (phrase.head.pos == "PROPN")
        spare = self._members @ ((1 - used) * (1 + renamed) + 0.5 * (self._already_aligned & (used < 0.5)))
        coherence = self._coherence[phrase.head_index, self._owners]
        return np.asarray(self._worth[phrase.content].mean(0) - _SPARE_WORD * spare + _COHERENCE * coherence)

    def _place(self, phrase: Phrase, span: Phrase) -> float:
        """How surely a span has the phrase's role: under a linked head, between linked neighbours."""
        mine, theirs, strength = phrase.head, span.head, self.links.strength
        inside, head = self._evidence.inside(span), self._evidence.firsts[span.sentence] + span.head_index
        parent = self._evidence.parents[head]
        under = strength[mine.head, parent] if min(mine.head, parent) >= 0 else 0.5 * (mine.head == parent)
        before = strength[phrase.start - 1, inside.start - 1] if phrase.start and span.start else 0.0
        after = phrase.end < len(self._claim.tokens) and span.end < len(span.sentence.tokens)
        beside = max(before, strength[phrase.end, inside.stop] if after else 0.0)
        kind = mine.pos == theirs.pos or {mine.pos, theirs.pos} <= {"NOUN", "PROPN", "PRON"}
        alike = 0.5 * kind + 0.3 * (mine.role == theirs.role) + 0.2 * (mine.pos == theirs.pos)
        return float(alike * (0.2 + 0.55 * under + 0.25 * beside) - 0.01 * len(span.words))

    def _clashes(self, phrase: Phrase) -> np.ndarray:
        """For each span, whether it has a quantity that excludes the phrase's."""
        found = np.zeros(len(self._spans))
        for row, span in enumerate(self._spans if phrase.quantities else ()):
            answer = span.quantities and self._sources.relate(phrase.quantities[0], span.quantities[0])
            found[row] = bool(answer and answer.op in "|!")
        return found

    @staticmethod
    def _differs(pairing: Pairing) -> bool:
        """Whether the same content words say something else: "before 1990" and "in 1990", "<5" and ">5"."""
        return pairing.source_natop is not None and pairing.source_natop in "|!"

    def _tightened(self, phrase: Phrase, span: Phrase) -> Phrase:
        """The phrase's own words in or round the span, unless that would cut a name, term or modifier."""
        if any(fact.claim.overlaps(phrase) and fact.evidence.overlaps(span) for fact in self._facts):
            return span
        sentence, wanted = span.sentence, [token.norm for token in phrase.tokens]
        norms, first = [token.norm for token in sentence.tokens], self._evidence.firsts[sentence]
        for at in range(max(0, span.start - len(wanted) + 1), span.end):
            twin = Phrase(sentence, at, at + len(wanted))
            if norms[at : twin.end] == wanted and unbreakable(sentence).isdisjoint((at, twin.end)):
                rest = [each for each in span.content if not at <= each < twin.end]
                if twin.negated >= span.negated and all(self._already_aligned[first + each] for each in rest):
                    return twin
        return span

    def _denial(self, nearest: Pairing) -> Phrase | None:
        """Where the evidence denies what the phrase says: a false value, or a negation further up."""
        span, mine = nearest.evidence, nearest.claim.head
        if nearest.closeness < 0.5:
            return None
        if span.sentence.kind == "key":
            values = (s for s in self._phrases if s.context and s.context[-1].sentence is span.sentence)
            value = next(values, None)
            disagrees = value and denies(value) == (mine.polarity is not Polarity.DOWN)
            truth = value and value.text.lower() in ("true", "false", "yes", "no")
            return self._phrases[value][0] if value and truth and disagrees else None
        if span.negated or span.head.polarity is mine.polarity or nearest.claim.is_subject:
            return None
        over = [g.token for g in span.head.governors if g.projection.polarity is not Polarity.UP]
        holders = (p for p in self._phrases[span.sentence] for at in over if p.start <= at < p.end)
        if (holder := next(holders, None)) is None or (holder.overlaps(span) and nearest.exact_match):
            return None
        return both if len((both := holder.through(span)).words) <= LONGEST_SPAN else holder

    def _consult(self, pairing: Pairing) -> None:
        """Ask the sources about the whole spans, and then about their quantities or their heads."""
        mine, theirs = pairing.claim, pairing.evidence
        about = (f for f in self._facts if f.claim.overlaps(mine) and f.evidence.overlaps(theirs))
        pairing.fact = next(about, None)
        pairing.answer = self._sources.relate(mine.span.text, theirs.span.text)
        pairing.whole = pairing.answer is not None
        if pairing.answer is None and mine.quantities and theirs.quantities:
            answers = [self._sources.relate(mine.quantities[0], text) for text in theirs.quantities]
            pairing.answer = min(
                filter(None, answers), key=lambda answer: answer.op not in "=<", default=None
            )
        if pairing.answer is None and mine.head.lemma != theirs.head.lemma:
            pairing.answer = relate_words(self._sources, mine.head, theirs.head)


def _spans(phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    """Each phrase, and each short run of them."""
    for at, first in enumerate(phrases):
        yield first
        joined = (first.through(last) for last in phrases[at + 1 : at + _MOST_JOINED])
        yield from (span for span in joined if len(span.words) <= LONGEST_SPAN)
