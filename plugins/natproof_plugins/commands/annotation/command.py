"""`natproof annotate`."""

from __future__ import annotations

from collections import Counter
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from natproof import Failure, InputError, NatproofError, Result
from natproof.toolkit import (
    SOME_FAILED,
    Recipe,
    join_lines,
    json_line,
    pieces,
    progress,
    read_claims,
    recipe_options,
    replacing,
    say,
)
from natproof_plugins.commands.annotation.exports import source_line, target_line
from natproof_plugins.commands.annotation.transformations import DEFAULT_TABLE, Transformations

if TYPE_CHECKING:
    from natproof import Engine
    from natproof.toolkit import Row
    from natproof_plugins.commands.annotation.annotator import Annotator

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("annotate")
@click.argument("file")
@click.option("-o", "--output", type=_FILE, required=True, help="Where the proofs go, as results.")
@click.option(
    "--set-aside", type=_FILE, help="Where rows without a proof go, with the reason.  [default: OUTPUT.aside]"
)
@click.option("--proofver", metavar="PREFIX", help="Also write PREFIX.source and PREFIX.target.")
@click.option(
    "--fill",
    type=click.Choice(["rules", "lattice"]),
    default="rules",
    show_default=True,
    help="What ranks the operators that no source settles.",
)
@click.option("--embeddings", metavar="MODEL", help="The aligner's encoder.  [default: the lattice's]")
@click.option("--negative-words", type=_FILE, help="More negation words, one a line, such as Hu and Liu's.")
@click.option("--transformations", type=_FILE, help="A table to use in place of the transformation filter's.")
@click.option("--limit", type=click.IntRange(min=0), help="Read only the first N rows.")
@recipe_options(omit=["prover", "index", "retriever"])
def annotate(
    file: str,
    output: Path,
    set_aside: Path | None,
    proofver: str | None,
    fill: str,
    embeddings: str | None,
    negative_words: Path | None,
    transformations: Path | None,
    limit: int | None,
    recipe: Recipe,
) -> None:
    """Turn labelled claims into training proofs."""
    paths = {"proofs": output, "aside": set_aside or Path(f"{output}.aside")}
    paths |= {side: Path(f"{proofver}.{side}") for side in ("source", "target") if proofver}
    if len({path.resolve() for path in (Path(file), *paths.values())}) <= len(paths):
        raise InputError("the input and each output must be different files")
    table = Transformations(transformations or DEFAULT_TABLE)
    negative = _read_words(negative_words) if negative_words else frozenset()
    rows: Counter[str] = Counter()
    stages: Counter[str] = Counter()
    with ExitStack() as stack:
        drafts = {name: stack.enter_context(replacing(path)) for name, path in paths.items()}
        files = {name: stack.enter_context(path.open("w", encoding="utf-8")) for name, path in drafts.items()}
        report = stack.enter_context(progress())
        loaded = None
        for done, row in enumerate(islice(read_claims(file), limit), 1):
            # A file that cannot be read is reported before the models are waited for.
            loaded = loaded or (recipe.build(prover=None), _annotator(embeddings, table, negative, fill))
            outcome = _annotate(row, *loaded)
            if isinstance(outcome, Result):
                rows["proved"] += 1
                stages.update(step.source for step in outcome.steps)
                files["proofs"].write(json_line(outcome.to_dict()))
                if proofver:
                    files["source"].write(source_line(outcome) + "\n")
                    files["target"].write(target_line(outcome) + "\n")
            else:
                rows["failed" if "error" in outcome else "set aside"] += 1
                files["aside"].write(json_line(outcome))
                if "error" in outcome and rows["failed"] == 1:
                    say(f"Row {outcome['id']} failed: {outcome['error']}")
            report("annotating", done, limit)
        if not rows["proved"] and paths["proofs"].is_file() and paths["proofs"].stat().st_size:
            raise InputError(f"no row was proved, so {paths['proofs']} is kept as it was")
    _summarise(rows, stages, paths["aside"])
    if rows["failed"]:
        raise click.exceptions.Exit(SOME_FAILED)


def _annotator(
    embeddings: str | None, table: Transformations, negative: frozenset[str], fill: str
) -> Annotator:
    from natproof_plugins.commands.annotation.annotator import Annotator
    from natproof_plugins.models.encoder import DEFAULT_ENCODER, Encoder
    from natproof_plugins.provers.lattice import Lattice

    filler = Lattice().score_pairs if fill == "lattice" else None
    return Annotator(Encoder(embeddings or DEFAULT_ENCODER), table, negative, filler)


def _annotate(row: Row | Failure, engine: Engine, annotator: Annotator) -> Result | dict[str, Any]:
    """A proof, or the record for the file of rows set aside, which is a claims file again."""
    from natproof_plugins.commands.annotation.annotator import SetAside

    if isinstance(row, Failure):
        return row.to_dict()
    try:
        return annotator.annotate(row, engine.pose(row))
    except SetAside as reason:
        return {**row.fields, "id": row.id, "reason": str(reason)}
    except NatproofError as error:
        return {**row.fields, "id": row.id, "error": str(error)}


def _read_words(path: Path) -> frozenset[str]:
    """Hu and Liu's file starts with comments after `;`. Its one word in Latin-1 just never matches."""
    lines = (line.text.strip().casefold() for line in join_lines(pieces(path)))
    return frozenset(line for line in lines if line and not line.startswith(";"))


def _summarise(rows: Counter[str], stages: Counter[str], aside: Path) -> None:
    counts = ", ".join(f"{rows[kind]:,} {kind}" for kind in ("proved", "set aside", "failed"))
    say(
        f"{rows.total():,} rows: {counts}."
        + (f" The reasons are in {aside}." if rows.total() > rows["proved"] else "")
    )
    if stages:
        say("Steps by the stage or source that settled them:")
    for stage, count in stages.most_common():
        say(f"  {stage:<16}{count:>9,}{count / stages.total():>8.1%}")
