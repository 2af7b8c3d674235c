"""Decides a claim from a general statement and the facts that meet it. docs/reasoning.md has the rules."""

from natproof_plugins.provers.reasoning.premises.proofs import Align, inferred

__all__ = ["Align", "inferred"]
