"""Only the claims in the middle band go to a second prover."""

import pytest

from natproof import Engine, InputError, Mutation, NatOp, PluginError, Proof
from natproof_plugins.provers.second import SecondOpinion


class Unsure:
    """Leaves each claim open, with the support that its evidence ends in."""

    def __init__(self):
        self.second = SecondOpinion("symbolic", 0.2, 0.8)

    def prove(self, problem):
        support = float(problem.passages[-1].text)
        first = Proof([Mutation(problem.claim.span(), None, NatOp("#"))], 0.5, support)
        return self.second.revise([problem], [first])[0]


def test_the_band_decides_who_answers():
    rows = [
        {"claim": "Rex is a dog.", "evidence": ["Rex is a poodle.", s]} for s in ("0.1", "0.2", "0.8", "0.9")
    ]
    results = list(Engine(Unsure()).prove_many(rows))
    assert [result.verdict == "SUPPORTS" for result in results] == [False, True, True, False]
    assert [result.usage is not None for result in results] == [False, True, True, False]


def test_an_empty_band_is_refused():
    with pytest.raises(InputError, match="low the lesser"):
        SecondOpinion("symbolic", 0.8, 0.2)


@pytest.mark.parametrize(("second", "message"), [("hybrid", "part of itself"), ("nobody", "unknown prover")])
def test_a_wrong_second_prover_stops_the_run(second, message):
    with pytest.raises(PluginError, match=message):
        Engine("hybrid", settings={"hybrid.second": second})
