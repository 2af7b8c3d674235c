"""The page that compares systems, or lists one system's results."""

from __future__ import annotations

from typing import Any

from natproof.api.result import Failure
from natproof.apps.evaluation import gold, plot
from natproof.apps.evaluation.comparison import Comparison
from natproof.apps.evaluation.outcomes import Outcome, Prediction
from natproof.apps.evaluation.provenance import describe_hardware
from natproof.apps.evaluation.tables import tables
from natproof.logic.automaton import State
from natproof.render.pages.listing import Entry, listing, proved_words, searched_text
from natproof.render.pages.picture import folded_chars
from natproof.render.pages.rendering import environment, render

_LETTERS = {state.verdict: state.value for state in State}


def comparison_page(comparison: Comparison) -> str:
    draw = environment().get_template("row.html").module.row  # type: ignore[attr-defined]
    runs, places = comparison.runs, range(len(comparison.rows))
    folded = folded_chars(len(places) * len(runs))

    def drawn(at: int) -> Any:
        row, outcomes = comparison.rows[at], [(run.name, run.outcomes[at]) for run in runs]
        classified = all(isinstance(outcome, Prediction | None) for _, outcome in outcomes)
        return draw(at + 1, row, gold.accepted(row), outcomes, classified, folded)

    entries = [_entry(comparison, at) for at in places]
    differing = [at for at in places if len(set(entries[at].facts[1]) - {"-"}) > 1]
    return render(
        "comparison.html",
        figures=comparison.figures,
        tables=tables(comparison.figures),
        plot=plot.plot(comparison.figures["systems"]),
        frame=plot,
        machine=describe_hardware(comparison.figures["hardware"]),
        names=[run.name for run in runs],
        labelled=any(entry.facts[0] for entry in entries),
        differing=len(differing),
        **listing(entries, drawn, differing or places),
    )


def _entry(comparison: Comparison, at: int) -> Entry:
    """Its facts are the accepted verdicts and each system's, as letters."""
    row = comparison.rows[at]
    accepted = "".join(_LETTERS[verdict] for verdict in gold.accepted(row))
    given = "".join(_letter(run.outcomes[at]) for run in comparison.runs)
    proved = proved_words(run.outcomes[at] for run in comparison.runs)
    return Entry(
        searched_text([row.id, row.claim, row.question or "", *proved], row.evidence), (accepted, given)
    )


def _letter(outcome: Outcome | None) -> str:
    return "-" if outcome is None else "E" if isinstance(outcome, Failure) else _LETTERS[outcome.verdict]
