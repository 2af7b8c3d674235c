"""`natproof bench`: provers side by side."""

from __future__ import annotations

import json
import re
import shlex
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Literal

import click
from rich import box
from rich.table import Column, Table

from natproof.api.credentials import masked
from natproof.api.result import Failure
from natproof.apps.cli.exits import SOME_FAILED, say
from natproof.apps.cli.options import field_option, recipe_options
from natproof.apps.cli.progress import progress
from natproof.apps.cli.report import say_failures
from natproof.apps.evaluation.bench import compare
from natproof.apps.evaluation.comparison import Comparison
from natproof.apps.evaluation.export import as_csv, as_latex
from natproof.apps.evaluation.page import comparison_page
from natproof.apps.evaluation.systems import System, named, plan, unnamed
from natproof.apps.evaluation.tables import tables
from natproof.apps.running.recipe import Recipe
from natproof.files.inputs import protect, refuse_overwriting
from natproof.files.output import json_line, replacing
from natproof.formats.claims import CLAIM_FIELDS, read_records
from natproof.loading.assembly import DEFAULT_PROVER
from natproof.render.terminal import console, plain


@click.command("bench")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--prover",
    "provers",
    metavar="NAME[:LOCATION]",
    multiple=True,
    help=f"A prover to run. Repeat it for each.  [default: {DEFAULT_PROVER}]",
)
@click.option(
    "--baseline",
    "baselines",
    metavar="nli[:MODEL]",
    multiple=True,
    help="Add a classifier, which gives no proof.",
)
@click.option(
    "--system",
    "described",
    metavar="NAME=OPTIONS",
    multiple=True,
    help="Add a system with a name and options of its own: 'large=--prover hybrid --set hybrid.size=large'.",
)
@click.option("--results", metavar="RESULTS", multiple=True, help="Add saved results, without running again.")
@click.option("--by", metavar="FIELD", multiple=True, help="Slice the scores by a field, or by `negation`.")
@field_option(CLAIM_FIELDS)
@click.option("--ablate", is_flag=True, help="Run each prover again without each of its sources.")
@click.option(
    "--reprove/--no-reprove",
    default=True,
    help="Prove each decided claim again with only the cited sentences, and without them.  [default: on]",
)
@click.option("--limit", metavar="N", type=click.IntRange(min=1), help="Use the first N rows of each file.")
@click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    help="Seed the systems.  [default: 0]",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with versions, settings and input hashes.")
@click.option("--html", metavar="OUT", type=click.Path(dir_okay=False), help="Also write a page.")
@click.option("--latex", metavar="OUT", type=click.Path(dir_okay=False), help="Also write a LaTeX table.")
@click.option("--csv", metavar="OUT", type=click.Path(dir_okay=False), help="Also write a CSV table.")
@click.option(
    "--save", metavar="DIR", type=click.Path(file_okay=False), help="Keep each system's results there."
)
@recipe_options(omit=["prover"])
def command(
    files: tuple[str, ...],
    provers: tuple[str, ...],
    baselines: tuple[str, ...],
    described: tuple[str, ...],
    results: tuple[str, ...],
    by: tuple[str, ...],
    columns: dict[str, str],
    ablate: bool,
    reprove: bool,
    limit: int | None,
    seed: int,
    as_json: bool,
    html: str | None,
    latex: str | None,
    csv: str | None,
    save: str | None,
    recipe: Recipe,
) -> None:
    """Compare provers on the same labelled claims: quality, cost, and where they differ.

    \b
        natproof bench claims.jsonl --prover symbolic --prover hybrid --baseline nli --html bench.html
        natproof bench claims.jsonl --results old.jsonl --results new.jsonl
    """
    if not (provers or baselines or described or results):
        results = () if columns else tuple(filter(_holds_results, files))
        files = tuple(file for file in files if file not in results)
        provers = () if results else (DEFAULT_PROVER,)
    whole = [*unnamed(provers, baselines, recipe), *(_system(each, recipe) for each in described)]
    if ablate and not any(system.kind == "prover" for system in whole):
        raise click.UsageError("--ablate needs a --prover to run without each source")
    systems = plan(whole, recipe, ablate=ablate, reproves=reprove)
    kept = _file_names(Path(save), [system.name for system in systems]) if save else {}
    protect(*files, *results, *(path for system in systems for path in system.recipe.paths))
    outputs = [
        (path, write) for path, write in ((html, comparison_page), (latex, as_latex), (csv, as_csv)) if path
    ]
    written = [*(Path(path) for path, _ in outputs), *kept.values()]
    if len({path.resolve() for path in written}) < len(written):
        raise click.UsageError("--html, --latex, --csv and --save must each write to files of their own")
    refuse_overwriting(*written)
    if save:
        Path(save).mkdir(parents=True, exist_ok=True)
    # The outputs' places are taken first, so that a path that cannot be written does not cost a long run.
    with ExitStack() as stack:
        drafts = [(stack.enter_context(replacing(path)), write) for path, write in outputs]
        with progress() as report:
            comparison = compare(
                files, systems, results, by=by, columns=columns, limit=limit, seed=seed, progress=report
            )
        for run in (run for run in comparison.runs if run.name in kept):
            if kept[run.name].exists() and all(isinstance(each, Failure | None) for each in run.outcomes):
                say(f"Warning: no row succeeded, so {kept[run.name]} is kept as it was")
                continue
            with replacing(kept[run.name]) as draft, draft.open("w", encoding="utf-8") as lines:
                lines.writelines(json_line(outcome.to_dict()) for outcome in run.outcomes if outcome)
        for draft, write in drafts:
            draft.write_text(write(comparison), encoding="utf-8")
    if as_json:
        click.echo(json.dumps(comparison.figures, indent=2))
    else:
        _print(comparison)
    for reason in comparison.failed.values():
        say(f"Error: {reason}")
    if say_failures(comparison) or comparison.failed:
        raise click.exceptions.Exit(SOME_FAILED)


