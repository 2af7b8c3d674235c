"""The built-in aligner, which needs no model.

It cuts the claim and one evidence sentence at matching places, and pairs what lies between the cuts. The
pairs keep the order of both texts and skip no word of either, so "Norway beat Brazil" cannot be rearranged
into "Brazil beat Norway", nor "only for members" stepped over. Where no cut is safe, the judge gets more.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from natproof import InputError, Pair, Problem, Sentence, Span, Token
from natproof.toolkit import CONTENT_POS, extras_of, unescape_brackets, words
from natproof_plugins.differences import is_word
from natproof_plugins.lexicon import same_text, stem

_SHORTLIST = 8
# A sentence about the claim's subject is worth this share of the claim's terms.
_SAME_SUBJECT = 0.3
_LONGEST_SUBJECT = 20
# The brackets that tell a page from its namesakes, as in "The Wallace (poem)".
_NAMESAKE = re.compile(r"\s*\([^()]*\)$")
_ARTICLE = re.compile(r"^[Tt]he ")
_LOOSE_SPACE = re.compile(r"(?<=[(\[]) | (?=[,.;:!?)\]%](?: |$)|'s\b|n't\b)")


class Cut(NamedTuple):
    """A token of the claim and a token of the evidence at which a step may start."""

    claim: int
    evidence: int


class WordAligner:
    """Aligns the claim with each of the best `sentences` of the evidence, by the words that they share."""

    def __init__(self, *, sentences: int = 3) -> None:
        if sentences < 1:
            raise InputError(f"sentences must be at least 1, not {sentences}")
        self._sentences = sentences

    def align(self, problem: Problem, chunks: Sequence[range]) -> Iterator[Pair]:
        units = problem.ranked[: max(_SHORTLIST, self._sentences)]
        # "Daag may refer to:" is not a whole statement, yet a model finds that it contradicts anything.
        units = [unit for unit in units if not unit.text.endswith(":")] or units
        alignments = sorted((_Alignment(problem.claim, chunks, unit) for unit in units), key=lambda a: -a.fit)
        for alignment in alignments[: self._sentences]:
            yield from alignment.pairs()


class _Alignment:
    def __init__(self, claim: Sentence, chunks: Sequence[range], unit: Sentence) -> None:
        self.claim, self.chunks, self.unit = claim, chunks, unit
        self._edges = sorted({0, *(chunk.end for chunk in unit.chunks)})
        self._subject = self._find_subject()
        known = unit.terms.union(*(each.terms for each in _headings(unit)))
        self.fit = len(claim.terms & known) / max(1, len(claim.terms)) + _SAME_SUBJECT * bool(self._subject)

    def pairs(self) -> Iterator[Pair]:
        """The subject, the chunks that are repeated after it and at the end, and the difference between."""
        if not self._subject or _scope(self.claim) or _scope(self.unit):
            yield self._whole()
            return
        subject, first = self._subject
        last = Cut(len(self.claim.tokens), len(self.unit.tokens))
        before = self._repeated(first, last)
        after = self._repeated(last, before[-1])
        yield subject
        yield from (self._pair(start, end) for start, end in pairwise([*before, *reversed(after)]))
        # Under a negation or a quantifier, projection is right more often than a model that reads it all.
        if len(before) + len(after) > 2 and not _crossing(self.claim, before[-1].claim):
            yield self._pair(first, last)

    def _whole(self) -> Pair:
        mine = [each.wording for each in (*_scope(self.claim), self.claim)]
        theirs = [*(each.wording for each in _headings(self.unit)), self._resolved(0, len(self.unit.tokens))]
        phrases = _tidy(": ".join(mine)), _tidy(": ".join(theirs))
        return Pair(0, len(self.claim.tokens), self.unit.span(), self.unit, phrases)

    def _pair(self, start: Cut, end: Cut) -> Pair:
        mine, theirs = self.claim.span(start.claim, end.claim), self.unit.span(start.evidence, end.evidence)
        read = theirs.text if self._is_same(start, end) else self._resolved(start.evidence, end.evidence)
        return Pair(start.claim, end.claim, theirs, self.unit, (_tidy(mine.text), _tidy(read)))

    def _resolved(self, start: int, end: int) -> str:
        """The evidence's words, with a name in place of the first pronoun that stands for one."""
        span, tokens = self.unit.span(start, end), self.unit.tokens
        for at, name in sorted(self.unit.referents.items()):
            if start <= at < end and tokens[at].pos == "PRON":
                named = extras_of(self.unit.analyzer).inflect(name.text, tokens[at])
                return (
                    span.text[: tokens[at].start - span.start]
                    + named
                    + span.text[tokens[at].end - span.start :]
                )
        return span.text

    def _find_subject(self) -> tuple[Pair, Cut] | None:
        """The claim's first chunks, where the evidence opens with what means the same."""
        openings = [(end, name) for end, name in self._openings() if not _is_narrowed(self.unit, end)]
        for chunk in self.chunks[:-1]:
            mine = _bare(self.claim.span(0, chunk.stop).text)
            for end, name in openings:
                theirs = _bare(name.text)
                known = (theirs, _NAMESAKE.sub("", theirs)) if name.field == "title" else (theirs,)
                cut = Cut(chunk.stop, _before_bracket(self.unit, end))
                if any(same_text(mine, each) for each in known) and self._is_safe(cut):
                    return Pair(0, chunk.stop, name, self.unit, (mine, mine)), cut
        return None

    def _openings(self) -> Iterator[tuple[int, Span]]:
        """Where each run of chunks that opens the evidence ends, and its words or the name it stands for."""
        unit, title = self.unit, self.unit.title
        for end in (edge for edge in self._edges if 0 < edge <= _LONGEST_SUBJECT):
            yield end, unit.span(0, _before_bracket(unit, end))
        for start, end, head in unit.chunks[:1]:
            subject = words(_bare(unit.span(start, end).text))
            if len(subject) == 1 and (name := unit.referents.get(head)):
                yield end, name
            elif title and not unit.start and _is_in_full(subject, _bare(title.text)):
                yield end, title.span()

    def _repeated(self, start: Cut, limit: Cut) -> list[Cut]:
        """Cuts from `start` towards `limit`, forwards or back, while both sides have the same chunks."""
        cuts = [start]
        for mine in _between([chunk.start for chunk in self.chunks], start.claim, limit.claim):
            for theirs in _between(self._edges, cuts[-1].evidence, limit.evidence)[:3]:
                cut = Cut(mine, theirs)
                if self._is_same(*sorted([cuts[-1], cut])) and self._has_words(*sorted([cut, limit])):
                    cuts += [cut] * self._is_safe(cut)
                    break
        return cuts

    def _is_same(self, start: Cut, end: Cut) -> bool:
        return same_text(
            self.claim.span(start.claim, end.claim).text, self.unit.span(start.evidence, end.evidence).text
        )

    def _has_words(self, start: Cut, end: Cut) -> bool:
        sides = self.claim.tokens[start.claim : end.claim], self.unit.tokens[start.evidence : end.evidence]
        return all(any(map(is_word, side)) for side in sides)

    def _is_safe(self, cut: Cut) -> bool:
        """Whether the same negations and quantifiers reach across it, and no other subject takes over."""
        mine, theirs = self.claim.tokens[cut.claim :], self.unit.tokens[cut.evidence :]
        predicates = [
            self.unit.tokens[t.head] for t in theirs if _is_subject(t) and not t.tag.startswith("W")
        ]
        return (
            any(map(is_word, theirs))
            and _crossing(self.claim, cut.claim) == _crossing(self.unit, cut.evidence)
            and (_stems(predicates).isdisjoint(_stems(mine)) or any(map(_is_subject, mine)))
        )


