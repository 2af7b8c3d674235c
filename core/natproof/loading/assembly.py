"""Makes the plugins that one run selects."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from functools import cached_property, partial
from typing import Any

from natproof.api.analysis import Analysis, Analyzer, AnalyzerExtras, Sentence
from natproof.api.credentials import masked_settings
from natproof.api.errors import InputError, PluginError, blame
from natproof.api.sources import Selected, Source
from natproof.files.fingerprints import fingerprint
from natproof.loading.registry import Kind, Registry, installed, require_methods, split_spec
from natproof.loading.settings import by_plugin

DEFAULT_PROVER = "hybrid"
DEFAULT_SOURCES = ("lexical", "quantities", "wordnet")

# The run whose plugins are being made, so that one plugin can load another with that run's settings.
_assembling: ContextVar[Assembly | None] = ContextVar("assembling", default=None)


class Assembly:
    def __init__(self, registry: Registry, settings: Mapping[str, object]) -> None:
        self._registry = registry
        self._settings = by_plugin(settings)
        self._made: list[str] = []
        self._choices: list[str] = []
        self._making: list[tuple[Kind, str]] = []

    def make(self, kind: Kind, choice: object, /, **settings: object) -> tuple[str, Any]:
        """The bare name and the plugin, for `NAME[:LOCATION]` or an object that is one already."""
        if not isinstance(choice, str):
            name = type(choice).__name__.lower()
            require_methods(kind, name, choice)
            # Nothing says what a ready-made object holds, so it is like no other.
            self._choices.append(f"{name}:{os.urandom(8).hex()}")
            return name, choice
        name, _ = split_spec(choice)
        self._made.append(name)
        self._choices.append(choice)
        if (kind, name) in self._making:
            raise InputError(f"{kind} {name!r} cannot be a part of itself; name another")
        self._making.append((kind, name))
        token = _assembling.set(self)
        try:
            return name, self._registry.create(kind, choice, settings | self._settings.get(name, {}))
        finally:
            _assembling.reset(token)
            self._making.pop()

    def sources(self, named: Iterable[str | Source], without: Iterable[str]) -> tuple[Selected, ...]:
        """The named sources, then the defaults. Naming a default replaces it only if a location is given."""
        choices = [named] if isinstance(named, str) else [c for c in named if c not in DEFAULT_SOURCES]
        dropped = {
            self._registry.find("source", n).name
            for n in ([without] if isinstance(without, str) else without)
        }
        kept = [c for c in choices if not isinstance(c, str) or split_spec(c)[0] not in dropped]
        selected = [Selected(*self.make("source", choice), named=True) for choice in kept]
        dropped |= {entry.name for entry in selected}
        defaults = [name for name in DEFAULT_SOURCES if name not in dropped]
        return (*selected, *(Selected(*self.make("source", name), named=False) for name in defaults))

    def analyzer(self, choice: str | Analyzer) -> Analyzer:
        return _NamedAnalyzer(*self.make("analyzer", choice))

    @cached_property
    def digest(self) -> str:
        """Differs if a plugin, its version, a setting or a file that either names does."""
        settings = masked_settings(self._settings)
        locations = [split_spec(choice)[1] for choice in self._choices]
        paths = [*locations, *(value for group in settings.values() for value in group.values())]
        files = [fingerprint(str(path)) for path in paths if path]
        versions = sorted(e.version for e in self._registry.entries.values() if e.name in self._made)
        described = masked_settings(self._choices), settings, files, versions
        return hashlib.sha256(ascii(described).encode()).hexdigest()[:12]

    def finish(self) -> None:
        """Refuse settings that no selected plugin received."""
        for name in self._settings.keys() - set(self._made):
            raise InputError(f"there are settings for {name!r}, but this run uses: {', '.join(self._made)}")


def load_plugin(kind: Kind, spec: str, /, **settings: object) -> Any:
    """The installed plugin that `NAME[:LOCATION]` selects. In a factory, it gets the run's settings too."""
    return (_assembling.get() or Assembly(installed(), {})).make(kind, spec, **settings)[1]


def load_analyzer(spec: str) -> Analyzer:
    """The installed analyser that `NAME[:LOCATION]` selects."""
    return Assembly(installed(), {}).analyzer(spec)


class _NamedAnalyzer:
    """An analyser whose faults carry its name, though they arise lazily inside a prover."""

    def __init__(self, name: str, analyzer: Analyzer) -> None:
        self._who = f"analyzer {name!r}"
        self._analyzer = analyzer
        for optional in vars(AnalyzerExtras):
            if not optional.startswith("_") and (method := getattr(analyzer, optional, None)):
                setattr(self, optional, partial(self._call, method))

    def split(self, text: str) -> Sequence[tuple[int, int]]:
        bounds = self._call(lambda text: [(int(a), int(b)) for a, b in self._analyzer.split(text)], text)
        return list(bounds)

    def analyze(self, sentence: Sentence) -> Analysis:
        analysis = self._call(self._analyzer.analyze, sentence)
        if not isinstance(analysis, Analysis):
            raise PluginError(f"{self._who} returned {analysis!r:.80}, not a natproof.Analysis")
        return analysis

    def _call(self, method: Callable[..., Any], *arguments: object) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            raise blame(self._who, error) from error
