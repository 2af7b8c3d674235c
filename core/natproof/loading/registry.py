"""Finds plugins through the entry point group `natproof`, and makes the ones that a run selects."""

from __future__ import annotations

import inspect
import os
import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial
from importlib import metadata
from typing import Any, Literal, get_args

import pluggy

from natproof.api import hooks
from natproof.api.credentials import remember
from natproof.api.errors import PluginError, blame
from natproof.loading.settings import arguments
from natproof.logic.arithmetic import Compute

Kind = Literal[
    "source", "prover", "part", "function", "analyzer", "retriever", "reader", "baseline", "command"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
METHODS: dict[Kind, tuple[str, ...]] = {
    "source": ("relate",),
    "prover": ("prove",),
    "part": (),
    "function": ("compute",),
    "analyzer": ("split", "analyze"),
    "retriever": ("retrieve",),
    "reader": ("read",),
    "baseline": ("classify",),
    "command": (),
}
OWN_PACKAGE = "natproof"


def split_spec(spec: str) -> tuple[str, str | None]:
    """`NAME[:LOCATION]` as its name and location. A shell leaves a `~` after the colon as it is."""
    name, _, location = spec.partition(":")
    return name, os.path.expanduser(location) or None


@dataclass
class Entry:
    """A registered name. `rivals` are other packages that asked for the same one."""

    kind: Kind
    name: str
    package: str
    version: str
    target: Callable[..., Any] | str
    rivals: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r}"

    def factory(self) -> Any:
        try:
            return pkgutil.resolve_name(self.target) if isinstance(self.target, str) else self.target
        except (Exception, SystemExit) as error:
            raise blame(f"loading {self} from {self.package}", error) from error

    def create(self, location: str | None = None, settings: Mapping[str, object] | None = None) -> Any:
        remember(location, {})
        factory = self.factory()
        positional = () if location is None else (location,)
        keywords = arguments(self.name, factory, settings or {})
        try:
            inspect.signature(factory).bind(*positional, **keywords)
        except TypeError as error:
            fix = f"write {self.name}:LOCATION" if location is None else f"write {self.name} alone"
            need = "needs a location" if location is None else "takes no location"
            raise PluginError(f"{self} {need}: {fix} ({error})") from None
        except ValueError:
            pass  # Some compiled callables have no signature.
        try:
            made = factory(*positional, **keywords)
        except Exception as error:
            raise blame(str(self), error) from error
        require_methods(self.kind, self.name, made)
        return made


def require_methods(kind: Kind, name: str, plugin: object) -> None:
    for method in METHODS[kind]:
        if not callable(getattr(plugin, method, None)):
            raise PluginError(f"{kind} {name!r} is a {type(plugin).__name__}, which has no {method}() method")


@dataclass(frozen=True)
class Fault:
    """A plugin that did not load, or a registration that was refused."""

    plugin: str
    package: str
    message: str

    def __str__(self) -> str:
        return f"plugin {self.plugin!r} from {self.package}: {self.message}"


class Registry:
    """Names and their factories. A plugin's failure goes into `faults` and costs the others nothing."""

    def __init__(self, entry_points: Iterable[metadata.EntryPoint] = ()) -> None:
        self.entries: dict[tuple[Kind, str], Entry] = {}
        self.faults: list[Fault] = []
        found = [(point, point.dist.metadata if point.dist else None) for point in entry_points]
        packages = [
            (p, *((about["Name"], about["Version"]) if about else (p.module, ""))) for p, about in found
        ]
        # Ours go first, so that installing a package cannot take over a name that a run already uses.
        packages.sort(key=lambda item: (item[1] != OWN_PACKAGE, item[1], item[0].name))
        for point, package, version in packages:
            try:
                self.add(point.load(), point.name, package, version)
            except (Exception, SystemExit) as error:
                self.faults.append(
                    Fault(point.name, package, f"did not load: {type(error).__name__}: {error}")
                )

    def add(self, plugin: object, name: str, package: str = "this program", version: str = "") -> None:
        """Call the hooks of one module or object."""
        # A manager for each plugin keeps a bad hook from being called along with the good ones.
        manager = pluggy.PluginManager("natproof")
        manager.add_hookspecs(hooks)
        manager.register(plugin, name)
        manager.check_pending()
        if not manager.get_hookcallers(plugin):
            raise PluginError("it has no function marked @natproof.hookimpl")
        asked: list[Entry] = []

        def register(kind: Kind, wanted: str, factory: Callable[..., Any] | str) -> None:
            if not isinstance(wanted, str) or not re.fullmatch(r"\w[\w.-]*", wanted):
                raise PluginError(f"the {kind} name {wanted!r} must be letters, digits, '_', '.' and '-'")
            if not callable(factory) and not isinstance(factory, str):
                raise PluginError(
                    f"{kind} {wanted!r} needs a factory, such as its class, not {factory!r:.80}"
                )
            asked.append(Entry(kind, wanted, package, version, factory))

        for kind in KINDS:
            getattr(manager.hook, f"register_{kind}s")(register=partial(register, kind))
        for entry in asked:
            holder = self.entries.setdefault((entry.kind, entry.name), entry)
            if holder is not entry:
                holder.rivals.append(package)
                message = f"duplicate {entry} refused: {holder.package} has already registered it"
                self.faults.append(Fault(name, package, message))

    def names(self, kind: Kind) -> list[str]:
        return sorted(name for of_kind, name in self.entries if of_kind == kind)

    def find(self, kind: Kind, name: str) -> Entry:
        entry = self.entries.get((kind, name))
        if entry is None:
            known = f"unknown {kind} {name!r}; the known ones are: {', '.join(self.names(kind))}"
            raise PluginError("\n".join([known, *map(str, self.faults)]))
        if entry.rivals and entry.package != OWN_PACKAGE:
            packages = " and ".join([entry.package, *entry.rivals])
            raise PluginError(f"duplicate {entry}: {packages} each register it; uninstall or rename one")
        return entry

    def create(self, kind: Kind, spec: str, settings: Mapping[str, object] | None = None) -> Any:
        """Make the plugin that `NAME[:LOCATION]` selects."""
        name, location = split_spec(spec)
        return self.find(kind, name).create(location, settings)

    def function(self, name: str) -> Compute | None:
        """A plugin's function for the checker. Its faults are the step's, and name it."""
        if ("function", name) not in self.entries:
            return None

        def compute(values: Sequence[Fraction]) -> Fraction:
            try:
                return Fraction(self.find("function", name).create().compute(values))
            except Exception as error:
                raise ValueError(str(blame(f"function {name!r}", error))) from error

        return compute


@cache
def installed() -> Registry:
    """The registry of this environment's plugins."""
    return Registry(metadata.entry_points(group="natproof"))
