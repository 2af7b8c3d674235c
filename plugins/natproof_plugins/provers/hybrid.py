"""The default prover: the symbolic proof where that holds by construction, and otherwise the lattice's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from natproof import Problem, Proof
from natproof_plugins.provers.lattice import Lattice
from natproof_plugins.provers.second import HIGH, LOW, SecondOpinion
from natproof_plugins.provers.symbolic import Symbolic


class Hybrid:
    """Rules of logic where they are sure, and a neural model for the rest.

    `location`, `size`, `encoder` and `runtime` are the lattice's. A `second` prover gets the claims whose
    support is from `low` to `high`.
    """

    missing = staticmethod(Lattice.missing)

    def __init__(
        self,
        location: str | None = None,
        *,
        size: str = "base",
        encoder: str | None = None,
        runtime: str = "auto",
        second: str | None = None,
        low: float = LOW,
        high: float = HIGH,
    ) -> None:
        self._second = SecondOpinion(second, low, high) if second else None
        self._symbolic = Symbolic()
        # Loaded now, so that a model which cannot be had stops the run instead of failing some of its rows.
        self._lattice = Lattice(location, size=size, encoder=encoder, runtime=runtime)

    def prove(self, problem: Problem) -> Proof:
        return self.prove_batch([problem])[0]

    def prove_batch(self, problems: Sequence[Problem]) -> list[Proof]:
        finals: list[Proof | None] = []

        def unsure() -> Iterator[Problem]:
            """One at a time, so that the encoder works while the rules are tried on the next."""
            for problem in problems:
                finals.append(self._symbolic.final(problem))
                if finals[-1] is None:
                    yield problem

        judged = iter(self._lattice.prove_batch(unsure()))
        proofs = [proof or next(judged) for proof in finals]
        return self._second.revise(problems, proofs) if self._second else proofs
