"""`natproof index`: a search index, through `build` on a retriever's factory."""

from __future__ import annotations

from pathlib import Path

import click

from natproof.api.errors import PluginError
from natproof.apps.cli.makers import json_option, show
from natproof.apps.cli.options import reader_option, settings_option
from natproof.apps.cli.progress import progress
from natproof.engine.engine import DEFAULT_RETRIEVER
from natproof.files.inputs import protect, refuse_deleting, refuse_overwriting
from natproof.loading.registry import installed
from natproof.loading.settings import arguments


@click.command("index")
@click.argument(
    "paths",
    metavar="PATH...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, allow_dash=True, path_type=Path),
)
@click.option(
    "-o",
    "--output",
    metavar="INDEX",
    required=True,
    type=click.Path(path_type=Path),
    help="A folder to make.",
)
@click.option(
    "--retriever", metavar="NAME", default=DEFAULT_RETRIEVER, show_default=True, help="Whose index."
)
@settings_option("Give it a setting.")
@json_option
@reader_option
def command(
    paths: tuple[Path, ...], output: Path, retriever: str, settings: dict[str, str], as_json: bool
) -> None:
    """Index documents, so that with --index INDEX a claim needs no evidence.

    A PATH is a text or Markdown file, JSON Lines with a "text" and perhaps a "title" and an "id", one of
    FEVER's wiki-pages files, or a folder of any of these. An older index at INDEX is replaced once the new
    one is complete.
    """
    entry = installed().find("retriever", retriever)
    build = getattr(entry.factory(), "build", None)
    if build is None:
        raise PluginError(f"{entry} builds no index of its own; see its package, {entry.package}")
    keywords = arguments(retriever, build, {k.removeprefix(f"{retriever}."): v for k, v in settings.items()})
    protect(*paths, *settings.values())
    refuse_overwriting(output)
    refuse_deleting(output)
    with progress() as report:
        summary = build(list(paths), output, progress=report, **keywords)
    show(summary, as_json)
