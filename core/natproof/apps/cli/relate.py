"""`natproof relate`: what the sources say of two phrases."""

from __future__ import annotations

import sys

import click

from natproof.api.errors import InputError, PluginError
from natproof.api.limits import MAX_CLAIM_CHARS
from natproof.api.sources import Answer, Sources
from natproof.apps.cli.exits import SOME_FAILED, say, stop
from natproof.apps.cli.options import recipe_options
from natproof.apps.running.recipe import Recipe
from natproof.files.output import json_line
from natproof.inputs.rows import read_text_field
from natproof.loading.assembly import Assembly
from natproof.loading.registry import installed


@click.command("relate")
@click.argument("claim_phrase")
@click.argument("evidence_phrase")
@click.option("--json", "as_json", is_flag=True, help="Write a JSON list of source, op and reason.")
@recipe_options(omit=["prover", "analyzer", "index", "retriever"])
def command(claim_phrase: str, evidence_phrase: str, as_json: bool, recipe: Recipe) -> None:
    """Ask each source how EVIDENCE_PHRASE stands to CLAIM_PHRASE. The answer to believe comes first.

    \b
        natproof relate dog poodle
    """
    for phrase, what in ((claim_phrase, "the claim phrase"), (evidence_phrase, "the evidence phrase")):
        if not read_text_field(phrase, what, MAX_CLAIM_CHARS).strip():
            raise InputError(f"{what} is empty")
    # No engine, because it would load a prover's model.
    assembly = Assembly(installed(), recipe.settings)
    selected = assembly.sources(recipe.sources, recipe.without)
    assembly.finish()
    sources = Sources(selected, lambda: ([claim_phrase], [evidence_phrase]))
    try:
        answers = sources.ask(claim_phrase, evidence_phrase, places=True)
    except PluginError as error:
        stop(error, SOME_FAILED)
    if as_json:
        sys.stdout.write(json_line([_record(answer) for answer in answers]))
    elif answers:
        _show(answers)
    else:
        say(f"No source relates them. Asked: {', '.join(entry.name for entry in selected) or 'none'}.")


def _record(answer: Answer) -> dict[str, object]:
    places = {"places_only": True} if answer.places_only else {}
    return {"source": answer.source, "op": answer.op, "reason": answer.reason, **places}


def _show(answers: tuple[Answer, ...]) -> None:
    from natproof.render import terminal

    rows = [
        (
            a.source,
            f"{a.op.symbol} {a.op.words}{', as a place' * a.places_only}",
            f"{a.confidence:.2f}",
            a.reason,
        )
        for a in answers
    ]
    terminal.show(lambda width: terminal.listing(("source", "operator", "confidence", "reason"), rows))
