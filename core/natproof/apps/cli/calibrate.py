"""`natproof calibrate`: what each `--min-support` passes and blocks, on a user's own labels."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

import click

from natproof.api.errors import InputError
from natproof.api.result import Failure
from natproof.apps.cli.exits import say
from natproof.apps.cli.options import Share, field_option
from natproof.apps.evaluation.thresholds import Saved, calibrate
from natproof.files.inputs import protect, refuse_overwriting
from natproof.files.output import replacing
from natproof.files.text import name_of
from natproof.formats.labels import LABEL_FIELDS, id_text, read_labels
from natproof.formats.verifications import read_verifications
from natproof.render import terminal
from natproof.render.pages import render

_HEADINGS = ("--min-support", "sound answers passed", "flawed answers blocked", "balanced")
_BAR = 10


@click.command("calibrate")
@click.argument("checked")
@click.argument("labels")
@click.option(
    "--min-score",
    metavar="X",
    type=Share(),
    default=1.0,
    show_default=True,
    help="The share of an answer's claims that must pass, as on `verify`.",
)
@field_option(LABEL_FIELDS)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--html", metavar="OUT", type=click.Path(dir_okay=False), help="Also draw it on a page.")
def command(
    checked: str, labels: str, min_score: float, columns: dict[str, str], as_json: bool, html: str | None
) -> None:
    """Show what each --min-support passes and blocks, on answers that you have labelled.

    CHECKED is the output of `natproof verify --records`. LABELS is JSON Lines or a table with each answer's
    `id`, and a `label` of pass or fail; it may be the records themselves.
    """
    protect(checked, labels)
    refuse_overwriting(html)
    figures = calibrate(_labelled(checked, labels, read_labels(labels, columns)), min_score)
    rows, advice = [_cells(row) for row in figures["thresholds"]], _advice(figures)
    if html:
        with replacing(html) as draft:
            page = render("calibration.html", figures=figures, headings=_HEADINGS, rows=rows, advice=advice)
            draft.write_text(page, "utf-8")
    if as_json:
        click.echo(json.dumps(figures, indent=2))
        return
    drawn = (
        [name, f"{_bar(row['passed'])} {passed}", f"{_bar(row['blocked'])} {blocked}", balanced]
        for row, (name, passed, blocked, balanced) in zip(figures["thresholds"], rows, strict=True)
    )
    terminal.show(lambda width: terminal.listing(_HEADINGS, drawn))
    click.echo(f"\n{advice}")


def _labelled(checked: str, file: str, labels: Mapping[str, bool]) -> list[tuple[Saved, bool]]:
    labelled: dict[str, tuple[Saved, bool]] = {}
    left_out: Counter[str] = Counter()
    for number, answer in enumerate(read_verifications(checked), 1):
        known = id_text(number if answer.id is None else answer.id)
        if known in labelled:
            raise InputError(
                f"{name_of(checked)} has two answers with the id {known!r:.80}; give each its own"
            )
        if isinstance(answer, Failure) or answer.counts["failed"]:
            left_out["answers that failed"] += 1
        elif known in labels:
            labelled[known] = answer.to_dict(), labels[known]
        else:
            left_out["answers with no label"] += 1
    left_out["labels with no verified answer"] = len(labels.keys() - labelled.keys())
    for kind, count in (+left_out).items():
        say(f"Note: left out {kind}: {count:,}.")
    if not labelled:
        raise InputError(
            f"no id in {name_of(file)} is that of an answer that {name_of(checked)} has verified"
        )
    if len({sound for _, sound in labelled.values()}) < 2:
        raise InputError(
            "all the answers have the same label; label some that should pass and some that should fail"
        )
    return list(labelled.values())


def _cells(row: Mapping[str, Any]) -> list[str]:
    shares = ("{:.2f} ({:.2f}–{:.2f})".format(row[k], *row[f"{k}_interval"]) for k in ("passed", "blocked"))
    threshold = "none" if row["min_support"] is None else f"{row['min_support']:.2f}"
    return [threshold, *shares, f"{row['balanced']:.2f}"]


def _bar(share: float) -> str:
    return ("█" * round(share * _BAR)).ljust(_BAR, "·")


def _advice(figures: Mapping[str, Any]) -> str:
    own, *others = (row["balanced"] for row in figures["thresholds"])
    counts = "{sound:,} sound and {flawed:,} flawed, at --min-score {min_score:g}.".format_map(figures)
    best = f"--min-support {figures['best']:g} does best. Expect a little less of it on other answers."
    advice = best if max(others) > own else "No threshold does better than the verdicts alone."
    return f"{counts} In brackets are 95% intervals.\n{advice}"
