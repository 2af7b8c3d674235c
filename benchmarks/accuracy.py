"""The last 400 rows of each claims file; an accuracy's 95% interval is up to ±0.05. In a two-way set, both
REFUTES and NOT ENOUGH INFO are right for a claim that does not follow. `reported` and the everyday files are
model-labelled.
"""

from pathlib import Path

from benchmarks.markdown import table
from benchmarks.results import DEFAULT, black_box, figures, results
from natproof.apps.evaluation.measures import calibration_error
from natproof.apps.evaluation.outcomes import verdict_of

TITLE = "Claims and logic"
TIMED = False

FILES = ("fever", "vitaminc", "negation-nli", "sick", "med", "monli")
SEEN = (
    *("fool-me-twice", "paws", "symmetric", "equate", "commitmentbank", "scone", "nan-nli", "cad"),
    *("fracas-multi", "reported", "everyday", "everyday-fresh"),
)
_DISTRACTED_ROWS = 200


def measure(data: Path, work: Path) -> str:
    lines = []
    for file in (*FILES, *SEEN):
        default, symbolic = (figures(results(data, work, system, file)) for system in (DEFAULT, "symbolic"))
        accuracies = (each["accuracy"] for each in (default, black_box(data, work, file), symbolic))
        lines.append([file + " *" * (file in SEEN), *accuracies, symbolic["precision"], default["accused"]])
    error = calibration_error([pair for file in FILES for pair in results(data, work, DEFAULT, file)])
    runs = (
        results(data, work, DEFAULT, file, _DISTRACTED_ROWS)
        for file in ("fool-me-twice", "fool-me-twice+distractors")
    )
    changed = sum(verdict_of(a) != verdict_of(b) for (_, a), (_, b) in zip(*runs, strict=True))
    head = ["file", "default", "black box", "symbolic", "symbolic: precision", "default: accused"]
    return (
        f"{table(head, lines)}\n\nOn unmarked files, `confidence` has a calibration error of {error:.3f}. "
        f"With distractors shuffled in, {changed} of {_DISTRACTED_ROWS} verdicts on fool-me-twice change."
    )
