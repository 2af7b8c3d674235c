"""An ontology's names and links in SQLite: in a store, or in memory for a file that is read as published."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from natproof_kb.errors import StoreError
from natproof_kb.inputs import Input, Progress, inputs_for
from natproof_kb.ontology.statements import Says, Statement
from natproof_kb.store import Format, Store, building, is_store

FORMAT = Format("ontology", 1)
Keys = Callable[[str], Sequence[str]]
"""The keys under which a name is filed: its own spelling first, then those of its singular."""

_EXPECTED = "an ontology in OBO, RDF/XML or Turtle"
_OBO = re.compile(rb"^(format-version:|\[Term\])", re.MULTILINE)
_XML = re.compile(rb"\s*<(\?xml|!|[\w:]+\s)")
_OTHER_SYNTAX = re.compile(rb"^(Prefix|Ontology)(\(|: )|\A(<[?!]|[^<])*+<Ontology\s", re.MULTILINE)
_TABLES = """
CREATE TABLE labels (concept TEXT PRIMARY KEY, label TEXT) WITHOUT ROWID;
CREATE TABLE names (key TEXT, rank INTEGER, concept TEXT, capitals INTEGER,
    PRIMARY KEY (key, rank, concept, capitals)) WITHOUT ROWID;
CREATE TABLE links (concept TEXT, says TEXT, other TEXT, PRIMARY KEY (concept, says, other)) WITHOUT ROWID;
"""


def build(
    paths: Sequence[Path], output: Path, keys: Keys, progress: Progress, workspace: Path | None = None
) -> dict[str, Any]:
    inputs = inputs_for(output, paths, _EXPECTED, progress)
    with building(output, FORMAT, workspace) as store:
        store.about |= _fill(store.db, inputs, keys)
    return store.about


class Concepts:
    def __init__(self, path: str | Path, keys: Keys) -> None:
        path = Path(path).expanduser()
        self._rows: Callable[[str, Sequence[object]], list[Any]]
        if is_store(path):
            self._rows = Store(path, FORMAT).rows
        else:
            db = sqlite3.connect(":memory:", check_same_thread=False)
            _fill(db, [Input(path, _EXPECTED, lambda *_: None)], keys)
            self._rows = lambda query, values: db.execute(query, values).fetchall()

    def named(self, key: str, *, capitals: bool) -> list[str]:
        """The concepts with the best right to a name: a label before a synonym, and both before a singular.

        An abbreviation such as "AIDS" is found only if the phrase was in `capitals`.
        """
        rows = self._rows("SELECT rank, concept FROM names WHERE key=? AND capitals<=?", (key, capitals))
        return list(dict.fromkeys(concept for rank, concept in rows if rank == min(rows)[0]))

    def label(self, concept: str) -> str | None:
        return next(
            (row[0] for row in self._rows("SELECT label FROM labels WHERE concept=?", (concept,))), None
        )

    def links(self, concept: str) -> list[Statement]:
        """Sameness and disjointness are listed under both concepts."""
        rows = self._rows("SELECT says, other FROM links WHERE concept=?", (concept,))
        return [Statement(concept, Says(says), other) for says, other in rows]


def _fill(db: sqlite3.Connection, inputs: Sequence[Input], keys: Keys) -> dict[str, object]:
    read = dict.fromkeys(statement for each in inputs for statement in _statements(each))
    obsolete = {each.concept for each in read if each.says is Says.OBSOLETE}
    current = [each for each in read if each.concept not in obsolete]
    names = [each for each in current if each.says is Says.LABEL]
    labels = {each.concept: each.value for each in reversed(names)}
    names += (
        each
        for each in current
        if each.says is Says.SYNONYM and each._replace(says=Says.DISCARDED_SYNONYM) not in read
    )
    links = [
        each
        for each in current
        if each.says in (Says.IS_A, Says.SAME_AS, Says.PART_OF, Says.DISJOINT)
        and each.value not in obsolete
        # A thesaurus may give a whole both as "broader" and, more exactly, as "broader partitive".
        and not (each.says is Says.IS_A and each._replace(says=Says.PART_OF) in read)
    ]
    if not labels or (not links and len(names) == len(labels)):
        files = ", ".join(str(each.path) for each in inputs)
        raise StoreError(f"{files} has no English terms with a synonym, a parent, a whole or a disjoint term")
    both_ways = [(b, says, a) for a, says, b in links if says in (Says.SAME_AS, Says.DISJOINT)]
    db.executescript(_TABLES)
    db.executemany("INSERT INTO labels VALUES (?, ?)", labels.items())
    db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)", _filed(names, keys))
    db.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", [*links, *both_ways])
    return {
        "terms": len(labels),
        "names": len(names),
        "links": dict(db.execute("SELECT says, count(*) FROM links GROUP BY says")),
        "built from": [{"file": each.path.name} for each in inputs],
        "skipped": {"obsolete terms": len(obsolete)},
    }


def _filed(names: Sequence[Statement], keys: Keys) -> Iterator[tuple[str, int, str, bool]]:
    # Some thesauri write every term in capitals. There, capitals mark no abbreviation.
    all_capitals = sum(name.value.isupper() for name in names) > 0.9 * len(names)
    for concept, says, name in names:
        abbreviation = name.isupper() and not all_capitals
        for at, key in enumerate(keys(name)[: 1 if abbreviation else None]):
            yield key, 2 * bool(at) + (says is Says.SYNONYM), concept, abbreviation


def _statements(file: Input) -> Iterator[Statement]:
    # The parsers are imported only here, so that opening a store does not pay for them.
    from natproof_kb.ontology import obo, rdf

    data = file.whole()
    start = data[:100_000]
    if _OTHER_SYNTAX.search(start):
        raise StoreError(
            f"{file.path} is OWL/XML, functional or Manchester syntax; save it as RDF/XML or Turtle, "
            "with Protégé or `robot convert`"
        )
    xml = bool(_XML.match(start))
    form = "RDF/XML" if xml else "OBO" if _OBO.search(start) else "Turtle"
    try:
        yield from obo.statements(data) if form == "OBO" else rdf.statements(data, xml=xml)
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        raise StoreError(
            f"{file.path}{line}: it is not {_EXPECTED}; read as {form}: {error.msg:.300}"
        ) from None
