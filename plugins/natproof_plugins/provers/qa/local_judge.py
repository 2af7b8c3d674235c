"""The judge that asks a local model whether each phrase follows from the other."""

from __future__ import annotations

from collections.abc import Sequence

from natproof import Judged, NatOp, Relation, Usage
from natproof_plugins.models.instructed import LONGEST_PROMPT, InstructedModel

_QUESTION = (
    "{premise}. Can we infer the following? {hypothesis}. OPTIONS: - Yes - It's impossible to say - No"
)
_ANSWERS = ("yes", "no", "it")
# A claim phrase hardly ever entails evidence with this many more words, so that is not asked.
_MUCH_LONGER = 3
_REASONS = {
    NatOp.EQUIVALENT: "the model finds that each follows from the other",
    NatOp.SPECIFIC: "the model finds that the claim's words follow from the evidence's",
    NatOp.GENERAL: "the model finds that the evidence's words follow from the claim's",
    NatOp.ALTERNATION: "the model finds that they contradict each other",
    NatOp.INDEPENDENT: "the model cannot tell one from the other",
}
_TOO_LONG = Relation(NatOp.INDEPENDENT, f"a question about it would have over {LONGEST_PROMPT} tokens", 0.0)


class LocalJudge:
    def __init__(self, name: str) -> None:
        self._model = InstructedModel(name, _ANSWERS)

    def judge(self, phrases: Sequence[tuple[str, str]]) -> Judged:
        back = [(e, c) for c, e in phrases if len(e.split()) < len(c.split()) + _MUCH_LONGER]
        prompts = {
            (hypothesis, premise): prompt
            for hypothesis, premise in (*phrases, *back)
            if len(prompt := self._model.encode(_QUESTION.format(premise=premise, hypothesis=hypothesis)))
            <= LONGEST_PROMPT
        }
        answers = dict(zip(prompts, self._model.choose(list(prompts.values())), strict=True))
        relations = [
            _relations(answers[c, e], answers.get((e, c), [0.0])[0]) if (c, e) in answers else [_TOO_LONG]
            for c, e in phrases
        ]
        return Judged(relations, Usage(len(prompts), sum(map(len, prompts.values())), len(prompts)))


def _relations(forward: Sequence[float], converse: float) -> list[Relation]:
    # Flan-T5 is too sure. Squaring its probabilities gives the excess to "cannot tell".
    yes, no, converse = forward[0] ** 2, forward[1] ** 2, converse**2
    chances = {
        NatOp.EQUIVALENT: yes * converse,
        NatOp.SPECIFIC: yes * (1 - converse),
        NatOp.GENERAL: (1 - yes) * converse,
        NatOp.ALTERNATION: no * (1 - converse),
        NatOp.INDEPENDENT: max(0.0, 1 - yes - no) * (1 - converse),
    }
    return [Relation(op, _REASONS[op], chance) for op, chance in chances.items()]
