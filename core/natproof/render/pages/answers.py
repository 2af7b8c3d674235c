"""The page of many verified answers, the worst first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from natproof.api.result import Failure, Result
from natproof.engine.verification import GRAVEST_FIRST, SIGNS, Status, Verification
from natproof.render.pages.listing import Entry, listing, proved_words, searched_text
from natproof.render.pages.rendering import render
from natproof.render.pages.verification import drawing

AnswerFile = tuple[str, Sequence[Verification | Failure]]


class _Totals(NamedTuple):
    """`mean` is over the `scored` answers: those that neither `failed` nor were `empty` of claims."""

    name: str
    answers: int
    scored: int
    mean: float | None
    passed: int
    empty: int
    failed: int
    claims: Counter[Status]


def answers_page(files: Sequence[AnswerFile]) -> str:
    """Each file is a name and its answers."""
    rows = sorted(
        ((name, each) for name, answers in files for each in answers), key=lambda row: _rank(row[1])
    )
    proofs = sum(len(each.findings) for _, each in rows if isinstance(each, Verification))

    def draw(at: int) -> str:
        name, answer = rows[at]
        shown = drawing(answer, proofs) | {"key": at + 1} if isinstance(answer, Verification) else {}
        return render(
            "answer_row.html",
            row=answer,
            heading=_heading(answer),
            number=at + 1,
            file=name * (len(files) > 1),
            **shown,
        )

    return render(
        "answers.html",
        totals=[_totals(*file) for file in files],
        signs=SIGNS,
        **listing([_entry(answer) for _, answer in rows], draw, range(len(rows))),
    )


def _heading(answer: Verification | Failure) -> str:
    """The sentence with the gravest fault, since the badge beside it will be read as its verdict."""
    if isinstance(answer, Failure):
        return ""
    worst = min(
        answer.findings, key=lambda each: (bool(each.waived), GRAVEST_FIRST.index(each.status)), default=None
    )
    if worst is None:
        return answer.text
    return (isinstance(worst.outcome, Result) and worst.outcome.statement) or worst.claim.wording


def _rank(answer: Verification | Failure) -> tuple[float, int]:
    """An answer that could not be checked comes first, and one with nothing to check last."""
    if isinstance(answer, Failure):
        return -1, 0
    return 2 if answer.score is None else answer.score, -answer.counts["refuted"]


def _entry(answer: Verification | Failure) -> Entry:
    """Its facts are the statuses that it has."""
    if isinstance(answer, Failure):
        return Entry(searched_text([answer.id, answer.error], ()), ["failed"])
    proved = proved_words(finding.outcome for finding in answer.findings)
    names = filter(lambda each: each is not None, [answer.id, answer.question, answer.text, *proved])
    statuses = [status for status, n in answer.counts.items() if n]
    waived = ["waived"] if any(finding.waived for finding in answer.findings) else []
    return Entry(searched_text(names, answer.evidence), [*statuses, *waived])


def _totals(name: str, answers: Sequence[Verification | Failure]) -> _Totals:
    verified = [answer for answer in answers if isinstance(answer, Verification)]
    scores = [answer.score for answer in verified if answer.score is not None]
    return _Totals(
        name,
        answers=len(answers),
        scored=len(scores),
        mean=fmean(scores) if scores else None,
        passed=scores.count(1),
        empty=len(verified) - len(scores),
        failed=len(answers) - len(verified),
        claims=Counter(finding.status for answer in verified for finding in answer.findings),
    )
