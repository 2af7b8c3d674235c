"""Chooses the built-in judge by where its model is."""

from __future__ import annotations

from natproof import InputError, Judge
from natproof.toolkit import load_plugin
from natproof_plugins.models import pretrained
from natproof_plugins.provers.qa.chat_judge import ChatJudge

DEFAULT_MODEL = "google/flan-t5-base"


def missing() -> str | None:
    return None if pretrained.cached(DEFAULT_MODEL) else f"its first use downloads {DEFAULT_MODEL}"


def judge(location: str = DEFAULT_MODEL, **settings: object) -> Judge:
    """`location` is a local model's name or folder, or an endpoint's URL. `settings` are its client's."""
    if "://" in location:
        return ChatJudge(load_plugin("part", f"chat:{location}", **settings))
    if settings:
        raise InputError(
            f"a local model has no setting {next(iter(settings))!r}. Choose the model with --prover qa:NAME, "
            "or an endpoint with --prover qa:URL"
        )
    from natproof_plugins.provers.qa.local_judge import LocalJudge

    return LocalJudge(location)
