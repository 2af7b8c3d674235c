"""What the sources that a user named say about the terms of a claim and of an evidence sentence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from natproof import Answer, Fact, NatOp, Sentence, Sources, Token
from natproof_plugins.lexicon import listed, table, word_list

_LONGEST_TERM = 12
# A source that cannot list its terms is asked about every pair of runs, so those are kept short.
_LONGEST_RUN = 5
_FUNCTION_POS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"})
_EXCEPT_AFTER, _ONLY_AFTER = (
    {preposition: frozenset(listed(words)) for preposition, words in table("places")[section].items()}
    for section in ("place_except_after", "place_only_after")
)


class Term(NamedTuple):
    """Tokens `start` to `end` (exclusive) of a sentence."""

    sentence: Sentence
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.sentence.span(self.start, self.end).text

    @property
    def head(self) -> Token:
        """The last of its tokens that depends on a token outside it."""
        tokens = self.sentence.tokens[self.start : self.end]
        return next((t for t in reversed(tokens) if not self.start <= t.head < self.end), tokens[-1])

    @property
    def is_place(self) -> bool:
        """Whether it is the whole object of a preposition of place, and not as in "in Oslo's interest"."""
        tokens = self.sentence.tokens
        if any(t.pos in ("NOUN", "PROPN") or t.norm in ("'s", "-") for t in tokens[self.end : self.end + 1]):
            return False
        before = [t for t in tokens[: self.start] if t.norm not in word_list("articles")]
        if len(before) > 1 and before[-1].pos == "CCONJ" and self.head.role == "conj":
            before = [t for t in tokens[: self.head.head] if t.pos == "ADP"]
        if not before:
            return False
        governing = {word for t in before[-2:-1] for word in (t.norm, t.lemma)}
        if self.head.head >= 0:
            governing.add(tokens[self.head.head].lemma)
        if before[-1].norm in _EXCEPT_AFTER:
            return governing.isdisjoint(_EXCEPT_AFTER[before[-1].norm])
        return not governing.isdisjoint(_ONLY_AFTER.get(before[-1].norm, ()))

    @property
    def is_described(self) -> bool:
        """Whether it is a subject, or what a subject is said to be."""
        tokens = self.sentence.tokens
        roles = {t.role for t in tokens if t.head >= 0 and tokens[t.head] is self.head}
        return self.head.role.startswith("nsubj") or ("cop" in roles and "case" not in roles)

    def cuts(self, other: Term) -> bool:
        """Whether it has some of the other's words, but not all."""
        overlaps = self.start < other.end and other.start < self.end
        return overlaps and not self.start <= other.start < other.end <= self.end


class TermPair(NamedTuple):
    """A term of the claim, a term of the evidence, and the answer about them, not yet projected."""

    claim: Term
    evidence: Term
    answer: Answer

    @property
    def fact(self) -> Fact:
        return self.answer.fact(self.claim.text, self.evidence.text)


def related_terms(claim: Sentence, evidence: Sentence, sources: Sources) -> list[TermPair]:
    """Each pair of terms, in other words, that a named source relates. The longest come first.

    No term cuts a name or a longer term, and a relation of places is given only where both terms are places.
    A term may be in several pairs, and an answer may be uncertain: `answer.binding` tells.
    """
    if not sources.any_named:
        return []
    ours, theirs = _candidates(claim, sources), _candidates(evidence, sources)
    pairs = [
        TermPair(mine, other, answer)
        for mine in ours
        for other in theirs
        if (answer := _ask(mine, other, sources))
    ]
    # A source that matches loosely also relates "took a painkiller" to the "zorbafen" of "took zorbafen".
    borrowing = set(filter(_borrows, pairs))
    exact = {pair.evidence for pair in pairs if pair not in borrowing}
    pairs = [pair for pair in pairs if pair.evidence not in exact or pair not in borrowing]
    whole_ours = _longest_first(pair.claim for pair in pairs)
    whole_theirs = _longest_first(pair.evidence for pair in pairs)
    kept = [pair for pair in pairs if pair.claim in whole_ours and pair.evidence in whole_theirs]
    return sorted(kept, key=lambda pair: (-_size(pair.claim) - _size(pair.evidence), -pair.answer.confidence))


