"""Proves the claims of a text in batches, each against the passages that it cites if that is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee

from natproof.api.analysis import Scope
from natproof.api.errors import InputError
from natproof.api.result import Failure, Result
from natproof.engine.corrections import corrections
from natproof.engine.verification import Claim, Finding
from natproof.inputs.rows import Row
from natproof.logic.automaton import Verdict
from natproof.logic.checker import Checked
from natproof.logic.proof import Passage

ProveMany = Callable[[Iterable[Row | Failure]], Iterator[Result | Failure]]


def findings_of(
    claims: Sequence[Claim], passages: tuple[Passage, ...], prove_many: ProveMany, *, citations: bool
) -> Iterator[Finding]:
    """Claims that cite the same passages are proved together, so the findings may be out of order."""
    exists = range(1, len(passages) + 1)

    def proved(numbered: Sequence[tuple[int, Claim]], cited: bool) -> Iterator[Result | Failure]:
        rows, outcomes = tee(
            _row(claim, at, passages, claim.cites if cited else ()) for at, claim in numbered
        )
        for row, outcome in zip(rows, prove_many(outcomes), strict=True):
            given = isinstance(row, Row) and isinstance(outcome, Result) and outcome.evidence == row.evidence
            yield replace(outcome, evidence=passages) if given and isinstance(outcome, Result) else outcome

    order = sorted(enumerate(claims), key=lambda each: each[1].cites if citations else ())
    for (at, claim), outcome in zip(order, proved(order, citations), strict=True):
        cites, fault = {*claim.cites} if citations else set(), None
        if isinstance(outcome, Result) and cites:
            if (
                cites & {*exists}
                and {*exists} - cites
                and outcome.verdict is not Verdict.SUPPORTS
                and not outcome.conflict
            ):
                [anywhere] = proved([(at, claim)], False)
                if isinstance(anywhere, Result) and _support_in(anywhere) - cites:
                    fault = _fault(claim.cites, anywhere)
            elif not cites <= {*exists} and outcome.verdict is not Verdict.REFUTES:
                fault = _fault(claim.cites, outcome)
        finding = Finding.of(claim, outcome, fault)
        if finding.status == "unsupported" and (whole := _with_rest(claim, claims[at + 1 : at + 2])):
            [again] = proved([(at, whole)], citations)
            finding = found if (found := Finding.of(whole, again)).status == "supported" else finding
        for correction, mended in corrections(finding):
            [again] = proved([(at, mended)], citations)
            if Finding.of(mended, again).status == "supported":
                finding = replace(finding, correction=correction)
                break
        yield finding


def _with_rest(reply: Claim, following: Sequence[Claim]) -> Claim | None:
    """A yes or no as it stands, with the words that explain it, since a question may be put loosely."""
    if not reply.question or not following or following[0].span.start > reply.span.end + 1:
        return None
    rest = following[0]
    words = rest.wording if rest.span.text[0].isupper() else rest.wording[0].lower() + rest.wording[1:]
    scope = (Scope("question", reply.question), *(each for each in rest.scope if each.kind != "question"))
    return rest._replace(
        span=reply.span, wording=f"{reply.wording.rstrip('.,!')}, {words}", places=(), scope=scope
    )


def _row(claim: Claim, at: int, passages: tuple[Passage, ...], cites: Sequence[int]) -> Row | Failure:
    """Passages that are not for it are emptied, so that each keeps its number.

    If none that it cites exists, it has them all.
    """
    numbers = {*range(len(passages))}
    kept = ({number - 1 for number in cites} & numbers or numbers) - claim.hidden
    shown = (
        passages
        if kept == numbers
        else tuple(p if n in kept else Passage("") for n, p in enumerate(passages))
    )
    try:
        row = Row.read({"claim": claim.wording}, at + 1)
        return replace(row, evidence=shown, question=claim.question, scope=claim.scope)
    except InputError as error:
        return Failure(at + 1, f"row {at + 1}: {error}")


def _support_in(result: Result) -> set[int]:
    """The numbers of the passages that support a claim, though others may refute it."""
    sides: list[Result | Checked | None] = [result, result.conflict]
    for side in sides:
        if side and side.verdict is Verdict.SUPPORTS:
            return {(step.evidence.passage or 0) + 1 for step in side.steps if step.evidence}
    return set()


def _fault(cites: Sequence[int], result: Result) -> str:
    """`result` is the proof against all the passages."""
    passages = result.evidence
    missing = [number for number in cites if not 1 <= number <= len(passages)]
    cited = f"it cites {_named(missing or cites, passages)}"
    cited += f", but the last source is [{len(passages)}]" if missing else ""
    if supporting := sorted(_support_in(result)):
        return f"{cited}{'; it' if missing else ', but'} is supported by {_named(supporting, passages)}"
    return cited


def _named(numbers: Iterable[int], passages: Sequence[Passage]) -> str:
    names = []
    for number in numbers:
        passage = passages[number - 1] if 1 <= number <= len(passages) else Passage("")
        name = passage.origin.document if passage.origin else passage.title
        names.append(f"[{number}] ({name})" if name else f"[{number}]")
    return " and ".join(names)
