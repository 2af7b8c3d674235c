"""The checker draws a step's inference again, and works dates and times out again."""

from fractions import Fraction

import pytest

from natproof import Computed, Mutation, NatOp, Operand, Passage, ProofError, Span, check
from natproof.render.formula import formula
from natproof.toolkit import Bound, Implication, Inference, Premise

TEXT = "On 28 February 2024 at 23:40, tomorrow 00:05"
WHOLE = Span(0, len(TEXT), TEXT, 0)
RULE = Implication(("dog",), ("barks",))


def verdict(op, **worked):
    return check("So", [Passage(TEXT)], [Mutation(Span(0, 2, "So"), WHOLE, NatOp(op), **worked)]).verdict[0]


def fact(name):
    return Implication((), (name,))


def ahead(upper, lower, gap=0, strict=True):
    return Bound(upper, lower, Fraction(gap), strict)


@pytest.mark.parametrize(
    ("premises", "claimed", "allowed"),
    [
        ([RULE, fact("dog")], fact("barks"), "<#"),
        ([RULE, fact("barks")], fact("dog"), "#"),
        ([RULE, Implication(("barks",), ())], fact("dog"), "|#"),
        ([Implication((), ("card", "cash")), Implication(("cash",), ())], fact("card"), "<#"),
        ([fact("dog"), Implication(("dog",), ())], fact("barks"), ""),
        ([ahead("a", "b"), ahead("b", "c")], ahead("a", "c"), "<#"),
        ([ahead("a", "b"), ahead("a", "c")], ahead("b", "c"), "#"),
        ([ahead("a", "b", 5, False)], ahead("a", "b", 5), "#"),
        ([ahead("a", "b", 5, False)], ahead("b", "a", -4, False), "|#"),
    ],
)
def test_only_the_operator_that_follows_passes(premises, claimed, allowed):
    inference = Inference(tuple(Premise(WHOLE, each) for each in premises), (claimed,))
    for op, reached in zip("<|#", "SRN", strict=True):
        if op in allowed:
            assert verdict(op, inference=inference) == reached
        else:
            with pytest.raises(ProofError, match="premises"):
                verdict(op, inference=inference)


@pytest.mark.parametrize("span", [None, Span(0, 2, "At", 0)])
def test_a_premise_must_be_in_the_evidence(span):
    with pytest.raises(ProofError, match="evidence"):
        verdict("<", inference=Inference((Premise(span, fact("dog")),), (fact("dog"),)))


def operand(text, value):
    start = TEXT.index(text)
    return Operand(Span(start, start + len(text), text, 0), Fraction(value))


@pytest.mark.parametrize(
    ("function", "first", "second", "value", "wrong", "shown"),
    [
        (
            "date-after",
            ("28 February 2024", "2024.0228"),
            ("tomorrow", 1),
            "2024.0229",
            "2024.0227",
            "2024-02-29",
        ),
        ("weekday", ("28 February 2024", "2024.0228"), ("tomorrow", 1), 4, "2024.0221", "Thursday"),
        ("minutes", ("00:05", 5), ("23:40", 1420), 25, 6, "25"),
    ],
)
def test_dates_and_times_are_worked_out_again(function, first, second, value, wrong, shown):
    computed = Computed(function, (operand(*first), operand(*second)), Fraction(value))
    assert verdict("=", computed=computed) == "S"
    assert formula(computed).endswith(f" = {shown}")
    with pytest.raises(ProofError, match="is not"):
        verdict(
            "=", computed=Computed(function, (operand(first[0], wrong), operand(*second)), Fraction(value))
        )
