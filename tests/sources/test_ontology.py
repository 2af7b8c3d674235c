"""One small ontology in each published format, and a store of it."""

import gzip
import socket

import pyoxigraph
import pytest

from natproof import InputError
from natproof_plugins.sources.ontology import Ontology

OBO = """format-version: 1.2
import: http://127.0.0.1:PORT/other.obo

[Term]
id: X:1
name: cellular_component
disjoint_from: X:2

[Term]
id: X:2
name: biological process

[Term]
id: X:3
name: organelle
is_a: X:1 ! cellular_component

[Term]
id: X:4
name: nucleus
synonym: "cell nucleus" EXACT []
synonym: "core" RELATED []
synonym: "kernel" EXACT obsolete_synonym []
is_a: X:3

[Term]
id: X:5
name: nucleoplasm
is_a: X:1
relationship: part_of X:4
relationship: part_of X:2 {gci_filler="NCBITaxon:9606", gci_relation="part_of"}

[Term]
id: X:6
name: microtubule organizing center
synonym: "MTOC" EXACT []
intersection_of: X:3
intersection_of: part_of X:1

[Term]
id: X:7
name: plastid
is_a: X:3
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
OWL = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix in: <http://www.geneontology.org/formats/oboInOwl#> .
obo:x.owl a owl:Ontology ; owl:imports <http://127.0.0.1:PORT/other.owl> .
obo:X_1 a owl:Class ; rdfs:label "cellular_component" ; rdfs:subClassOf owl:Thing .
obo:X_2 a owl:Class ; rdfs:label "biological process"@en-GB .
[] a owl:AllDisjointClasses ; owl:members (obo:X_1 obo:X_2) .
obo:X_3 a owl:Class ; rdfs:label "organelle" ; rdfs:subClassOf obo:X_1 .
obo:X_4 a owl:Class ; rdfs:label "nucleus"@en, "core"@fr ; rdfs:subClassOf obo:X_3 ;
    in:hasExactSynonym "cell nucleus", "kernel" ; in:hasRelatedSynonym "core" .
[] a owl:Axiom ; owl:annotatedSource obo:X_4 ; owl:annotatedTarget "kernel" ;
    in:hasSynonymType <http://purl.obolibrary.org/obo/hp#obsolete_synonym> .
obo:X_5 a owl:Class ; rdfs:label "nucleoplasm" ; rdfs:subClassOf obo:X_1,
    [ a owl:Restriction ; owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom obo:X_4 ],
    [ a owl:Restriction ; owl:onProperty obo:BFO_0000050 ; owl:allValuesFrom obo:X_2 ] .
obo:X_6 a owl:Class ; rdfs:label "microtubule organizing center" ; in:hasExactSynonym "MTOC" ;
    owl:equivalentClass [ owl:intersectionOf (
        obo:X_3 [ owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom obo:X_1 ] ) ] .
obo:X_7 a owl:Class ; rdfs:label "plastid" ; rdfs:subClassOf obo:X_3 ; owl:deprecated true .
"""
SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix thes: <http://purl.org/iso25964/skos-thes#> .
@prefix : <http://example.org/> .
:1 a skos:Concept ; skos:prefLabel "Dogs"@en, "Chiens"@fr ; skos:narrower :2 ; skos:related :3 .
:2 a skos:Concept ; skos:prefLabel "Poodles"@en ; skos:altLabel "Caniches"@en, "PD" .
:3 a skos:Concept ; skos:prefLabel "Kennels"@en ; skos:altLabel "PD" .
:4 a skos:Concept ; skos:prefLabel "Runs"@en ; skos:broader :3 ; thes:broaderPartitive :3 .
"""


def saved(folder, data, name="terms"):
    (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder / name


def as_xml(turtle):
    quads = pyoxigraph.parse(turtle, pyoxigraph.RdfFormat.TURTLE)
    return pyoxigraph.serialize(quads, format=pyoxigraph.RdfFormat.RDF_XML)


def said(source, claim, evidence):
    relation = source.relate(claim, evidence)
    return relation and relation.op + " in" * relation.places_only


@pytest.fixture(scope="module", params=["obo", "windows", "gzip", "turtle", "xml", "store"])
def cells(request, tmp_path_factory):
    """Its import names a port that listens here, and that must hear nothing."""
    folder = tmp_path_factory.mktemp("ontology")
    with socket.create_server(("127.0.0.1", 0)) as server:
        obo, owl = (text.replace("PORT", str(server.getsockname()[1])) for text in (OBO, OWL))
        forms = {
            "windows": "\ufeff" + obo.rstrip().replace("\n", "\r\n"),
            "gzip": gzip.compress(obo.encode()),
            "turtle": owl,
            "xml": as_xml(owl),
        }
        path = saved(folder, forms.get(request.param, obo))
        if request.param == "store":
            about = Ontology.build([path], path := folder / "store", progress=lambda *_: None)
            assert (about["terms"], about["skipped"]) == (6, {"obsolete terms": 1})
            assert Ontology.info(path) == about
        source = Ontology(path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    return source


def test_each_format_gives_the_same_answers(cells):
    expected = {
        ("nucleus", "the cell nuclei"): "=",
        ("cellular components", "Nucleus"): "<",
        ("nucleus", "an organelle"): ">",
        ("biological process", "nucleus"): "|",
        ("organelle", "the MTOCs"): "<",
        ("nucleus", "nucleoplasm"): "< in",
        ("organelle", "nucleoplasm"): "< in",
        ("in the nucleus", "in the nucleoplasm"): "< in",
        ("in the nucleus", "the nucleoplasm"): None,
        ("nucleoplasm", "nucleus"): "> in",
        ("biological process", "nucleoplasm"): "|",
        ("nucleus", "MTOC"): None,
        ("organelle", "mtoc"): None,
        ("nucleus", "core"): None,
        ("nucleus", "kernel"): None,
        ("organelle", "plastid"): None,
        ("organelle", "\ud800"): None,
    }
    assert {pair: said(cells, *pair) for pair in expected} == expected
    assert cells.knows("microtubule-organizing centers") and not cells.knows("microtubule")
    assert cells.relate("organelle", "nucleus").reason.endswith(
        ": nucleus (X:4) is a kind of organelle (X:3)"
    )


@pytest.mark.parametrize("text", [SKOS, as_xml(SKOS)])
def test_a_thesaurus(tmp_path, text):
    expected = {
        ("a dog", "a caniche"): "<",
        ("kennel", "run"): "< in",
        ("dog", "kennel"): None,
        ("chien", "poodle"): None,
        ("dog", "PD"): None,
    }
    source = Ontology(saved(tmp_path, text))
    assert {pair: said(source, *pair) for pair in expected} == expected


def test_classes_without_labels_are_known_by_their_names(tmp_path):
    text = """@prefix : <http://example.org/wine#> . @prefix s: <http://www.w3.org/2000/01/rdf-schema#> .
    :Merlot a :Grape ; s:subClassOf :RedWine . :RedWine s:subClassOf :Wine . :Wine a s:Class .
    :Grape a s:Class . :Petrus a :Merlot ."""
    source = Ontology(saved(tmp_path, text))
    assert (said(source, "red wine", "Petrus"), said(source, "grape", "Petrus")) == ("<", None)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("poodle,is a,dog\n", "line 1: it is not an ontology"),
        (OBO.replace("is_a: X:3\n", "is a X:3\n", 1), "line 24: .* read as OBO"),
        (OWL.replace("PORT", "1")[:-30], "read as Turtle"),
        (as_xml(SKOS).replace(b"</prefLabel>", b"", 1), "read as RDF/XML"),
        (as_xml(SKOS).removesuffix(b"</rdf:RDF>"), "cut off"),
        ('<!DOCTYPE r [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><r/>', "entity"),
        (gzip.compress(OBO.encode())[:-40], "cut off"),
        ('<?xml version="1.0"?>\n<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "save it as RDF/XML"),
        ("format-version: 1.2\n", "no English terms"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        Ontology(saved(tmp_path, data))
