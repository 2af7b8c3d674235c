"""Sentences of real answers and summaries against whole documents: the first 200 rows of each file, half of
them supported. The default prover was tuned on later rows, and on none of lfqa, qags-cnndm or wice, but the
rule for its two thresholds was chosen with all these results in view. The black box is its encoder as a plain
classifier, over every 300 words of the evidence. That is slow, so the last two columns give `balanced` on the
first 50 rows, with a 95% interval of ±0.13 for a set and ±0.045 for all prose.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from benchmarks.markdown import table
from benchmarks.results import COMPARED_ROWS, DEFAULT, LARGE, SECOND, black_box, figures, results
from natproof.apps.evaluation.measures import Pair

TITLE = "Real answers"
TIMED = False

PROSE = (
    "ragtruth-qa",
    "ragtruth-summary",
    "lfqa",
    "claimverify",
    "expertqa",
    "qags-cnndm",
    "wice",
    "contractnli",
)
RECORDS = ("ragtruth-data2txt", "infotabs", "tabfact")
_TUNED = ("infotabs", "tabfact")
_MEASURES = ("balanced", "passed", "accused", "auc", "located", "vouched")
_LARGE_ROWS = 16


def pooled(data: Path, work: Path, system: str, files: Sequence[str], most: int | None = None) -> list[Pair]:
    return [pair for file in files for pair in results(data, work, system, file, most)]


def side_by_side(data: Path, work: Path, files: Sequence[str]) -> list[float]:
    """Balanced accuracy of the default prover and of the black box. Every file has as many of each label."""
    default = figures(pooled(data, work, DEFAULT, files, COMPARED_ROWS))["balanced"]
    return [default, mean(black_box(data, work, file)["balanced"] for file in files)]


def measure(data: Path, work: Path) -> str:
    groups = {**{file: [file] for file in PROSE}, "all prose": PROSE, **{file: [file] for file in RECORDS}}
    lines = [
        [
            name + " *" * (name in _TUNED),
            *map(figures(pooled(data, work, DEFAULT, files)).get, _MEASURES),
            *side_by_side(data, work, files),
        ]
        for name, files in groups.items()
    ]
    return f"{table(['set', *_MEASURES, 'default', 'black box'], lines)}\n\n{_larger(data, work)}"


def _larger(data: Path, work: Path) -> str:
    runs = [pooled(data, work, system, PROSE, _LARGE_ROWS) for system in (DEFAULT, LARGE, SECOND)]
    default, large, second = (figures(pairs)["balanced"] for pairs in runs)
    sent = mean(getattr(outcome, "usage", None) is not None for _, outcome in runs[-1])
    return (
        f"On the first {_LARGE_ROWS} rows of each prose set (±0.08), `balanced` is {default:.3f} by "
        f"default and {large:.3f} with `--set hybrid.size=large`. With the large encoder as `hybrid.second` "
        f"it is {second:.3f}, and {sent:.0%} of the claims are sent on."
    )
