"""The tables against set semantics: phrases are the proper, non-empty subsets of a small universe."""

from collections import defaultdict
from functools import reduce
from itertools import product

import pytest

from natproof import NatOp, Polarity, Projection, State
from natproof.logic.natop import DOWNWARD, OPAQUE, TRANSPARENT

NEGATED, UPWARD = Projection("=><!u|#"), Projection("=<>####")
EVERYTHING = 0b11111
SETS = range(1, EVERYTHING)


def relation(evidence, claim):
    if evidence == claim:
        return NatOp("=")
    if evidence & claim in (evidence, claim):
        return NatOp("<" if evidence & claim == evidence else ">")
    disjoint, exhaustive = not evidence & claim, evidence | claim == EVERYTHING
    return NatOp({(True, True): "!", (True, False): "|", (False, True): "u"}.get((disjoint, exhaustive), "#"))


@pytest.fixture(scope="module")
def joins():
    found = defaultdict(set)
    for x, y, z in product(SETS, repeat=3):
        found[relation(x, y), relation(y, z)].add(relation(x, z))
    return found


def test_a_join_is_the_one_relation_that_sets_allow(joins):
    for first, then in product(NatOp, repeat=2):
        possible = joins[first, then]
        assert first.joined(then) == (min(possible) if len(possible) == 1 else "#"), (first, then)


def test_the_automaton_keeps_a_verdict_exactly_when_sets_guarantee_it(joins):
    meaning = {State.S: {"=", "<"}, State.R: {"!", "|"}}
    for state, op in product(meaning, NatOp):
        possible = set().union(*(joins[NatOp(before), op] for before in meaning[state]))
        assert state.after(op) == next((s for s in meaning if possible <= meaning[s]), State.N), (state, op)


def test_n_is_never_left():
    assert {State.N.after(op) for op in NatOp} == {State.N}


def test_order_matters():
    assert reduce(State.after, map(NatOp, "|>"), State.S) == State.R
    assert reduce(State.after, map(NatOp, ">|"), State.S) == State.N


def test_negation_and_converses_agree_with_sets():
    for x, y in product(SETS, repeat=2):
        assert NEGATED(relation(x, y)) == relation(EVERYTHING ^ x, EVERYTHING ^ y)
        assert relation(x, y).converse == relation(y, x)


def test_projections_compose():
    assert NEGATED.over(NEGATED) == TRANSPARENT
    assert DOWNWARD.over(NEGATED) == UPWARD
    every_body = Projection("=<>||##")
    assert NEGATED.over(every_body)(NatOp("!")) == "u"
    assert every_body.over(NEGATED)(NatOp("!")) == "|"
    assert [p.polarity for p in (UPWARD, NEGATED, OPAQUE)] == [Polarity.UP, Polarity.DOWN, Polarity.NONE]
    with pytest.raises(ValueError, match="images"):
        Projection("=<>")
