"""One row of a claims file, whatever the file's format."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal
from typing import Any, get_args
from uuid import UUID

from natproof.api import limits
from natproof.api.analysis import Scope
from natproof.api.errors import InputError
from natproof.inputs.layouts import given_evidence, given_id, given_label, layout_of
from natproof.logic.automaton import Verdict
from natproof.logic.proof import Anchor, Origin, Passage, PlaceUnit

_LABELS = {
    Verdict.SUPPORTS: "supports supported support entailment entails entailed true yes s",
    Verdict.REFUTES: "refutes refuted refute contradiction contradicts contradicted false no r",
    Verdict.NOT_ENOUGH_INFO: "notenoughinfo notenoughinformation nei neutral unknown n",
}
_SPELLINGS = {spelling: verdict for verdict, spellings in _LABELS.items() for spelling in spellings.split()}
_TEXT_FIELDS = ("text", "page_content")
_SURROGATE = re.compile("[\ud800-\udfff]")

GoldSets = tuple[frozenset[tuple[str, int]], ...]
NEEDS_INDEX = (
    "its evidence is FEVER's sentence ids, not text: build an index of the wiki-pages with "
    "`natproof index`, and pass it as --index"
)


def read_label(label: object) -> Verdict | None:
    """The verdict that a label means, as people spell them; `None` if it is none of them."""
    return _SPELLINGS.get(re.sub(r"[\s_-]", "", str(label)).lower())


@dataclass(frozen=True, slots=True)
class Row:
    """A claim with its evidence. `fields` has every field of the row, under its name in lower case.

    `label` is a `Verdict` if it spells one, and otherwise stays as it was given. `gold_sets` is set only
    for FEVER's own claim files, whose evidence has no text: each set holds (page id, sentence number) pairs
    that together decide the claim. Such a row needs an index. A sentence of a longer text has its `scope`.
    """

    id: Any
    claim: str
    evidence: tuple[Passage, ...] = ()
    label: Any = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    gold_sets: GoldSets | None = None
    question: str | None = None
    scope: tuple[Scope, ...] = ()

    @classmethod
    def read(cls, record: object, number: int) -> Row:
        """Check a record. `number` counts rows from 1, and is the id of a row that has none."""
        if not isinstance(record, Mapping):
            raise InputError(f"a row must be an object with a claim, not {type(record).__name__}")
        fields = by_lower_name(record)
        layout = layout_of(fields)
        if layout is None or fields[layout.claim] is None:
            raise InputError(f"the row has no claim; its fields are: {', '.join(fields) or 'none':.300}")
        claim = read_text_field(fields[layout.claim], "the claim", limits.MAX_CLAIM_CHARS)
        if not claim.strip():
            raise InputError("the claim is empty")
        label, given = given_label(fields, layout), given_evidence(fields, layout)
        gold_sets = _gold_sets(given)
        evidence = read_evidence(given) if gold_sets is None else ()
        known = given_id(fields)
        # A "question" that is not text is a field of the user's own, such as a question's number.
        question = read_question(fields["question"]) if isinstance(fields.get("question"), str) else None
        label = read_label(label) or label
        return cls(number if known is None else known, claim, evidence, label, fields, gold_sets, question)


def row_id(record: object, number: int) -> Any:
    known = given_id(by_lower_name(record)) if isinstance(record, Mapping) else None
    return number if known is None else known


def _gold_sets(evidence: object) -> GoldSets | None:
    """FEVER's `[[[annotation, evidence id, page, sentence], …], …]`. Its page is null if there is none."""
    if not isinstance(evidence, list) or not evidence:
        return None
    sets = []
    for group in evidence:
        match group:
            case [[_, _, None, None], *_]:
                pass
            case [_, *_] if all(map(_is_sentence_id, group)):
                sets.append(frozenset((page, sentence) for _, _, page, sentence in group))
            case _:
                return None
    return tuple(dict.fromkeys(sets))


def _is_sentence_id(item: object) -> bool:
    return isinstance(item, list) and len(item) == 4 and isinstance(item[2], str) and type(item[3]) is int


