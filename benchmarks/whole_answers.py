"""`verify --records --min-score X` with the default prover, on the first 200 whole answers of RAGTruth's test
set. Its annotators found an error in half of them.
"""

from pathlib import Path
from statistics import mean

from benchmarks.answers import read
from benchmarks.command import natproof
from benchmarks.markdown import table

TITLE = "Whole answers"
TIMED = False

ROWS = 200
THRESHOLDS = (1.0, 0.8, 0.6)


def figures(scores: list[float | None], sound: list[bool], threshold: float) -> list[float]:
    """An answer that asserts nothing passes, as it does on the command line."""
    pairs = [(score is None or score >= threshold, good) for score, good in zip(scores, sound, strict=True)]
    return [
        mean(float(passes == good) for passes, good in pairs),
        mean(float(passes) for passes, good in pairs if good),
        mean(float(not passes) for passes, good in pairs if not good),
    ]


def measure(data: Path, work: Path) -> str:
    source, output = data / "grounding" / "ragtruth-whole.jsonl", work / "ragtruth-whole.jsonl"
    natproof("verify", "--records", source, "--field", "answer=claim", "--limit", ROWS, "-o", output)
    scores = [record["score"] for record in read(output)]
    sound = [row.get("label") == "SUPPORTS" for row in read(source)[:ROWS]]
    rows = [[threshold, *figures(scores, sound, threshold)] for threshold in THRESHOLDS]
    return table(["`--min-score`", "balanced", "sound answers passed", "others blocked"], rows)
