"""What is kept of an ontology, whatever its format."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class Says(StrEnum):
    """The value of a statement is a name for the first three, and a concept for the next four."""

    LABEL = "label"
    SYNONYM = "synonym"
    DISCARDED_SYNONYM = "discarded synonym"
    IS_A = "is a kind of"
    SAME_AS = "is the same as"
    PART_OF = "is part of"
    DISJOINT = "is disjoint from"
    OBSOLETE = "obsolete"


class Statement(NamedTuple):
    concept: str
    says: Says
    value: str = ""
