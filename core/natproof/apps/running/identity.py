"""What makes two runs the same run: the input, and every choice that can change a result."""

from __future__ import annotations

import hashlib
import json
import secrets
from collections.abc import Mapping
from typing import Any

from natproof.api.credentials import masked_settings
from natproof.apps.running.recipe import Recipe
from natproof.engine.engine import DEFAULT_RETRIEVER
from natproof.files.fingerprints import fingerprint
from natproof.loading.assembly import DEFAULT_SOURCES
from natproof.loading.registry import Kind, installed, split_spec

_SEAL = "credentials hash"


def identity(file: str, recipe: Recipe, options: Mapping[str, Any]) -> dict[str, Any]:
    """Plain data. A file counts by what it holds, not by where it is. Unknown plugins are refused here."""
    named = [spec for spec in recipe.sources if spec not in DEFAULT_SOURCES]
    dropped = {installed().find("source", name).name for name in recipe.without}
    replaced = {split_spec(spec)[0] for spec in named}
    sources = [*named, *(name for name in DEFAULT_SOURCES if name not in replaced)]
    retriever = recipe.retriever or DEFAULT_RETRIEVER
    retriever = f"{retriever}:{recipe.index}" if recipe.index else recipe.retriever or ""
    return {
        "input": fingerprint(file) if file != "-" else None,
        "prover": _plugin("prover", recipe.prover),
        "sources": [_plugin("source", spec) for spec in sources if split_spec(spec)[0] not in dropped],
        "settings": recipe.settings,
        "analyzer": _plugin("analyzer", recipe.analyzer),
        "index": _plugin("retriever", retriever) if retriever else None,
        **options,
    }


def sealed(described: Mapping[str, Any], salt: str = "") -> dict[str, Any]:
    """As it may be saved. A salted, slow hash stands for its credentials, so that a change still shows."""
    shown: dict[str, Any] = masked_settings(described)
    if hidden := {name: value for name, value in described.items() if value != shown[name]}:
        salt, text = salt or secrets.token_hex(16), json.dumps(hidden, sort_keys=True)
        digest = hashlib.scrypt(text.encode(), salt=salt.encode(), n=1 << 14, r=8, p=1, dklen=16)
        shown[_SEAL] = f"{salt}:{digest.hex()}"
    return shown


def difference(saved: Mapping[str, Any], now: Mapping[str, Any]) -> str | None:
    """`saved` is sealed, unless it has no credentials or an earlier release wrote them in clear."""
    now = sealed(now, str(saved[_SEAL]).partition(":")[0]) if _SEAL in saved else now
    for name in {**now, **saved}:
        was, value = saved.get(name), now.get(name)
        if name == "input" and was != value and None not in (was, value):
            return "it was made from other input"
        if name != "input" and (was or None) != (value or None):
            was, value = _shown(masked_settings(was)), _shown(masked_settings(value))
            if name == _SEAL or was == value:
                return "it was made with another key, token or password in its settings"
            return f"it was made with {name} {was}, not {value}"
    return None


def _shown(value: object) -> str:
    return ", ".join(map(str, value)) if value and isinstance(value, list) else str(value or "none")


def _plugin(kind: Kind, spec: str) -> str:
    name, location = split_spec(spec)
    entry = installed().find(kind, name)
    held = "" if location is None else f":{fingerprint(location) or location}"
    return f"{name}{held} ({entry.package} {entry.version})"
