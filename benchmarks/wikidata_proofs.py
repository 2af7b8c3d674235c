"""Rows of four files that a prover leaves as NOT ENOUGH INFO, and proves through a Wikidata path once the
store of the data folder's statements is added. The default prover is tried only on the rows where the
symbolic one finds some path, whatever its verdict; its model already knows most of these facts. A label
speaks of the row's evidence alone, so a true claim that needs outside knowledge may be labelled NOT ENOUGH
INFO. Most of those labelled the opposite are symmetric's, whose evidence is false on purpose. The second
table has the first few that agree with their labels."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from benchmarks.knowledge_inputs import sample_store
from benchmarks.markdown import table
from benchmarks.proving import proved
from natproof import DEFAULT_PROVER, Engine, Result, Verdict
from natproof.formats.claims import read_claims
from natproof.inputs.rows import Row

TITLE = "Claims that Wikidata proves"
TIMED = False

FILES = ("fever", "symmetric", "fool-me-twice", "vitaminc")
SHOWN = 4
_OPEN = Verdict.NOT_ENOUGH_INFO


def _path(result: Result) -> str | None:
    reasons = (part for step in result.steps if step.source == "wikidata" for part in step.reason.split("; "))
    return next((reason for reason in reasons if "→" in reason), None)


def _gained(prover: str, store: str, rows: Sequence[Row]) -> list[Result]:
    without = zip(rows, proved(Engine(prover), rows), strict=True)
    undecided = [row for row, result in without if result.verdict == _OPEN]
    return [r for r in proved(Engine(prover, [store]), undecided) if _path(r) and r.verdict != _OPEN]


def measure(data: Path, work: Path) -> str:
    store = f"wikidata:{sample_store('wikidata', data, work)}"
    every = [row for file in FILES for row in read_claims(data / "claims" / f"{file}.jsonl")]
    with_store = zip(every, proved(Engine("symbolic", [store]), every), strict=True)
    rows = [row for row, result in with_store if _path(result)]
    counts, examples = [], []
    for prover in ("symbolic", DEFAULT_PROVER):
        gained = _gained(prover, store, rows)
        right = [result for result in gained if result.verdict == result.label]
        unlabelled = sum(result.label == _OPEN for result in gained)
        counts.append([prover, len(gained), len(right), unlabelled, len(gained) - len(right) - unlabelled])
        examples += ([prover, result.claim, result.verdict, _path(result)] for result in right[:SHOWN])
    header = ["prover", "now proved", "as labelled", f"labelled {_OPEN}", "labelled the opposite"]
    return f"{table(header, counts)}\n\n{table(['prover', 'claim', 'verdict', 'path'], examples)}"
