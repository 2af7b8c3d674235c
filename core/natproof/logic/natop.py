"""The seven natural-logic operators, how they join, and how a context projects them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class NatOp(StrEnum):
    """How an evidence span stands to a claim span."""

    EQUIVALENT = "="
    SPECIFIC = "<"
    GENERAL = ">"
    NEGATION = "!"
    ALTERNATION = "|"
    COVER = "u"
    INDEPENDENT = "#"

    @property
    def symbol(self) -> str:
        return _DISPLAY[self][0]

    @property
    def words(self) -> str:
        return _DISPLAY[self][1]

    @property
    def converse(self) -> NatOp:
        """The operator when the two phrases change sides."""
        return _CONVERSE.get(self, self)

    def joined(self, then: NatOp) -> NatOp:
        """What is sure of x and z, given `x self y` and `y then z`; `#` where no one relation is."""
        return _JOIN[self][then]


def _row(images: str) -> dict[NatOp, NatOp]:
    return dict(zip(NatOp, map(NatOp, images), strict=True))


_DISPLAY = {
    "=": ("≡", "equivalent"),
    "<": ("⊑", "more specific"),
    ">": ("⊒", "more general"),
    "!": ("⋏", "negation"),
    "|": ("⥯", "excludes"),
    "u": ("⌣", "cover"),
    "#": ("#", "independent"),
}
_CONVERSE = {NatOp.SPECIFIC: NatOp.GENERAL, NatOp.GENERAL: NatOp.SPECIFIC}
_JOIN = {
    "=": _row("=<>!|u#"),
    "<": _row("<<#||##"),
    ">": _row(">#>u#u#"),
    "!": _row("!u|=><#"),
    "|": _row("|#|<#<#"),
    "u": _row("uu#>>##"),
    "#": _row("#######"),
}


class Polarity(StrEnum):
    """Whether a position keeps (`UP`), turns round (`DOWN`) or blocks (`NONE`) entailment."""

    UP = "up"
    DOWN = "down"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Projection:
    """What a context makes of each operator: the images of `=<>!|u#`, in that order."""

    images: str

    def __post_init__(self) -> None:
        if len(self.images) != len(_ORDER) or not set(self.images) <= set(_ORDER):
            raise ValueError(f"a projection lists the images of {_ORDER}, not {self.images!r}")

    def __call__(self, op: NatOp) -> NatOp:
        return NatOp(self.images[_ORDER.index(op)])

    def over(self, inner: Projection) -> Projection:
        """The projection of a position that stands under `inner`, which stands under this context."""
        return Projection(inner.images.translate(str.maketrans(_ORDER, self.images)))

    @property
    def polarity(self) -> Polarity:
        return {"<": Polarity.UP, ">": Polarity.DOWN}.get(self.images[1], Polarity.NONE)


_ORDER = "".join(NatOp)
TRANSPARENT = Projection("=<>!|u#")
DOWNWARD = Projection("=><####")
OPAQUE = Projection("=######")
