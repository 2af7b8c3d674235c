"""A prover with its sources and settings, or a baseline: one side of a comparison."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Literal

from natproof.api.analysis import Analyzer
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
    """A baseline stands as its recipe's prover. `ablates` names the system that this is, less a source.

    With `reproves`, each decided claim is proved again, with only the cited sentences and without them.
    """

    name: str
    kind: Literal["prover", "baseline"]
    recipe: Recipe
    ablates: str | None = None
    reproves: bool = False

    @property
    def sources(self) -> list[str]:
        named = [split_spec(spec)[0] for spec in self.recipe.sources]
        selected = dict.fromkeys([*named, *DEFAULT_SOURCES] if self.kind == "prover" else ())
        return [name for name in selected if name not in self.recipe.without]

    @property
    def plugins(self) -> set[str]:
        recipe = self.recipe
        retriever = recipe.retriever or (recipe.index and DEFAULT_RETRIEVER)
        direct = {split_spec(s)[0] for s in (recipe.prover, recipe.analyzer, retriever, *self.sources) if s}
        # A setting may name a further prover, as `hybrid.second` does.
        values = {split_spec(value)[0] for key, value in recipe.settings.items() if _owner(key) in direct}
        return direct | values.intersection(installed().names("prover"))

    def load(self) -> Judge:
        if self.kind == "prover":
            return self.recipe.build().prove_many
        name, _ = split_spec(self.recipe.prover)
        others = {key: value for key, value in self.recipe.settings.items() if _owner(key) != name}
        finder = self.recipe.build(prover=None, sources=(), without=DEFAULT_SOURCES, settings=others)
        baseline = installed().create(
            "baseline", self.recipe.prover, by_plugin(self.recipe.settings).get(name)
        )
        return partial(_classify, name, baseline, finder)


def analyzer_of(recipe: Recipe) -> Analyzer:
    settings = by_plugin(recipe.settings).get(split_spec(recipe.analyzer)[0])
    analyzer: Analyzer = installed().create("analyzer", recipe.analyzer, settings)
    return analyzer


def unnamed(provers: Sequence[str], baselines: Sequence[str], shared: Recipe) -> list[System]:
    """Systems that go by the names of their plugins, and have only the options that all share."""
    return [
        *(System(masked(spec), "prover", replace(shared, prover=spec)) for spec in provers),
        *(
            System(masked(spec) + " (baseline)" * (spec in provers), "baseline", replace(shared, prover=spec))
            for spec in baselines
        ),
    ]


def named(name: str, kind: Literal["prover", "baseline"], own: Recipe, shared: Recipe) -> System:
    """Its own sources and settings add to the shared ones, and take the place of any with the same name."""
    sources = {split_spec(spec)[0]: spec for spec in (*shared.sources, *own.sources)}
    recipe = Recipe(
        own.prover,
        list(sources.values()),
        [*shared.without, *own.without],
        shared.settings | own.settings,
        shared.analyzer if own.analyzer == Recipe.analyzer else own.analyzer,
        own.index or shared.index,
        own.retriever or shared.retriever,
    )
    system = System(name, kind, recipe)
    _require_used(own.settings, [system], f"the system {name!r}")
    return system


def plan(
    whole: Sequence[System], shared: Recipe, *, ablate: bool = False, reproves: bool = True
) -> list[System]:
    """The systems to run, each with the settings for its own plugins. Unknown names are refused here."""
    registry = installed()
    for recipe in (shared, *(system.recipe for system in whole)):
        for source in (*recipe.sources, *recipe.without):
            registry.find("source", split_spec(source)[0])
    for system in whole:
        registry.find(system.kind, split_spec(system.recipe.prover)[0])
    _require_used(shared.settings, whole, "this run")
    ablated = [
        replace(
            s,
            name=f"{s.name} without {source}",
            recipe=replace(s.recipe, without=[*s.recipe.without, source]),
            ablates=s.name,
        )
        for s in (whole if ablate else ())
        for source in s.sources
    ]
    for name, count in Counter(system.name for system in (*whole, *ablated)).items():
        if count > 1:
            raise InputError(
                f"{count} systems are called {name!r}. To run one prover with different settings, name each: "
                "--system 'large=--prover hybrid --set hybrid.size=large'"
            )
    return [replace(_with_own_settings(system), reproves=reproves) for system in (*whole, *ablated)]


def _require_used(settings: Mapping[str, str], systems: Sequence[System], who: str) -> None:
    used = sorted({name for system in systems for name in system.plugins})
    for name in by_plugin(settings).keys() - used:
        raise InputError(f"there are settings for {name!r}, but {who} uses: {', '.join(used) or 'no plugin'}")


def _with_own_settings(system: System) -> System:
    own = {key: value for key, value in system.recipe.settings.items() if _owner(key) in system.plugins}
    return replace(system, recipe=replace(system.recipe, settings=own))


def _owner(setting: str) -> str:
    return setting.rpartition(".")[0]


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
