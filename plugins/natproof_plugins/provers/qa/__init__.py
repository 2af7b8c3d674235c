"""The question-answering prover, after QA-NatVer: a model is asked about each pair of spans alone."""

from natproof_plugins.provers.qa.prover import QA

__all__ = ["QA"]
