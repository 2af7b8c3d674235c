"""What each way of working out a figure is asked, and what it gives back."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from natproof import Mutation, NatOp, Problem, Sentence, Span, Token
from natproof.toolkit import CONTENT_POS, extras_of
from natproof_plugins.provers.reasoning.arithmetic.mentions import Mention, Segment, mentions_of, stems
from natproof_plugins.provers.reasoning.lists import any_in, is_in, is_withheld
from natproof_plugins.provers.reasoning.numbers import COUNT, SOURCE, Calculation


class Worked(NamedTuple):
    """A step for one figure of the claim, and the `segments` that its operands stand in.

    `explained` has the claim's tokens that chose the function, or that are operands themselves.
    """

    step: Mutation
    segments: Sequence[Segment] = ()
    explained: Sequence[Token] = ()


class Case:
    """A problem's numbers, each sentence's read once and only when it is asked for."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.claim = problem, problem.claim
        self.figures = mentions_of(problem.claim)

    @cached_property
    def prose(self) -> list[Sentence]:
        """Cells are the table reasoner's."""
        return [
            each
            for each in self.problem.evidence
            if each.kind not in ("cell", "value") and not is_withheld(each)
        ]

    @cached_property
    def mentions(self) -> list[Mention]:
        """A count with no noun counts what the one before it does: "3 more"."""
        find = extras_of(self.claim.analyzer).quantities
        found = [mention for each in self.prose if find(each.text) for mention in mentions_of(each)]
        for before, mention in pairwise(each for each in found if each.number.kind == COUNT):
            if before.sentence in (mention.sentence, mention.sentence.previous):
                mention.counted = mention.counted or before.counted
        return found

    @cached_property
    def levels(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.role == "level" and mention.number.is_point]

    def repeats(self, figure: Mention) -> list[Mention]:
        """Where the evidence has the claim's very figure, though perhaps rounded or in another unit."""
        ours, found = figure.number, []
        for mention in self.mentions:
            theirs = mention.number
            unscaled = not theirs.is_scaled and not theirs.measure.frame
            rounded = unscaled and theirs.measure.rounding_interval.meets(ours.measure.rounding_interval)
            agrees = theirs.value == ours.value or (rounded and theirs.is_point and not ours.measure.frame)
            found += [mention] if agrees and theirs.kind == ours.kind else []
        return found

    def topic(self, tokens: Iterable[Token], *cues: str) -> frozenset[str]:
        """The terms of the words that say what a figure is about."""
        return stems(
            self.claim, (t for t in tokens if t.pos in CONTENT_POS and not is_in(t, "ignorable", *cues))
        )

    def span(self, figure: Mention) -> Span:
        return self.claim.span(figure.start, figure.end)

    def alike(self, figure: Mention, mention: Mention) -> bool:
        """Whether a figure of the evidence measures or counts what the claim's does, or a kind of that."""
        if mention.number.kind != figure.number.kind:
            return False
        if figure.counted & (mention.counted | stems(mention.sentence, mention.noun)):
            return True
        if figure.number.kind != COUNT:
            return not (figure.counted and mention.counted)
        if not figure.counted:
            # "144 are left" counts whatever a short story does.
            alone = len({each.counted for each in self.mentions}) == 1 and len(self.problem.evidence) <= 2
            return bool(mention.counted & self.claim.terms) or (
                alone and any_in(figure.segment.words, "present")
            )
        ours, theirs = ([t.lemma for t in each.noun if t.pos == "NOUN"][-1:] for each in (figure, mention))
        answer = self.problem.sources.relate(*ours, *theirs) if ours and theirs else None
        return answer is not None and answer.op in (NatOp.EQUIVALENT, NatOp.SPECIFIC)

    def work(
        self,
        figure: Mention,
        step: Mutation | Calculation | None,
        used: Sequence[Mention],
        explained: Sequence[Token] = (),
        *,
        complete: bool = True,
    ) -> Worked | None:
        """Unless the operands are stated, `complete`, and about all that the claim is, they refute nothing.

        The claim may have one word more, if that is no name and no other sentence has it.
        """
        step = step.step(self.span(figure), figure.number) if isinstance(step, Calculation) else step
        if step is None or not all(mention.is_stated for mention in used):
            return None
        if all(figure.segment.clashes(mention.segment) for mention in used):
            return None
        words = [t for t in figure.segment.words if t not in figure.noun[-1:] and t not in explained]
        nouns = (stems(m.sentence, (t for t in m.sentence.tokens if t.pos in ("NOUN", "ADJ"))) for m in used)
        unsaid = self.topic(words).difference(*nouns, *(mention.segment.setting for mention in used))
        alone = set(self.problem.evidence) <= {mention.sentence for mention in used}
        named = unsaid & stems(self.claim, (token for token in words if token.pos in ("PROPN", "NUM")))
        others = (each for each in self.problem.evidence if all(each is not m.sentence for m in used))
        if (
            named
            or any(unsaid & each.terms for each in others)
            or len(unsaid) > max(alone, step.op is not NatOp.ALTERNATION)
        ):
            return None
        if step.op is NatOp.ALTERNATION and not complete:
            step = replace(
                step, op=NatOp.INDEPENDENT, reason="the claim may count more than the figures cited"
            )
        return Worked(step, [mention.segment for mention in used], explained)

    def left_open(self, span: Span, reason: str, cited: Span | None = None) -> Worked:
        return Worked(Mutation(span, cited, NatOp.INDEPENDENT, SOURCE, reason))
