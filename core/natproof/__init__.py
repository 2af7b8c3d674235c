"""Check a claim against evidence, and get a proof in natural logic."""

from collections.abc import Iterable
from typing import Any

from natproof.api.analysis import (
    Analysis,
    Analyzer,
    AnalyzerExtras,
    Chunk,
    Completion,
    Context,
    Cue,
    Framing,
    Governor,
    Name,
    Record,
    Sentence,
    Table,
    Token,
)
from natproof.api.errors import InputError, NatproofError, PluginError, UnavailableError
from natproof.api.hooks import Register, hookimpl
from natproof.api.parts import Aligner, Chunker, Judge, Judged, Pair
from natproof.api.problem import Baseline, BatchProver, Problem, Progress, Prover, Retriever
from natproof.api.quantities import Quantity
from natproof.api.result import Failure, Result
from natproof.api.sources import Answer, Function, PreparingSource, Relation, Source, Sources, TermSource
from natproof.engine.engine import Engine, EvidenceLike
from natproof.engine.shared import engine_for
from natproof.engine.verification import Verification
from natproof.evidence.documents import read_document
from natproof.evidence.readers import Reader
from natproof.loading.assembly import DEFAULT_PROVER
from natproof.logic.automaton import State, Verdict
from natproof.logic.checker import ProofError, check
from natproof.logic.natop import NatOp, Polarity, Projection
from natproof.logic.proof import (
    Claimed,
    Computed,
    Fact,
    Figure,
    Mutation,
    Operand,
    Origin,
    Passage,
    Proof,
    Span,
    Step,
    Usage,
)
from natproof.logic.search import Candidate, best_routes
from natproof.render import notebook as _notebook  # noqa: F401

__all__ = [
    "Aligner",
    "Analysis",
    "Analyzer",
    "AnalyzerExtras",
    "Answer",
    "Baseline",
    "BatchProver",
    "Candidate",
    "Chunk",
    "Chunker",
    "Claimed",
    "Completion",
    "Computed",
    "Context",
    "Cue",
    "Engine",
    "Fact",
    "Failure",
    "Figure",
    "Framing",
    "Function",
    "Governor",
    "InputError",
    "Judge",
    "Judged",
    "Mutation",
    "Name",
    "NatOp",
    "NatproofError",
    "Operand",
    "Origin",
    "Pair",
    "Passage",
    "PluginError",
    "Polarity",
    "PreparingSource",
    "Problem",
    "Progress",
    "Projection",
    "Proof",
    "ProofError",
    "Prover",
    "Quantity",
    "Reader",
    "Record",
    "Register",
    "Relation",
    "Result",
    "Retriever",
    "Sentence",
    "Source",
    "Sources",
    "Span",
    "State",
    "Step",
    "Table",
    "TermSource",
    "Token",
    "UnavailableError",
    "Usage",
    "Verdict",
    "Verification",
    "best_routes",
    "check",
    "hookimpl",
    "prove",
    "read_document",
]


def prove(
    claim: str,
    evidence: EvidenceLike = (),
    *,
    prover: str | Prover = DEFAULT_PROVER,
    sources: Iterable[str | Source] = (),
    question: str | None = None,
    **options: Any,
) -> Result:
    """Prove one claim. The options are `Engine`'s; keep an `Engine` of your own to load them only once."""
    return engine_for(prover, sources, **options).prove(claim, evidence, question=question)
