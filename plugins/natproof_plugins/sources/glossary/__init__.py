"""The `glossary` source: a user's own table of term, relation, term."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from natproof import Relation
from natproof_plugins.sources.glossary.facts import MAX_TERM_CHARS, Fact, read_facts, refusal
from natproof_plugins.sources.glossary.graph import Graph
from natproof_plugins.sources.glossary.terms import Terms

_LONGEST_CHAIN_SHOWN = 6
_MOST_CONTRADICTIONS = 100


class Glossary:
    """A CSV or TSV file of term, relation, term."""

    def __init__(self, location: str | Path) -> None:
        facts = read_facts(str(location))
        terms = Terms(facts)
        self._name = Path(location).name
        self._term = lru_cache(maxsize=8192)(terms.find)
        self._graph = Graph(facts, terms.of)
        # Its answers are certain and overrule every other source, so a doubtful glossary is not used at all.
        found = (sorted(set(rows)) for rows in islice(self._graph.contradictions(), _MOST_CONTRADICTIONS))
        if faults := list(dict.fromkeys(map(_listed, found))):
            raise refusal(
                f"{location} has rows that contradict each other; change or remove one of each set", faults
            )

    def knows(self, phrase: str) -> bool:
        return len(phrase) <= 2 * MAX_TERM_CHARS and self._term(phrase) is not None

    def relate(self, claim: str, evidence: str) -> Relation | None:
        if max(len(claim), len(evidence)) > 2 * MAX_TERM_CHARS:
            return None
        wanted, given = self._term(claim), self._term(evidence)
        if wanted is None or given is None or not (found := self._graph.relate(wanted, given)):
            return None
        op, facts = found
        return Relation(op, f"{self._name}: {_listed(facts)}" if facts else f"forms of {wanted}")


def _listed(facts: Sequence[Fact]) -> str:
    shown = [f"{fact} (line {fact.line})" for fact in facts]
    if len(shown) > _LONGEST_CHAIN_SHOWN:
        shown[_LONGEST_CHAIN_SHOWN - 2 : -1] = [f"{len(shown) - _LONGEST_CHAIN_SHOWN + 1} more rows"]
    return "; ".join(shown)
