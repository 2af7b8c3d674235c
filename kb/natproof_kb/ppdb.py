"""A store of PPDB's phrase pairs, with one label and one score for each pair."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from natproof_kb.inputs import Input, Progress, inputs_for, provenance
from natproof_kb.store import Format, Store, building

FORMAT = Format("ppdb", 1)


class Label(IntEnum):
    """PPDB's labels, under its own names. Of two with the same score, the later and weaker one wins."""

    Unlabelled = 0
    Equivalence = 1
    ForwardEntailment = 2
    ReverseEntailment = 3
    Exclusion = 4
    OtherRelated = 5
    Independent = 6


class Paraphrase(NamedTuple):
    label: Label
    score: float


_LABELS = {label.name: label for label in Label if label}
_CONVERSE = {
    Label.ForwardEntailment: Label.ReverseEntailment,
    Label.ReverseEntailment: Label.ForwardEntailment,
}
_NONTERMINAL = re.compile(r"\[[^\s\]]+,\d+\]")
_ALIGNMENT = re.compile(r"[\d\s-]*")
_NUMBER = r"(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)(?!\S)"
_SCORE = re.compile(rf"PPDB2\.0Score={_NUMBER}")
_COSTS = re.compile(rf"p\((?:e\|f|f\|e|e1\|e2|e2\|e1)\)={_NUMBER}")
_UNSCORED = 3.0
_PLAIN = re.compile(r"[a-z]+(?: [a-z]+)*")
_TOKEN = re.compile(r"-[lr][rsc]b-|\w+?(?=n't\b)|n't\b|'\w+|\w+|\S")
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}

# SQLite takes the bare columns from the row that holds the maximum. Any label outranks having none.
_INDEX = """
CREATE TABLE pairs (
    first TEXT, second TEXT, label INTEGER, score REAL, PRIMARY KEY (first, second)) WITHOUT ROWID;
INSERT INTO pairs SELECT first, second, label, score FROM (
    SELECT first, second, label, score, max((label > 0) * 1e6 + score + label * 1e-8)
    FROM scratch.lines GROUP BY first, second);
"""


def key(phrase: str) -> str:
    """A phrase in lower case and split into tokens, so that "Doesn’t" finds PPDB's "does n't"."""
    if _PLAIN.fullmatch(phrase):
        return phrase
    tokens = _TOKEN.findall(unicodedata.normalize("NFC", phrase).lower().replace("’", "'"))
    return " ".join(_BRACKETS.get(token, token) for token in tokens)


def build(
    paths: Sequence[Path], output: Path, progress: Progress, workspace: Path | None = None
) -> dict[str, Any]:
    inputs = inputs_for(output, paths, "PPDB lines (LHS ||| PHRASE ||| PARAPHRASE ||| …)", progress)
    with building(output, FORMAT, workspace) as store:
        store.db.execute("CREATE TABLE scratch.lines (first, second, label, score)")
        for lines in inputs:
            store.db.executemany("INSERT INTO scratch.lines VALUES (?, ?, ?, ?)", _pairs(lines))
        progress("indexing", 0, 1)
        store.db.executescript(_INDEX)
        progress("indexing", 1, 1)
        tally = ", ".join(f"count(*) FILTER (WHERE label = {label.value})" for label in Label)
        counts = store.db.execute(f"SELECT {tally} FROM pairs").fetchone()
        labels = {label.name: count for label, count in zip(Label, counts, strict=True) if count}
        store.about |= {"pairs": sum(counts), "labels": labels, **provenance(inputs)}
    return store.about


def _pairs(lines: Input) -> Iterator[tuple[str, str, int, float]]:
    """Each pair in alphabetical order, so that the two directions of a pair meet in one row."""
    for line in lines:
        fields = line.split("|||")
        label = _label(fields)
        if label is None:
            lines.reject()
        elif _NONTERMINAL.search(fields[1] + fields[2]):
            lines.skip("rules with nonterminals")
        elif not (first := key(fields[1].strip())) or not (second := key(fields[2].strip())):
            lines.reject()
        elif first == second:
            lines.skip("phrases paired with themselves")
        elif first < second:
            yield first, second, int(label), _score(fields[3])
        else:
            yield second, first, int(_CONVERSE.get(label, label)), _score(fields[3])


def _label(fields: Sequence[str]) -> Label | None:
    if len(fields) == 6:
        return _LABELS.get(fields[5].strip())
    if len(fields) == 5 and _ALIGNMENT.fullmatch(fields[4]) and "PPDB2.0Score" not in fields[3]:
        return Label.Unlabelled
    return None


def _score(features: str) -> float:
    """The 2.0 score. Without one, the paraphrase probabilities (as -log p) are put on a similar scale."""
    if found := _SCORE.search(features):
        return float(found[1])
    costs = [float(cost) for cost in _COSTS.findall(features)]
    return 5 - math.fsum(costs) / len(costs) / 2 if costs else _UNSCORED


class Paraphrases:
    def __init__(self, path: str | Path) -> None:
        self._store = Store(path, FORMAT)

    def find(self, phrase: str, paraphrase: str) -> Paraphrase | None:
        """The entry for two keys, in whichever order PPDB lists them, labelled for this order."""
        pair = sorted((phrase, paraphrase))
        for number, score in self._store.rows(
            "SELECT label, score FROM pairs WHERE first=? AND second=?", pair
        ):
            label = Label(number)
            return Paraphrase(label if phrase < paraphrase else _CONVERSE.get(label, label), score)
        return None
