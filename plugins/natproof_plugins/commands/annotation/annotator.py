"""Searches the pairs that the lattice's aligner finds for the cheapest proof that reaches a row's label."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from natproof import (
    Candidate,
    InputError,
    Mutation,
    NatOp,
    Problem,
    Result,
    Span,
    State,
    Verdict,
    best_routes,
    check,
)
from natproof.toolkit import Row, as_written
from natproof_plugins.commands.annotation.bridges import bridge
from natproof_plugins.commands.annotation.operators import SAME_WORDS, Assigner, Assignment, is_subject
from natproof_plugins.commands.annotation.transformations import Edit, Transformations
from natproof_plugins.models.encoder import Encoder
from natproof_plugins.provers.lattice.alignment import Aligner, Pairing
from natproof_plugins.provers.lattice.packing import pack
from natproof_plugins.provers.lattice.phrases import Phrase, phrases_of
from natproof_plugins.provers.lattice.reading import Reading, Request

Pair = tuple[Span, Span | None]
Filler = Callable[[Problem, Sequence[Pair]], Sequence[Mapping[NatOp, float]]]

_MOST_MERGED = 3
_MERGING = 3.0
_THRESHOLD = 0.05
"""A chunk whose words are less surely linked to their span is deleted, unless the label needs that span."""
_UNDER_THRESHOLD = 12.0
# Once a claim is refuted, deleting the rest is always true. Elsewhere it would hide a span that matters.
_DELETING = {Verdict.SUPPORTS: 4.5, Verdict.REFUTES: 0.8, Verdict.NOT_ENOUGH_INFO: 4.5}
# The span that stands in a phrase's place is likelier to refute it than the span that is most like it.
_RIVAL_GAIN = 0.3
_TRANSFORMATION_GAIN = 4.0
_DEAREST_STEP = 6.5
"""A step that costs more is no reading of the text, so a row that needs it is set aside."""
_LONGEST_CLAIM = 256


class SetAside(Exception):
    """No consistent proof reaches the row's label. The message says why."""


class _Option(NamedTuple):
    """A step over chunks `start` to `end`, its operators, and what it costs to take the step at all."""

    start: int
    end: int
    pair: Pair
    assignment: Assignment
    cost: float


