"""Turns examples into the arrays that fitting reads, so that the encoder runs only once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from natproof import Engine, Verdict
from natproof_plugins.models.encoder import Encoder
from natproof_plugins.provers.lattice.packing import pack
from natproof_plugins.provers.lattice.reading import Reading, Request
from natproof_plugins.provers.lattice.training.example import Example
from natproof_plugins.provers.lattice.training.examples import pose


def encode_batch(
    engine: Engine, encoder: Encoder, examples: Sequence[Example]
) -> tuple[dict[str, NDArray[Any]], dict[str, Sequence[str]]] | None:
    """The arrays, and the names of the features and of each example's domain. None if none can be posed.

    `owners` gives each token's phrase, or -1 in a scope. `token_example` and `example` give each token's and
    each phrase's example.
    """
    posed = [(example, problem) for example in examples if (problem := pose(engine, example))]
    requests = [Request.of(problem, pack(problem)) for _, problem in posed]
    encoded = encoder.encode([request.texts for request in requests])
    readings = [Reading.of(request, each, encoder) for request, each in zip(requests, encoded, strict=True)]
    if not readings:
        return None
    inputs, kept = [reading.inputs for reading in readings], [example for example, _ in posed]
    sizes = [len(reading.counterparts) for reading in readings]
    found = [(each, example) for r, example in zip(readings, kept, strict=True) for each in r.counterparts]
    firsts = np.cumsum([0, *sizes])
    arrays = {
        "vectors": np.concatenate([each.vectors for each in inputs]).astype(np.float16),
        "tokens": np.concatenate([each.token_features for each in inputs]),
        "owners": np.concatenate(
            [
                np.where(each.owners < 0, -1, each.owners + first)
                for each, first in zip(inputs, firsts, strict=False)
            ]
        ),
        "token_example": np.repeat(np.arange(len(sizes)), [len(each.owners) for each in inputs]),
        "phrases": np.concatenate([each.phrase_features for each in inputs]),
        "example": np.repeat(np.arange(len(sizes)), sizes),
        "restated": np.array([each.nearest.restated for each, _ in found]),
        "wrong": np.array([example.blames(each.nearest.claim.span) for each, example in found]),
        "right": np.array([[verdict in example.verdicts for verdict in Verdict] for example in kept]),
        "summary": np.stack([each.summary for each in inputs]).astype(np.float16),
        "verdict": np.stack([each.verdict for each in inputs]),
        "derived": np.array([example.derived for example in kept]),
    }
    names = {"tokens": inputs[0].token_names, "phrases": inputs[0].phrase_names}
    return arrays, {**names, "domains": [example.domain for example in kept]}
