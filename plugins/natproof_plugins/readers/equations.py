"""Writes an equation of Word or PowerPoint on one line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from natproof.toolkit import with_superscripts

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"

# Text, and whether it is raised.
Run = tuple[str, bool]


def equation(parts: Iterable[Any]) -> Iterator[Run]:
    for child in parts:
        name = str(child.tag).rpartition("}")[2]
        if name == "t":
            yield child.text or "", False
        elif name in ("f", "sSup", "sSubSup", "rad", "d"):
            terms = (with_superscripts(equation(term)) for term in child)
            yield from _formula(name, [term.strip() for term in terms if term])
        elif name not in ("del", "moveFrom"):
            yield from equation(child)


def _formula(kind: str, terms: list[str]) -> list[Run]:
    """A fraction stands apart from the number before it: one and a half is not "11/2"."""
    simple = [term if re.fullmatch(r"[-−]?[\w.]*|\([^()]*\)", term) else f"({term})" for term in terms]
    if kind.endswith("Sup") and terms:
        *base, power = simple
        is_number = power.lstrip("-−").isdigit()
        return [("".join(base), False), (power if is_number else f"^{power}", is_number)]
    written = {"f": " " + "/".join(simple), "rad": "√" + "".join(simple), "d": f"({', '.join(terms)})"}
    return [(written.get(kind, ""), False)]
