"""Whether skipping hides errors: of the sentences in RAGTruth's answers that hold words which its annotators
marked as wrong, those that are set aside. A lead-in counts as skipped, though its words are proved with each
item. No prover is involved. These rows were at hand when the rules for skipping were written.
"""

from pathlib import Path

from benchmarks.answers import read
from benchmarks.markdown import table
from natproof import Engine
from natproof.engine.claims import claims_of

TITLE = "Wrong sentences that are skipped"
TIMED = False


def wrong_and_skipped(engine: Engine, rows: list[dict]) -> tuple[int, int]:
    checked = skipped = 0
    for row in (row for row in rows if row.get("wrong")):
        claims, aside = claims_of(row["claim"], engine.analyzer, row.get("question"))
        checked += sum(_overlaps(claim.span.start, claim.span.end, row["wrong"]) for claim in claims)
        skipped += sum(_overlaps(*each.extent, row["wrong"]) for each in aside)
    return checked + skipped, skipped


def _overlaps(start: int, end: int, marked: list[list[int]]) -> bool:
    return any(start < right and left < end for left, right in marked)


def measure(data: Path, work: Path) -> str:
    engine = Engine(None)
    paths = sorted((data / "grounding").glob("ragtruth-*.jsonl"))
    counts = {path.stem: wrong_and_skipped(engine, read(path)) for path in paths}
    counts["all"] = sum(wrong for wrong, _ in counts.values()), sum(aside for _, aside in counts.values())
    return table(
        ["file", "wrong sentences", "skipped", "share"],
        [[name, wrong, skipped, f"{skipped / wrong:.1%}"] for name, (wrong, skipped) in counts.items()],
    )
