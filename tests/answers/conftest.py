import pytest

from natproof import Engine, Mutation, NatOp, Proof


@pytest.fixture(scope="session")
def engine():
    return Engine("symbolic")


class Credulous:
    """Supports every claim, and keeps the problems. Whatever fails under it is the engine's doing."""

    def __init__(self):
        self.problems = []

    def prove(self, problem):
        self.problems.append(problem)
        return Proof([Mutation(problem.claim.span(), problem.evidence[0].span(), NatOp("="))])


@pytest.fixture
def credulous():
    return Engine(Credulous())
