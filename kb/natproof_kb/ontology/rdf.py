"""Reads OWL and SKOS, as RDF/XML or Turtle, with pyoxigraph. Imports are not followed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from natproof_kb.ontology.statements import Says, Statement

_PREFIXES = {
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf:",
    "http://www.w3.org/2000/01/rdf-schema#": "rdfs:",
    "http://www.w3.org/2002/07/owl#": "owl:",
    "http://www.w3.org/2004/02/skos/core#": "skos:",
    "http://www.w3.org/2008/05/skos-xl#": "skosxl:",
    "http://purl.org/iso25964/skos-thes#": "thes:",
    "http://www.geneontology.org/formats/oboInOwl#": "oboInOwl:",
}
_OBO_ID = re.compile(r"http://purl\.obolibrary\.org/obo/([A-Za-z]+)_(\w+)")
_MULTIPLYING_ENTITY = re.compile(rb"<!ENTITY[^<&]*&[^<&]*&")
_RDF_END = re.compile(rb"</(\w+:)?RDF\s*>")
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_NAMES = {
    "rdfs:label": Says.LABEL,
    "skos:prefLabel": Says.LABEL,
    "skos:altLabel": Says.SYNONYM,
    "oboInOwl:hasExactSynonym": Says.SYNONYM,
}
_REIFIED_NAMES = {"skosxl:prefLabel": Says.LABEL, "skosxl:altLabel": Says.SYNONYM}
_LINKS = {
    "rdfs:subClassOf": Says.IS_A,
    "skos:broader": Says.IS_A,
    "thes:broaderGeneric": Says.IS_A,
    "thes:broaderInstantial": Says.IS_A,
    "thes:broaderPartitive": Says.PART_OF,
    "owl:equivalentClass": Says.SAME_AS,
    "owl:sameAs": Says.SAME_AS,
    "skos:exactMatch": Says.SAME_AS,
    "owl:disjointWith": Says.DISJOINT,
}
_CONVERSES = {name.replace("broader", "narrower"): says for name, says in _LINKS.items() if "broader" in name}
_CLASSES = {"owl:Class", "rdfs:Class", "skos:Concept"}

Node = dict[str, list[str]]


def statements(data: bytes, *, xml: bool) -> Iterator[Statement]:
    """Raises `SyntaxError` where the file is not RDF."""
    if xml and _MULTIPLYING_ENTITY.search(data):
        raise SyntaxError("an entity is made of several others, which could fill the memory; write it out")
    # pyoxigraph accepts XML that stops between two elements.
    if xml and not _RDF_END.search(data[-100_000:]):
        raise SyntaxError("it is cut off, or is another kind of XML: it has no </rdf:RDF>")
    nodes: defaultdict[str, Node] = defaultdict(lambda: defaultdict(list))
    form = RdfFormat.RDF_XML if xml else RdfFormat.TURTLE
    for quad in parse(data, form, base_iri="file:///ontology", lenient=True, rename_blank_nodes=True):
        if (subject := _text(quad.subject)) and (value := _text(quad.object)):
            nodes[subject][_short(quad.predicate.value)].append(value)
    return _Graph(dict(nodes)).statements()


def _text(term: object) -> str | None:
    """A blank node starts with "_:". Text in another language is left out."""
    match term:
        case NamedNode():
            return _short(term.value)
        case BlankNode():
            return str(term)
        case Literal() if (term.language or "en").lower().partition("-")[0] == "en":
            return term.value
    return None


def _short(iri: str) -> str:
    """An OBO Foundry term gets the id that it has in OBO files, so that files of both kinds join."""
    if found := _OBO_ID.fullmatch(iri):
        return f"{found[1]}:{found[2]}"
    namespace, mark, name = iri.rpartition("#")
    return _PREFIXES[namespace + mark] + name if namespace + mark in _PREFIXES else iri


def _local_name(iri: str) -> str:
    return _WORD_BREAK.sub(" ", unquote(re.split("[#/]", iri)[-1]))


class _Graph:
    def __init__(self, nodes: dict[str, Node]) -> None:
        self._nodes = nodes
        properties = {name for node in nodes.values() for name in [*node, *node.get("owl:onProperty", ())]}
        self._part_of = {"BFO:0000050", *filter(self._is_called_part_of, properties)}

    def statements(self) -> Iterator[Statement]:
        for name, node in self._nodes.items():
            yield from self._axioms(name)
            kinds = node.get("rdf:type", ())
            if not name.startswith("_:") and not any(k.endswith(("Property", ":Ontology")) for k in kinds):
                yield from self._names(name)
                yield from (each for each in self._links(name) if not each.value.startswith(("_:", "owl:")))

    def _values(self, name: str, *properties: str) -> list[str]:
        node = self._nodes.get(name, {})
        return [value for each in properties for value in node.get(each, ())]

    def _members(self, name: str, *properties: str) -> list[str]:
        """The items of the RDF lists that are the values of the properties."""
        cells = self._values(name, *properties)
        seen = set(cells)
        for cell in cells:
            rest = set(self._values(cell, "rdf:rest")) - seen
            seen |= rest
            cells += rest
        return [item for cell in cells for item in self._values(cell, "rdf:first")]

    def _is_called_part_of(self, name: str) -> bool:
        called = (_local_name(name), *self._values(name, "rdfs:label"))
        return any(each.lower().replace("_", " ") in ("part of", "is part of") for each in called)

    def _names(self, name: str) -> Iterator[Statement]:
        names = [(says, text) for prop, says in _NAMES.items() for text in self._values(name, prop)]
        for prop, says in _REIFIED_NAMES.items():
            for label in self._values(name, prop):
                names += ((says, text) for text in self._values(label, "skosxl:literalForm"))
        if not any(says is Says.LABEL for says, _ in names) and "/" in name:
            names.append((Says.LABEL, _local_name(name)))
        yield from (Statement(name, says, text) for says, text in names)
        marks = self._values(name, "owl:deprecated", "rdf:type", "rdfs:subClassOf")
        if not {"true", "1", "owl:DeprecatedClass", "oboInOwl:ObsoleteClass"}.isdisjoint(marks):
            yield Statement(name, Says.OBSOLETE)

    def _links(self, name: str) -> Iterator[Statement]:
        for prop, values in self._nodes[name].items():
            if says := Says.PART_OF if prop in self._part_of else _LINKS.get(prop):
                yield from (Statement(name, says, value) for value in values)
            elif prop in _CONVERSES:
                yield from (Statement(value, _CONVERSES[prop], name) for value in values)
        kinds = self._values(name, "rdf:type")
        # What a class is an instance of, such as "species", is not true of its members.
        if _CLASSES.isdisjoint(kinds) and not self._values(name, "rdfs:subClassOf", "skos:broader"):
            yield from (Statement(name, Says.IS_A, kind) for kind in kinds if kind in self._nodes)
        descriptions = self._values(name, "rdfs:subClassOf", "owl:equivalentClass", "rdf:type")
        for each in [name, *(each for each in descriptions if each.startswith("_:"))]:
            parts = self._members(each, "owl:intersectionOf")
            yield from (Statement(name, Says.IS_A, part) for part in parts)
            for part in (each, *parts):
                if not self._part_of.isdisjoint(self._values(part, "owl:onProperty")):
                    wholes = self._values(part, "owl:someValuesFrom", "owl:hasValue")
                    yield from (Statement(name, Says.PART_OF, whole) for whole in wholes)
        yield from (Statement(kind, Says.IS_A, name) for kind in self._members(name, "owl:disjointUnionOf"))

    def _axioms(self, name: str) -> Iterator[Statement]:
        """Those that are about several concepts at once, or about another statement."""
        apart = self._members(name, "owl:disjointUnionOf")
        if "owl:AllDisjointClasses" in self._values(name, "rdf:type"):
            apart = self._members(name, "owl:members")
        named = [each for each in apart if not each.startswith("_:")]
        yield from (Statement(one, Says.DISJOINT, other) for one, other in combinations(named, 2))
        if any("obsolete" in kind for kind in self._values(name, "oboInOwl:hasSynonymType")):
            for concept in self._values(name, "owl:annotatedSource"):
                texts = self._values(name, "owl:annotatedTarget")
                yield from (Statement(concept, Says.DISCARDED_SYNONYM, text) for text in texts)
