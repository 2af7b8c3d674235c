"""What the encoder reads for one problem: the claim, and the evidence sentences that bear most on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from natproof import InputError, Problem, Sentence, Span
from natproof_plugins.provers.seq2seq.pieces import LONGEST_STRIDE, Speller, TokenizedSentence

POSITIONS = 512
"""The most tokens in an input, and in a proof."""
LONGEST_CLAIM = 256
_LONGEST_TITLE = 32
_LONGEST_PROMPT = 96


@dataclass(frozen=True, slots=True)
class EncoderInput:
    """`tokens` is the encoder's input, and `evidence` the sentences and titles in it, which may be cited."""

    problem: Problem
    tokens: list[int]
    claim: TokenizedSentence
    evidence: list[TokenizedSentence]


class InputBuilder:
    """Fills in a prompt, which is any text that holds `{claim}` and `{evidence}` once each."""

    def __init__(self, speller: Speller, prompt: str, sentences: int) -> None:
        if prompt.count("{claim}") != 1 or prompt.count("{evidence}") != 1:
            raise InputError(f"the prompt must hold {{claim}} and {{evidence}} once each, not {prompt!r}")
        self._speller = speller
        self._sentences = sentences
        self._claim_first = prompt.index("{claim}") < prompt.index("{evidence}")
        parts = prompt.replace("{evidence}", "{claim}").split("{claim}")
        tokenizer = speller.tokenizer
        self._parts = [tokenizer.encode(part.rstrip(), add_special_tokens=False) for part in parts]
        if sum(map(len, self._parts)) > _LONGEST_PROMPT:
            raise InputError(f"the prompt is longer than {_LONGEST_PROMPT} tokens")
        bare, wrapped = speller.encode("a"), tokenizer.encode("a")
        lead = wrapped.index(bare[0])
        self._parts[0] = wrapped[:lead] + self._parts[0]
        self._parts[2] += wrapped[lead + len(bare) :]
        self._colon = speller.encode(" a:")[-1:]

    def build(self, problem: Problem, cited: Sequence[Span] = ()) -> EncoderInput:
        """In training, the sentences that the proof has `cited` are read whatever their rank."""
        claim = self._speller.strip(problem.claim)
        if len(claim.tokens) > LONGEST_CLAIM:
            raise InputError(
                f"a sentence of the claim has {len(claim.tokens):,} tokens; the limit is {LONGEST_CLAIM}. "
                "Split it, or use --prover symbolic."
            )
        claim_tokens = claim.tokens + claim.tail[:1]
        room = POSITIONS - len(claim_tokens) - sum(map(len, self._parts))
        strips: list[TokenizedSentence] = []
        shown: list[int] = []
        heading = None
        for strip in self._fit(self._rank(problem, cited), claim, room):
            title = strip.sentence.title
            if title and title.text != heading:
                strips.append(self._speller.strip(title).window(0, _LONGEST_TITLE))
                shown += strips[-1].tokens + self._speller.strip(title).tail[:1] + self._colon
            heading = title.text if title else None
            strips.append(strip)
            shown += strip.tokens + strip.tail[:1]
        first, second = (claim_tokens, shown) if self._claim_first else (shown, claim_tokens)
        before, between, after = self._parts
        return EncoderInput(problem, [*before, *first, *between, *second, *after], claim, strips)

    def _rank(self, problem: Problem, cited: Sequence[Span]) -> list[Sentence]:
        """Each next sentence is the one that adds most of the claim's terms, then that shares most."""
        chosen = [s for s in problem.evidence if any(s.holds(span) for span in cited)]
        shared = {
            s: problem.claim.terms & (s.terms | s.title.terms if s.title else s.terms)
            for s in problem.evidence
        }
        while len(chosen) < min(self._sentences, len(shared)):
            seen = frozenset().union(*(shared[s] for s in chosen))
            rest = (s for s in shared if s not in chosen)
            chosen.append(max(rest, key=lambda s: len(shared[s] - seen) + len(shared[s]) / 2))
        return chosen

    def _fit(
        self, ranked: Sequence[Sentence], claim: TokenizedSentence, room: int
    ) -> list[TokenizedSentence]:
        strips = []
        for sentence in ranked:
            room -= _LONGEST_TITLE + 3 if sentence.title else 1
            if room < LONGEST_STRIDE:
                break
            strip = self._speller.strip(sentence)
            strips.append(strip if len(strip.tokens) <= room else _densest(strip, claim, room))
            room -= len(strips[-1].tokens)
        return sorted(strips, key=lambda strip: (strip.sentence.passage, strip.sentence.start))


def _densest(strip: TokenizedSentence, claim: TokenizedSentence, size: int) -> TokenizedSentence:
    """The stretch of an overlong sentence that holds most of the claim's tokens."""
    wanted = set(claim.tokens)
    hits = list(accumulate((token in wanted for token in strip.tokens), initial=0))
    return strip.window(
        max(strip.starts, key=lambda at: hits[min(at + size, len(hits) - 1)] - hits[at]), size
    )