def known_terms(sentence: Sentence, sources: Sources) -> list[Term]:
    """The terms that the named sources list, in order. Of two that overlap, the longer is kept."""
    if not sources.any_named:
        return []
    known = (run for run in _runs(sentence, _LONGEST_TERM) if sources.knows(run.text))
    return sorted(_longest_first(known), key=lambda term: term.start)


def _borrows(pair: TermPair) -> bool:
    """Whether the claim's term has a content word that the evidence has outside its own term."""
    ours, theirs = pair.claim, pair.evidence
    outside = {t.norm for at, t in enumerate(theirs.sentence.tokens) if not theirs.start <= at < theirs.end}
    return any(
        token.pos not in _FUNCTION_POS and token.norm in outside
        for token in ours.sentence.tokens[ours.start : ours.end]
    )


def _candidates(sentence: Sentence, sources: Sources) -> list[Term]:
    known = known_terms(sentence, sources)
    if all(hasattr(entry.source, "knows") for entry in sources.selected if entry.named):
        return known
    runs = (run for run in _runs(sentence, _LONGEST_RUN) if not any(map(run.cuts, known)))
    return list(dict.fromkeys([*known, *runs]))


def _runs(sentence: Sentence, longest: int) -> Iterator[Term]:
    """Names, and runs that cut no name and have a content word at each end, or end as "phase out" does."""
    names = [_capitalised(Term(sentence, *name)) for name in sentence.names]
    yield from names
    ends = [
        at
        for at, token in enumerate(sentence.tokens)
        if token.pos not in _FUNCTION_POS
        or token.role == "compound:prt"
        or (token.text[0].isupper() if at else token.text[1:].isupper())
    ]
    for number, first in enumerate(ends):
        for last in ends[number : number + longest]:
            run = Term(sentence, first, last + 1)
            if last - first < longest and run not in names and not any(map(run.cuts, names)):
                yield run


def _capitalised(name: Term) -> Term:
    """A tagger takes an unknown word after a name for more of it, as in "gave Ana zorbafen"."""
    tokens = name.sentence.tokens
    ends = (at + 1 for at in range(name.start, name.end) if not tokens[at].text.islower())
    return name._replace(end=max(ends, default=name.end))


def _longest_first(terms: Iterable[Term]) -> set[Term]:
    """Of two as long, the later wins, since the head of a compound is its last word."""
    kept: set[Term] = set()
    for term in sorted(set(terms), key=lambda term: (-_size(term), -term.start)):
        if not any(map(term.cuts, kept)):
            kept.add(term)
    return kept


def _ask(claim: Term, evidence: Term, sources: Sources) -> Answer | None:
    lemmas = _lemma(claim), _lemma(evidence)
    if lemmas[0].casefold() == lemmas[1].casefold():
        return None
    for phrases in dict.fromkeys([(claim.text, evidence.text), lemmas]):
        answer = sources.relate_named(*phrases, places=True)
        if answer and answer.places_only and not (claim.is_place and evidence.is_place):
            answer = sources.relate_named(*phrases) or _part_for_whole(claim, evidence, answer)
        if answer:
            return answer
    return None


def _part_for_whole(claim: Term, evidence: Term, answer: Answer) -> Answer | None:
    """A part is not its whole, and has its own size. As an object it may still do: "visited Oslo"."""
    if claim.is_described and evidence.is_described:
        return answer._replace(op=NatOp.INDEPENDENT, reason=f"{answer.reason}, which holds of places only")
    return None


def _lemma(term: Term) -> str:
    """Its words, with the last in its dictionary form."""
    last = term.sentence.tokens[term.end - 1]
    return term.text.removesuffix(last.text) + (last.lemma or last.text)


def _size(term: Term) -> int:
    return term.end - term.start
