"""What a supported phrase cites. Where no short span shows its support, it cites more of the evidence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby

import numpy as np

from natproof import Mutation, NatOp
from natproof_plugins.provers.lattice.alignment import Aligner, Pairing
from natproof_plugins.provers.lattice.constraints import Stance
from natproof_plugins.provers.lattice.phrases import Phrase, is_content, phrases_of
from natproof_plugins.provers.lattice.steps import (
    SOURCE,
    differs_in_substance,
    modelled,
    names_another_thing,
    shows_support,
    step,
)

# A span linked less surely than this is no guide to where the support is.
_FAINT = 0.2
_FEWEST_IN_A_CLAUSE = 2
_NAMING, _PREDICATING = ("NOUN", "PROPN", "NUM"), ("VERB", "ADJ")
# Of a longer clause, this many tokens on either side of the span are cited.
_REACH = 14


def supporting(
    aligner: Aligner, nearest: Sequence[Pairing], computed: Sequence[Mutation | None]
) -> Iterator[tuple[int, int, Mutation, int]]:
    """Supporting steps: the phrases covered, from one to before another, the step, and how vague it is.

    A phrase such as "the presence" has no words of its own in the evidence. It is best shown together with
    the phrase that it belongs to: "the presence of blood" against "there is blood".
    """
    loose = [not (made or shows_support(pairing)) for pairing, made in zip(nearest, computed, strict=True)]
    for at, pairing in enumerate(nearest):
        if loose[at]:
            yield at, at + 1, _together(aligner, [pairing]), 3
        else:
            yield at, at + 1, computed[at] or step(pairing, Stance.SUPPORTS, 1.0), 0
    for _, run in groupby(filter(loose.__getitem__, range(len(loose))), lambda at: at - sum(loose[:at])):
        first, *rest = run
        end = first + 1 + len(rest)
        if rest:
            yield first, end, _together(aligner, nearest[first:end]), 3
        for start, stop, anchor, vagueness in ((first, end + 1, end, 1), (first - 1, end, first - 1, 2)):
            if 0 <= anchor < len(nearest) and not computed[anchor] and _attached(nearest, anchor, first, end):
                yield start, stop, _together(aligner, nearest[start:stop]), vagueness


def also_cited(aligner: Aligner, steps: Sequence[Mutation]) -> list[Mutation]:
    """Insertions for the units that support rests on, and that no step cites.

    Those are a unit that alone has a word of the claim or a noun of its scope, and a cited item's lead-in.
    """
    links, units = aligner.links, aligner.links.evidence.sentences
    spans = [step.evidence for step in steps if step.evidence]
    cited = np.array([any(unit.holds(span) for span in spans) for unit in units])
    lead_ins = [
        each.sentence for at in cited.nonzero()[0] for each in units[at].context if each.kind == "lead-in"
    ]
    found = [unit.span() for unit in dict.fromkeys(lead_ins) if not any(unit.holds(span) for span in spans)]
    for at, token in enumerate(links.claim.tokens):
        owners = links.evidence.owners[links.same[at]]
        telling = token.pos in _NAMING or (token.pos in _PREDICATING and not links.claim.owners[at])
        if telling and is_content(token) and owners.size and not aligner.governs[owners][:, cited].any():
            best = int(np.where(links.same[at], links.scores[at], -np.inf).argmax())
            cited[owner := links.evidence.owners[best]] = True
            place = best - links.evidence.firsts[units[owner]]
            found += [
                phrase.span for phrase in phrases_of(units[owner]) if phrase.start <= place < phrase.end
            ]
    return [
        Mutation(None, span, NatOp.SPECIFIC, SOURCE, "the support also rests on this", 1.0) for span in found
    ]


def denial_of(aligner: Aligner, phrase: Phrase) -> Pairing | None:
    """For a contradicted phrase with no rival: the clause in which the encoder most reads a denial."""
    clause = _clause(aligner.most_contradicting())
    return aligner.pair(phrase, clause) if clause.words != phrase.words else None


def _attached(nearest: Sequence[Pairing], anchor: int, first: int, end: int) -> bool:
    """Whether the anchor depends on the phrases before it, or those after it depend on it."""
    phrase, run = nearest[anchor].claim, nearest[first].claim.through(nearest[end - 1].claim)
    if phrase.is_subject or nearest[anchor].fact:
        return False
    if anchor == end:
        return run.start <= phrase.head.head < run.end
    return phrase.start <= nearest[first].claim.head.head < phrase.end


def _together(aligner: Aligner, pairings: Sequence[Pairing]) -> Mutation:
    phrase = pairings[0].claim.through(pairings[-1].claim)
    unit = aligner.unit_for(phrase)
    inside = [aligner.nearest(each.claim, unit) for each in pairings]
    linked = [each for each in inside if each.closeness >= _FAINT]
    span = reduce(Phrase.through, (each.evidence for each in linked or inside))
    unclear = (each.negation_differs or each.weakest < _FAINT or names_another_thing(each) for each in inside)
    if len(linked) < len(inside) or any(unclear) or any(map(differs_in_substance, inside)):
        span = _clause(span)
    return modelled(phrase, span, NatOp.EQUIVALENT if span.words == phrase.words else NatOp.SPECIFIC, 1.0)


def _clause(span: Phrase) -> Phrase:
    """The least clause round a span that has a subject and more to say. At most its sentence."""
    tokens = span.sentence.tokens

    def above(at: int) -> list[int]:
        path = [at]
        while tokens[path[-1]].head >= 0 and len(path) < len(tokens):
            path.append(tokens[path[-1]].head)
        return path

    paths = [above(at) for at in range(len(tokens))]
    with_subject = {token.head for token in tokens if token.role.startswith("nsubj")}
    for top in (at for at in paths[span.head_index] if at in with_subject and not tokens[at].governors):
        below = [at for at, path in enumerate(paths) if top in path]
        clause = Phrase.of(span.sentence, min(below[0], span.start), max(below[-1] + 1, span.end))
        if clause and len(clause.content) >= len(span.content) + _FEWEST_IN_A_CLAUSE:
            break
    else:
        clause = Phrase(span.sentence, 0, len(tokens))
    near = (
        p for p in phrases_of(span.sentence) if span.start - _REACH < p.end and p.start < span.end + _REACH
    )
    return reduce(Phrase.through, (phrase for phrase in near if phrase.overlaps(clause)), span)
