"""The operators that are clear in isolation, and a cost for each way to fill the others."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from natproof import NatOp, Polarity, Problem, Sentence, Span, Token
from natproof.toolkit import words
from natproof_plugins.differences import consult, words_in
from natproof_plugins.lexicon import forms, same_word
from natproof_plugins.provers.lattice.alignment import Pairing
from natproof_plugins.provers.lattice.phrases import is_content

Costs = Mapping[NatOp, float]


def _costs(**named: float) -> Costs:
    return {NatOp[name.upper()]: cost for name, cost in named.items()}


# What each operator costs in an upward context, by which side has content words that the other lacks.
_FUNCTION_WORDS_DIFFER = _costs(equivalent=0, specific=2, independent=3.5, alternation=4.5)
_EVIDENCE_ADDS = _costs(specific=0, equivalent=1.5, independent=3.5, alternation=4)
_CLAIM_ADDS = _costs(general=0, equivalent=1, independent=1, alternation=2.5)
_BOTH_ADD = _costs(independent=0, specific=0.7, equivalent=1, alternation=2, general=4)
_SAME_THING = _costs(equivalent=0, independent=3.5, alternation=3.5)
_ONE_SIDE_NEGATES = _costs(negation=0, independent=1.5, alternation=3, specific=4, equivalent=4, cover=5)
# Names and numbers are seldom paraphrased, and two of a kind are the usual way to be refuted.
_RIGID = {"PROPN", "NUM"}
_RIGID_COST = 1.0
_RIVAL_GAIN = {"PROPN": 1.2, "NUM": 1.8, "ADJ": 1.0, "NOUN": 0.6, "VERB": 0.3, "ADV": 0.5}
_CLOSE, _NEAR, _FAR = 0.8, 0.65, 0.4
_OVERRULING = 2.0
_HINT = 0.4
_LEAST_CONFIDENCE = 0.55
# A claim is seldom refuted by being about something else.
_SUBJECT_COST = 1.5

SAME_WORDS = "same words"
"""The source of a step whose two spans have the same words."""


@dataclass(frozen=True, slots=True)
class Assignment:
    """What each possible operator costs. `op` is the one that `source` settled on, if any did."""

    costs: Costs
    op: NatOp | None = None
    source: str = ""
    reason: str = ""


class Assigner:
    """`negative_words` count as negation words, besides the analyser's cues."""

    def __init__(self, problem: Problem, negative_words: Collection[str]) -> None:
        self._problem = problem
        self._negative_words = negative_words
        citable = [*problem.evidence, *(sentence.title for sentence in problem.evidence if sentence.title)]
        self._stated = {
            form for sentence in citable for token in sentence.tokens for form in forms(token.norm)
        }

    def deletion(self, claim: Span) -> Assignment:
        mine = words_in(self._problem.claim, claim)
        if self._negations(self._problem.claim, mine):
            costs = {NatOp.NEGATION: 0.0, NatOp.GENERAL: 1.0}
            return Assignment(costs, NatOp.NEGATION, "deletion", "the evidence lacks this negation")
        return Assignment({NatOp.GENERAL: 0.0}, NatOp.GENERAL, "deletion", "the evidence does not say this")

    def substitution(self, pairing: Pairing) -> Assignment:
        claim, cited, sentence = pairing.claim.span, pairing.evidence.span, pairing.evidence.sentence
        if words(claim.text) == words(cited.text):
            return Assignment({NatOp.EQUIVALENT: 0.0}, NatOp.EQUIVALENT, SAME_WORDS, "same words")
        mine, theirs = words_in(self._problem.claim, claim), words_in(sentence, cited)
        finding = consult(self._problem, claim, cited)
        if finding and finding.whole and finding.answer.binding:
            return Assignment({finding.op: 0.0}, finding.op, finding.answer.source, finding.answer.reason)
        negations = self._negations(self._problem.claim, mine), self._negations(sentence, theirs)
        mine = [token for token in mine if token not in negations[0]]
        theirs = [token for token in theirs if token not in negations[1]]
        added, dropped = _unshared(mine, theirs), _unshared(theirs, mine)
        if len(negations[0]) % 2 != len(negations[1]) % 2:
            if added or dropped:
                return Assignment(_ONE_SIDE_NEGATES)
            costs = _favouring(NatOp.NEGATION, _ONE_SIDE_NEGATES, _OVERRULING)
            return Assignment(costs, NatOp.NEGATION, "negation", "the same but for a negation word")
        costs = _SAME_THING if _corefer(mine, theirs) else self._guess(added, dropped, pairing.closeness)
        if mine and mine[-1].polarity is Polarity.DOWN:
            costs = {op.converse: cost for op, cost in costs.items()}
        if is_subject(mine):
            costs = {op: cost + _SUBJECT_COST * (op is NatOp.ALTERNATION) for op, cost in costs.items()}
        if not finding or finding.answer.confidence < _LEAST_CONFIDENCE:
            return Assignment(costs)
        answer = finding.answer
        if finding.whole or len(added) == len(dropped) == 1:
            costs = _favouring(finding.op, costs, answer.confidence * _OVERRULING)
            return Assignment(costs, finding.op, answer.source, answer.reason)
        # An answer about the heads alone is a hint.
        return Assignment({op: cost + _HINT * (op is not finding.op) for op, cost in costs.items()})

    def _negations(self, sentence: Sentence, tokens: list[Token]) -> list[Token]:
        cues = [sentence.tokens[cue.token] for cue in sentence.cues if cue.kind != "affixal"]
        return [token for token in tokens if token in cues or token.norm in self._negative_words]

    def _guess(self, added: list[Token], dropped: list[Token], closeness: float) -> Costs:
        """`added` are the content words that only the claim's span has, and `dropped` only the evidence's."""
        if not added:
            return _EVIDENCE_ADDS if dropped else _FUNCTION_WORDS_DIFFER
        new = [token for token in added if self._stated.isdisjoint(forms(token.norm))]
        # Words that stand elsewhere in the evidence are more often badly aligned than unsupported.
        doubt = _RIGID_COST * any(token.pos in _RIGID for token in new) if new else -1.5
        doubt += (_CLOSE - max(_FAR, min(closeness, _CLOSE))) / (_CLOSE - _FAR) * 1.5 - 0.4
        costs = dict(_BOTH_ADD if dropped else _CLAIM_ADDS)
        for op in costs.keys() & {NatOp.EQUIVALENT, NatOp.SPECIFIC}:
            costs[op] += doubt
        if len(added) == len(dropped) and closeness >= _NEAR:
            costs[NatOp.EQUIVALENT] -= 0.5
        rivals = {token.pos for token in new} & {token.pos for token in dropped}
        costs[NatOp.ALTERNATION] -= max((_RIVAL_GAIN.get(pos, 0) for pos in rivals), default=0)
        least = min(costs.values())
        return {op: cost - least for op, cost in costs.items()}


def is_subject(tokens: list[Token]) -> bool:
    """Whether the tokens are a name that the sentence is about."""
    content = [token for token in tokens if is_content(token)]
    named = not any(token.text.islower() for token in content) and all(t.pos != "AUX" for t in tokens)
    return named and any(token.role.startswith(("nsubj", "nmod:poss")) for token in content)


def _corefer(mine: list[Token], theirs: list[Token]) -> bool:
    """A subject's name against a pronoun, or against a longer or shorter form of itself."""
    if not is_subject(mine) or not theirs:
        return False
    names = [{token.norm for token in side if is_content(token)} for side in (mine, theirs)]
    only_names = all(token.pos == "PROPN" for token in (*mine, *theirs) if is_content(token))
    return theirs[0].pos == "PRON" == theirs[-1].pos or (
        only_names and (names[0] <= names[1] or names[1] <= names[0])
    )


def _unshared(these: list[Token], those: list[Token]) -> list[Token]:
    return [t for t in these if is_content(t) and not any(same_word(t.norm, other.norm) for other in those)]


def _favouring(op: NatOp, costs: Costs, margin: float) -> Costs:
    return {**{other: cost + margin for other, cost in costs.items()}, op: 0.0}
