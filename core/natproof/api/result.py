"""A checked proof with all that is needed to check it again, and its form as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from natproof.api.analysis import Scope
from natproof.api.display import html_of
from natproof.api.errors import InputError, NatproofError, UnavailableError
from natproof.api.places import deciding_step, file_places
from natproof.logic.automaton import Verdict
from natproof.logic.checker import Checked
from natproof.logic.proof import Bound, Computed, Fact, Figure, Formula, Operand, Passage, Span, Step, Usage

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Result:
    """`conflict` is a second checked proof, of the opposite verdict, where the evidence gives both.

    `support` is the probability that the claim is supported. It is `None` only in a result saved without one.
    `scope` has the question, headings, lead-ins and labels that the claim was read under.
    `statement` is what was proved in its place, if it needed their words to make a sentence.
    `facts` has each answer of a source that the proofs, or the prover's model, used.
    `usage` is what the prover asked of a model for this claim, if it reports that.
    """

    id: Any
    claim: str
    evidence: tuple[Passage, ...]
    verdict: Verdict
    confidence: float
    prover: str
    steps: tuple[Step, ...]
    label: Any = None
    conflict: Checked | None = None
    support: float | None = None
    facts: tuple[Fact, ...] = field(default=(), kw_only=True)
    usage: Usage | None = field(default=None, kw_only=True)
    scope: tuple[Scope, ...] = field(default=(), kw_only=True)
    statement: str = field(default="", kw_only=True)

    @property
    def deciding_step(self) -> int | None:
        return deciding_step(self.steps)

    @property
    def places(self) -> list[str]:
        """Where in files the cited words are. The deciding ones are first, and a conflict's are last."""
        proofs = [self.steps, self.conflict.steps] if self.conflict else [self.steps]
        return list(dict.fromkeys(place for steps in proofs for place in file_places(steps, self.evidence)))

    @property
    def cited(self) -> list[Span]:
        """Every span of the evidence that its proofs rest on, operands and premises included."""
        steps = (*self.steps, *(self.conflict.steps if self.conflict else ()))
        spans = [step.evidence for step in steps if step.evidence]
        spans += (operand.span for step in steps if step.computed for operand in step.computed.operands)
        premises = (premise for step in steps if step.inference for premise in step.inference.premises)
        return spans + [premise.span for premise in premises if premise.span]

    def to_dict(self) -> dict[str, Any]:
        record = {
            "format": FORMAT,
            "id": self.id,
            "claim": self.claim,
            "evidence": evidence_record(self.evidence, [self]),
            **({"scope": [each._asdict() for each in self.scope]} if self.scope else {}),
            **({"statement": self.statement} if self.statement else {}),
            "verdict": self.verdict.value,
            "confidence": round(self.confidence, 4),
            **({} if self.support is None else {"support": round(self.support, 4)}),
            **({"places": places} if (places := self.places) else {}),
            "prover": self.prover,
            "steps": [_step(step) for step in self.steps],
        }
        if self.facts:
            record["facts"] = [fact._asdict() | {"op": fact.op.value} for fact in self.facts]
        if self.usage:
            record["usage"] = self.usage._asdict()
        if self.label is not None:
            record["label"] = self.label.value if isinstance(self.label, Verdict) else self.label
        if self.conflict:
            steps = [_step(step) for step in self.conflict.steps]
            record["conflict"] = {"verdict": self.conflict.verdict.value, "steps": steps}
        return record

    def _repr_html_(self) -> str | None:
        return html_of(self)


@dataclass(frozen=True, slots=True)
class Failure:
    """A row that could not be proved.

    `bad_input` says that no plugin was at fault, and `unavailable` that a service was down. Neither is saved.
    """

    id: Any
    error: str
    bad_input: bool = field(default=False, compare=False, repr=False)
    unavailable: bool = field(default=False, compare=False, repr=False)

    @classmethod
    def of(cls, id: Any, error: NatproofError) -> Failure:
        return cls(id, str(error), isinstance(error, InputError), isinstance(error, UnavailableError))

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, "id": self.id, "error": self.error}


def evidence_record(evidence: Sequence[Passage], results: Iterable[Result]) -> list[dict[str, Any]]:
    """A folder's file that none of the results cites keeps its place and its name, but not its text."""
    cited = {span.passage for each in results for span in each.cited}
    return [
        _passage(Passage("", origin=each.origin)) | {"in_folder": True}
        if each.in_folder and at not in cited
        else _passage(each)
        for at, each in enumerate(evidence)
    ]


def _passage(passage: Passage) -> dict[str, Any]:
    links = {"links": [list(link) for link in passage.links]} if passage.links else {}
    origin = {"origin": passage.origin._asdict()} if passage.origin else {}
    anchors = {"anchors": [list(anchor) for anchor in passage.anchors]} if passage.anchors else {}
    return {"title": passage.title, "text": passage.text, **links, **origin, **anchors}


def _step(step: Step) -> dict[str, Any]:
    record: dict[str, Any] = {
        "claim": span_record(step.claim) if step.claim else None,
        "evidence": _cited(step.evidence) if step.evidence else None,
        "op": step.op.value,
        "state": step.state.value,
        "source": step.source,
        "reason": step.reason,
    }
    if step.stated:
        record["stated"] = step.stated
    if step.probability is not None:
        record["probability"] = round(float(step.probability), 4)
    if step.computed:
        record["computed"] = _computed(step.computed)
    if step.inference:
        premises, claimed = step.inference
        record["inference"] = {
            "premises": [{"evidence": span and _cited(span), **_formula(says)} for span, says in premises],
            "claimed": list(map(_formula, claimed)),
        }
    return record


def _formula(formula: Formula) -> dict[str, Any]:
    if isinstance(formula, Bound):
        return formula._asdict() | {"gap": _exact(formula.gap)}
    return {"given": list(formula.given), "then": list(formula.then)}


def _computed(computed: Computed) -> dict[str, Any]:
    record: dict[str, Any] = {
        "function": computed.function,
        "operands": [_cited(operand.span) | _valued(operand) for operand in computed.operands],
        "value": _nearest(computed.value),
    }
    if computed.unit:
        record["unit"] = computed.unit
    if computed.times:
        record["times"] = {"text": computed.times.text} | _valued(computed.times)
    if claimed := computed.claimed:
        low, high = (None if end is None else _exact(end) for end in (claimed.low, claimed.high))
        figure = {"figure": {"text": claimed.figure.text} | _valued(claimed.figure)} if claimed.figure else {}
        record["claimed"] = {"low": low, "high": high, "strict": claimed.strict, **figure}
    return record


def _valued(number: Operand | Figure) -> dict[str, Any]:
    return {"value": _exact(number.value)} | ({} if number.scale == 1 else {"scale": _exact(number.scale)})


def _nearest(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def _exact(value: Fraction) -> int | float | str:
    """A JSON number, or "1/3" for what has no short decimal."""
    nearest = _nearest(value)
    return nearest if Fraction(repr(nearest)) == value else str(value)


def _cited(span: Span) -> dict[str, Any]:
    return {"passage": span.passage, "field": span.field, **span_record(span)}


def span_record(span: Span) -> dict[str, Any]:
    return {"start": span.start, "end": span.end, "text": span.text}
