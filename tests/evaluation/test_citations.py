import pytest

from natproof import Mutation, NatOp, Passage, Result, Span, check
from natproof.apps.evaluation.citations import split_evidence
from natproof.apps.evaluation.statistics import correct
from natproof.toolkit import load_analyzer

TABLE = "| name | age |\n|---|---|\n| Ada | 36 |\n| Ben | 41 |"


@pytest.mark.parametrize(
    ("text", "cited", "alone", "without"),
    [
        ("# Pets\n\nTom purrs. Rex barks.", "barks", "# Pets Rex barks.", "# Pets Tom purrs."),
        ("Not covered:\n- floods\n- wars", "wars", "Not covered: - - wars", "Not covered: - floods -"),
        (TABLE, "41", "| name | age | |---|---| | | | | Ben | 41 |", TABLE.replace("41", "")),
    ],
)
def test_a_cited_sentence_keeps_what_it_stands_under(text, cited, alone, without):
    evidence, start = (Passage("Other news."), Passage(text)), text.index(cited)
    step = Mutation(Span(0, 1, "x"), Span(start, start + len(cited), cited, 1), NatOp("<"))
    checked = check("x", evidence, [step])
    result = Result(1, "x", evidence, checked.verdict, 1, "test", checked.steps)
    found = [
        [each.text.split() for each in side] for side in split_evidence(result, load_analyzer("english"))
    ]
    assert found == [[alone.split()], [["Other", "news."], without.split()]]


def test_holms_correction():
    tests = [{"p": 0.01}, {"p": 0.04}, {}, {"p": 0.03}, {"p": 0.005}]
    correct(tests)
    assert [test.get("p_holm") for test in tests] == pytest.approx([0.03, 0.06, None, 0.06, 0.02])
