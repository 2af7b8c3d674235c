"""Proves the claims of a text in batches, each against the passages that it cites if that is asked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from natproof.api.errors import InputError
from natproof.api.result import Failure, Result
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
    groups: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for at, claim in enumerate(claims):
        groups[claim.cites if citations else ()].append(at)
    exists = range(1, len(passages) + 1)
    order = [
        (at, cites, shown) for cites in groups for shown in [_only(passages, cites)] for at in groups[cites]
    ]
    doubted: list[tuple[int, Result]] = []
    outcomes = prove_many(_row(claims[at], at, shown) for at, _, shown in order)
    for (at, cites, shown), outcome in zip(order, outcomes, strict=True):
        if not cites or isinstance(outcome, Failure):
            yield Finding.of(claims[at], outcome)
            continue
        outcome = replace(outcome, evidence=passages)
        if shown is not passages and outcome.verdict is not Verdict.SUPPORTS and not outcome.conflict:
            doubted.append((at, outcome))
        elif all(number in exists for number in cites) or outcome.verdict is Verdict.REFUTES:
            yield Finding.of(claims[at], outcome)
        else:
            yield Finding.of(claims[at], outcome, _fault(cites, outcome))
    again = prove_many(_row(claims[at], at, passages) for at, _ in doubted)
    for (at, outcome), anywhere in zip(doubted, again, strict=True):
        elsewhere = isinstance(anywhere, Result) and _support_in(anywhere) - {*claims[at].cites}
        fault = _fault(claims[at].cites, anywhere) if elsewhere and isinstance(anywhere, Result) else None
        yield Finding.of(claims[at], outcome, fault)


def _only(passages: tuple[Passage, ...], cites: Sequence[int]) -> tuple[Passage, ...]:
    """The others are emptied, so that each keeps its number. If none that is cited exists, all are kept."""
    kept = [number in cites for number in range(1, len(passages) + 1)]
    if all(kept) or not any(kept):
        return passages
    return tuple(passage if keep else Passage("") for passage, keep in zip(passages, kept, strict=True))


def _row(claim: Claim, at: int, passages: tuple[Passage, ...]) -> Row | Failure:
    try:
        row = Row.read({"claim": claim.wording}, at + 1)
        return replace(row, evidence=passages, question=claim.question, scope=claim.scope)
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
