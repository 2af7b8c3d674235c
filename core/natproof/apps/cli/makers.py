"""Commands made from the optional `build` and `train` functions of plugins' factories."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import click

from natproof.api.errors import NatproofError, PluginError, blame
from natproof.apps.cli.options import settings_option
from natproof.apps.cli.progress import progress
from natproof.files.inputs import protect, refuse_overwriting
from natproof.files.output import json_line
from natproof.formats.printable import printable
from natproof.loading.registry import Entry, Kind, installed
from natproof.loading.settings import arguments

_KINDS: tuple[Kind, ...] = ("prover", "analyzer", "source")
# Those of the command's own flags that a plugin's parameter could also be called.
_TAKEN = ("progress", "output", "set", "json", "help")

json_option = click.option("--json", "as_json", is_flag=True, help="Write the summary as JSON.")


def having(
    method: str, name: str | None = None, kinds: Sequence[Kind] = _KINDS
) -> Iterator[tuple[Entry, Callable[..., Any]]]:
    """Plugins whose factory has `method`. A broken one is passed over, unless it is the one named."""
    registry = installed()
    for kind in kinds:
        for known in registry.names(kind):
            if name not in (None, known):
                continue
            try:
                entry = registry.find(kind, known)
                function = getattr(entry.factory(), method, None)
            except PluginError:
                if name:
                    raise
                continue
            if callable(function):
                yield entry, function


def show(summary: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        sys.stdout.write(json_line(dict(summary)))
        return
    for name, value in summary.items():
        shown = json_line(value).strip() if isinstance(value, dict | list | tuple) else value
        print(f"{printable(name)}: {printable(shown)}")


class Makers(click.Group):
    """A subcommand for each plugin whose factory has the function that this group is named after."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({entry.name for entry, _ in having(str(self.name))})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        for entry, function in having(str(self.name), cmd_name):
            return _command(entry, function, "DIR" if self.name == "train" else "STORE")
        known = ", ".join(self.list_commands(ctx))
        faults = "".join(f"\n{printable(fault)}" for fault in installed().faults)
        raise click.UsageError(f"Cannot {self.name} {cmd_name!r}; the known ones are: {known}{faults}", ctx)


def _command(entry: Entry, function: Callable[..., Any], made: str) -> click.Command:
    parameters = list(inspect.signature(function).parameters.values())
    own = [p for p in parameters[2:] if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    flags = {f"flag_{p.name.lower()}": p for p in own if p.name not in _TAKEN}
    reports = any(p.name == "progress" or p.kind is p.VAR_KEYWORD for p in parameters)

    @click.command(entry.name, help=inspect.getdoc(function) or f"Make what the {entry} loads.")
    @click.argument(
        "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
    )
    @click.option(
        "-o", "--output", metavar=made, required=True, type=click.Path(path_type=Path), help="Where to write."
    )
    @settings_option("Another way to write --KEY VALUE.", entry.name)
    @json_option
    def command(
        files: tuple[Path, ...], output: Path, settings: dict[str, str], as_json: bool, **given: Any
    ) -> None:
        typed: dict[str, Any] = {key.removeprefix(f"{entry.name}."): text for key, text in settings.items()}
        typed |= {flags[flag].name: value for flag, value in given.items() if value not in (None, ())}
        keywords = arguments(entry.name, function, typed)
        values = chain.from_iterable(v if isinstance(v, tuple) else [v] for v in typed.values())
        protect(*files, *(value for value in values if isinstance(value, str | Path)))
        refuse_overwriting(output)
        with progress() as report:
            try:
                summary = function(
                    list(files), output, **keywords | ({"progress": report} if reports else {})
                )
            except (NatproofError, OSError):
                raise
            except Exception as error:
                raise blame(str(entry), error) from error
        show(summary if isinstance(summary, Mapping) else {}, as_json)

    command.params[2:2] = [_flag(name, parameter) for name, parameter in flags.items()]
    return command


def _flag(name: str, parameter: inspect.Parameter) -> click.Option:
    """The value stays `None` unless it is given, so that the function's own default holds."""
    default = None if parameter.default is parameter.empty else parameter.default
    declared = type(default) if parameter.annotation is parameter.empty else parameter.annotation
    kinds = set(re.findall(r"\w+", str(declared)))
    flag = parameter.name.replace("_", "-")
    described = "" if default in (None, (), "") else f"[default: {default}]"
    if "bool" in kinds:
        return click.Option([f"--{flag}/--no-{flag}", name], default=None, help=described)
    types = {"str": click.STRING, "Path": click.Path(path_type=Path), "float": click.FLOAT, "int": click.INT}
    return click.Option(
        [f"--{flag}", name],
        type=next((read for kind, read in types.items() if kind in kinds), click.STRING),
        multiple=not kinds.isdisjoint({"Sequence", "Iterable", "list", "tuple"}),
        required=parameter.default is parameter.empty,
        help=described,
    )
