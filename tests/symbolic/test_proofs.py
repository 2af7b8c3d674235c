"""What a proof shows besides its verdict: spans, reasons, sources and confidence."""

import subprocess
import sys

import pytest

import natproof

# Only a proof that the default prover takes as final reports this much.
FINAL = 0.95


def steps(result):
    return [
        (step["claim"] and step["claim"]["text"], step["evidence"] and step["evidence"]["text"], step["op"])
        for step in result.to_dict()["steps"]
    ]


@pytest.mark.parametrize(
    ("claim", "evidence", "expected"),
    [
        ("Rex is a dog.", ["Rex is a poodle."], [("Rex", "Rex", "="), ("is a dog", "is a poodle", "<")]),
        (
            "Rex is not a dog.",
            ["Rex is a poodle."],
            [("Rex", "Rex", "="), ("is not", "is", "!"), ("a dog", "a poodle", ">")],
        ),
        (
            "The mill closed in 1980.",
            ["The mill, which stood by the river, closed in 1970."],
            [("The mill", "The mill", "="), ("closed", "closed", "="), ("in 1980", "in 1970", "|")],
        ),
    ],
)
def test_steps(symbolic, claim, evidence, expected):
    assert steps(symbolic.prove(claim, evidence)) == expected


def test_a_cited_phrase_keeps_its_negation(symbolic):
    result = symbolic.prove("Ana will never sing.", ["Ana, the cook, will never sing."])
    assert ("will never sing", "will never sing") in [step[:2] for step in steps(result)]
    result = symbolic.prove("There is no lift.", ["Sadly, there is no lift."])
    assert steps(result)[-1][:2] == ("There is no lift", "there is no lift")


def test_a_bridge_is_an_insertion(symbolic):
    result = symbolic.prove("Lena was born in Estonia.", ["Lena was born in Varno.", "Varno is in Estonia."])
    assert result.verdict == "SUPPORTS"
    assert (None, "Varno", "<") in steps(result)


def test_a_title_is_cited_for_a_pronoun(symbolic):
    result = symbolic.prove("Lena Orth teaches.", [{"title": "Lena Orth", "text": "She teaches in Tartu."}])
    assert result.to_dict()["steps"][0]["evidence"]["field"] == "title"


def test_a_reason_names_what_projected_it(symbolic):
    last = symbolic.prove("Ana left without a car.", ["Ana left without a vehicle."]).to_dict()["steps"][-1]
    assert (last["op"], last["source"]) == ("<", "wordnet")
    assert "but under “without”, the evidence says more than the claim" in last["reason"]


def test_a_projection_of_two_edits_is_said_once(symbolic):
    step = symbolic.prove("No dog was fed.", ["Two poodles were fed."]).steps[0]
    assert step.reason == (
        "poodle is a kind of dog; the claim adds “No”; the evidence adds “Two”; "
        "but under “no”, the claim says more than the evidence"
    )


def test_no_verdict_shows_where_support_ran_out(symbolic):
    result = symbolic.prove("Ana bought a boat in Riga.", ["Ana bought a boat."])
    assert [step["state"] for step in result.to_dict()["steps"]] == ["S", "S", "S", "N"]
    assert steps(result)[-1] == ("in Riga", None, ">")


def test_the_rules_vouch_for_what_no_source_does():
    engine = natproof.Engine(prover="symbolic", without=["lexical", "wordnet", "quantities"])
    result = engine.prove("Rex does not bark.", ["Rex barks."])
    assert result.verdict == "REFUTES"
    assert {step["source"] for step in result.to_dict()["steps"]} == {"symbolic"}
    assert engine.prove("Rex is a dog.", ["Rex is a poodle."]).verdict == "NOT ENOUGH INFO"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Rex is a poodle.", "Rex is a dog."),
        ("Ana does not own a dog.", "Ana does not own a poodle."),
        ("Every guest left.", "Every young guest left."),
        ("Delivery is free.", "Delivery is free for orders over $75."),
        ("The dose is 5 mg.", "The dose is 5 mg/kg."),
        ("The line carries 10 GB/s.", "The line carries 10 Gb/s."),
        ("The tool is written in C++.", "The tool is written in C#."),
    ],
)
def test_certain_that_it_does_not_follow(symbolic, claim, evidence):
    result = symbolic.prove(claim, [evidence])
    assert result.verdict == "NOT ENOUGH INFO"
    assert result.confidence >= FINAL


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The firm had a good year.", "Profits at the company doubled over twelve months."),
        ("Ana is loaded.", "Ana is a billionaire."),
        ("A woman is slicing a tomato.", "A woman is cutting a tomato."),
        ("A woman is reading a book.", "A woman with sunglasses is sitting in the city reading a book."),
        (
            "The delayed northern rail link finally opened to paying passengers on a wet Monday.",
            "Trains now run.",
        ),
    ],
)
def test_unsure_where_a_paraphrase_may_have_escaped(symbolic, claim, evidence):
    result = symbolic.prove(claim, [evidence])
    assert result.verdict == "NOT ENOUGH INFO"
    assert result.confidence < FINAL


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The mayor resigned.", "Critics say that the mayor resigned."),
        ("All guests left.", "Some guests left."),
    ],
)
def test_a_gap_that_is_understood_is_likely(symbolic, claim, evidence):
    understood = symbolic.prove(claim, [evidence])
    assert understood.verdict == "NOT ENOUGH INFO"
    assert understood.confidence > 0.75


def test_a_proof_does_not_depend_on_its_batch(symbolic):
    rows = [
        {"claim": "Ana sings.", "evidence": ["Ana sings."]},
        {"claim": "Ana lives in Riga.", "evidence": ["Ana's son lives in Riga.", "Ana now lives in Riga."]},
        {"claim": "Ben died in 1900.", "evidence": ["Ben (1850 – 1910) was a cook."]},
        {"claim": "Ben is a cook.", "evidence": ["Ben is a pilot."]},
    ]
    together = list(symbolic.prove_many(rows))
    assert [result.verdict[0] for result in together] == ["S", "S", "R", "N"]
    assert [result.steps for result in together] == [symbolic.prove(**row).steps for row in rows]


def test_it_never_imports_torch():
    program = (
        "import sys, natproof; natproof.prove('Rex is a dog.', ['Rex is a poodle.'], prover='symbolic');"
        "sys.exit('torch' in sys.modules or 'nltk' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_reason_lists_added_words_once_and_in_order(symbolic):
    last = symbolic.prove("Ana is a poet.", ["Ana is a famous Danish poet."]).to_dict()["steps"][-1]
    assert last["reason"] == "the evidence adds “famous”, “Danish”"


def test_naming_a_source_does_not_make_a_name_a_common_word():
    class Silent:
        def relate(self, claim, evidence):
            return None

    engine = natproof.Engine("symbolic", [Silent()])
    result = engine.prove("Chile is a food.", "Chile is a country in South America.")
    assert result.verdict != "SUPPORTS"


def test_a_predicate_cites_its_noun_however_far_from_the_verb(symbolic):
    result = symbolic.prove("Ana is a sniper.", ["Ana is a decorated Danish army veteran and sniper."])
    assert (result.verdict, steps(result)[-1][1].endswith("sniper")) == ("SUPPORTS", True)
