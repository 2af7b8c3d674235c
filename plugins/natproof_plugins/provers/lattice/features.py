"""What the head reads of a claim besides the encoder's vectors. A head stores these names."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from natproof import NatOp, Polarity, Problem
from natproof.toolkit import extras_of
from natproof_plugins.models.encoder import Floats
from natproof_plugins.provers.lattice.alignment import Aligner, Counterparts, denies
from natproof_plugins.provers.lattice.facts import relate_words
from natproof_plugins.provers.lattice.links import Links
from natproof_plugins.provers.lattice.phrases import is_asserted, is_content, is_word
from natproof_plugins.provers.lattice.vectors import JUDGING_LAYERS, LINKED_LAYER

Named = Mapping[str, float]
_POS = ("PROPN", "NUM", "NOUN", "VERB", "ADJ", "ADV", "PRON", "AUX", "ADP", "SCONJ", "CCONJ", "DET")
_STANCES = {"supports": "=<", "contradicts": "!|", "leaves open": ">#u"}
_VERDICTS = ("supports", "refutes", "not enough")
_SCOPES = ("question", "heading", "lead-in", "key")


class Classified(NamedTuple):
    """The encoder's own classifier's logits: for the pair, and for each token of either side."""

    pair: Floats
    claim: Floats
    evidence: Floats


class Inputs(NamedTuple):
    """`vectors` and `token_features` have a row for each token of a phrase or of the scope.

    `owners` says of which phrase, or -1 for the scope. `summary` is the vector that the encoder's own
    classifier reads, and `verdict` its logits.
    """

    vectors: Floats
    token_features: Floats
    owners: NDArray[np.int64]
    phrase_features: Floats
    summary: Floats
    verdict: Floats
    token_names: tuple[str, ...]
    phrase_names: tuple[str, ...]


def inputs_of(
    problem: Problem, aligner: Aligner, found: Sequence[Counterparts], logits: Classified, summary: Floats
) -> Inputs:
    links, phrases = aligner.links, [each.nearest.claim for each in found]
    owners = {at: number for number, phrase in enumerate(phrases) for at in range(phrase.start, phrase.end)}
    owners |= {
        at: -1 for at, token in enumerate(links.claim.tokens) if links.claim.owners[at] and is_word(token)
    }
    kept, units = list(owners), _Units.of(aligner)
    tokens = {
        at: {**_of_token(problem, links, at, logits), **_of_copy(links, at), **units.features(at)}
        for at in kept
    }
    whole = _of_claim(problem, links, found, logits)
    rows = [{**whole, **_of_phrase(aligner, each, tokens)} for each in found]
    own = links.claim.vectors[kept, JUDGING_LAYERS].reshape(len(kept), -1)
    return Inputs(
        np.concatenate([own, links.evidence.vectors[links.best[kept], LINKED_LAYER]], 1),
        np.array([list(tokens[at].values()) for at in kept], np.float32),
        np.array(list(owners.values())),
        np.array([list(row.values()) for row in rows], np.float32),
        summary,
        logits.pair,
        tuple(tokens[kept[0]]),
        tuple(rows[0]),
    )


class _Units(NamedTuple):
    """`has` is claim tokens × units, labels included. The other two are the units that match best."""

    has: NDArray[np.bool_]
    of_claim: int
    of_scope: int | None

    @classmethod
    def of(cls, aligner: Aligner) -> _Units:
        links = aligner.links
        has = links.same @ aligner.governs[links.evidence.owners]
        weights = np.array(list(map(is_content, links.claim.tokens))) / np.maximum(has.sum(1), 1) ** 0.5
        claim, scope = ((weights * side) @ has for side in (links.claim.owners == 0, links.claim.owners > 0))
        return cls(
            has,
            int((claim + scope / 100).argmax()),
            int((scope + claim / 100).argmax()) if scope.any() else None,
        )

    def features(self, at: int) -> Named:
        has = self.has[at]
        return {
            "in the claim's unit": has[self.of_claim],
            "in another unit only": has.any() and not has[self.of_claim],
            "in the scope's unit": self.of_scope is not None and has[self.of_scope],
            "outside the scope's unit": self.of_scope is not None and has.any() and not has[self.of_scope],
            "in several units": has.sum() > 1,
        }


def _classified(prefix: str, logits: Floats) -> Named:
    return {
        f"{prefix} {name}": float(value) / 3
        for name, value in zip(_VERDICTS, logits - logits.mean(), strict=True)
    }


def _stances(prefix: str, ops: Sequence[NatOp | None], weight: float = 1.0) -> Named:
    return {
        f"{prefix} {name}": weight * any(op and op in each for op in ops) for name, each in _STANCES.items()
    }


def _of_token(problem: Problem, links: Links, at: int, logits: Classified) -> Named:
    token, linked = links.claim.tokens[at], int(links.best[at])
    theirs, same, strength = links.evidence.tokens[linked], links.same, float(links.strength[at, linked])
    content, read = is_content(token), bool(same[at].any())
    terms = extras_of(problem.claim.analyzer).terms(token.text)
    anywhere = read or (bool(terms) and problem.vocabulary.issuperset(terms))
    answer = relate_words(problem.sources, token, theirs) if content and not read else None
    head, above = int(links.claim.parents[at]), int(links.evidence.parents[linked])
    parent = int(links.best[head]) if head >= 0 else linked
    return {
        "scope": links.claim.owners[at] > 0,
        "content word": content,
        **{pos: token.pos == pos for pos in _POS},
        "read": read,
        "content word unread": content and anywhere and not read,
        "content word nowhere": content and not anywhere,
        "name nowhere": token.pos == "PROPN" and not anywhere,
        "number nowhere": token.pos == "NUM" and not anywhere,
        "link": strength,
        "cosine": float(links.cosines[:, at].mean(0).max()),
        "same word before": at > 0 and bool((same[at, 1:] & same[at - 1, :-1]).any()),
        "same word after": at + 1 < len(same) and bool((same[at, :-1] & same[at + 1, 1:]).any()),
        "linked in order": at > 0 and 0 < linked - links.best[at - 1] <= 2,
        "same head": float(links.strength[head, above]) if min(head, above) >= 0 else head == above,
        "same role": strength * (token.role == theirs.role),
        "other form": strength * (token.tag != theirs.tag and token.pos in ("VERB", "AUX")),
        "other word": strength * (not same[at, linked]),
        "head in another sentence": strength
        * (links.evidence.owners[parent] != links.evidence.owners[linked]),
        "downward": token.polarity is Polarity.DOWN,
        "other polarity": strength * (token.polarity is not theirs.polarity),
        "not asserted": not is_asserted(token),
        "only the claim asserts it": strength * (is_asserted(token) and not is_asserted(theirs)),
        "other governors": strength
        * ({g.kind for g in token.governors} != {g.kind for g in theirs.governors}),
        **_stances("source", [answer and answer.op], answer.confidence if answer else 0.0),
        **_stances(
            "projected", [answer and token.projection(answer.op)], answer.confidence if answer else 0.0
        ),
        **_classified("classifier", logits.claim[at]),
        **_classified("linked", logits.evidence[linked]),
    }


def _of_copy(links: Links, at: int) -> Named:
    """Where the claim copies the evidence round a token: how the copy differs there."""
    before, here, after = (set(links.copies.get(each, ())) for each in (at - 1, at, at + 1))
    copied = any(j - 1 in before or j + 1 in after for j in here)
    wider = (
        {j + 1 for j in links.copies.get(at - 2, ())} & before,
        {j - 1 for j in links.copies.get(at + 2, ())} & after,
    )
    return {
        "replaces a word": not copied and any(j + 2 in after for j in before),
        "replaces a word in a long copy": not copied
        and (any(j + 2 in after for j in wider[0]) or any(j - 2 in before for j in wider[1])),
        "is put in": not copied and any(j + 1 in after for j in before),
        "ends a copy": not copied and bool(wider[0]),
        "precedes a copy": not copied and bool(wider[1]),
        "follows a cut word": not any(j - 1 in before for j in here) and any(j - 2 in before for j in here),
    }


def _of_phrase(aligner: Aligner, found: Counterparts, tokens: Mapping[int, Named]) -> Named:
    nearest, rival, phrase = found.nearest, found.rival, found.nearest.claim
    content = [tokens[at] for at in phrase.content]
    return {
        "twin": nearest.exact_match,
        "restated": nearest.restated,
        "covered": nearest.covered,
        "covering": nearest.covering,
        "closeness": nearest.closeness,
        "weakest link": nearest.weakest,
        "words nowhere": min(3, sum(token["content word nowhere"] for token in content)),
        "a name nowhere": max(token["name nowhere"] for token in content),
        "a number nowhere": max(token["number nowhere"] for token in content),
        "opens as in the evidence": tokens[phrase.start]["same word before"],
        "closes as in the evidence": tokens[phrase.end - 1]["same word after"],
        "keeps its head": tokens[phrase.head_index]["same head"],
        "spliced": tokens[phrase.head_index]["head in another sentence"],
        "subject": phrase.is_subject,
        "first": phrase is aligner.phrases[0],
        "negated": phrase.negated,
        "negated on one side": nearest.negation_differs,
        "cites a key": nearest.evidence.sentence.kind == "key",
        "has a rival": rival is not None,
        "rival's place": found.place if rival else 0.0,
        "role taken": found.place if rival and nearest.restated else 0.0,
        "denied": found.place == 1,
        "denied by a value": rival is not None and denies(rival.evidence.sentence),
        "quantity": bool(phrase.quantities),
        **_stances("nearest", [nearest.source_natop]),
        **_stances("rival", [rival.source_natop if rival else None]),
        **_stances("some quantity", list(aligner.comparisons(phrase))),
    }


def _of_claim(problem: Problem, links: Links, found: Sequence[Counterparts], logits: Classified) -> Named:
    content = [at for each in found for at in each.nearest.claim.content]
    units, scopes = links.evidence.sentences, {each.kind for each in problem.claim.context}
    read = frozenset().union(*(unit.terms for unit in units))
    odds = np.exp(logits.pair - logits.pair.max())
    centred = logits.evidence - logits.evidence.mean(1, keepdims=True)
    return {
        "phrases": math.log(len(found)) - 1.5,
        "share read": float(links.same[content].any(1).mean()),
        "share restated": sum(each.nearest.restated for each in found) / len(found),
        "all restated": all(each.nearest.restated for each in found),
        "share of the evidence used": float(links.same[content].any(0).sum() / len(links.evidence.tokens)),
        "evidence length": math.log(len(links.evidence.tokens)) - 4,
        "evidence left unread": min(2, math.log((len(problem.vocabulary | read) + 1) / (len(read) + 1))),
        "records": any(unit.kind in ("cell", "value") for unit in units),
        "claim negated": any(each.nearest.claim.negated for each in found),
        "evidence negated": any(cue.kind == "syntactic" for unit in units for cue in unit.cues),
        "claim has a name": bool(problem.claim.names),
        "claim has a subject": any(each.nearest.claim.is_subject for each in found),
        **{f"under a {kind}": kind in scopes for kind in _SCOPES},
        **_classified("pair", logits.pair),
        **{
            f"some evidence {name}": float(most) / 3
            for name, most in zip(_VERDICTS, centred.max(0), strict=True)
        },
        **{
            f"pair probably {name}": float(odd / odds.sum())
            for name, odd in zip(_VERDICTS, odds, strict=True)
        },
    }
