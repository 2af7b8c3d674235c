"""Every hook that a plugin can implement."""

from collections.abc import Callable
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("natproof")
hookimpl = pluggy.HookimplMarker("natproof")

Register = Callable[[str, Callable[..., Any] | str], None]
"""Takes a name and a factory, or the factory's import path as `"package.module:Name"`.

The factory is called only if a run selects the name: with the location if one was given (`NAME:LOCATION`),
and with settings as keyword arguments (`--set NAME.KEY=VALUE`).
"""


@hookspec
def register_sources(register: Register) -> None:
    """Register factories of `natproof.Source`."""


@hookspec
def register_provers(register: Register) -> None:
    """Register factories of `natproof.Prover`."""


@hookspec
def register_parts(register: Register) -> None:
    """Register factories of what provers are built from: a `natproof.Chunker`, `Aligner` or `Judge`."""


@hookspec
def register_functions(register: Register) -> None:
    """Register factories of `natproof.Function`, with which the checker works computed steps out again."""


@hookspec
def register_analyzers(register: Register) -> None:
    """Register factories of `natproof.Analyzer`."""


@hookspec
def register_retrievers(register: Register) -> None:
    """Register factories of `natproof.Retriever`."""


@hookspec
def register_readers(register: Register) -> None:
    """Register factories of `natproof.Reader`."""


@hookspec
def register_baselines(register: Register) -> None:
    """Register factories of `natproof.Baseline`."""


@hookspec
def register_commands(register: Register) -> None:
    """Register `click` commands, or factories of them, as subcommands of `natproof`."""
