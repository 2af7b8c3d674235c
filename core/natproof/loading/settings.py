"""Turns settings typed as text into the keyword arguments that a plugin's function takes."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any

from natproof.api.credentials import remember
from natproof.api.errors import InputError

_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "off": False, "0": False}


def by_plugin(settings: Mapping[str, object]) -> dict[str, dict[str, object]]:
    """Group `{"NAME.KEY": value}` by name."""
    grouped: dict[str, dict[str, object]] = {}
    for path, value in settings.items():
        name, _, key = path.rpartition(".")
        if not name or not key:
            raise InputError(f"the setting {path!r} must be written NAME.KEY, as in wikidata.paths")
        grouped.setdefault(name, {})[key] = value
    return grouped


def arguments(name: str, function: Callable[..., object], settings: Mapping[str, object]) -> dict[str, Any]:
    """Check each key against the function's parameters, and read text as the parameter's type."""
    if not settings:
        return {}
    remember(None, settings)
    parameters = inspect.signature(function).parameters.values()
    known = {p.name: p for p in parameters if p.kind in (p.KEYWORD_ONLY, p.POSITIONAL_OR_KEYWORD)}
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    found = {}
    for typed, value in settings.items():
        key = typed.replace("-", "_")
        if key not in known and not takes_any:
            offer = ", ".join(p.name for p in known.values() if p.default is not p.empty) or "none"
            raise InputError(f"{name} has no setting {typed!r}; its settings are: {offer}")
        found[key] = _read(name, known[key], value) if key in known and isinstance(value, str) else value
    return found


def _read(name: str, parameter: inspect.Parameter, text: str) -> object:
    declared = (
        parameter.annotation if parameter.annotation is not parameter.empty else type(parameter.default)
    )
    kinds = set(re.findall(r"\w+", str(declared)))
    readers: list[tuple[str, str, Callable[[str], object]]] = [
        ("str", "text", str),
        ("bool", "true or false", lambda text: _BOOLEANS[text.lower()]),
        ("float", "a number", float),
        ("int", "a whole number", int),
    ]
    for kind, wanted, read in readers:
        if kind in kinds:
            try:
                return read(text)
            except (KeyError, ValueError):
                raise InputError(f"{name}.{parameter.name} must be {wanted}, not {text!r}") from None
    return text
