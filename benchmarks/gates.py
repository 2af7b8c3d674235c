"""The default prover as a gate at `--min-score 1`, on model-labelled answers that are sound or have one flaw.
The last file was written after the rules, in other words.
"""

from pathlib import Path

from benchmarks.answers import OTHER_STYLES, read
from benchmarks.command import natproof
from benchmarks.markdown import table

TITLE = "Gating answers"
TIMED = False


def measure(data: Path, work: Path) -> str:
    files = {
        "gate *": data / "grounding" / "gate.jsonl",
        "conversations *": data / "grounding" / "conversations.jsonl",
        "gate-fresh": OTHER_STYLES.with_name("gate-fresh.jsonl"),
    }
    lines = []
    for name, source in files.items():
        natproof("verify", "--records", source, "-o", work / source.name)
        right = {"pass": [], "fail": []}
        for row, checked in zip(read(source), read(work / source.name), strict=True):
            # A record that failed has no score, and is wrong either way.
            given = None if "error" in checked else "pass" if checked["score"] in (1, None) else "fail"
            right[row["expect"]].append(given == row["expect"])
        lines.append([name, *(f"{sum(each)} of {len(each)}" for each in right.values())])
    return table(["file", "sound answers passed", "flawed answers blocked"], lines)
