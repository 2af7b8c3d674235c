"""A certain fact under the lattice: used where its projection allows, and named."""

import pytest

from natproof import Engine

GLOSSARY = """lysosome,is a,vacuole
vacuole,is a,organelle
nucleolus,part of,nucleus
microtubule,is a,polymer
MTOC,same as,microtubule organizing center
focal-onset seizure,is a,seizure
lawsuit,same as,litigation
process,excludes,organelle
"""
S, R, N = "SUPPORTS", "REFUTES", "NOT ENOUGH INFO"


@pytest.fixture(scope="module")
def engine(lattice, tmp_path_factory):
    path = tmp_path_factory.mktemp("facts") / "terms.csv"
    path.write_text(GLOSSARY)
    return Engine(lattice.prover, [f"glossary:{path}"])


@pytest.mark.parametrize(
    ("claim", "evidence", "verdict"),
    [
        ("The cells lack lysosomes.", "Vacuoles are absent from the cells.", S),
        ("The cells lack vacuoles.", "Lysosomes are absent from the cells.", N),
        ("The cells have no lysosomes.", "The cells hold several vacuoles.", N),
        ("The dye does not stain any vacuole.", "The dye stains a lysosome.", R),
        ("Exactly two organelles were stained.", "The dye coloured exactly two lysosomes.", N),
        ("The dye stains a vacuole.", "Vacuoles store water. The dye stains a lysosome.", S),
        ("The firm faces a lawsuit.", "The firm is now facing litigation.", S),
        ("Tubulin accumulates at the MTOC.", "Tubulin builds up at the microtubule organizing center.", S),
        ("The RNA is made in the nucleus.", "The RNA is synthesised in the nucleolus.", S),
        ("The nucleus is 2 microns wide.", "The nucleolus is 2 microns wide.", N),
        ("The structure is a nucleus.", "The structure is a nucleolus.", N),
        ("Organelles digest proteins.", "Lysosomes digest proteins.", N),
        ("The child has had no seizures.", "The child has had no focal-onset seizures.", N),
        ("Seizures respond well to this drug.", "Focal-onset seizures respond well to this drug.", N),
        ("The child has had a seizure.", "The child has had a focal-onset seizure.", S),
        ("The child has had no focal-onset seizures.", "The child has had no seizures.", S),
        ("The entry is not a process.", "The entry is a lysosome.", S),
    ],
)
def test_a_fact_is_used_under_its_projection(engine, claim, evidence, verdict):
    result = engine.prove(claim, evidence)
    assert result.verdict == verdict
    [fact] = [fact for fact in result.facts if fact.source == "glossary"]
    [step] = [step for step in result.steps if step.source == "glossary"]
    assert fact.claim in step.claim.text and fact.evidence in step.evidence.text


def test_part_of_a_term_is_not_asked_about(engine):
    result = engine.prove("Actin binds a polymer.", "Actin binds the microtubule organizing center.")
    assert "glossary" not in {each.source for each in (*result.steps, *result.facts)}
