"""Puts together linking, paths and siblings, over a store or an endpoint."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from natproof import InputError, NatOp, Progress, Relation
from natproof.toolkit import draft_folder
from natproof_kb.wikidata import local
from natproof_kb.wikidata.facts import MAX_USES, Facts, Graph
from natproof_kb.wikidata.paths import Paths
from natproof_plugins.models.caches import cache_folder
from natproof_plugins.sources.stored import Stored, reported
from natproof_plugins.sources.wikidata import properties as property_table
from natproof_plugins.sources.wikidata.hierarchy import Hierarchy, grammar
from natproof_plugins.sources.wikidata.linking import DOUBTFUL, Link, Linker
from natproof_plugins.sources.wikidata.siblings import Siblings
from natproof_plugins.sources.wikidata.vocabulary import INSIDE

MAX_EDGES = 10
_MAX_SECONDS = 86_400


class Wikidata(Stored):
    """`location` is a store or the URL of a SPARQL endpoint. The last four settings are for an endpoint."""

    FORMAT = local.FORMAT

    def __init__(
        self,
        location: str | Path,
        *,
        paths: str = "sound",
        max_edges: int = 3,
        hub: int = 500,
        properties: str | Path | None = None,
        contact: str = "",
        timeout: float = 65,
        max_wait: float = 120,
        cache: str | Path | None = None,
    ) -> None:
        if paths not in ("sound", "paper"):
            raise InputError(f"wikidata.paths must be sound or paper, not {paths!r}")
        _require_range("max_edges", max_edges, 1, MAX_EDGES)
        _require_range("hub", hub, 0, MAX_USES)
        _require_range("timeout", timeout, 0.1, _MAX_SECONDS)
        _require_range("max_wait", max_wait, 0, _MAX_SECONDS)
        table = property_table.load(properties)
        self._remote = str(location).lower().startswith(("http://", "https://"))
        with reported():
            if self._remote:
                facts = _live(str(location), table, contact, timeout, max_wait, cache)
            else:
                facts = local.LocalFacts(location, table)
        self._graph = Graph(facts)
        self._linker = Linker(self._graph)
        self._paths = Paths(self._graph, grammar(table, paper=paths == "paper"), max_edges)
        self._hierarchy = Hierarchy(self._graph, table, self._paths)
        self._siblings = Siblings(self._graph, self._paths, hub=hub, paper=paths == "paper")

    def prepare(self, claim_phrases: Sequence[str], evidence_phrases: Sequence[str]) -> None:
        """Ask an endpoint in bulk. A store is cheaper to ask only as questions arise."""
        if not self._remote:
            return
        with reported():
            links = self._linker.links.load([*claim_phrases, *evidence_phrases])
            claimed, cited = (
                sorted({link.item for phrase in phrases if (link := links[phrase])})
                for phrases in (claim_phrases, evidence_phrases)
            )
            if claimed and cited:
                self._paths.prepare([*claimed, *cited])
                self._siblings.prepare(claimed, cited)

    def knows(self, phrase: str) -> bool:
        with reported():
            link = self._linker.links[phrase]
        return link is not None and link.confidence > DOUBTFUL and not link.frame

    def relate(self, claim: str, evidence: str) -> Relation | None:
        with reported():
            links = self._linker.links
            if not (claimed := links[claim]) or not (cited := links[evidence]):
                return None
            plain = self._relate(claimed, cited)
            if claimed.frame or cited.frame or (plain and plain.op in "=<>" and plain.confidence == 1):
                return plain
            # What happens in Norway happens in Europe, but Europe does not win when Norway does.
            placed = self._relate(claimed._replace(frame=INSIDE), cited._replace(frame=INSIDE))
        if placed and placed.op in "<>" and placed != plain:
            return replace(placed, places_only=True, otherwise=plain)
        return plain

    def _relate(self, claim: Link, evidence: Link) -> Relation | None:
        found = self._same(claim, evidence) if claim.item == evidence.item else self._apart(claim, evidence)
        if found is None:
            return None
        return replace(found, confidence=min(found.confidence, claim.confidence, evidence.confidence))

    def _same(self, claim: Link, evidence: Link) -> Relation | None:
        # One name on both sides differs only in an article or a plural, which is not Wikidata's to judge.
        if claim.frame != evidence.frame or claim.name == evidence.name:
            return None
        both = f'"{evidence.name}" and "{claim.name}" are names of {self._graph.show(claim.item)}'
        # Two loose aliases may each be near the label and far from each other.
        loose = claim.confidence < 1 and evidence.confidence < 1
        return Relation(NatOp.EQUIVALENT, both, DOUBTFUL if loose else 1.0)

    def _apart(self, claim: Link, evidence: Link) -> Relation | None:
        # "Television series" against "series" is plain from the words. A certain answer here would keep a
        # prover from matching "television" on its own, and a "year" is no rival of an "academic year".
        shorter, longer = sorted((claim.name, evidence.name), key=len)
        if longer.islower() and longer.endswith(f" {shorter}"):
            return None
        found = [
            *self._hierarchy.relations(evidence, claim),
            *(
                Relation(r.op.converse, r.reason, r.confidence)
                for r in self._hierarchy.relations(claim, evidence)
            ),
        ]
        if not found:
            return (
                self._siblings.relation(evidence.item, claim.item) if claim.frame == evidence.frame else None
            )
        # Vatican City borders Italy and may be listed as in it: being inside outranks being a neighbour.
        found = [relation for relation in found if relation.op is not NatOp.ALTERNATION] or found
        best = max(found, key=lambda relation: relation.confidence)
        # A cycle puts each above the other. That is a fault in the data, and shows nothing.
        return None if any(r.op is not best.op and r.confidence == best.confidence for r in found) else best

    @staticmethod
    def build(inputs: Sequence[Path], output: Path, *, progress: Progress) -> Mapping[str, object]:
        """Build a store from Wikidata's JSON dump or truthy N-Triples."""
        with reported(), draft_folder(output) as workspace:
            return local.build(inputs, output, progress, workspace)


def _require_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"wikidata.{name} must be from {least} to {most}, not {value}")


def _live(
    url: str, wanted: Collection[int], contact: str, timeout: float, max_wait: float, cache: str | Path | None
) -> Facts:
    # SPARQLWrapper and the HTTP stack are slow to import, and a store needs neither.
    from natproof_kb.wikidata.cache import Cache
    from natproof_kb.wikidata.endpoint import Endpoint
    from natproof_kb.wikidata.live import LiveFacts

    folder = Path(cache).expanduser() if cache else cache_folder() / "wikidata"
    endpoint = Endpoint(url, contact=contact, timeout=timeout, max_wait=max_wait)
    return LiveFacts(endpoint, Cache(folder, url), wanted)
