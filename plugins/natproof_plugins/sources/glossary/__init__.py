"""The `glossary` source: a user's own table of term, relation, term."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from natproof import InputError, Relation
from natproof_plugins.sources.chains import as_places, listed
from natproof_plugins.sources.glossary.facts import MAX_TERM_CHARS, Fact, read_facts, report
from natproof_plugins.sources.glossary.graph import Graph
from natproof_plugins.sources.glossary.terms import Terms


class Glossary:
    """A CSV or TSV file of term, relation, term."""

    def __init__(self, location: str | Path) -> None:
        facts = read_facts(str(location))
        terms = Terms(facts)
        graph = Graph(facts, terms.of)
        while (conflicts := graph.conflicts()) and terms.separate(_distinguishing(conflicts)):
            graph = Graph(facts, terms.of)
        # Its answers are certain and overrule every other source, so no row of a conflict is believed.
        if conflicts:
            doubted = {row for rows in conflicts for row in rows}
            faults = [listed(sorted(set(rows))) for rows in conflicts]
            heading = f"{location} has rows that contradict each other"
            if len(doubted) == len(facts):
                raise InputError(report(f"{heading}; change or remove one of each set", faults))
            logging.getLogger("natproof").warning("%s", report(f"{heading}, and they are left out", faults))
            graph = Graph([row for row in facts if row not in doubted], terms.of)
        self._name = Path(location).name
        self._term = lru_cache(maxsize=8192)(terms.find)
        self._chains = graph.chains

    def knows(self, phrase: str) -> bool:
        return len(phrase) <= 2 * MAX_TERM_CHARS and self._term(phrase) is not None

    def relate(self, claim: str, evidence: str) -> Relation | None:
        if max(len(claim), len(evidence)) > 2 * MAX_TERM_CHARS:
            return None
        wanted, given = self._term(claim), self._term(evidence)
        if not (wanted and given):
            return as_places(self, claim, evidence)
        return self._chains.relation(wanted, given, self._name)


def _distinguishing(conflicts: Sequence[Sequence[Fact]]) -> Iterator[Fact]:
    """The rows that may give a plural a meaning of its own, and so conflict only if it is read as a singular.

    One row may do so, as "glasses excludes glass" does. So may a synonym: "impacted teeth" is the same as
    "multiple impacted teeth", which is a kind of "impacted tooth".
    """
    for rows in conflicts:
        kinds = {row.kind for row in rows}
        if len(rows) == 1 or ("=" in kinds and kinds <= set("=<>")):
            yield from rows
