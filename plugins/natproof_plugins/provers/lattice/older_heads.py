"""Scores a reading with a stored head of format 1 or 2. It is imported only when one is opened."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from natproof import Polarity, Sentence
from natproof_plugins.provers.lattice.alignment import Pairing
from natproof_plugins.provers.lattice.constraints import Stance, stance_of
from natproof_plugins.provers.lattice.head import Head, select, sigmoid
from natproof_plugins.provers.lattice.phrases import Phrase, is_asserted
from natproof_plugins.provers.lattice.reading import Reading
from natproof_plugins.provers.lattice.vectors import JUDGING_LAYERS, Side

_ANSWERS = ("=", "<", ">", "!|")
_HEADS = ("VERB", "NOUN", "PROPN", "ADJ", "NUM")
# These heads were trained with the same numbers.
_FIT_WEIGHT, _DELETION_FIT, _USUAL_PHRASES, _MOST_SHARERS = 12.0, 0.3, 3.2, 8


@dataclass(frozen=True)
class OlderHead(Head):
    @property
    def width(self) -> int:
        return len(self.weights["vectors" if self.format > 1 else "phrase"]) // (len(self.layers) - 1)

    def score(self, reading: Reading, settled: NDArray[np.bool_]) -> NDArray[np.float64]:
        return (_format_1 if self.format == 1 else _format_2)(self, reading)


def _format_2(head: Head, reading: Reading) -> NDArray[np.float64]:
    """It also read a symbolic proof's steps, and was trained to do without them: they are zero here."""
    inputs, weights = reading.inputs, head.weights
    size, absent = (
        len(inputs.phrase_features),
        [name for name in head.phrase_features if name.startswith("rules: ")],
    )
    padded = np.pad(inputs.phrase_features, ((0, 0), (0, len(absent))))
    phrases = select(padded, [*inputs.phrase_names, *absent], head.phrase_features)
    tokens = select(inputs.token_features, inputs.token_names, head.token_features)
    vectors = (inputs.vectors[:, : len(weights["centre"])] - weights["centre"]) / weights["spread"]
    words = (vectors @ weights["vectors"] + tokens @ weights["tokens"] + weights["token_bias"]).clip(min=0)
    members = np.arange(size)[:, None] == inputs.owners
    pool, others = members / members.sum(1, keepdims=True), (1 - np.eye(size)) / max(1, size - 1)
    own = pool @ words @ weights["mean"] + (pool @ words**2 + 1e-4) ** 0.5 @ weights["peak"]
    own = (own + phrases @ weights["phrases"] + weights["bias"]).clip(min=0)
    mixing = {"own": np.eye(size), "others": others, "before": np.eye(size, k=-1), "after": np.eye(size, k=1)}
    hidden = sum((mix @ own @ weights[name] for name, mix in mixing.items()), weights["hidden_bias"]).clip(
        min=0
    )
    scores = (hidden + own) @ weights["out"] + phrases @ weights["direct"] + weights["out_bias"]
    contradicted, unsettled, _ = sigmoid(scores).T
    return np.asarray(
        sigmoid(scores + np.outer(others @ ((1 - contradicted) * unsettled), weights["contagion"]))
    )


def _format_1(head: Head, reading: Reading) -> NDArray[np.float64]:
    """A phrase's nearest span, its rival and its deletion compete for each stance."""
    weights, links, found = head.weights, reading.aligner.links, reading.counterparts
    pooled = np.stack([_pooled(links.claim, each.nearest.claim) for each in found])
    phrases = (pooled @ weights["phrase"] + weights["phrase_bias"]).clip(min=0)
    context, whole, rows = phrases.mean(0) @ weights["context"], _of_claim(reading), []
    for mine, each in zip(phrases, found, strict=True):
        best, shared = each.nearest, [*whole, *_of_phrase(reading, each.nearest)]
        odds = np.zeros(len(Stance))
        for pairing in [best, *([each.rival] if each.rival and each.rival is not best else ()), None]:
            cited = _pooled(links.evidence, pairing.evidence) if pairing else np.zeros_like(pooled[0])
            theirs = (cited @ weights["span"] + weights["span_bias"]).clip(min=0)
            flags = np.array([*shared, *_of_pair(pairing, best)], np.float32)
            hidden = mine @ weights["mine"] + theirs @ weights["theirs"] + (mine * theirs) @ weights["both"]
            hidden = (hidden + context + flags @ weights["flags"] + weights["hidden_bias"]).clip(min=0)
            scores = hidden @ weights["out"] + flags @ weights["direct"] + weights["out_bias"]
            scores = (scores.astype(np.float64) + _FIT_WEIGHT * _fit(pairing)) / head.temperature
            odds += np.exp(scores.clip(-200, 200)) * _allowed(pairing, best)
        odds[Stance.LEAVES_OPEN] *= _USUAL_PHRASES / min(len(found), _MOST_SHARERS)
        supported, contradicted, unsettled = odds
        rows.append([contradicted / odds.sum(), *[unsettled / (supported + unsettled)] * 2])
    return np.array(rows)


