"""`natproof verify`: every sentence of a text, against documents."""

from __future__ import annotations

import json
import sys
from collections.abc import Collection, Sequence
from typing import Any

import click
from click.core import ParameterSource

from natproof.api import limits
from natproof.apps.cli.exits import SOME_FAILED, say
from natproof.apps.cli.gate import Gate
from natproof.apps.cli.jobs import job_options, run_job
from natproof.apps.cli.options import Share, engine_options, field_option, reader_option
from natproof.apps.cli.own_evidence import RetrieverWithoutFile, without_file
from natproof.apps.cli.progress import progress
from natproof.apps.running.recipe import Recipe
from natproof.apps.running.verifying import Verifying
from natproof.engine.verification import Verification
from natproof.evidence.documents import read_documents
from natproof.files.output import json_line
from natproof.files.text import read_text
from natproof.formats.waivers import read_waivers, with_waivers
from natproof.inputs.records import RECORD_FIELDS
from natproof.inputs.rows import read_evidence
from natproof.logic.proof import Passage

# The options that belong to only one of the two forms.
_FOR_TEXT = ("text_file", "more", "documents", "evidence", "question")
_FOR_RECORDS = ("columns", "output", "limit", "resume", "workers", "ray", "ray_gpus")


@click.command("verify")
@click.argument("text_file", required=False)
@click.argument("more", metavar="", nargs=-1)
@click.option(
    "--evidence-file",
    "documents",
    metavar="DOC",
    multiple=True,
    help="A document or a folder of them as evidence. Several may follow.",
)
@click.option("-e", "--evidence", metavar="TEXT", multiple=True, help="A passage of evidence.")
@click.option("--question", metavar="TEXT", help="What the text answers. A short answer needs it.")
@click.option(
    "--citations",
    is_flag=True,
    help="Prove a sentence that cites [n] against the n-th passage or file alone.",
)
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "html"]), default="text", show_default=True
)
@click.option(
    "--fail-on",
    type=click.Choice(["refuted", "unsupported"], case_sensitive=False),
    multiple=True,
    help="Exit with 1 if any sentence is refuted, or if any is not supported.",
)
@click.option(
    "--min-score",
    metavar="X",
    type=Share(),
    help="Exit with 1 if less than this share of an answer's claims is supported.",
)
@click.option(
    "--min-support",
    metavar="X",
    type=Share(),
    help="Pass a claim if its support is X or more, whatever its verdict. See `natproof calibrate`.",
)
@click.option(
    "--waivers", metavar="FILE", help="Let the findings accepted with `natproof waive` fail no gate."
)
@click.option("--records", metavar="FILE", help="Check each answer in FILE against its own contexts.")
@field_option(RECORD_FIELDS)
@job_options
@reader_option
@engine_options
def command(
    text_file: str | None,
    more: tuple[str, ...],
    documents: tuple[str, ...],
    evidence: tuple[str, ...],
    question: str | None,
    citations: bool,
    form: str,
    fail_on: tuple[str, ...],
    min_score: float | None,
    min_support: float | None,
    waivers: str | None,
    records: str | None,
    columns: dict[str, str],
    recipe: Recipe,
    **job: Any,
) -> None:
    """Check every sentence of TEXT_FILE (text or Markdown; - is standard input) against documents.

    With --records, check a file of answers, such as ragas and deepeval export, and write JSON Lines.

    \b
        natproof verify answer.md --evidence-file docs/*.md --fail-on refuted
        natproof verify --records answers.jsonl --min-score 0.8 -o checked.jsonl
    """
    gate, accepted = Gate(fail_on, min_score, min_support), read_waivers(waivers) if waivers else ()
    if records is not None:
        _refuse(_FOR_TEXT, "cannot go with --records, where each record has its own answer and contexts")
        if form != "json":
            _refuse(["form"], "cannot go with --records, which writes JSON; `natproof report` draws that")
        task = Verifying(columns, citations, accepted)
        run_job(records, recipe, task, watch=lambda line: gate.add(json.loads(line)), **job)
        say("\n".join(gate.summary.lines()))
    else:
        _refuse(_FOR_RECORDS, "is for --records FILE")
        text, passages = _read(text_file, evidence, documents, more, recipe)
        engine = recipe.build()
        if engine.retriever and text_file:
            engine.retriever = RetrieverWithoutFile(engine.retriever, text_file)
        with progress() as report:
            found = engine.verify(text, passages, question=question, citations=citations, progress=report)
        found = with_waivers(found, accepted, engine.analyzer)
        _show(found, form)
        gate.add({"id": 1} | found.to_dict())
    if not gate.passes():
        raise click.exceptions.Exit(SOME_FAILED)


def _refuse(names: Collection[str], why: str) -> None:
    context = click.get_current_context()
    for each in context.command.params:
        if each.name in names and context.get_parameter_source(each.name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(
                f"{each.opts[-1] if isinstance(each, click.Option) else 'TEXT_FILE'} {why}."
            )


def _read(
    file: str | None, evidence: Sequence[str], documents: Sequence[str], more: Sequence[str], recipe: Recipe
) -> tuple[str, tuple[Passage, ...]]:
    """Comes first, so that bad input is refused before a model is loaded."""
    if file is None:
        raise click.UsageError("Give a TEXT_FILE, or --records FILE.")
    if not (documents or (not more and (evidence or recipe.retrieves))):
        raise click.UsageError("Give the evidence: --evidence-file DOC..., -e TEXT or --index INDEX.")
    if [file, *documents, *more].count("-") > 1:
        raise click.UsageError("Standard input (-) can be read only once.")
    text = read_text(file, limits.MAX_TEXT_CHARS)
    return text, read_evidence(
        without_file(file, [*read_evidence(evidence), *read_documents([*documents, *more])])
    )


def _show(verification: Verification, form: str) -> None:
    if form == "json":
        sys.stdout.write(json_line(verification.to_dict()))
    elif form == "html":
        from natproof.render.pages.verification import verification_page

        sys.stdout.write(verification_page(verification))
    else:
        from natproof.apps.cli.findings import findings_view
        from natproof.render.terminal import console

        console().print(findings_view(verification))
