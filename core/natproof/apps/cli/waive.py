"""`natproof waive`: accepts a false alarm, by writing it to a file of waivers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from natproof.api.errors import InputError
from natproof.api.result import Result
from natproof.apps.cli.exits import say
from natproof.apps.cli.options import recipe_options
from natproof.apps.running.recipe import Recipe
from natproof.engine.verification import Finding, Verification
from natproof.evidence.documents import read_file
from natproof.files.inputs import guarding
from natproof.files.output import json_line, replacing
from natproof.files.text import name_of
from natproof.formats.printable import printable
from natproof.formats.verifications import read_verifications
from natproof.formats.waivers import read_waivers, waiver_for
from natproof.loading.assembly import load_analyzer
from natproof.logic.proof import Passage


@click.command("waive")
@click.argument("checked")
@click.argument("names", metavar="[FINDING]...", nargs=-1)
@click.option(
    "--waivers",
    "file",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to add them to. It is made if it does not exist.",
)
@click.option(
    "--reason", metavar="TEXT", default="", help="Why the sentence is sound, for whoever reads the file."
)
@recipe_options(omit=["prover", "sources", "without", "settings", "index", "retriever"])
def command(checked: str, names: tuple[str, ...], file: Path | None, reason: str, recipe: Recipe) -> None:
    """Accept findings of CHECKED, the JSON of `natproof verify`, so that they fail no gate.

    A FINDING is ID.N: the N-th claim of the answer with that id. With none, those at fault are listed.

    \b
        natproof waive checked.jsonl a.2 --waivers waivers.jsonl --reason "a paraphrase"
        natproof verify --records answers.jsonl --min-score 1 --waivers waivers.jsonl
    """
    if not names:
        for name, finding, result in _findings(checked):
            if finding.status != "supported" and not finding.waived:
                click.echo(
                    "\t".join(map(printable, (name, finding.status, result.statement or result.claim)))
                )
        return
    if file is None:
        raise click.UsageError("Say where to keep the waivers: --waivers FILE.")
    chosen = [each for each in _findings(checked) if each[0] in names]
    for name in names:
        if (count := sum(name == each[0] for each in chosen)) != 1:
            found = f"{name_of(checked)} has {count or 'no'} findings called {name!r}"
            raise InputError(
                f"{found}; `natproof waive CHECKED` lists them as ID.N, and an id must be unique"
            )
    # This file is read in order to be replaced, so it is no input to protect.
    with guarding():
        waivers = list(read_waivers(file)) if file.exists() else []
    analyzer = load_analyzer(recipe.analyzer)
    for _, finding, result in chosen:
        whole = replace(result, evidence=tuple(map(_with_text, result.evidence)))
        waivers.append(waiver_for(finding, whole, analyzer, reason))
    latest = {waiver._replace(reason=""): waiver for waiver in waivers}.values()
    with replacing(file) as draft:
        draft.write_text("".join(json_line(waiver.to_dict()) for waiver in latest), "utf-8")
    say(f"{file} has {len(latest):,} {'waiver' if len(latest) == 1 else 'waivers'}.")


def _findings(checked: str) -> Iterator[tuple[str, Finding, Result]]:
    """Named as `natproof check` names them."""
    answers = 0
    for number, answer in enumerate(read_verifications(checked), 1):
        if isinstance(answer, Verification):
            answers += 1
            for at, finding in enumerate(answer.findings, 1):
                if isinstance(finding.outcome, Result):
                    yield f"{number if answer.id is None else answer.id}.{at}", finding, finding.outcome
    if not answers:
        raise InputError(f"{name_of(checked)} holds no verified answer; make it with `natproof verify`")


def _with_text(passage: Passage) -> Passage:
    """An uncited file of a folder was saved without its text, which the waiver may depend on."""
    withheld = passage.in_folder and not passage.text and passage.origin
    try:
        return read_file(withheld.document) if withheld else passage
    except InputError as fault:
        raise InputError(f"{fault}; give this command in the folder where `verify` was given") from None