@click.command(add_help_option=False)
@click.option("--prover")
@click.option("--baseline")
@recipe_options(omit=["prover"])
def _own_options(
    prover: str | None, baseline: str | None, recipe: Recipe
) -> tuple[Literal["prover", "baseline"], Recipe]:
    if prover and baseline:
        raise click.UsageError("give --prover or --baseline, not both")
    return "baseline" if baseline else "prover", replace(recipe, prover=baseline or prover or DEFAULT_PROVER)


def _system(description: str, shared: Recipe) -> System:
    name, equals, options = description.partition("=")
    try:
        if not (name.strip() and equals) or name.startswith("-"):
            raise ValueError("write NAME=OPTIONS, as in 'large=--prover hybrid --set hybrid.size=large'")
        # With no escape character, a Windows path keeps its backslashes.
        words = shlex.shlex(options, posix=True)
        words.whitespace_split, words.escape, words.commenters = True, "", ""
        kind, own = _own_options.invoke(_own_options.make_context(name, list(words)))
    except (ValueError, click.UsageError) as error:
        reason = error.format_message() if isinstance(error, click.UsageError) else error
        raise click.BadParameter(masked(f"{name!r}: {reason}"), param_hint="--system") from None
    return named(name.strip(), kind, own, shared)


def _holds_results(file: str) -> bool:
    """Whether natproof wrote the file. A pipe cannot be looked into first, so it is taken for claims."""
    first = [item.value for item in islice(read_records(file), 1)] if Path(file).is_file() else []
    return any(isinstance(r, dict) and "format" in r and ("verdict" in r or "error" in r) for r in first)


def _file_names(folder: Path, names: list[str]) -> dict[str, Path]:
    stems = [re.sub(r"\W+", "-", name).strip("-")[:100].lower() for name in names]
    unique = [stem if stems.count(stem) == 1 else f"{stem}-{number}" for number, stem in enumerate(stems, 1)]
    return {name: folder / f"{stem}.jsonl" for name, stem in zip(names, unique, strict=True)}


def _print(comparison: Comparison) -> None:
    out, figures = console(), comparison.figures
    out.print(f"Rows compared: {figures['rows']:,}")
    for table in tables(figures):
        columns = [
            Column(plain(head), justify="left" if at < table.words else "right", overflow="fold")
            for at, head in enumerate(table.header)
        ]
        view = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for row in table.rows:
            view.add_row(*map(plain, row))
        out.print(
            "", plain(table.title, "bold"), view, *[plain(table.note, "dim")] * bool(table.note), sep="\n"
        )
    if figures["notes"]:
        out.print("", *map(plain, figures["notes"]), sep="\n")
