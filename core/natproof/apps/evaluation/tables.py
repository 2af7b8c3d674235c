"""A comparison's figures as tables of text, which the terminal and the page both show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from natproof.logic.automaton import Verdict

Figures = Mapping[str, Any]

_MOST_SLICES = 50
_SHORT = {"SUPPORTS": "supports", "REFUTES": "refutes", "NOT ENOUGH INFO": "not enough", "error": "error"}
# A column's heading, and the path to its figure.
_QUALITY = {
    "precision": "precision",
    "recall": "recall",
    "macro F1": "macro_f1",
    "stability error": "stability.error_rate",
    "calibration error": "calibration_error",
}
_SUPPORT = {
    "balanced": "balanced",
    "passed": "passed",
    "caught": "caught",
    "located": "proofs.located",
    "AUC of support": "auc",
}
_SUPPORT_NOTE = "Passed is of the true claims, and caught of the others. Balanced is their mean."
_FEVER = {
    "FEVER score": "fever.fever_score",
    "label accuracy": "fever.label_accuracy",
    "evidence precision": "fever.evidence_precision",
    "evidence recall": "fever.evidence_recall",
    "evidence F1": "fever.evidence_f1",
}
_COST = {
    "claims a second": "cost.claims_per_second",
    "median ms": "cost.latency_median_ms",
    "95th percentile ms": "cost.latency_p95_ms",
    "load s": "cost.load_seconds",
    "peak MB": "cost.peak_memory_mb",
}
_USAGE = {"calls": "usage.calls", "tokens in": "usage.tokens_in", "tokens out": "usage.tokens_out"}
_CITATIONS = {"valid": "proofs.valid", "sufficient": "sufficient", "necessary": "necessary"}
_CITATIONS_NOTE = (
    "Of the SUPPORTS and REFUTES verdicts: the cited sentences alone give it (sufficient), "
    "and it changes without them (necessary)."
)
_PROOFS = {
    "steps": "proofs.steps",
    "one step": "proofs.one_step",
    "words cited": "proofs.cited",
    "twins": "proofs.twins",
    "rationale hit": "proofs.hit",
    "rationale F1": "proofs.rationale_f1",
    "operators": "proofs.ops",
}


class Table(NamedTuple):
    """The first `words` columns hold words, and the rest figures. A page folds a `detail` table away."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    words: int = 1
    detail: bool = False


def tables(figures: Figures) -> list[Table]:
    """Those that have something to show."""
    systems, files = figures["systems"], figures["files"] if len(figures["files"]) > 1 else []
    found = [
        _quality(systems),
        _by_system("Supported or not", systems, _SUPPORT, note=_SUPPORT_NOTE),
        _by_system("What the proofs cite", systems, _CITATIONS, note=_CITATIONS_NOTE),
        _by_system(
            "Cost", systems, _COST | _USAGE, sizes=True, note="Each system ran in a process of its own."
        ),
        _by_system("Retrieval", systems, _FEVER),
        _pairs("Differences", figures["pairs"]),
        _files(files),
        *(_pairs(f"Differences on {file['file']}", file["pairs"]) for file in files),
        *(
            _slices(name, slices, systems)
            for name, slices in figures["slices"].items()
            if name != "file" or {each["value"] for each in slices} != {file["file"] for file in files}
        ),
    ]
    details = [_by_system("Proofs", systems, _PROOFS), _sources(systems), _labels(systems)]
    found += (table._replace(detail=True) for table in details)
    return [table for table in found if len(table.header) > table.words and table.rows]


def title_of(system: Figures) -> str:
    return str(system["name"]) if system["gives_proofs"] else f"{system['name']} (no proof)"


