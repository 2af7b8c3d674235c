"""What a prover spent is added up, saved and read back."""

import pytest

from natproof import Engine, Mutation, NatOp, PluginError, Proof, Usage
from natproof.formats.results import check_record


class Spender:
    def __init__(self, usage):
        self.usage, self.asked = usage, 0

    def prove(self, problem):
        self.asked += 1
        step = Mutation(problem.claim.span(), problem.evidence[0].span(), NatOp("<"))
        return Proof([step], usage=self.usage)


def test_every_proof_that_was_tried_is_counted():
    prover = Spender(Usage(1, 10, 2))
    result = Engine(prover).prove("The fee is $5. Rex barks.", "The fee is $5. The fee is $6. Rex barks.")
    assert prover.asked > 2, "rival sentences are tried too"
    assert result.usage == (prover.asked, 10 * prover.asked, 2 * prover.asked)
    assert list(result.to_dict()["usage"]) == ["calls", "tokens_in", "tokens_out"]
    assert check_record(result.to_dict()).usage == result.usage


def test_a_prover_that_reports_nothing_has_no_usage():
    assert "usage" not in Engine(Spender(None)).prove("Rex barks.", "Rex barks.").to_dict()


@pytest.mark.parametrize("usage", [{"calls": 1}, Usage(-1), Usage("1")])
def test_nonsense_names_the_prover(usage):
    with pytest.raises(PluginError, match="'spender' gave the usage"):
        Engine(Spender(usage)).prove("Rex barks.", "Rex barks.")
