"""The options that choose a prover and its sources, shared by every command that proves."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable, Collection, Iterable
from typing import Any

import click

from natproof.apps.running.recipe import Recipe
from natproof.evidence.readers import reading_with
from natproof.files.inputs import protect
from natproof.loading.assembly import DEFAULT_PROVER, DEFAULT_SOURCES
from natproof.loading.registry import split_spec

Command = Callable[..., Any]
_SPEC = "NAME[:LOCATION]"


class Share(click.FloatRange):
    """A number from 0 to 1. click's own range lets NaN through, which would pass every gate."""

    def __init__(self) -> None:
        super().__init__(0, 1)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        share = float(super().convert(value, param, ctx))
        return self.fail("give a number from 0 to 1", param, ctx) if math.isnan(share) else share


def key_values(ctx: click.Context, parameter: click.Parameter, pairs: Iterable[str]) -> dict[str, str]:
    """A callback for an option that is repeated as `KEY=VALUE`."""
    found = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not key or not equals:
            # Only its start is quoted, since the rest may be a key.
            start = re.sub(r"(?s)([^\w.-]).+", r"\1…", pair)
            raise click.BadParameter(f"write {parameter.metavar}, not {start!r}")
        found[key] = value
    return found


def settings_option(help: str, name: str = "NAME") -> Callable[[Command], Command]:
    """`--set NAME.KEY=VALUE`. The command gets it as `settings`."""
    metavar = f"{name}.KEY=VALUE"
    return click.option("--set", "settings", metavar=metavar, multiple=True, callback=key_values, help=help)


def field_option(names: Collection[str]) -> Callable[[Command], Command]:
    """`--field NAME=COLUMN`, for these names. The command gets it as `columns`."""

    def read(ctx: click.Context, parameter: click.Parameter, pairs: Iterable[str]) -> dict[str, str]:
        columns = {name.strip().lower(): to for name, to in key_values(ctx, parameter, pairs).items()}
        for name in sorted(columns.keys() - set(names)):
            raise click.BadParameter(f"in NAME=COLUMN, NAME is one of {', '.join(names)}; not {name!r}")
        return columns

    described = f"Read NAME from the file's COLUMN. The names: {', '.join(names)}."
    return click.option(
        "--field", "columns", metavar="NAME=COLUMN", multiple=True, callback=read, help=described
    )


def reader_option(command: Command) -> Command:
    """`--reader`. It goes above the option `--set`, whose settings for these readers it takes."""

    @click.option(
        "--reader", "readers", metavar=_SPEC, multiple=True, help="Read the files of its types with this."
    )
    @functools.wraps(command)
    def with_readers(
        *arguments: Any, readers: tuple[str, ...], settings: dict[str, str], **given: Any
    ) -> Any:
        names = {split_spec(reader)[0] for reader in readers}
        theirs = {key: settings.pop(key) for key in list(settings) if key.rpartition(".")[0] in names}
        with reading_with(readers, theirs):
            return command(*arguments, settings=settings, **given)

    return with_readers


_OPTIONS = {
    "prover": click.option(
        "--prover", metavar=_SPEC, default=DEFAULT_PROVER, show_default=True, help="Who proposes the proof."
    ),
    "sources": click.option(
        "--source",
        "sources",
        metavar=_SPEC,
        multiple=True,
        callback=lambda ctx, parameter, names: list(names),
        help=f"Add a knowledge source to the defaults ({', '.join(DEFAULT_SOURCES)}).",
    ),
    "without": click.option(
        "--without",
        metavar="NAME",
        multiple=True,
        callback=lambda ctx, parameter, names: list(names),
        help="Leave a source out.",
    ),
    "settings": settings_option("Give a plugin a setting."),
    "analyzer": click.option(
        "--analyzer",
        metavar=_SPEC,
        default=Recipe.analyzer,
        show_default=True,
        help="Who reads the language.",
    ),
    "index": click.option(
        "--index", metavar="INDEX", help="Find evidence in an index made by `natproof index`."
    ),
    "retriever": click.option("--retriever", metavar="NAME", help="Who searches the index.  [default: bm25]"),
}


def recipe_options(*, omit: Iterable[str] = ()) -> Callable[[Command], Command]:
    """Add the options, but for the `Recipe` fields in `omit`. The command gets them as `recipe`."""
    names = [name for name in _OPTIONS if name not in omit]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_recipe(*arguments: Any, **given: Any) -> Any:
            recipe = Recipe(**{name: given.pop(name) for name in names})
            protect(*recipe.paths)
            return command(*arguments, recipe=recipe, **given)

        decorated: Command = with_recipe
        for name in reversed(names):
            decorated = _OPTIONS[name](decorated)
        return decorated

    return decorate


engine_options = recipe_options()
"""Every option. `recipe.build()` is the engine."""
