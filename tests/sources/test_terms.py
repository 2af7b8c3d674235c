"""Finding the terms that a named source relates, and reporting its facts."""

import json

import pytest

import natproof
from natproof import Fact, Mutation, NatOp, Proof, Relation
from natproof.formats.results import check_record
from natproof.toolkit import Row
from natproof_plugins.provers.terms import related_terms

RELATIONS = {
    ("mtoc", "microtubule organizing center"): Relation(NatOp("="), "a synonym"),
    ("mtoc", "microtubule"): Relation(NatOp("|"), "no center"),
    ("polymer", "microtubule"): Relation(NatOp("<"), "a polymer"),
    ("withdraw", "phase out"): Relation(NatOp("="), "a synonym"),
    ("painkiller", "zorbafen"): Relation(NatOp("<"), "a painkiller"),
    ("norway", "oslo"): Relation(NatOp("<"), "in Norway", places_only=True),
}


class Pairs:
    def relate(self, claim, evidence):
        return RELATIONS.get((claim.lower(), evidence.lower()))


class Terms(Pairs):
    def knows(self, phrase):
        return any(phrase.lower() in pair for pair in RELATIONS)


def related(claim, evidence, source):
    engine = natproof.Engine(None, [source])
    [problem] = engine.pose(Row.read({"claim": claim, "evidence": evidence}, 1))
    pairs = related_terms(problem.claim, problem.evidence[0], problem.sources)
    return [(pair.claim.text, pair.evidence.text) for pair in pairs]


@pytest.mark.parametrize("source", [Pairs(), Terms()])
def test_the_longest_term_is_taken(source):
    found = related("Tubulin is at the MTOC.", "Tubulin is at the microtubule organizing center.", source)
    assert found == [("MTOC", "microtubule organizing center")]


def test_a_term_may_end_in_a_particle():
    assert related("They will withdraw it.", "They will phase out the drug.", Terms()) == [
        ("withdraw", "phase out")
    ]


def test_an_unknown_word_after_a_name_is_no_part_of_it():
    found = related("Ana received a painkiller.", "After the operation, nurses gave Ana zorbafen.", Pairs())
    assert found == [("painkiller", "zorbafen")]


def test_a_known_term_is_not_cut_even_where_nothing_relates_to_it():
    assert related("It binds a polymer.", "It binds a microtubule.", Terms()) == [("polymer", "microtubule")]
    assert related("It binds a polymer.", "It binds a microtubule organizing center.", Terms()) == []


@pytest.mark.parametrize(
    ("sentence", "is_place"),
    [
        ("Ada was born in {}.", True),
        ("Ada comes from {}.", True),
        ("Ada lived in Rome and {}.", True),
        ("Ada likes {}.", False),
        ("Ada is interested in {}.", False),
        ("Rome differs from {}.", False),
        ("Ada acts in {}'s interest.", False),
        ("Ada lives in northern {}.", False),
        ("Ada stayed in {} Hilton.", False),
    ],
)
def test_a_relation_of_places_needs_a_place(sentence, is_place):
    assert bool(related(sentence.format("Norway"), sentence.format("Oslo"), Terms())) is is_place


def test_a_merged_step_names_the_source_and_cites_its_term():
    engine = natproof.Engine("symbolic", [Terms()])
    result = engine.prove("Ana did not take any painkiller.", "Ana took zorbafen.")
    assert result.verdict == "REFUTES"
    assert ["zorbafen" in step.evidence.text for step in result.steps if step.source == "terms"] == [True]


class Citing:
    fact = Fact("drugs", "painkiller", "zorbafen", NatOp("<"), "it is <b>one</b>")

    def prove(self, problem):
        assert problem.sources.relate("Norway", "Oslo") is None
        return Proof([Mutation(problem.claim.span(), problem.evidence[0].span(), "<")], facts=[self.fact])


def test_facts_are_joined_saved_and_shown():
    engine = natproof.Engine(Citing(), [Pairs()], without=["wordnet"])
    result = engine.prove("Ada took a painkiller. Ben took a painkiller.", "Ada and Ben took zorbafen.")
    assert result.facts == (Citing.fact,)
    saved = json.loads(json.dumps(result.to_dict()))
    assert saved["facts"] == [Citing.fact._asdict()]
    assert check_record(saved).facts == result.facts
    assert "it is &lt;b&gt;one&lt;/b&gt;" in result._repr_html_()
    with pytest.raises(natproof.ProofError, match='"facts" must be a list of objects'):
        check_record(saved | {"facts": [{"source": "drugs"}]})
