"""One run of `natproof bench` on the first rows of each file, each system in a process of its own with every
core. A fifth of the rows go one at a time, for latency, and the rest in batches, for claims a second. Models
are downloaded and compiled beforehand. The ratio is to the black box.
"""

import json
from pathlib import Path

from benchmarks.command import natproof
from benchmarks.markdown import table
from natproof.apps.evaluation.tables import size

TITLE = "Speed and memory"
TIMED = True

_ROWS = {
    "claims/fever": 100,
    "grounding/ragtruth-qa": 20,
    "grounding/ragtruth-summary": 20,
}
_PROVERS = ("symbolic", "hybrid")
_COLUMNS = {
    "median ms": "latency_median_ms",
    "load s": "load_seconds",
    "peak MB": "peak_memory_mb",
}


def measure(data: Path, work: Path) -> str:
    natproof("prove", "Rex is a dog.", "-e", "Rex is a poodle.", "--prover", "lattice")
    lines = []
    for file, rows in _ROWS.items():
        costs = _costs(data / f"{file}.jsonl", rows)
        for name, cost in costs.items():
            rate = cost["claims_per_second"]
            sizes = [rate, rate / costs["black box"]["claims_per_second"], *map(cost.get, _COLUMNS.values())]
            lines.append([f"{Path(file).name}, {rows}", name, *map(size, sizes)])
    return table(["file, rows", "system", "claims a second", "ratio", *_COLUMNS], lines)


def _costs(claims: Path, rows: int) -> dict[str, dict[str, float]]:
    provers = [word for prover in _PROVERS for word in ("--prover", prover)]
    run = natproof("bench", claims, "--limit", rows, *provers, "--baseline", "nli", "--json")
    figures = json.loads(run.stdout)
    if figures["failed"] or any(system["errors"] for system in figures["systems"]):
        raise RuntimeError(f"a system that fails on rows cannot be timed:\n{run.stderr}")
    return dict(zip([*_PROVERS, "black box"], (system["cost"] for system in figures["systems"]), strict=True))
