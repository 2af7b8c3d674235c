"""Claims that rest on comparisons, on several premises, or on the scope of a negation."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("reasoning.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("case", [line for line in LINES if line and line[0] != "#"])
def test_case(symbolic, case):
    accepted, evidence, claim = re.fullmatch(r"(\w+) +(.*) => (.*)", case).groups()
    assert symbolic.prove(claim, [evidence]).verdict[0] in accepted


def cited(result):
    return {step.evidence.passage for step in result.steps if step.evidence}


def test_a_chain_cites_each_of_its_links_and_nothing_else(symbolic):
    evidence = ["Ann is taller than Bob.", "Eve is taller than Ann.", "Bob is taller than Carl."]
    result = symbolic.prove("Carl is shorter than Ann.", evidence)
    assert (result.verdict, cited(result)) == ("SUPPORTS", {0, 2})
    assert result.confidence >= 0.95


def test_a_comparison_with_another_time_gives_no_final_proof(symbolic):
    assert symbolic.prove("Bob is shorter than Ann.", ["Ann is taller than Bob was."]).confidence < 0.95


def test_comparisons_in_a_circle_prove_nothing_by_chaining(symbolic):
    evidence = ["Ann is taller than Bob.", "Bob is taller than Carl.", "Carl is taller than Ann."]
    assert symbolic.prove("Carl is shorter than Ann.", evidence).verdict != "SUPPORTS"


def test_a_rule_cites_the_facts_that_meet_it_and_nothing_else(symbolic):
    rule = "Employees who work remotely must use the VPN."
    evidence = ["Ivo is an employee.", "Ann works remotely.", rule, "Ivo works remotely."]
    result = symbolic.prove("Ivo must use the VPN.", evidence)
    assert (result.verdict, cited(result)) == ("SUPPORTS", {0, 2, 3})
    assert result.confidence >= 0.95


@pytest.mark.parametrize(
    ("rule", "claim"), [("Birds lay eggs.", "Pingu lays eggs."), ("Birds may bite.", "Pingu may bite.")]
)
def test_a_generic_gives_no_final_proof(symbolic, rule, claim):
    result = symbolic.prove(claim, [rule, "Pingu is a bird."])
    assert result.verdict == "SUPPORTS"
    assert result.confidence < 0.95


@pytest.mark.parametrize(("others", "final"), [([], True), (["Anything over $300 is signed off."], False)])
def test_a_widened_bound_is_final_unless_another_sentence_may_speak_of_it(symbolic, others, final):
    result = symbolic.prove("Claims above $300 need approval.", ["Claims above $500 need approval.", *others])
    assert (result.verdict, result.confidence >= 0.95) == ("NOT ENOUGH INFO", final)


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Bella is a dog.", ["All dogs bark.", "Bella barks."]),
        ("Every graduate can read.", ["Every pilot can read.", "Every pilot is a graduate."]),
        ("The disk is full.", ["If the disk is full, the backup fails.", "The backup fails."]),
        ("Bob is taller than Carl.", ["Ann is taller than Bob.", "Ann is taller than Carl."]),
    ],
)
def test_a_fallacy_cites_all_its_premises_and_is_final(symbolic, claim, evidence):
    result = symbolic.prove(claim, evidence)
    assert (result.verdict, cited(result), result.confidence >= 0.95) == ("NOT ENOUGH INFO", {0, 1}, True)
    assert symbolic.prove(claim, [*evidence, "The register settles that."]).confidence < 0.95


def test_a_chain_that_may_hold_under_another_name_is_not_final(symbolic):
    evidence = ["The Pro plan costs more than the Team plan.", "Team costs more than the Basic plan."]
    assert symbolic.prove("The Pro plan costs more than the Basic plan.", evidence).confidence < 0.95


def test_a_chain_may_have_any_number_of_rules(symbolic):
    kinds = ["zorb", "toy", "gadget", "parcel", "burden"]
    evidence = ["Pim is a zorb.", *(f"Every {one} is a {other}." for one, other in pairwise(kinds))]
    result = symbolic.prove("Pim is a burden.", evidence)
    assert (result.verdict, cited(result)) == ("SUPPORTS", {0, 1, 2, 3, 4})


def test_rules_in_a_circle_prove_nothing(symbolic):
    evidence = ["Every zorb is a toy.", "Every toy is a zorb.", "Pim is a cat."]
    assert symbolic.prove("Pim is a zorb.", evidence).verdict != "SUPPORTS"


def test_the_manual_gives_the_verdicts_that_the_prover_does(symbolic):
    manual = (Path(__file__).parents[2] / "docs/reasoning.md").read_text("utf-8")
    rows = re.findall(r"\| ([^|]+\.) \| ([^|]+\.) \| ([A-Z ]+) \|", manual)
    assert len(rows) > 10
    assert [(e, c, symbolic.prove(c, [e]).verdict) for e, c, _ in rows] == rows
