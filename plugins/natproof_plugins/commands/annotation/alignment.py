"""Stage 2: aligns the claim's words with each evidence sentence, and finds a span for any run of chunks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from natproof import Problem, Sentence, Span, Token
from natproof_plugins.commands.annotation.chunks import chunks_of, closed, is_content, is_subject, lemma_of
from natproof_plugins.commands.annotation.vectors import Vectors
from natproof_plugins.differences import is_word

_SAME_LEMMA = 0.5
_SAME_NEIGHBOUR = 0.08
_SAME_CLASS = 0.08
_WIDEST_GAP = 4
_LONGEST_SPAN = 12
_TITLE_RANK = 1.9
# How much a span's choice leans towards the sentence that matches the whole claim best.
_SENTENCE_WEIGHT = 0.6


class Match(NamedTuple):
    """The evidence tokens that answer some claim tokens, and the cosine of their mean vectors."""

    sentence: Sentence
    tokens: range
    cosine: float

    @property
    def span(self) -> Span:
        return self.sentence.span(self.tokens.start, self.tokens.stop)


class Alignment:
    def __init__(self, problem: Problem, embed: Callable[[Sentence], Vectors]) -> None:
        self._claim = problem.claim
        mine = embed(problem.claim)
        self._pairs = [_Pair(problem.claim, mine, s, embed(s)) for s in problem.evidence]
        self._pairs.sort(key=lambda pair: -pair.coverage)
        # A title has no context to read, and is matched by its words alone.
        self._titles = [
            _Pair(problem.claim, mine, title, np.zeros((len(title.tokens), mine.shape[1]), np.float32))
            for pair in self._pairs
            if (title := pair.sentence.title)
        ]

    def match(self, tokens: range) -> Match | None:
        """The best span among the sentences. A title is cited only where it has all the content words."""
        found = []
        for pair in (*self._pairs, *self._titles):
            exact_match = pair.exact_match(tokens)
            if cited := exact_match or pair.around(tokens):
                share = pair.share(tokens, cited)
                if pair.sentence.field == "text":
                    cosine = pair.cosine(tokens, cited)
                    rank = cosine + bool(exact_match) + share + _SENTENCE_WEIGHT * pair.coverage
                    found.append((rank, share, Match(pair.sentence, cited, cosine)))
                elif exact_match or share == 1:
                    found.append((_TITLE_RANK + bool(exact_match), 1, Match(pair.sentence, cited, 1.0)))
        _, share, best = max(found, key=lambda entry: entry[0], default=(0, 0, None))
        return best if share else self._stand_in(tokens) or best

    def _stand_in(self, tokens: range) -> Match | None:
        """For a subject that the evidence never names, the first pronoun of a sentence that has no title."""
        if is_subject(self._claim.tokens[tokens.start : tokens.stop]):
            for pair in (pair for pair in self._pairs if not pair.sentence.title):
                for at, token in enumerate(pair.sentence.tokens):
                    if token.tag in ("PRP", "PRP$"):
                        return Match(pair.sentence, range(at, at + 1), 1.0)
        return None


class _Pair:
    """The claim against one sentence. `links` maps claim tokens to evidence tokens, one to one."""

    def __init__(self, claim: Sentence, mine: Vectors, sentence: Sentence, theirs: Vectors) -> None:
        self.sentence = sentence
        self._claim = claim
        self._mine, self._theirs = mine, theirs
        self._same = self._table(lemma_of) | self._table(lambda token: token.norm)
        self._affinity = mine @ theirs.T + _SAME_LEMMA * self._same
        self._affinity += _SAME_CLASS * self._table(lambda token: token.pos)
        self._affinity[1:, 1:] += _SAME_NEIGHBOUR * self._same[:-1, :-1]
        self._affinity[:-1, :-1] += _SAME_NEIGHBOUR * self._same[1:, 1:]
        self._chunks = chunks_of(sentence)
        self.links = self._link()
        self.coverage = self.share(range(len(claim.tokens)), range(len(sentence.tokens)))

    def _table(self, key: Callable[[Token], str]) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
        mine, theirs = (
            np.array([key(token) for token in s.tokens], object) for s in (self._claim, self.sentence)
        )
        return np.asarray(np.equal.outer(mine, theirs))

    def _link(self) -> dict[int, int]:
        """SimAlign's itermax run to the end: link mutual best matches, strike them out, and repeat."""
        rows = [at for at, token in enumerate(self._claim.tokens) if is_content(token)]
        columns = [at for at, token in enumerate(self.sentence.tokens) if is_content(token)]
        left = self._affinity[np.ix_(rows, columns)]
        links = {}
        for _ in range(min(left.shape)):
            row, column = np.unravel_index(left.argmax(), left.shape)
            links[rows[row]] = columns[column]
            left[row, :] = left[:, column] = -np.inf
        return links

    def exact_match(self, tokens: range) -> range | None:
        """Where the sentence has the very same words."""
        wanted = [at for at in tokens if is_word(self._claim.tokens[at])]
        norms = [self._claim.tokens[at].norm for at in wanted]
        places = [at for at, token in enumerate(self.sentence.tokens) if is_word(token)]
        theirs = [self.sentence.tokens[at].norm for at in places]
        runs = [
            places[at : at + len(norms)] for at in range(len(places)) if theirs[at : at + len(norms)] == norms
        ]
        best = max(runs, key=lambda run: self._affinity[wanted, run].sum(), default=None)
        return closed(self.sentence, range(best[0], best[-1] + 1)) if best else None

    def around(self, tokens: range) -> range | None:
        """The aligned words and all between them, leaving out strays, filled out to whole chunks."""
        linked = sorted(
            (at for at in tokens if at in self.links), key=lambda at: -self._affinity[at, self.links[at]]
        )
        if not linked:
            return None
        first = last = self.links[linked[0]]
        for at in sorted(linked, key=lambda at: abs(self.links[at] - first)):
            place = self.links[at]
            reach = _WIDEST_GAP * (2 if self._same[at, place] else 1)
            if (
                first - reach <= place <= last + reach
                and max(last, place) - min(first, place) < _LONGEST_SPAN
            ):
                first, last = min(first, place), max(last, place)
        if all(self._claim.tokens[at].pos == "PROPN" for at in linked) and any(
            self._same[at, self.links[at]] for at in linked
        ):
            return self._name(tokens, linked)
        taken = {place for at, place in self.links.items() if at not in tokens and self._same[at, place]}
        start = next(chunk.start for chunk in self._chunks if first in chunk)
        stop = next(chunk.stop for chunk in self._chunks if last in chunk)
        start = max([start, last + 1 - _LONGEST_SPAN, *(place + 1 for place in taken if place < first)])
        stop = min([stop, start + _LONGEST_SPAN, *(place for place in taken if place > last)])
        inside = [at for at in range(start, stop) if is_word(self.sentence.tokens[at])]
        return closed(self.sentence, range(inside[0], inside[-1] + 1))

    def _name(self, tokens: range, linked: Sequence[int]) -> range:
        """A name answers to the run of names that shares a word with it, and to nothing round that."""
        theirs = self.sentence.tokens
        start = next(self.links[at] for at in linked if self._same[at, self.links[at]])
        stop = start + 1
        while start and theirs[start - 1].pos in ("PROPN", self._claim.tokens[tokens.start].pos):
            start -= 1
        while stop < len(theirs) and theirs[stop].pos == "PROPN":
            stop += 1
        return range(start, stop)

    def cosine(self, tokens: range, cited: range) -> float:
        mine, theirs = _mean(self._claim, self._mine, tokens), _mean(self.sentence, self._theirs, cited)
        return float(mine @ theirs / max(float(np.linalg.norm(mine) * np.linalg.norm(theirs)), 1e-6))

    def share(self, tokens: range, cited: range) -> float:
        """The share of the claim's content words that the cited tokens repeat."""
        content = [at for at in tokens if is_content(self._claim.tokens[at])]
        return float(self._same[content, cited.start : cited.stop].any(1).mean()) if content else 0.0


def _mean(sentence: Sentence, vectors: Vectors, tokens: Sequence[int]) -> Vectors:
    mean: Vectors = vectors[[at for at in tokens if is_content(sentence.tokens[at])] or list(tokens)].mean(0)
    return mean
