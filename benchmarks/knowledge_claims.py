"""Claims that need a fact from a source, proved without the source and with it. All are model-labelled, and
all were in view while the rules were written.
`ontology` is the data folder's claims about an excerpt of the Gene Ontology, and `ontology, more` is further
claims about that excerpt. `wikidata` is claims that need an alias, a class or a place; each fact is in the
data folder's statements, so the figure says how well a prover uses a fact, not how often Wikidata has one.
"Changed" counts the verdicts that the source changed, and "named" those of them whose `facts` name it."""

from __future__ import annotations

from pathlib import Path

from benchmarks.knowledge_inputs import sample_store
from benchmarks.markdown import table
from benchmarks.proving import proved
from natproof import DEFAULT_PROVER, Engine
from natproof.formats.claims import read_claims

TITLE = "Claims that need a source"
TIMED = False

_OWN = Path(__file__).with_name("knowledge")


def measure(data: Path, work: Path) -> str:
    ontology = "ontology", data / "ontology" / "go-excerpt.obo"
    sets = {
        "ontology": (data / "ontology" / "claims.jsonl", *ontology),
        "ontology, more": (_OWN / "ontology.jsonl", *ontology),
        "wikidata": (_OWN / "wikidata.jsonl", "wikidata", sample_store("wikidata", data, work)),
    }
    lines = []
    for prover in ("symbolic", DEFAULT_PROVER):
        plain = Engine(prover)
        for name, (file, source, location) in sets.items():
            rows = list(read_claims(file))
            off, on = proved(plain, rows), proved(Engine(prover, [f"{source}:{location}"]), rows)
            changed = [
                after for before, after in zip(off, on, strict=True) if before.verdict != after.verdict
            ]
            named = sum(any(fact.source == source for fact in result.facts) for result in changed)
            accuracy = [
                sum(result.verdict == result.label for result in run) / len(rows) for run in (off, on)
            ]
            lines.append([name, len(rows), prover, *accuracy, len(changed), named])
    return table(["claims", "rows", "prover", "accuracy without", "with", "changed", "named"], lines)