def _between(places: Sequence[int], start: int, limit: int) -> list[int]:
    inside = (at for at in places if min(start, limit) < at < max(start, limit))
    return sorted(inside, reverse=limit < start)


def _crossing(sentence: Sentence, cut: int) -> set[tuple[str, str]]:
    """The governors on one side of a cut that stand over a word on the other."""
    return {
        (sentence.tokens[governor.token].norm, governor.kind)
        for at, token in enumerate(sentence.tokens)
        for governor in token.governors
        if (at < cut) != (governor.token < cut) and is_word(token)
    }


def _is_narrowed(sentence: Sentence, end: int) -> bool:
    """Whether the first words go on with no comma or bracket, as "Dogs" does in "Dogs with rabies bite"."""
    tokens = sentence.tokens
    return all(map(is_word, tokens[end - 1 : end + 1])) and any(
        0 <= token.head < end and is_word(token) for token in tokens[end:]
    )


def _before_bracket(sentence: Sentence, end: int) -> int:
    return end - (end > 1 and sentence.tokens[end - 1].norm in ("(", "["))


def _scope(sentence: Sentence) -> list[Sentence]:
    restriction = extras_of(sentence.analyzer).restriction
    return [each.sentence for each in sentence.context if restriction(each.sentence)]


def _headings(unit: Sentence) -> list[Sentence]:
    return [*([unit.title] if unit.title else ()), *_scope(unit)]


def _is_subject(token: Token) -> bool:
    return token.role.startswith("nsubj")


def _is_in_full(subject: Sequence[str], title: str) -> bool:
    """A page opens with the full form of its title: "Samuel George Claflin" for "Sam Claflin"."""
    short = words(_NAMESAKE.sub("", title))
    return len(subject) > len(short) > 1 and subject[-1] == short[-1] and subject[0].startswith(short[0])


def _stems(tokens: Sequence[Token]) -> set[str]:
    return {stem(token.norm) for token in tokens if token.pos in CONTENT_POS}


def _bare(name: str) -> str:
    return _ARTICLE.sub("", unescape_brackets(name))


def _tidy(text: str) -> str:
    """FEVER's spaces round punctuation would cost a model tokens."""
    return _LOOSE_SPACE.sub("", " ".join(unescape_brackets(text).split())).strip(" ,;").rstrip(" .")
