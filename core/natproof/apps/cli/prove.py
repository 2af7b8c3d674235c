"""`natproof prove`: one claim."""

from __future__ import annotations

import sys

import click

from natproof.api.errors import InputError, PluginError
from natproof.api.result import Result
from natproof.apps.cli.exits import BAD_USAGE, SOME_FAILED, say, stop
from natproof.apps.cli.options import engine_options, reader_option
from natproof.apps.running.recipe import Recipe
from natproof.evidence.documents import read_documents
from natproof.files.output import json_line
from natproof.formats.markup import write_markup
from natproof.inputs.rows import Row


@click.command("prove")
@click.argument("claim")
@click.option(
    "-e", "--evidence", metavar="TEXT", multiple=True, help="A passage of evidence. Repeat for more."
)
@click.option(
    "--evidence-file",
    "documents",
    metavar="FILE",
    multiple=True,
    help="A document or a folder of them as evidence; - is standard input. Repeat for more.",
)
@click.option("--question", metavar="TEXT", help="What a short claim, such as “Yes” or “1998”, answers.")
@click.argument("more", metavar="", nargs=-1)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "markup", "html"]),
    default="text",
    show_default=True,
)
@reader_option
@engine_options
def command(
    claim: str,
    evidence: tuple[str, ...],
    documents: tuple[str, ...],
    question: str | None,
    more: tuple[str, ...],
    form: str,
    recipe: Recipe,
) -> None:
    """Prove CLAIM from its evidence.

    \b
        natproof prove "Rex is not a cat." -e "Rex is a poodle."
    """
    if more and bool(evidence) == bool(documents):
        raise click.UsageError("Put quotes around the claim, and -e before each passage of evidence.")
    # As in `-e FIRST SECOND` and `--evidence-file *.md`.
    evidence, documents = (evidence + more, documents) if evidence else (evidence, documents + more)
    # Read first, so that bad input is refused before a model is loaded.
    row = Row.read({"claim": claim, "evidence": [*evidence, *read_documents(documents)]}, 1)
    if not row.evidence and not recipe.retrieves:
        say("Note: there is no evidence; give it with -e, --evidence-file or --index.")
    engine = recipe.build()
    try:
        result = engine.prove(row.claim, row.evidence, question=question)
    except PluginError as error:
        stop(error, BAD_USAGE if isinstance(error, InputError) else SOME_FAILED)
    _show(result, form)


def _show(result: Result, form: str) -> None:
    if form == "json":
        sys.stdout.write(json_line(result.to_dict()))
    elif form == "markup":
        print(write_markup(result.steps))
    elif form == "html":
        from natproof.render.pages import proof_page

        sys.stdout.write(proof_page([result]))
    else:
        from natproof.render import terminal

        terminal.show(lambda width: terminal.proof_view(result, width))
