"""The symbolic prover on the first 1,000 rows of two files: with the default sources, without each of them,
and with each store added. Precision is over SUPPORTS and REFUTES. The Wikidata store holds the data folder's
377,308 statements. No PPDB pack was at hand, so that store holds the word pairs that Mrkšić et al. drew from
PPDB, written out as native lines with a made-up score of 4, and PPDB's own entries for "love". A glossary is
the user's own, and is not measured.
"""

from __future__ import annotations

from collections import Counter
from itertools import islice
from pathlib import Path

from benchmarks.knowledge_inputs import sample_store
from benchmarks.markdown import table
from benchmarks.proving import proved
from natproof import Engine
from natproof.evaluation import score
from natproof.formats.claims import read_claims
from natproof.loading.assembly import DEFAULT_SOURCES

TITLE = "Each source on and off"
TIMED = False

ROWS = 1_000
FILES = ("fever", "sick")
_STORES = ("ppdb", "wikidata")


def measure(data: Path, work: Path) -> str:
    default = Engine("symbolic")
    engines = {name: (Engine("symbolic", without=[name]), default) for name in DEFAULT_SOURCES}
    for name in _STORES:
        engines[name] = default, Engine("symbolic", [f"{name}:{sample_store(name, data, work)}"])
    lines = []
    for file in FILES:
        rows = list(islice(read_claims(data / "claims" / f"{file}.jsonl"), ROWS))
        usual = proved(default, rows)
        for name, pair in engines.items():
            off, on = (usual if engine is default else proved(engine, rows) for engine in pair)
            before, after = score(rows, off), score(rows, on)
            steps = Counter(step.source for one in on for step in one.steps)
            figures = [run.get(figure) for figure in ("accuracy", "precision") for run in (before, after)]
            lines.append([file, name, *figures, steps[name]])
    header = ["file", "source", "accuracy off", "on", "precision off", "on", "steps vouched for"]
    return table(header, lines)
