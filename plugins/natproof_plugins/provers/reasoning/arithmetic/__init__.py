"""Figures of a claim that follow from figures of the evidence. docs/reasoning.md describes the rules."""

from natproof_plugins.provers.reasoning.arithmetic.figures import calculated, figures, misreads

__all__ = ["calculated", "figures", "misreads"]
