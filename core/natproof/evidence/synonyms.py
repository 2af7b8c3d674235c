"""Finds the units that have a claim's term only in other words, by asking the sources."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from natproof.api.analysis import Sentence
from natproof.api.sources import Selected, Sources
from natproof.evidence.index import EvidenceIndex
from natproof.logic.natop import NatOp
from natproof.logic.words import find_words

# A source can only be asked about a pair, so the search is bounded by the number of pairs.
_CLAIM_PHRASES = 8
_NEAR_PHRASES = 200
_FAR_QUESTIONS = 8_000
_LONGEST_NAMED_TERM = 3
# A claim with more terms to look for is not found by one synonym far away.
_FEW_TERMS = 4
_CREDITS = {NatOp.EQUIVALENT: 0.9, NatOp.SPECIFIC: 0.8, NatOp.INDEPENDENT: 0.0}
_OTHER_CREDIT = 0.5


def related_units(
    index: EvidenceIndex,
    claim: Sentence,
    lacking: Collection[str],
    ranked: Sequence[int],
    selected: Sequence[Selected],
    far: bool,
) -> Iterator[tuple[str, int, float]]:
    """A term, a unit that has a phrase related to it, and the credit for that.

    The `ranked` units are read first and then, if `far`, the others.
    """
    named = [entry for entry in selected if entry.named]
    # Terms of several words are what a named source is for. The defaults get single words, whatever is named.
    groups = (named, _LONGEST_NAMED_TERM), ([entry for entry in selected if not entry.named], 1)
    for sources, longest in groups:
        # The defaults are general, and would relate nearly any word to some word of a long document.
        sought = [term for term in lacking if sources is named or term not in index.vocabulary]
        phrases = dict.fromkeys(_phrases(index, claim, longest))
        wanted = [p for p in phrases if not index.terms_of(p).isdisjoint(sought)][:_CLAIM_PHRASES]
        if not wanted or not sources:
            continue
        wide = far and (sources is named or len(lacking) <= _FEW_TERMS)
        most = _FAR_QUESTIONS // len(wanted) if wide else _NEAR_PHRASES
        found: dict[str, list[int]] = {}
        for at in dict.fromkeys(chain(ranked, range(len(index.units)) if wide else ())):
            if len(found) >= most:
                break
            for phrase in _phrases(index, index.units[at], longest):
                found.setdefault(phrase, []).append(at)
        listed = list(found)[:most]
        near, distant = listed[:_NEAR_PHRASES], listed[_NEAR_PHRASES:]
        # A named source that prepares is probably remote, and is not sent a document's whole vocabulary.
        local = [entry for entry in sources if not (entry.named and hasattr(entry.source, "prepare"))]
        for ours, theirs, credit in chain(_related(wanted, near, sources), _related(wanted, distant, local)):
            yield from ((term, at, credit) for term in index.terms_of(ours) for at in found[theirs])


def _phrases(index: EvidenceIndex, sentence: Sentence, longest: int) -> Iterator[str]:
    """Runs of words with a search term, but no numbers, which all relate to each other."""
    run: list[str] = []
    for match in find_words(sentence.text):
        run = [*run, match[0]][-longest:] if match[0].isalpha() and index.terms_of(match[0]) else []
        yield from (" ".join(run[first:]) for first in range(len(run)))


def _related(
    ours: Sequence[str], theirs: Sequence[str], selected: Sequence[Selected]
) -> Iterator[tuple[str, str, float]]:
    sources = Sources(selected, lambda: (ours, theirs))
    for claim in ours:
        for evidence in theirs:
            answer = sources.relate(claim, evidence, places=True)
            # Phrases that share a word are already matched, and a source would only say which is longer.
            if answer and (answer.named or set(claim.split()).isdisjoint(evidence.split())):
                credit = _CREDITS.get(answer.op, _OTHER_CREDIT) * answer.confidence
                if credit:
                    yield claim, evidence, credit
