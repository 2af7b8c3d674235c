"""A comparison as one table for a paper, in LaTeX or CSV: a row for each file and system."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from typing import Any

from natproof.apps.evaluation.comparison import Comparison
from natproof.apps.evaluation.tables import Figures, share_text, size, title_of
from natproof.formats.printable import printable

_SIGNIFICANT = 0.05
_COST = ("claims_per_second", "latency_median_ms", "peak_memory_mb")
_USAGE = ("calls", "tokens_in", "tokens_out")
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "–": "--",
}


def as_csv(comparison: Comparison) -> str:
    text, rows = io.StringIO(), list(_rows(comparison.figures))
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _csv_cell(value) for name, value in row.items()} for row in rows)
    return text.getvalue()


def as_latex(comparison: Comparison) -> str:
    """A `tabular` that needs the package booktabs."""
    heads = r"File & System & Accuracy & 95\% interval & Macro F1 & Sufficient & Necessary & Claims/s \\"
    lines = [
        "% Needs \\usepackage{booktabs}. Bold is the best accuracy on a file. A dagger is worse than that",
        f"% at p < {_SIGNIFICANT}, by McNemar's exact test with Holm's correction.",
        r"\begin{tabular}{llrrrrrr}",
        r"\toprule",
        heads,
    ]
    for at, row in enumerate(_rows(comparison.figures)):
        opens = at % len(comparison.runs) == 0
        cells = [
            f"{row['file']} ({row['rows']:,})" if opens else "",
            row["system"],
            share_text(row["accuracy"]),
            "–".join(share_text(row[end]) for end in ("low", "high")) if row["rows"] else "–",
            *(share_text(row[name]) for name in ("macro_f1", "sufficient", "necessary")),
            "–" if row["claims_per_second"] is None else size(row["claims_per_second"]),
        ]
        cells = [printable(cell).translate(str.maketrans(_LATEX)) for cell in cells]
        if row["best"]:
            cells[2] = rf"\textbf{{{cells[2]}}}"
        elif row["p_holm_against_best"] is not None and row["p_holm_against_best"] < _SIGNIFICANT:
            cells[2] += r"$^\dagger$"
        lines += [*[r"\midrule"] * opens, " & ".join(cells) + r" \\"]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _rows(figures: Figures) -> Iterator[dict[str, Any]]:
    """With several files, the last rows are for all of them together."""
    together = {"file": "all", "systems": figures["systems"], "pairs": figures["pairs"]}
    for file in [*figures["files"], *[together] * (len(figures["files"]) != 1)]:
        best = max(file["systems"], key=lambda scores: scores["accuracy"] or 0)
        tests = {frozenset((pair["a"], pair["b"])): pair.get("p_holm") for pair in file["pairs"]}
        for system, scores in zip(figures["systems"], file["systems"], strict=True):
            low, high = scores["interval"] or (None, None)
            yield {
                "file": file["file"],
                "system": title_of(system),
                "rows": scores["n"],
                "accuracy": scores["accuracy"],
                "low": low,
                "high": high,
                "best": bool(scores["n"]) and scores["accuracy"] == best["accuracy"],
                "p_holm_against_best": tests.get(frozenset((scores["name"], best["name"]))),
                **{name: scores[name] for name in ("macro_f1", "sufficient", "necessary")},
                **{name: (system["cost"] or {}).get(name) for name in _COST},
                **{name: (scores["usage"] or {}).get(name) for name in _USAGE},
            }


def _csv_cell(value: object) -> object:
    """A spreadsheet would take a name that starts with one of these signs for a formula."""
    if isinstance(value, str):
        return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
    return float(f"{value:.6g}") if isinstance(value, float) else value