def _pooled(side: Side, phrase: Phrase) -> NDArray[np.float32]:
    return np.asarray(side.vectors[side.inside(phrase), JUDGING_LAYERS].mean(0).ravel())


def _fit(pairing: Pairing | None) -> float:
    if pairing is None:
        return _DELETION_FIT
    return 0.4 + 0.4 * pairing.closeness + 0.15 * pairing.covering + 0.1 * pairing.exact_match


def _allowed(pairing: Pairing | None, best: Pairing) -> list[bool]:
    anchored = best.restated and best.claim.is_subject
    if pairing is None:
        return [False, False, not anchored]
    if best.exact_match or anchored:
        return [pairing is best, not (anchored or pairing.restated), False]
    return [True] * len(Stance)


def _denies(sentence: Sentence) -> bool:
    return any(token.head < 0 and token.polarity is Polarity.DOWN for token in sentence.tokens)


def _of_claim(reading: Reading) -> list[float]:
    phrases, links = reading.aligner.phrases, reading.aligner.links
    units, subject = links.evidence.sentences, next((phrase for phrase in phrases if phrase.is_subject), None)
    content = [at for unit in units for at in links.evidence.content(Phrase(unit, 0, len(unit.tokens)))]
    return [
        math.log(len(phrases)) - 1,
        float(links.same[[at for phrase in phrases for at in phrase.content]].any(1).mean()),
        any(phrase.negated for phrase in phrases),
        any(cue.kind == "syntactic" for unit in units for cue in unit.cues),
        any(map(_denies, units)),
        _denies(phrases[0].sentence),
        any(unit.title is not None for unit in units),
        float(links.same[:, content].any(0).mean()),
        subject is not None and not links.same[subject.content].any(),
    ]


def _of_phrase(reading: Reading, best: Pairing) -> list[float]:
    phrase, aligner = best.claim, reading.aligner
    missing = [phrase.sentence.tokens[at] for at in phrase.content if not aligner.links.same[at].any()]
    others = sum(not each.nearest.restated for each in reading.counterparts if each.nearest is not best)
    compared = {stance_of(op) for op in aligner.comparisons(phrase)}
    return [
        *(best.exact_match, best.restated, _fit(best), _nearness(best.weakest)),
        *(len(missing) / len(phrase.content), bool(missing)),
        *(any(token.pos == pos for token in missing) for pos in _HEADS),
        bool(phrase.quantities),
        *(stance in compared for stance in Stance),
        *(others == 0, others == 1, phrase.is_subject, phrase.negated, phrase.head.polarity is Polarity.DOWN),
        *(phrase.head.pos == pos for pos in _HEADS),
    ]


def _nearness(link: float) -> float:
    """These heads read cosines, which are seldom under 0.3, where there are now probabilities."""
    return 0.3 + 0.7 * link


def _of_pair(pairing: Pairing | None, best: Pairing) -> list[float]:
    if pairing is None:
        return [False, True, False, best.claim.negated, _DELETION_FIT - _fit(best), *[0.0] * 18]
    mine, theirs, answer = pairing.claim.head, pairing.evidence.head, pairing.answer
    said = [answer.confidence if answer and answer.op in ops else 0.0 for ops in _ANSWERS]
    exact = answer is not None and answer.source == "quantities"
    parents = [p.sentence.tokens[p.head.head].lemma for p in (pairing.claim, pairing.evidence)]
    return [
        *(pairing is best, False, pairing.exact_match, pairing.negation_differs, _fit(pairing) - _fit(best)),
        *(pairing.covered, pairing.covering, _nearness(pairing.closeness), _nearness(pairing.weakest)),
        *(
            pairing.evidence.negated,
            mine.pos == theirs.pos,
            mine.role == theirs.role,
            parents[0] == parents[1],
        ),
        *(theirs.polarity is Polarity.DOWN, not is_asserted(theirs)),
        *(value * (not exact) for value in said),
        *(value * exact for value in said),
    ]
