"""Figures that follow from the figures of running text."""

import re
from pathlib import Path

import pytest

from natproof.render.formula import formula
from natproof.toolkit import Row
from natproof_plugins.provers.reasoning.arithmetic import figures

FILES = [Path(__file__).with_name(name) for name in ("prose.txt", "dates.txt")]
LINES = [line for file in FILES for line in file.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", [line for line in LINES if line and line[0] != "#"])
def test_case(symbolic, case):
    accepted, evidence, claim, shown = re.fullmatch(r"(\w+) +(.*) => (.*?)(?: :: (.*))?", case).groups()
    result = symbolic.prove(claim, [evidence.replace("\\n", "\n")])
    assert result.verdict[0] in accepted
    if shown:
        assert [formula(step.computed) for step in result.steps if step.computed] == [shown]


@pytest.mark.parametrize(
    ("evidence", "final"),
    [
        ("The fare rose from $8 to $10.", True),
        ("The night fare rose from $8 to $10.", False),
        ("The fare rose from $8 to $10, a rival claims.", False),
        ("The fare rose from $8 to $10 before it fell again.", False),
    ],
)
def test_a_sum_is_final_only_if_no_other_word_differs(symbolic, evidence, final):
    result = symbolic.prove("The fare rose by 25%.", [evidence])
    assert (result.verdict == "SUPPORTS" and result.confidence >= 0.95) == final


@pytest.mark.parametrize(
    ("claim", "words", "op"),
    [
        ("The shop's takings went up by 25%.", "25%", "="),
        ("Takings rose by 40%.", "40%", "|"),
        ("Takings rose by $100.", "$100", "|"),
        ("Visits rose by 25%.", "25%", "#"),
    ],
)
def test_a_candidate_covers_the_figure_alone(symbolic, claim, words, op):
    row = Row.read({"claim": claim, "evidence": "The shop's takings rose from $80 to $100."}, 1)
    [problem] = symbolic.pose(row)
    assert [(problem.claim.span(each.start, each.end).text, each.op) for each in figures(problem)] == [
        (words, op)
    ]


@pytest.mark.parametrize(
    ("evidence", "claim", "ops"),
    [
        ("Exports Rise 52,000 While Rates Fall to 2.5%", "Exports Rebound to 52,000 Gain", []),
        (
            "Staff get 20 days of leave, plus 8 bank holidays. Book at least 10 days ahead.",
            "Including bank holidays, staff get 28 days off.",
            ["="],
        ),
        (
            "We paid $300 for flights and $400 for the hotel. Claims above $500 need approval.",
            "We paid $700 in total.",
            ["="],
        ),
        ("Lyon has 35 employees and Graz has 52 employees.", "Graz has 17 more employees than Lyon.", ["="]),
        (
            "The firm spent $2 million in 2020 and $3 million in 2021.",
            "It spent $5 million in total.",
            ["="],
        ),
    ],
)
def test_what_binds_a_model(symbolic, evidence, claim, ops):
    [problem] = symbolic.pose(Row.read({"claim": claim, "evidence": evidence}, 1))
    assert [each.op for each in figures(problem)] == ops
