"""`natproof report`: saved results or verifications as a page."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import click

from natproof.api import limits
from natproof.api.errors import InputError
from natproof.api.result import Failure
from natproof.apps.cli.exits import SOME_FAILED, say
from natproof.apps.evaluation.bench import compare
from natproof.apps.evaluation.comparison import Comparison
from natproof.apps.evaluation.page import comparison_page
from natproof.apps.evaluation.saved import saved_in
from natproof.files.inputs import protect, refuse_overwriting
from natproof.files.objects import Item, read_objects
from natproof.files.output import replacing
from natproof.files.text import name_of
from natproof.formats.verifications import is_verification, verifications_in
from natproof.render.pages.answers import answers_page


@click.command("report")
@click.argument("results", metavar="RESULTS...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    metavar="OUT.html",
    type=click.Path(dir_okay=False),
    help="Where to write.  [default: stdout]",
)
def command(results: tuple[str, ...], output: str | None) -> None:
    """Show the output of `run` or of `verify --records` as one self-contained page.

    Several files of results are compared, side by side. Verified answers are listed, the worst first.
    Every proof is checked again. To score results against a claims file, use `natproof bench FILE --results`.
    """
    protect(*results)
    refuse_overwriting(output or "-")
    # Each file is read once, since it may be a pipe.
    files = {path: list(read_objects(path, limits.MAX_RESULT_CHARS)) for path in dict.fromkeys(results)}
    if _hold_answers(files):
        answers = [(name_of(path), list(verifications_in(items))) for path, items in files.items()]
        page = answers_page(answers)
        failed = sum(_say_failures(name, outcomes, len(outcomes)) for name, outcomes in answers) > 0
    else:
        comparison = compare((), results=results, read_saved=lambda path: saved_in(files[path], path))
        page = comparison_page(comparison)
        failed = say_failures(comparison)
    if output in (None, "-"):
        click.echo(page)
    else:
        with replacing(output) as draft:
            draft.write_text(page, encoding="utf-8")
    if failed:
        raise click.exceptions.Exit(SOME_FAILED)


def _hold_answers(files: Mapping[str, Sequence[Item]]) -> bool:
    values = {path: [item.value for item in items] for path, items in files.items()}
    answers = [path for path in files if any(map(_is_answer, values[path]))]
    # An earlier release's failed rows look the same in both kinds of file.
    others = [path for path in files if path not in answers and not all(map(_is_failure, values[path]))]
    if answers and others:
        found = f"{name_of(answers[0])} holds verified answers and {name_of(others[0])} does not"
        raise InputError(f"{found}; make a report of each")
    return bool(answers)


def _is_answer(record: object) -> bool:
    return is_verification(record) or (isinstance(record, Mapping) and record.get("kind") == "answer")


def _is_failure(record: object) -> bool:
    return isinstance(record, Mapping) and "error" in record


def say_failures(comparison: Comparison) -> bool:
    """Say how many rows each system failed on, and whether any did."""
    return sum(_say_failures(run.name, run.outcomes, len(comparison.rows)) for run in comparison.runs) > 0


def _say_failures(name: str, outcomes: Iterable[object], total: int) -> int:
    rows = [outcome for outcome in outcomes if isinstance(outcome, Failure)]
    if rows:
        count = f"{len(rows):,} of {total:,} rows"
        say(f"{name}: {count} failed. The first, with the id {rows[0].id!r:.80}: {rows[0].error}")
    return len(rows)
