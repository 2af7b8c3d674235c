"""What several systems made of the same rows, and every figure that follows from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

from natproof.api.result import Failure
from natproof.apps.evaluation import gold, measures, statistics
from natproof.apps.evaluation.citations import Citations
from natproof.apps.evaluation.fever import fever_score
from natproof.apps.evaluation.outcomes import Outcome, Prediction, is_right, verdict_of
from natproof.apps.evaluation.slices import Slices
from natproof.inputs.rows import Row

FORMAT = 1


@dataclass
class Run:
    """One system's outcome for each row; `None` where saved results leave a row out."""

    name: str
    outcomes: Sequence[Outcome | None]
    settings: dict[str, Any]
    cost: dict[str, Any] | None = None
    stability: dict[str, Any] | None = None
    ablates: str | None = None
    citations: dict[int, Citations] = field(default_factory=dict)
    models: list[dict[str, Any]] = field(default_factory=list)

    @cached_property
    def gives_proofs(self) -> bool:
        return not any(isinstance(outcome, Prediction) for outcome in self.outcomes)


@dataclass
class Comparison:
    """`notes` qualify the figures, and `failed` has the reason for each system that could not be run."""

    rows: Sequence[Row]
    runs: Sequence[Run]
    provenance: dict[str, Any]
    slices: dict[str, Slices] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    files: Slices = field(default_factory=dict)

    @cached_property
    def shared(self) -> list[int]:
        """The places of the rows that every system has an outcome for. The figures are over these alone."""
        return [at for at in range(len(self.rows)) if all(run.outcomes[at] for run in self.runs)]

    @cached_property
    def _rights(self) -> dict[str, dict[int, bool]]:
        labelled = [at for at in self.shared if gold.accepted(self.rows[at])]
        return {
            run.name: {
                at: is_right(*pair) for at, pair in zip(labelled, self._pairs(run, labelled), strict=True)
            }
            for run in self.runs
        }

    @cached_property
    def figures(self) -> dict[str, Any]:
        """As `natproof bench --json` prints them."""
        labelled = len(self._rights[self.runs[0].name])
        notes = list(self.notes)
        if apart := len(self.rows) - len(self.shared):
            notes.append(f"Left out of the figures, since not every system has a result: {_rows(apart)}.")
        # A saved failure has no label, so it can be counted as wrong only beside a result or a claims file.
        failures = (
            at for at in self.shared if all(isinstance(run.outcomes[at], Failure) for run in self.runs)
        )
        if lost := sum(not gold.accepted(self.rows[at]) for at in failures) if labelled else 0:
            notes.append(f"Left out of the score: {_rows(lost)} that failed, with no label to judge by.")
        if unlabelled := len(self.shared) - labelled - lost:
            notes.append(f"Not scored, for want of a label that spells a verdict: {_rows(unlabelled)}.")
        pairs = self._tests(self.shared)
        files = [self._file(name, places) for name, places in self.files.items()]
        statistics.correct(pairs)
        statistics.correct(pair for file in files for pair in file["pairs"])
        return {
            "format": FORMAT,
            "rows": len(self.shared),
            "labelled": labelled,
            "systems": [self._system(run) for run in self.runs],
            "pairs": pairs,
            "files": files,
            "slices": {
                name: [self._slice(value, places) for value, places in slices.items()]
                for name, slices in self.slices.items()
            },
            "notes": notes,
            "failed": self.failed,
            **self.provenance,
        }

    def _pairs(self, run: Run, places: Sequence[int]) -> list[measures.Pair]:
        return [(self.rows[at], outcome) for at in places if (outcome := run.outcomes[at])]

    def _system(self, run: Run) -> dict[str, Any]:
        pairs = self._pairs(run, self.shared)
        rows, outcomes = [row for row, _ in pairs], [outcome for _, outcome in pairs]
        confusion = measures.confusion(pairs)
        return {
            **self._scores(run, self.shared),
            "gives_proofs": run.gives_proofs,
            **measures.verdict_measures(pairs),
            "calibration_error": measures.calibration_error(pairs),
            "errors": sum(isinstance(outcome, Failure) for outcome in outcomes),
            "labels": measures.label_measures(confusion),
            "confusion": confusion,
            "proofs": measures.proof_measures(pairs) or None,
            "sources": measures.vouchers(outcomes),
            "stability": run.stability,
            "fever": fever_score(rows, outcomes) if run.gives_proofs else None,
            "cost": run.cost,
            "ablates": run.ablates,
            "settings": run.settings,
            "models": run.models,
        }

    def _scores(self, run: Run, places: Sequence[int]) -> dict[str, Any]:
        """The figures that are given for each file too."""
        pairs = self._pairs(run, places)
        labels = measures.label_measures(measures.confusion(pairs))
        tested = [run.citations[at] for at in places if at in run.citations]
        return {
            "name": run.name,
            **statistics.accuracy(self._marks(run, places)),
            "macro_f1": measures.share(label["f1"] for label in labels.values() if label["n"]),
            "sufficient": measures.share(each.sufficient for each in tested if each.sufficient is not None),
            "necessary": measures.share(each.necessary for each in tested if each.necessary is not None),
            "usage": measures.usage(outcome for _, outcome in pairs),
        }

    def _marks(self, run: Run, places: Sequence[int]) -> list[bool]:
        rights = self._rights[run.name]
        return [rights[at] for at in places if at in rights]

    def _file(self, name: str, places: Sequence[int]) -> dict[str, Any]:
        shared = sorted(set(places).intersection(self.shared))
        systems = [self._scores(run, shared) for run in self.runs]
        return {"file": name, "systems": systems, "pairs": self._tests(shared)}

    def _tests(self, places: Sequence[int]) -> list[dict[str, Any]]:
        return [self._pair(a, b, places) for a, b in self._rivals()] if places else []

    def _rivals(self) -> list[tuple[Run, Run]]:
        """Whole systems meet each other. One without a source meets only its whole self."""
        whole = {run.name: run for run in self.runs if run.ablates is None}
        ablations = [(run, whole[run.ablates]) for run in self.runs if run.ablates in whole]
        return [*combinations(whole.values(), 2), *ablations]

    def _pair(self, a: Run, b: Run, places: Sequence[int]) -> dict[str, Any]:
        both = zip(self._pairs(a, places), self._pairs(b, places), strict=True)
        differ = sum(verdict_of(first) != verdict_of(second) for (_, first), (_, second) in both)
        rights = [self._marks(run, places) for run in (a, b)]
        return {
            "a": a.name,
            "b": b.name,
            "disagree": differ,
            **(statistics.paired_test(*rights) if rights[0] else {}),
        }

    def _slice(self, value: str, places: Sequence[int]) -> dict[str, Any]:
        scored = [at for at in places if at in self._rights[self.runs[0].name]]
        systems = {
            run.name: measures.verdict_measures(self._pairs(run, scored))
            | statistics.accuracy(self._marks(run, scored))
            for run in self.runs
        }
        return {"value": value, "n": len(scored), "systems": systems}


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
