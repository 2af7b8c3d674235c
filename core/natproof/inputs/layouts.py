"""What published data sets call the claim, the evidence, the label and the id."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from numbers import Number
from typing import Any, NamedTuple

from natproof.logic.proof import Passage


class Layout(NamedTuple):
    """A row is in this layout if it has all of `marks`. `labels` says what the set's own labels mean."""

    marks: tuple[str, ...]
    claim: str = "claim"
    evidence: str = "evidence"
    title: str | None = None
    ids: tuple[str, ...] = ()
    labels: Mapping[str, str | None] = {}


# A pair whose annotators did not agree, or whose label is withheld.
_NONE = dict.fromkeys(("-", "-1", "hidden"))
_NUMBERED = {**_NONE, "0": "entailment", "1": "neutral", "2": "contradiction"}
_LETTERED = {**_NUMBERED, "e": "entailment", "c": "contradiction", "h": None}
NOT_SUPPORTED = "NOT SUPPORTED"
"""The label of a set that does not tell REFUTES from NOT ENOUGH INFO."""
_TWO_WAY = {"1": "supports", "0": NOT_SUPPORTED}
_PAIR_IDS = ("pairid", "pair_id", "uid")
_LAYOUTS = (
    # VitaminC
    Layout(("claim", "evidence", "page", "unique_id"), title="page", ids=("unique_id",)),
    Layout(("claim", "evidence", "page", "case_id"), title="page"),
    Layout(("claim", "evidence")),
    # Symmetric FEVER
    Layout(("claim", "evidence_sentence"), evidence="evidence_sentence"),
    # LLM-AggreFact
    Layout(("claim", "doc", "dataset"), evidence="doc", labels=_TWO_WAY),
    Layout(("claim", "doc", "label"), evidence="doc", labels=_TWO_WAY),
    Layout(("claim",)),
    # SNLI and MNLI, as on data set hubs and as first published
    Layout(("premise", "hypothesis"), "hypothesis", "premise", ids=_PAIR_IDS, labels=_LETTERED),
    Layout(("sentence1", "sentence2"), "sentence2", "sentence1", ids=_PAIR_IDS, labels=_NONE),
    # ANLI as first published
    Layout(("context", "hypothesis"), "hypothesis", "context", ids=_PAIR_IDS, labels=_LETTERED),
    # SICK
    Layout(("sentence_a", "sentence_b"), "sentence_b", "sentence_a", ids=_PAIR_IDS, labels=_NUMBERED),
)
_LABELS = ("label", "gold_label", "entailment_label", "entailment_judgment")
_NUMBERED_EVIDENCE = re.compile(r"evidence[ _./-]?\d+")


def layout_of(names: Collection[str]) -> Layout | None:
    """The layout of a row with these fields, whose names are in lower case."""
    return next((layout for layout in _LAYOUTS if all(mark in names for mark in layout.marks)), None)


def evidence_fields(names: Collection[str]) -> list[str]:
    """Those of a row's fields that are read as evidence: its layout's own, then any like `evidence 2`."""
    layout = layout_of(names)
    own = [layout.evidence] if layout and layout.evidence in names else []
    return [*own, *filter(_NUMBERED_EVIDENCE.fullmatch, names)]


def given_id(fields: Mapping[str, Any]) -> Any:
    layout = layout_of(fields)
    names = ("id", *(layout.ids if layout else ()))
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)


def given_label(fields: Mapping[str, Any], layout: Layout) -> Any:
    label = next((fields[name] for name in _LABELS if name in fields), None)
    spelled = str(label).strip()
    # pandas writes 2 as 2.0 in a column that has a gap.
    return layout.labels.get(re.sub(r"(?<=\d)[.,]0+$", "", spelled), label) if spelled else None


def given_evidence(fields: Mapping[str, Any], layout: Layout) -> Any:
    """The evidence, under its title if the layout has one, and with any columns like `evidence 2`."""
    evidence = fields.get(layout.evidence)
    if layout.title and isinstance(evidence, str) and fields[layout.title]:
        evidence = {"title": fields[layout.title], "text": evidence}
    numbered = [
        value
        for name, value in fields.items()
        if _NUMBERED_EVIDENCE.fullmatch(name) and value is not None and not isinstance(value, Number)
    ]
    more = [value for value in numbered if not isinstance(value, str) or value.strip()]
    if not more and not isinstance(evidence, list):
        return evidence
    given = more if isinstance(evidence, str) and not evidence else [evidence, *more]
    # A gap in a list is a missing value, as pandas pads with, and no passage.
    return [item for value in given for item in _items(value) if item is not None]


def _items(value: Any) -> Iterable[Any]:
    single = isinstance(value, str | bytes | Mapping | Passage) or not isinstance(value, Iterable)
    return [value] if single else value
