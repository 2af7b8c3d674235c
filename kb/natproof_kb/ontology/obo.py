"""Reads OBO flat files with fastobo."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import Any

import fastobo

from natproof_kb.ontology.statements import Says, Statement

_PART_OF = ("part_of", "BFO:0000050", "OBO_REL:part_of")
_LINKS = {
    "is_a": Says.IS_A,
    "instance_of": Says.IS_A,
    "equivalent_to": Says.SAME_AS,
    "disjoint_from": Says.DISJOINT,
}
# Such a line holds only under a condition, as in one species, and fastobo does not show qualifiers.
_CONDITIONAL = re.compile(
    rb"^(?:is_a|relationship):[^{\n]*\{[^}\n]*\b(?:gci_filler|all_only)=.*", re.MULTILINE
)


def statements(data: bytes) -> Iterator[Statement]:
    """Raises `SyntaxError` where the file is not OBO."""
    for frame in fastobo.iter(io.BytesIO(_CONDITIONAL.sub(b"", data) + b"\n"), threads=1):
        if not isinstance(frame, fastobo.typedef.TypedefFrame):
            concept = str(frame.id)
            yield from (Statement(concept, *said) for clause in frame if (said := _read(clause)))


def _read(clause: Any) -> tuple[Says, str] | None:
    match clause.raw_tag():
        case "name":
            return Says.LABEL, clause.name
        case "synonym" if clause.synonym.scope == "EXACT":
            discarded = "obsolete" in str(clause.synonym.type)
            return Says.DISCARDED_SYNONYM if discarded else Says.SYNONYM, clause.synonym.desc
        case "is_obsolete" if clause.obsolete:
            return Says.OBSOLETE, ""
        case "intersection_of" if clause.typedef is None:
            return Says.IS_A, str(clause.term)
        case "relationship" | "intersection_of" if str(clause.typedef) in _PART_OF:
            return Says.PART_OF, str(clause.term)
        case tag if tag in _LINKS:
            return _LINKS[tag], clause.raw_value()
    return None
