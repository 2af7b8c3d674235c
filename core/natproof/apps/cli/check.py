"""`natproof check`: saved proofs, read again by the checker alone."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

from natproof.api.errors import InputError
from natproof.api.result import Failure, Result
from natproof.apps.cli.exits import SOME_FAILED, say
from natproof.engine.verification import Verification
from natproof.files.output import json_line
from natproof.files.text import name_of
from natproof.formats.printable import printable
from natproof.formats.results import Unanchored, check_record, read_proofs
from natproof.formats.verifications import check_verification, is_verification
from natproof.inputs.rows import row_id
from natproof.logic.automaton import Verdict


@click.command("check")
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Write JSON Lines: an id, and a verdict or an error.")
def command(file: str, as_json: bool) -> None:
    """Check the proofs in FILE again, with no model or store.

    FILE holds saved results or verifications, rows with a markup `proof`, or lines of bare markup; - is
    standard input. Prints each row's id with the automaton's verdict, or with what is wrong. Exits with 1 if
    any is wrong.
    """
    counts: Counter[type] = Counter()
    for outcome in _outcomes(file):
        counts[type(outcome)] += 1
        record = _record(outcome)
        sys.stdout.write(json_line(record) if as_json else _line(record))
    total, wrong = counts.total(), counts[Failure]
    if not total:
        raise InputError(f"{name_of(file)} holds no proofs")
    sys.stdout.flush()
    say(f"{total - wrong:,} of {total:,} proofs stand.")
    if counts[Unanchored]:
        say("The file has no claims or evidence, so only the operators were checked, not the spans.")
    if wrong:
        raise click.exceptions.Exit(SOME_FAILED)


def _outcomes(file: str) -> Iterator[Result | Unanchored | Failure]:
    """A verification gives one for each finding, as ID.1, ID.2 and so on."""
    for outcome in read_proofs(file, _check):
        if isinstance(outcome, Verification):
            for number, finding in enumerate(outcome.findings, 1):
                yield replace(finding.outcome, id=f"{outcome.id}.{number}")
        else:
            yield outcome


def _check(record: object, number: int) -> Result | Verification | Failure:
    if is_verification(record):
        return replace(check_verification(record, number), id=row_id(record, number))
    return check_record(record, number)


def _record(outcome: Result | Unanchored | Failure) -> dict[str, Any]:
    if isinstance(outcome, Failure):
        return {"id": outcome.id, "error": outcome.error}
    labelled = {"label": outcome.label} if isinstance(outcome, Result) and outcome.label is not None else {}
    return {"id": outcome.id, "verdict": outcome.verdict, **labelled}


def _line(record: dict[str, Any]) -> str:
    cells = [record["id"], record.get("verdict", "INVALID")]
    if "error" in record:
        cells.append(record["error"])
    elif isinstance(record.get("label"), Verdict) and record["label"] != record["verdict"]:
        cells.append("its label differs")
    return "\t".join(map(printable, cells)) + "\n"
