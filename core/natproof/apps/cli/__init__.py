"""The `natproof` command. Each subcommand is imported only when it is run."""

from __future__ import annotations

import gc
import importlib
from typing import Any

import click

from natproof.api.errors import NatproofError, PluginError, blame
from natproof.apps.cli.exits import reporting
from natproof.files.inputs import guarding
from natproof.formats.printable import printable
from natproof.loading.registry import installed

# The summaries are here so that --help imports none of the commands.
BUILT_IN = {
    "prove": "Prove one claim from its evidence.",
    "run": "Prove every row of a claims file.",
    "verify": "Check every sentence of a text against documents.",
    "calibrate": "Choose --min-support from answers that you have labelled.",
    "waive": "Accept a false alarm, so that it fails no gate.",
    "check": "Check saved proofs again, with no model or store.",
    "relate": "Ask the sources how two phrases relate.",
    "bench": "Compare provers on labelled claims.",
    "report": "Show saved results as a page.",
    "index": "Build a search index of documents.",
    "serve": "Prove claims over HTTP.",
    "kb": "Build and inspect knowledge stores.",
    "train": "Train a prover, an analyser or a source.",
    "plugins": "List the installed plugins, and whether each is ready.",
}
# Python's default of 700 spends a tenth of start-up searching modules and tables for cycles.
_ALLOCATIONS_PER_COLLECTION = 50_000


def plugin_command(name: str) -> click.Command:
    """The command that a plugin registered: a click command, or a factory of one."""
    entry = installed().find("command", name)
    if name in BUILT_IN:
        raise PluginError(f"{entry} from {entry.package} is refused: natproof has a command of that name")
    made = entry.factory()
    if not isinstance(made, click.Command):
        try:
            made = made()
        except (Exception, SystemExit) as error:
            raise blame(f"{entry} from {entry.package}", error) from error
    if not isinstance(made, click.Command):
        raise PluginError(f"{entry} from {entry.package} gave {made!r:.80}, not a click command")
    return made


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*BUILT_IN, *installed().names("command")]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name in BUILT_IN:
            command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
            return command
        if cmd_name not in (known := self.list_commands(ctx)):
            faults = "".join(f"\n{printable(fault)}" for fault in installed().faults)
            ctx.fail(f"No such command {cmd_name!r}; the commands are: {', '.join(known)}{faults}")
        return plugin_command(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        return args[0], self.get_command(ctx, args[0]), args[1:]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(
                [(name, BUILT_IN.get(name) or _summary(name)) for name in self.list_commands(ctx)]
            )

    def invoke(self, ctx: click.Context) -> Any:
        with reporting(), guarding():
            return super().invoke(ctx)


def _summary(name: str) -> str:
    try:
        return plugin_command(name).get_short_help_str(66)
    except NatproofError:
        return "Broken: `natproof plugins` says why."


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="natproof", message="natproof %(version)s")
def main() -> None:
    """Check a claim against evidence, and get a proof in natural logic.

    \b
        natproof prove "Rex is a dog." -e "Rex is a poodle."
    """