def read_evidence(evidence: object) -> tuple[Passage, ...]:
    """One passage, or any iterable of them.

    A passage is text, a mapping or an object with `text` or `page_content`, a data frame, or JSON data.
    """
    if evidence is None:
        return ()
    if isinstance(evidence, str | Mapping) or _has_text(evidence) or _is_frame(evidence):
        evidence = [evidence]
    if not isinstance(evidence, Iterable) or isinstance(evidence, bytes | bytearray):
        raise InputError(f"the evidence must be text or a list of passages, not {type(evidence).__name__}")
    if isinstance(evidence, Sized) and (count := len(evidence)) > limits.MAX_PASSAGES:
        raise InputError(f"the evidence has {count:,} passages; the limit is {limits.MAX_PASSAGES:,}")
    passages, size = list[Passage](), 0
    # A folder is read as a list of passages, which may stand among others.
    for item in (each for given in evidence for each in (given if _is_folder(given) else [given])):
        passages.append(passage := _passage(item, f"evidence passage {len(passages) + 1}"))
        size += len(passage.text) + len(passage.title or "")
        if len(passages) > limits.MAX_PASSAGES:
            raise InputError(f"the evidence has more passages than the limit of {limits.MAX_PASSAGES:,}")
        if size > limits.MAX_EVIDENCE_CHARS:
            raise InputError(
                f"the evidence has {size:,} characters; the limit is {limits.MAX_EVIDENCE_CHARS:,}"
            )
    return tuple(passages)


def _is_folder(item: object) -> bool:
    return isinstance(item, list) and bool(item) and all(isinstance(each, Passage) for each in item)


def _is_frame(item: object) -> bool:
    return hasattr(item, "columns") and hasattr(item, "to_csv")


def _has_text(item: object) -> bool:
    return any(isinstance(getattr(item, name, None), str) for name in _TEXT_FIELDS)


def _passage(item: Any, where: str) -> Passage:
    fields = _passage_fields(item, where)
    text = next(fields[name] for name in _TEXT_FIELDS if name in fields)
    title, links = fields.get("title"), fields.get("links") or ()
    if title is not None:
        title = read_text_field(title, f"the title of {where}", limits.MAX_TITLE_CHARS)
    pairs = isinstance(links, list | tuple) and all(
        isinstance(x, list | tuple) and len(x) == 2 for x in links
    )
    if not pairs:
        raise InputError(f'the "links" of {where} must be a list of [anchor text, title] pairs')
    linked = tuple((str(anchor), str(target)) for anchor, target in links)
    text = read_text_field(text, where, limits.MAX_EVIDENCE_CHARS)
    origin, in_folder = _origin(fields.get("origin")), fields.get("in_folder") is True
    return Passage(text, title, linked, origin, _anchors(fields.get("anchors")), in_folder)


def _passage_fields(item: Any, where: str) -> Mapping[str, Any]:
    if isinstance(item, Passage):
        return {name: getattr(item, name) for name in Passage.__match_args__}
    if isinstance(item, Mapping):
        fields = by_lower_name(item)
        if fields.keys() <= {"title", "links", "origin"}:
            raise InputError(f'{where} has no "text"; write {{"title": ..., "text": ...}}')
        return {"text": _as_json(item, where)} if fields.keys().isdisjoint(_TEXT_FIELDS) else fields
    if _is_frame(item):
        return {"text": item.to_csv(index=any(item.index.names) or item.index.dtype.kind not in "iu")}
    if _has_text(item):
        return {name: text for name in _TEXT_FIELDS if isinstance(text := getattr(item, name, None), str)}
    return {"text": _as_json(item, where) if isinstance(item, list | tuple) else item}


def _as_json(data: object, where: str) -> str:
    try:
        return json.dumps(data, ensure_ascii=False, indent=2, default=_json_value)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{where} cannot be written as JSON: {error}") from None


def _json_value(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
        return value.tolist()
    if isinstance(value, date | time | Decimal | UUID):
        return str(value)
    raise TypeError(f"it holds a {type(value).__name__}")


def _origin(value: object) -> Origin | None:
    """Any other shape is a field of the user's own that happens to have this name."""
    match value:
        case Origin():
            return value
        case {
            "document": str(document),
            "sentence": int() | None as sentence,
            "start": int() | None as start,
        }:
            return Origin(document, sentence, start)
    return None


def _anchors(value: object) -> tuple[Anchor, ...]:
    """As with the origin, any other shape is the user's own."""
    anchors = []
    for item in value if isinstance(value, list | tuple) else ():
        match item:
            case [int(start), unit, int(number), str(part)] if unit in get_args(PlaceUnit):
                anchors.append(Anchor(start, unit, number, part))
            case _:
                return ()
    return tuple(sorted(anchors))


def read_question(question: object) -> str | None:
    """A blank question is none."""
    text = "" if question is None else read_text_field(question, "the question", limits.MAX_TEXT_CHARS)
    return text if text.strip() else None


def read_text_field(value: object, what: str, limit: int) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be text, not {type(value).__name__}")
    if len(value) > limit:
        raise InputError(f"{what} has {len(value):,} characters; the limit is {limit:,}")
    if broken := _SURROGATE.search(value):
        raise InputError(f"{what} is not valid Unicode at character {broken.start() + 1}; save it as UTF-8")
    return value


def by_lower_name(record: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(name).strip().lower(): value for name, value in record.items()}
