"""What `verify --records` says when it has finished: the totals, and the worst answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from natproof.engine.verification import GRAVEST_FIRST, SIGNS
from natproof.formats.printable import printable

_WORST_SHOWN = 5
_WAIVED_SHOWN = 20
_LONGEST_QUOTE = 90


@dataclass
class Summary:
    """Is made from the lines of the output, so that it covers all of a run that was resumed."""

    failed: int = 0
    checked: int = 0
    """How many answers had both a claim and evidence."""
    scores: Counter[float | None] = field(default_factory=Counter)
    claims: Counter[str] = field(default_factory=Counter)
    _waived: list[str] = field(default_factory=list)
    _worst: list[tuple[tuple[float, int], str]] = field(default_factory=list)

    def add(self, answer: Mapping[str, Any]) -> None:
        """Takes a verification or a failure, as it is saved."""
        if "error" in answer:
            self.failed += 1
            return
        self.checked += any(_has_evidence(finding["result"], answer) for finding in answer["findings"])
        self.scores[answer["score"]] += 1
        self.claims.update(answer["counts"])
        findings = answer["findings"]
        self._waived += (_described(answer, each) for each in findings if each.get("waived"))
        if faulty := [each for each in findings if each["status"] != "supported" and not each.get("waived")]:
            gravest = min(faulty, key=lambda finding: GRAVEST_FIRST.index(finding["status"]))
            self._worst.append(((answer["score"], -answer["counts"]["refuted"]), _described(answer, gravest)))
            self._worst = sorted(self._worst, key=lambda each: each[0])[:_WORST_SHOWN]

    def lines(self) -> Iterator[str]:
        scored = {score: count for score, count in self.scores.items() if score is not None}
        kinds = {
            "fully supported": self.scores[1],
            "with faults": sum(scored.values()) - self.scores[1],
            "with nothing to check": self.scores[None],
            "failed": self.failed,
        }
        yield _tally("answer", kinds)
        if scored:
            yield _tally("claim", {status: self.claims[status] for status in SIGNS})
            yield f"Mean score: {sum(s * n for s, n in scored.items()) / sum(scored.values()):.2f}."
        if self._worst:
            yield "The worst answers:"
            yield from (described for _, described in self._worst)
        if self._waived:
            yield f"Waived, and so failing no gate: {len(self._waived):,}."
            yield from self._waived[:_WAIVED_SHOWN]


def _has_evidence(result: Mapping[str, Any], answer: Mapping[str, Any]) -> bool:
    passages = result.get("evidence", answer["evidence"])
    return any(passage["text"].strip() or passage.get("in_folder") for passage in passages)


def _tally(noun: str, counts: dict[str, int]) -> str:
    total, parts = sum(counts.values()), ", ".join(f"{n:,} {kind}" for kind, n in counts.items() if n)
    return f"{total:,} {noun}{'s' * (total != 1)}{': ' if parts else ''}{parts}."


def _described(answer: Mapping[str, Any], finding: Mapping[str, Any]) -> str:
    phrases = [answer["text"][each["start"] : each["end"]] for each in finding["unsupported"]]
    blamed = f" ({_quoted(', '.join(phrases))})" if phrases and phrases != [finding["text"]] else ""
    sentence = _quoted(finding["result"].get("statement") or finding["text"])
    named = f"{answer['score']:.2f}  id {printable(answer['id']):.40}"
    return f"  {named}  {finding['status']}: {sentence}{blamed}"


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…"