class Annotator:
    """`fill`, if given, scores the operators that no source settled, in place of the rules."""

    def __init__(
        self,
        encoder: Encoder,
        transformations: Transformations,
        negative_words: Collection[str] = (),
        fill: Filler | None = None,
    ) -> None:
        self._encoder = encoder
        self._transformations = transformations
        self._negative_words = negative_words
        self._fill = fill

    def annotate(self, row: Row, problems: Sequence[Problem]) -> Result:
        """Raises `InputError` for a row that cannot be used, and `SetAside` for one that has no proof."""
        if not isinstance(row.label, Verdict):
            given = "no label" if row.label is None else f"the label {row.label!r}"
            raise InputError(f"the row has {given}; it must be one of: {', '.join(Verdict)}")
        edit = self._transformations.edit(row)
        candidates: list[Candidate[tuple[int, Mutation]]] = []
        size = 0
        for number, problem in enumerate(problems):
            options = self._options(problem, row.label)
            for option in options:
                for step, cost in self._steps(option, edit):
                    bounds = size + option.start, size + option.end
                    candidates.append(Candidate(*bounds, step.op, -cost, (number, step), bool(step.evidence)))
            size += max((option.end for option in options), default=0)
        routes = best_routes(size, candidates)
        if row.label not in routes:
            raise SetAside(_why_not(row, routes))
        steps: list[Mutation] = []
        for number, group in groupby((step.item for step in routes[row.label].steps), lambda item: item[0]):
            state = reduce(State.after, (step.op for step in steps), State.S)
            steps += bridge(problems[number], [step for _, step in group], state)
        if row.label is not Verdict.NOT_ENOUGH_INFO and _is_forced(problems, steps):
            raise SetAside(f"no proof reaches {row.label}: only the label ties the claim to the evidence")
        checked = check(row.claim, row.evidence, as_written(steps, problems))
        confidence = math.exp(routes[row.label].score - max(route.score for route in routes.values()))
        return Result(
            row.id, row.claim, row.evidence, checked.verdict, confidence, "annotate", checked.steps, row.label
        )

    def _options(self, problem: Problem, label: Verdict) -> list[_Option]:
        if len(problem.claim.tokens) > _LONGEST_CLAIM:
            size = len(problem.claim.tokens)
            raise InputError(
                f"a sentence of the claim has {size:,} words and marks; the limit is {_LONGEST_CLAIM}"
            )
        if not phrases_of(problem.claim):
            raise InputError("the claim has no words")
        assigner = Assigner(problem, self._negative_words)
        if not problem.evidence:
            whole = problem.claim.span()
            return [_Option(0, 1, (whole, None), assigner.deletion(whole), 0)]
        request = Request.of(problem, pack(problem))
        [encoded] = self._encoder.encode([request.texts])
        aligner = Reading.of(request, encoded, self._encoder).aligner
        chunks, options = aligner.phrases, []
        for start, first in enumerate(chunks):
            for end, last in enumerate(chunks[start : start + _MOST_MERGED], start + 1):
                nearest, rival, _ = aligner.counterparts(first.through(last))
                nearest = _stand_in(aligner, nearest) or nearest
                claim, assignment = nearest.claim.span, assigner.substitution(nearest)
                exact_match = assignment.source == SAME_WORDS
                lack = 0 if exact_match or nearest.by_pronoun else max(0, _THRESHOLD - nearest.closeness)
                merging = _MERGING * (end - start - 1)
                cost = merging + _UNDER_THRESHOLD * lack
                options.append(_Option(start, end, (claim, nearest.evidence.span), assignment, cost))
                if rival and label is Verdict.REFUTES and not (nearest.restated or nearest.by_pronoun):
                    pair = claim, rival.evidence.span
                    options.append(
                        _Option(start, end, pair, assigner.substitution(rival), merging - _RIVAL_GAIN)
                    )
                if last is first and not exact_match:
                    cost = 0 if lack else _DELETING[label]
                    options.append(_Option(start, end, (claim, None), assigner.deletion(claim), cost))
        return self._filled(problem, options)

    def _filled(self, problem: Problem, options: list[_Option]) -> list[_Option]:
        undecided = [at for at, option in enumerate(options) if option.assignment.op is None]
        if self._fill and undecided:
            for at, chances in zip(
                undecided, self._fill(problem, [options[at].pair for at in undecided]), strict=True
            ):
                top = max(chances.values())
                costs = {op: math.log(top / chance) for op, chance in chances.items() if chance > 0}
                options[at] = options[at]._replace(assignment=Assignment(costs, source="lattice"))
        return options

    def _steps(self, option: _Option, edit: Edit | None) -> Iterator[tuple[Mutation, float]]:
        assignment = option.assignment
        for op, cost in assignment.costs.items():
            cost += option.cost
            if cost > _DEAREST_STEP:
                continue
            preferred = edit and edit.op is op and edit.touches(option.pair[0])
            if op is assignment.op:
                source, reason = assignment.source, assignment.reason
            elif edit and preferred:
                source, reason = "transformation", f"the claim was made by “{edit.name}”"
            elif assignment.source == "lattice":
                source, reason = "lattice", "the lattice's likeliest operator that reaches the label"
            else:
                source, reason = "label", "the likeliest operator that reaches the label"
            gain = _TRANSFORMATION_GAIN if preferred and option.end == option.start + 1 else 0
            yield Mutation(*option.pair, op, source, reason), cost - gain


def _stand_in(aligner: Aligner, nearest: Pairing) -> Pairing | None:
    """For a subject that the evidence never names, the first pronoun of a sentence that has no title."""
    if nearest.covered or not is_subject(nearest.claim.tokens):
        return None
    pronouns = (
        Phrase(sentence, at, at + 1)
        for sentence in aligner.links.evidence.sentences
        for at, token in enumerate(sentence.tokens)
        if token.tag in ("PRP", "PRP$") and not sentence.title
    )
    return next(
        (replace(aligner.pair(nearest.claim, each), covered=1, closeness=1) for each in pronouns), None
    )


def _is_forced(problems: Sequence[Problem], steps: Sequence[Mutation]) -> bool:
    """Whether the claim shares no term with the evidence, and no source relates any part of them."""
    shares = any(
        problem.claim.terms & cited.terms
        for problem in problems
        for sentence in problem.evidence
        for cited in filter(None, (sentence, sentence.title))
    )
    return not shares and all(step.source in ("label", "lattice", "deletion") for step in steps)


def _why_not(row: Row, routes: Collection[Verdict]) -> str:
    if not row.evidence:
        return f"there is no evidence, so no proof reaches {row.label}"
    return f"no proof reaches {row.label}: the aligned spans allow only {' or '.join(sorted(routes))}"
