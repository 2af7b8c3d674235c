"""Runs a chunker, an aligner and a judge, and holds each to its contract."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

from natproof import (
    Aligner,
    Chunker,
    InputError,
    Judge,
    Judged,
    Mutation,
    NatOp,
    Pair,
    PluginError,
    Problem,
    Proof,
    Relation,
    Sentence,
    Usage,
)
from natproof.toolkit import load_plugin
from natproof_plugins.differences import consult
from natproof_plugins.lexicon import same_text
from natproof_plugins.provers.qa import judges
from natproof_plugins.provers.qa.steps import Step, best_proof, holds, projected

Phrases = tuple[str, str]


class QA:
    """`location` is a model's name or folder, or an endpoint's URL. It goes to the judge, with `settings`.

    Each part is an object, or the name under which a plugin registered it.
    """

    missing = staticmethod(judges.missing)

    def __init__(
        self,
        location: str | None = None,
        *,
        chunker: str | Chunker = "chunker",
        aligner: str | Aligner = "aligner",
        judge: str | Judge = "judge",
        **settings: object,
    ) -> None:
        if not isinstance(judge, str) and (location or settings):
            raise InputError("a judge that is made already takes no location and no settings")
        self.chunker: Chunker = _part(chunker, "chunk")
        self.aligner: Aligner = _part(aligner, "align")
        self.judge: Judge = _part(f"{judge}:{location}" if location else judge, "judge", **settings)
        # The engine tries a claim again against rival sentences, and mostly with the same pairs.
        self._answers: WeakKeyDictionary[Sentence, dict[Phrases, Sequence[Relation]]] = WeakKeyDictionary()

    def prove(self, problem: Problem) -> Proof:
        claim = problem.claim
        chunks = list(self.chunker.chunk(claim))
        if list(chain(*chunks)) != list(range(len(claim.tokens))) or not all(chunks):
            raise PluginError(
                f"qa's chunker must cover each token once and in order, but gave {chunks!r:.200}"
            )
        pairs = list(self.aligner.align(problem, chunks))
        settled = {pair: step for pair in pairs if (step := _settle(problem, pair))}
        # Asking about a wider span would let the model overrule a source that the user named.
        bound = [pair for pair, step in settled.items() if step.fact]
        asked = {
            pair: _phrases(claim, pair)
            for pair in pairs
            if pair not in settled and not any(holds(pair, inner) for inner in bound)
        }
        answers = self._answers.setdefault(claim, {})
        usage = self._ask([each for each in dict.fromkeys(asked.values()) if each not in answers], answers)
        steps = {
            pair: [settled[pair]] if pair in settled else projected(claim, pair, answers[asked[pair]])
            for pair in pairs
            if pair in settled or pair in asked
        }
        return replace(best_proof(claim, chunks, steps), usage=usage)

    def _ask(self, phrases: Sequence[Phrases], answers: dict[Phrases, Sequence[Relation]]) -> Usage | None:
        judged = self.judge.judge(phrases) if phrases else Judged([], Usage())
        if (
            not isinstance(judged, Judged)
            or len(judged.relations) != len(phrases)
            or not all(map(_is_answer, judged.relations))
        ):
            raise PluginError(
                f"qa's judge must give a natproof.Judged with a list of relations for each of {len(phrases)} "
                f"pairs, but gave {judged!r:.200}"
            )
        answers.update(zip(phrases, judged.relations, strict=True))
        return judged.usage


def _part(choice: object, method: str, **settings: object) -> Any:
    part = load_plugin("part", choice, **settings) if isinstance(choice, str) else choice
    if not callable(getattr(part, method, None)):
        raise InputError(f"the part {choice!r} has no {method}() method")
    return part


def _is_answer(relations: object) -> bool:
    return isinstance(relations, Sequence) and all(isinstance(each, Relation) for each in relations)


def _phrases(claim: Sentence, pair: Pair) -> Phrases:
    return pair.phrases or (claim.span(pair.start, pair.end).text, pair.evidence.text)


def _settle(problem: Problem, pair: Pair) -> Step | None:
    """The step for a pair that needs no question: the same words, or a named source's certain answer."""
    span = problem.claim.span(pair.start, pair.end)
    # A question has the words of its answer, but asserts nothing.
    asks = "?" in pair.evidence.text and "?" not in span.text
    if same_text(*_phrases(problem.claim, pair)) and not asks:
        reason = "same words" if same_text(span.text, pair.evidence.text) else "names the same thing"
        return Step(Mutation(span, pair.evidence, NatOp.EQUIVALENT, reason=reason))
    found = consult(problem, span, pair.evidence) if problem.sources.any_named else None
    if not found or not found.whole or not found.answer.binding:
        return None
    step = Mutation(span, pair.evidence, found.op, found.answer.source, found.answer.reason)
    return Step(step, fact=found.answer.fact(span.text, pair.evidence.text))
