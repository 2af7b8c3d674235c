"""Each system's results on a sample of a file, kept in the work folder. A run that is stopped goes on."""

import argparse
import json
import sys
from functools import cache
from pathlib import Path

from natproof.apps.evaluation.gold import with_distractors
from natproof.apps.evaluation.measures import Pair
from natproof.apps.evaluation.saved import read_saved
from natproof.apps.evaluation.systems import Judge, System
from natproof.apps.running.recipe import Recipe
from natproof.evaluation import score
from natproof.inputs.rows import Row

DEFAULT, LARGE, SECOND, BLACK_BOX = "default", "large", "second", "black box"
SYSTEMS = {
    DEFAULT: System(DEFAULT, "prover", Recipe("hybrid")),
    LARGE: System(LARGE, "prover", Recipe("hybrid", settings={"hybrid.size": "large"})),
    SECOND: System(
        SECOND, "prover", Recipe("hybrid", settings={"hybrid.second": "lattice", "lattice.size": "large"})
    ),
    BLACK_BOX: System(BLACK_BOX, "baseline", Recipe("nli")),
    "symbolic": System("symbolic", "prover", Recipe("symbolic")),
}
CLAIM_ROWS, GROUNDING_ROWS, COMPARED_ROWS = 400, 200, 50
_BLACK_BOX_FIGURES = Path(__file__).with_name("black-box.json")
_OWN = Path(__file__).parent.parent / "tests" / "data"


def rows_of(data: Path, file: str, most: int | None = None) -> list[Row]:
    """The first rows of a grounding file, or the last of a claims file. A `+` after the name varies them."""
    name, _, varied = file.partition("+")
    grounding = data / "grounding" / f"{name}.jsonl"
    places = grounding, data / "claims" / f"{name}.jsonl", _OWN / f"{name}.jsonl"
    lines = next(filter(Path.exists, places), places[1]).read_bytes().splitlines()
    sample = lines[:GROUNDING_ROWS] if grounding.exists() else lines[-CLAIM_ROWS:]
    records = [json.loads(line) for line in sample[:most]]
    for record in records if varied == "reordered" else ():
        record["evidence"] = record["evidence"][::-1]
    rows = [Row.read(record, number) for number, record in enumerate(records, 1)]
    return [with_distractors(row) or row for row in rows] if varied == "distractors" else rows


def results(data: Path, work: Path, system: str, file: str, most: int | None = None) -> list[Pair]:
    path = work / "results" / system.replace(" ", "") / f"{file}.jsonl"
    rows = rows_of(data, file, most)
    done = path.read_bytes().count(b"\n") if path.exists() else 0
    if done < len(rows):
        print(f"{system} on {file}", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", buffering=1) as lines:
            lines.writelines(json.dumps(outcome.to_dict()) + "\n" for outcome in _load(system)(rows[done:]))
    return [(row, entry.outcome) for row, entry in zip(rows, read_saved(path), strict=False)]


def figures(pairs: list[Pair]) -> dict[str, float]:
    return score([row for row, _ in pairs], [outcome for _, outcome in pairs])


def black_box(data: Path, work: Path, file: str) -> dict[str, float]:
    """Its figures take hours and do not depend on natproof, so each file is measured once and recorded."""
    recorded = json.loads(_BLACK_BOX_FIGURES.read_bytes()) if _BLACK_BOX_FIGURES.exists() else {}
    if file not in recorded:
        most = COMPARED_ROWS if (data / "grounding" / f"{file}.jsonl").exists() else None
        found = figures(results(data, work, BLACK_BOX, file, most))
        recorded[file] = {name: round(found[name], 3) for name in ("n", "accuracy", "balanced", "accused")}
        lines = (f'"{name}": {json.dumps(each)}' for name, each in recorded.items())
        _BLACK_BOX_FIGURES.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    return recorded[file]


@cache
def _load(system: str) -> Judge:
    return SYSTEMS[system].load()


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.results", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("system", choices=SYSTEMS)
    parser.add_argument("files", nargs="+", metavar="FILE", help="a name, such as fever or lfqa")
    parser.add_argument("--rows", type=int)
    given = parser.parse_args()
    for file in given.files:
        found = figures(results(given.data, given.work, given.system, file, given.rows))
        print(file, json.dumps({name: round(value, 3) for name, value in found.items()}), flush=True)


if __name__ == "__main__":
    main()
