"""A prover with its sources and settings, or a baseline: one side of a comparison."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, Literal

from natproof.api.credentials import masked
from natproof.api.errors import InputError, blame
from natproof.api.problem import Baseline
from natproof.api.result import Failure
from natproof.apps.evaluation.outcomes import Outcome, Prediction
from natproof.apps.running.recipe import Recipe
from natproof.engine.engine import DEFAULT_RETRIEVER, Engine
from natproof.inputs.rows import Row
from natproof.loading.assembly import DEFAULT_SOURCES
from natproof.loading.registry import installed, split_spec
from natproof.loading.settings import by_plugin
from natproof.logic.automaton import Verdict
from natproof.logic.proof import Passage

Judge = Callable[[Iterable[Row]], Iterator[Outcome]]

# A classifier batches by length, so it is handed many rows at once.
_BASELINE_ROWS = 256


@dataclass(frozen=True)
class System:
    """A baseline stands as its recipe's prover. `ablates` names the system that this is, less a source."""

    name: str
    kind: Literal["prover", "baseline"]
    recipe: Recipe
    ablates: str | None = None

    @property
    def sources(self) -> list[str]:
        named = [split_spec(spec)[0] for spec in self.recipe.sources]
        selected = dict.fromkeys([*named, *DEFAULT_SOURCES] if self.kind == "prover" else ())
        return [name for name in selected if name not in self.recipe.without]

    @property
    def plugins(self) -> set[str]:
        recipe = self.recipe
        retriever = recipe.retriever or (recipe.index and DEFAULT_RETRIEVER)
        return {split_spec(s)[0] for s in (recipe.prover, recipe.analyzer, retriever, *self.sources) if s}

    def load(self) -> Judge:
        if self.kind == "prover":
            return self.recipe.build().prove_many
        name, _ = split_spec(self.recipe.prover)
        others = {key: value for key, value in self.recipe.settings.items() if _owner(key) != name}
        finder = self.recipe.build(prover=_NoProver(), sources=(), without=DEFAULT_SOURCES, settings=others)
        baseline = installed().create(
            "baseline", self.recipe.prover, by_plugin(self.recipe.settings).get(name)
        )
        return partial(_classify, name, baseline, finder)


def plan(
    provers: Sequence[str], baselines: Sequence[str], recipe: Recipe, *, ablate: bool = False
) -> list[System]:
    """The systems to run, each with the settings for its own plugins. Unknown names are refused here."""
    registry = installed()
    for source in (*recipe.sources, *recipe.without):
        registry.find("source", split_spec(source)[0])
    whole = [System(masked(spec), "prover", replace(recipe, prover=spec)) for spec in dict.fromkeys(provers)]
    whole += [
        System(
            masked(f"{spec} (baseline)" if spec in provers else spec),
            "baseline",
            replace(recipe, prover=spec),
        )
        for spec in dict.fromkeys(baselines)
    ]
    for system in whole:
        registry.find(system.kind, split_spec(system.recipe.prover)[0])
    used = sorted({name for system in whole for name in system.plugins})
    for name in by_plugin(recipe.settings).keys() - used:
        raise InputError(
            f"there are settings for {name!r}, but this run uses: {', '.join(used) or 'no plugin'}"
        )
    ablated = [
        System(
            f"{s.name} without {source}", s.kind, replace(s.recipe, without=[*recipe.without, source]), s.name
        )
        for s in (whole if ablate else ())
        for source in s.sources
    ]
    return [_with_own_settings(system) for system in (*whole, *ablated)]


def _with_own_settings(system: System) -> System:
    own = {key: value for key, value in system.recipe.settings.items() if _owner(key) in system.plugins}
    return replace(system, recipe=replace(system.recipe, settings=own))


def _owner(setting: str) -> str:
    return setting.rpartition(".")[0]


class _NoProver:
    """Stands in an engine that only finds evidence."""

    def prove(self, problem: object) -> Any:
        raise AssertionError("a baseline's engine is never asked for a proof")


def _classify(name: str, baseline: Baseline, finder: Engine, rows: Iterable[Row]) -> Iterator[Outcome]:
    def predict(batch: Sequence[Row]) -> list[Outcome]:
        try:
            answers = _answers(baseline, [(row.claim, finder.with_evidence(row).evidence) for row in batch])
            return [Prediction(row.id, *answer) for row, answer in zip(batch, answers, strict=True)]
        except Exception as error:
            if len(batch) == 1:
                return [Failure(batch[0].id, str(blame(f"baseline {name!r}", error)))]
        # Halving finds the row at fault, and spares the others.
        return predict(batch[: len(batch) // 2]) + predict(batch[len(batch) // 2 :])

    remaining = iter(rows)
    while batch := list(islice(remaining, _BASELINE_ROWS)):
        yield from predict(batch)


def _answers(
    baseline: Baseline, rows: Sequence[tuple[str, Sequence[Passage]]]
) -> list[tuple[Verdict, float, float | None]]:
    """Each verdict, its probability and, if the baseline can say, the probability of support."""
    if not hasattr(baseline, "probabilities"):
        return [(Verdict(verdict), float(chance), None) for verdict, chance in baseline.classify(rows)]
    return [
        (Verdict(max(each, key=each.get)), float(max(each.values())), float(each.get(Verdict.SUPPORTS, 0)))
        for each in baseline.probabilities(rows)
    ]
