"""One run of `natproof bench` with five provers, on the first 25 rows of each file. So few rows give a 95%
interval of ±0.18 for a file and ±0.09 for all. `qa` asks flan-t5-base; no large model was measured. The last
four columns are over all the files.
"""

import json
from pathlib import Path

from benchmarks.command import natproof
from benchmarks.markdown import table
from natproof.apps.evaluation.tables import size

TITLE = "Five provers"
TIMED = True

_FILES = ("fever", "symmetric", "med", "negation-nli")
_PROVERS = ("symbolic", "lattice", "qa", "seq2seq", "hybrid")
_ROWS = 25


def measure(data: Path, work: Path) -> str:
    files = [data / "claims" / f"{file}.jsonl" for file in _FILES]
    provers = [word for prover in _PROVERS for word in ("--prover", prover)]
    run = natproof("bench", *files, "--limit", _ROWS, *provers, "--json")
    figures = json.loads(run.stdout)
    if figures["failed"]:
        raise RuntimeError(f"a prover could not run:\n{run.stderr}")
    lines = [
        [
            system["name"],
            *(f"{file['systems'][at]['accuracy']:.2f}" for file in figures["files"]),
            *(f"{system[name]:.2f}" for name in ("sufficient", "necessary")),
            *(size(system["cost"][name]) for name in ("claims_per_second", "peak_memory_mb")),
        ]
        for at, system in enumerate(figures["systems"])
    ]
    names = [file + " *" * (file == "symmetric") for file in _FILES]
    return table(["prover", *names, "sufficient", "necessary", "claims a second", "peak MB"], lines)