def size(value: float) -> str:
    """About three significant digits, and no exponent."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def share_text(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def _interval(figures: Figures) -> str:
    return "–".join(map(share_text, figures["interval"] or [None]))


def _at(system: Figures, path: str) -> Any:
    group, _, name = path.rpartition(".")
    return (system[group] or {}).get(name) if group else system[name]


def _by_system(
    title: str, systems: Sequence[Figures], columns: Mapping[str, str], *, sizes: bool = False, note: str = ""
) -> Table:
    filled = {head: path for head, path in columns.items() if any(_at(s, path) is not None for s in systems)}

    def cell(value: float | None, path: str) -> str:
        if isinstance(value, int) and path.startswith("usage."):
            return f"{value:,}"
        counted = sizes or path in ("proofs.steps", "proofs.cited")
        return size(value) if counted and value is not None else share_text(value)

    rows = [[title_of(s), *(cell(_at(s, path), path) for path in filled.values())] for s in systems]
    return Table(title, ["system", *filled], rows, note)


def _quality(systems: Sequence[Figures]) -> Table:
    table = _by_system("Quality", systems, _QUALITY)
    errors = any(system["errors"] for system in systems)
    rows = [
        [name, share_text(s["accuracy"]), _interval(s), *rest, *[f"{s['errors']:,}"] * errors]
        for s, (name, *rest) in zip(systems, table.rows, strict=True)
        if s["n"]
    ]
    header = ["system", "accuracy", "95% interval", *table.header[1:], *["errors"] * errors]
    return Table(table.title, header, rows, "Precision and recall are of SUPPORTS and REFUTES together.")


def _files(files: Sequence[Figures]) -> Table:
    rows = [
        [
            "" if at else file["file"],
            system["name"],
            f"{system['n']:,}",
            share_text(system["accuracy"]),
            _interval(system),
            *(share_text(system[name]) for name in ("macro_f1", "sufficient", "necessary")),
        ]
        for file in files
        for at, system in enumerate(file["systems"])
    ]
    header = ["file", "system", "rows", "accuracy", "95% interval", "macro F1", "sufficient", "necessary"]
    return Table("Each file", header, rows, words=2)


def _pairs(title: str, pairs: Sequence[Figures]) -> Table:
    rows = [[pair["a"], pair["b"], f"{pair['disagree']:,}", *_test(pair)] for pair in pairs]
    if pairs and "p" not in pairs[0]:
        return Table(title, ["A", "B", "disagree"], rows, words=2)
    header = ["A", "B", "disagree", "only A right", "only B right", "A − B", "p", "corrected p"]
    return Table(title, header, rows, "p is McNemar's exact test, two-sided. The correction is Holm's.", 2)


def _test(pair: Figures) -> Iterator[str]:
    if "p" in pair:
        yield from (f"{pair['only_a']:,}", f"{pair['only_b']:,}", f"{pair['difference']:+.3f}")
        yield from ("<0.001" if pair[p] < 0.001 else share_text(pair[p]) for p in ("p", "p_holm"))


def _slices(name: str, slices: Sequence[Figures], systems: Sequence[Figures]) -> Table:
    largest = sorted(range(len(slices)), key=lambda at: -slices[at]["n"])[:_MOST_SLICES]
    rows = [
        [s["value"], f"{s['n']:,}", *(share_text(figures["accuracy"]) for figures in s["systems"].values())]
        for s in (slices[at] for at in sorted(largest))
    ]
    note = (
        f"The largest {len(rows)} of {len(slices):,}; --json has them all." if len(rows) < len(slices) else ""
    )
    return Table(f"Accuracy by {name}", [name, "rows", *map(title_of, systems)], rows, note)


def _sources(systems: Sequence[Figures]) -> Table:
    names = list(dict.fromkeys(name for system in systems for name in system["sources"]))
    rows = [
        [s["name"], *(f"{s['sources'].get(name, 0):,}" for name in names)] for s in systems if s["sources"]
    ]
    return Table("Steps vouched for by each source", ["system", *names], rows)


def _labels(systems: Sequence[Figures]) -> Table:
    given = [*(verdict.value for verdict in Verdict), *["error"] * any(s["errors"] for s in systems)]
    rows = [
        [
            "" if at else title_of(system),
            _SHORT[label],
            *(f"{system['confusion'][label][verdict]:,}" for verdict in given),
            *(share_text(figures[name]) for name in ("precision", "recall", "f1")),
        ]
        for system in systems
        for at, (label, figures) in enumerate(system["labels"].items())
        if system["n"] and not system["ablates"]
    ]
    header = ["system", "label", *(f"→ {_SHORT[verdict]}" for verdict in given), "precision", "recall", "F1"]
    return Table(
        "Confusion matrix, and each label", header, rows, "Rows are labels; → columns are verdicts.", 2
    )
