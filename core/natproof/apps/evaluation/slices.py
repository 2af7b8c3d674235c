"""Groups rows by a field, or by the negation in them."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from natproof.api.analysis import Analyzer, Sentence, extras_of, sentences_of
from natproof.api.errors import InputError, blame
from natproof.apps.evaluation.claims import Claims
from natproof.apps.evaluation.outcomes import Outcome, verdict_of
from natproof.evidence.index import EvidenceIndex
from natproof.evidence.ranking import rank
from natproof.inputs.rows import Row
from natproof.logic.proof import Passage

Slices = dict[str, list[int]]
"""For each value, the places of the rows that have it."""

NEGATION = "negation"
MISSING = "(none)"

_KINDS = ("syntactic", "affixal", "lexical")
_IMPORTANCE_FIELD = re.compile(r"(?:is[ _-]?)?important|importance")
_IMPORTANCE = dict.fromkeys(["yes", "y", "true", "1", "1.0", "important"], True)
_IMPORTANCE |= dict.fromkeys(["no", "n", "false", "0", "0.0", "unimportant"], False)


def by_field(claims: Claims, name: str) -> Slices:
    """A row whose field is a list is in the slice of each item. `file` is the file that a row came from."""
    key = name.strip().lower()
    if key == "label":
        return _group(row.label for row in claims.rows)
    if any(key in row.fields for row in claims.rows):
        return _group(row.fields.get(key) for row in claims.rows)
    if key == "file":
        return _group(claims.files)
    known = dict.fromkeys([*(field for row in claims.rows for field in row.fields), "file", NEGATION])
    raise InputError(f"no row has the field {name!r}; --by takes: {', '.join(known):.500}")


def _group(values: Iterable[Any]) -> Slices:
    slices: Slices = defaultdict(list)
    for at, value in enumerate(values):
        for name in {_name(item) for item in (value if isinstance(value, list) and value else [value])}:
            slices[name].append(at)
    return dict(sorted(slices.items(), key=lambda item: _natural(item[0])))


def _name(value: object) -> str:
    if value in (None, "", []):
        return MISSING
    return str(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _natural(name: str) -> tuple[bool, str, str]:
    """2 comes before 10."""
    return name == MISSING, re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name


class Negation:
    """The cues in each row's claim, and in the sentences of its evidence that bear on the claim.

    `affirmed` has a copy of a row for each cue, with that one taken out, unless the file says whether the
    row's negation is important. It is empty if the analyser cannot take a cue out.
    """

    def __init__(self, rows: Sequence[Row], analyzer: Analyzer) -> None:
        self._kinds: list[set[str]] = []
        self.labels = {at: said for at, row in enumerate(rows) if (said := _importance(row)) is not None}
        self.affirmed: list[tuple[int, Row]] = []
        affirm = extras_of(analyzer).affirm
        try:
            for at, row in enumerate(rows):
                cues = [(sentence, cue) for sentence in _sentences(row, analyzer) for cue in sentence.cues]
                self._kinds.append({cue.kind for _, cue in cues})
                if at not in self.labels:
                    copies = (
                        _rewritten(row, s, text) for s, cue in cues if (text := affirm(s, cue)) is not None
                    )
                    self.affirmed += ((at, copy) for copy in copies if copy.claim.strip())
        except Exception as error:
            raise blame(f"finding the negation in row {row.id!r}", error) from error

    def judged(self, before: Sequence[Outcome | None], after: Sequence[Outcome]) -> dict[int, bool]:
        """A row's negation is important if taking out any one cue changes the verdict."""
        important: dict[int, bool] = {}
        for (at, _), outcome in zip(self.affirmed, after, strict=True):
            if (original := before[at]) and verdict_of(original) and verdict_of(outcome):
                important[at] = important.get(at, False) or verdict_of(original) != verdict_of(outcome)
        return important

    def slices(self, judged: Mapping[int, bool]) -> Slices:
        important = {**judged, **self.labels}
        negated = [bool(kinds) or self.labels.get(at, False) for at, kinds in enumerate(self._kinds)]
        places = range(len(negated))
        return {
            "none": [at for at in places if not negated[at]],
            "any": [at for at in places if negated[at]],
            "important": [at for at in places if negated[at] and important.get(at) is True],
            "unimportant": [at for at in places if negated[at] and important.get(at) is False],
            **{kind: [at for at in places if kind in self._kinds[at]] for kind in _KINDS},
        }


def _importance(row: Row) -> bool | None:
    said = next((value for name, value in row.fields.items() if _IMPORTANCE_FIELD.fullmatch(name)), None)
    return _IMPORTANCE.get(str(said).strip().lower())


def _sentences(row: Row, analyzer: Analyzer) -> Iterator[Sentence]:
    claim, evidence = sentences_of(row.claim, analyzer), EvidenceIndex(row.evidence, analyzer)
    yield from claim
    yield from dict.fromkeys(bearing for sentence in claim for bearing in rank(evidence, sentence))


def _rewritten(row: Row, sentence: Sentence, text: str) -> Row:
    if sentence.passage is None:
        return replace(row, claim=row.claim[: sentence.start] + text + row.claim[sentence.end :])
    evidence: list[Passage] = list(row.evidence)
    old = evidence[sentence.passage]
    evidence[sentence.passage] = replace(
        old, text=old.text[: sentence.start] + text + old.text[sentence.end :]
    )
    return replace(row, evidence=tuple(evidence))
